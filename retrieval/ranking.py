"""From a method's terms to ranked results, each with the terms that sum to its score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..indexing.gallery import Gallery
from ..ontology.lexicon import Sense
from ..ontology.vocabulary import PLACE
from .explanation import Explanation, explain
from .method import Method, Terms
from .query import Query
from .requests import rows_of


@dataclass(frozen=True)
class Result:
    rank: int
    path: str
    score: float
    class_: str
    explanation: Explanation
    paths: list[str]  # of every identical copy, `path` first


@dataclass(frozen=True)
class Ranking:
    query: Query
    scenes: np.ndarray  # the results' numbers in the gallery
    terms: Sequence[Terms]
    results: list[Result]
    weak: bool  # even the best result matches poorly

    def lightened(self) -> "Ranking":
        """Only what drawing it needs: no scores, nor pixels that a file still holds."""
        query = self.query
        if query.pixels is not None and len(query.looks) == 1 and Path(query.name).is_absolute():
            query = replace(query, pixels=None)
        asked = [replace(terms, values=np.empty(0)) for terms in self.terms if terms.request]
        return replace(self, query=query, terms=asked)


def scores_of(terms: Sequence[Terms], gallery: Gallery) -> np.ndarray:
    return sum((t.values.sum(axis=1, dtype=float) for t in terms), np.zeros(len(gallery)))


def having(sense: Sense, gallery: Gallery) -> np.ndarray:
    """Which scenes hold such an object, or are or hold such a place."""
    if sense.kind == PLACE:
        members = list(sense.members)
        return np.isin(gallery.classes, members) | gallery.rooms[:, members].any(axis=1)
    return np.isin(np.arange(len(gallery)), gallery.object_scene[rows_of(sense, gallery)])


def rank(query: Query, gallery: Gallery, method: Method, allowed: np.ndarray, top: int) -> Ranking:
    terms = method.terms(query, gallery)
    scores, candidates = scores_of(terms, gallery), np.flatnonzero(allowed)
    order = candidates[np.argsort(-scores[candidates], kind="stable")]
    originals = gallery.originals[order]
    scenes = order[np.sort(np.unique(originals, return_index=True)[1])[:top]]
    copies: dict[int, list[str]] = {original: [] for original in gallery.originals[scenes].tolist()}
    for scene in order[np.isin(originals, list(copies))]:
        copies[gallery.originals[scene]].append(gallery.paths[scene])
    rows = zip(scenes, explain(query, gallery, terms, scenes), copies.values(), strict=True)
    results = [
        Result(number, paths[0], float(scores[scene]), gallery.class_of(scene), reasons, paths)
        for number, (scene, reasons, paths) in enumerate(rows, 1)
    ]
    return Ranking(
        query,
        scenes,
        terms,
        results,
        bool(results) and method.is_weak(query, results[0].explanation),
    )
