"""The view term alone: the cosine between the query and a scene's most similar view."""

from dataclasses import dataclass
from functools import partial

from ...indexing.gallery import Gallery
from ..method import VIEW, Cosines, Method, Terms, view_cosines
from ..query import Query


@dataclass(frozen=True)
class Cosine(Method):
    reads_text = True

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        return self.view_terms(query, partial(view_cosines, gallery=gallery))

    def view_terms(self, query: Query, cosines: Cosines) -> list[Terms]:
        terms = []
        if len(query.looks):
            terms.append(Terms(VIEW, ["picture"], cosines(query.looks).mean(axis=1, keepdims=True)))
        if query.sentence is not None:
            terms.append(Terms(VIEW, ["sentence"], cosines(query.sentence[None])))
        return terms
