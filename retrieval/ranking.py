"""From a method's terms to ranked results, each with the terms that sum to its score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..indexing.gallery import Gallery
from .explanation import Explanation, explain
from .method import Method, Terms
from .query import Query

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
    gallery: Gallery  # as the method sees it; of a large library, only the candidates
    scenes: np.ndarray  # the results' numbers there
    terms: Sequence[Terms]
    results: list[Result]
    weak: bool  # even the best result matches poorly


def scores_of(terms: Sequence[Terms], gallery: Gallery) -> np.ndarray:
    return sum((t.values.sum(axis=1, dtype=float) for t in terms), np.zeros(len(gallery)))


def folded(
    scores: np.ndarray, candidates: np.ndarray, keys: np.ndarray, top: int
) -> list[list[int]]:
    """The best groups of identical copies. Within one, a label may decide but rounding must not."""
    best = distinct(candidates[np.argsort(-scores[candidates], kind="stable")], keys)[:top]
    groups: dict[int, list[int]] = {key: [] for key in keys[best].tolist()}
    for scene in candidates[np.isin(keys[candidates], keys[best])].tolist():
        groups[keys[scene]].append(scene)
    return [
        sorted(copies, key=lambda scene: bool(most - scores[scene] > ROUNDING * abs(most)))
        for copies, most in zip(groups.values(), scores[best], strict=True)
    ]


def distinct(scenes: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The first of each group of identical copies, in the same order."""
    return scenes[np.sort(np.unique(keys[scenes], return_index=True)[1])]


def rank(query: Query, gallery: Gallery, method: Method, allowed: np.ndarray, top: int) -> Ranking:
    terms = method.terms(query, gallery)
    scores, candidates = scores_of(terms, gallery), np.flatnonzero(allowed)
    groups = folded(scores, candidates, gallery.copy_keys, top)
    scenes = np.array([copies[0] for copies in groups], int)
    listings = ([gallery.paths[scene] for scene in copies] for copies in groups)
    rows = zip(scenes, explain(query, gallery, terms, scenes), listings, strict=True)
    results = [
        Result(number, paths[0], float(scores[scene]), gallery.class_of(scene), reasons, paths)
        for number, (scene, reasons, paths) in enumerate(rows, 1)
    ]
    return Ranking(
        query,
        gallery,
        scenes,
        terms,
        results,
        bool(results) and method.is_weak(query, results[0].explanation),
    )
