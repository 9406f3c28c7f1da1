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

ROUNDING = 1e-4  # of a score, which in float32 differs a little from row to row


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


def folded(
    scores: np.ndarray, candidates: np.ndarray, originals: np.ndarray, top: int
) -> list[list[int]]:
    """The best groups of identical copies. Within one, a label may decide but rounding must not."""
    order = candidates[np.argsort(-scores[candidates], kind="stable")]
    best = order[np.sort(np.unique(originals[order], return_index=True)[1])[:top]]
    groups: dict[int, list[int]] = {original: [] for original in originals[best].tolist()}
    for scene in candidates[np.isin(originals[candidates], list(groups))].tolist():
        groups[originals[scene]].append(scene)
    return [
        sorted(copies, key=lambda scene: bool(most - scores[scene] > ROUNDING * abs(most)))
        for copies, most in zip(groups.values(), scores[best], strict=True)
    ]


def rank(query: Query, gallery: Gallery, method: Method, allowed: np.ndarray, top: int) -> Ranking:
    terms = method.terms(query, gallery)
    scores, candidates = scores_of(terms, gallery), np.flatnonzero(allowed)
    groups = folded(scores, candidates, gallery.originals, top)
    scenes = np.array([copies[0] for copies in groups], int)
    listings = ([gallery.paths[scene] for scene in copies] for copies in groups)
    rows = zip(scenes, explain(query, gallery, terms, scenes), listings, strict=True)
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
