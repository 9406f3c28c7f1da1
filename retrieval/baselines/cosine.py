"""The view term alone: the cosine between the query and a scene's most similar view."""

from dataclasses import dataclass

from ...indexing.gallery import Gallery
from ..method import VIEW, Method, Terms, view_cosines
from ..query import Query


@dataclass(frozen=True)
class Cosine(Method):
    reads_text = True

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        terms = []
        if len(query.looks):
            cosines = view_cosines(query.looks, gallery).mean(axis=1, keepdims=True)
            terms.append(Terms(VIEW, ["picture"], cosines))
        if query.sentence is not None:
            terms.append(Terms(VIEW, ["sentence"], view_cosines(query.sentence[None], gallery)))
        return terms
