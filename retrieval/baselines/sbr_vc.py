"""SBR-VC: a model's views are clustered by its visual complexity, and their outlines matched.

Li et al.; section 5.2 of "SHREC'14 Track: Extended Large Scale Sketch-Based 3D Shape Retrieval".
Departures: the 81 views are one of each opposite pair of 162, so a sketch is mirrored too; and two
shape contexts are compared by Hellinger's distance in place of χ², which makes it a matrix product.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ...scenes.geodesic import directions
from ..learning.distances import euclidean
from ..lines.method import LineMethod
from ..lines.outlines import POINTS, Outlines, shape_contexts
from ..method import Terms, Training, Weights, view_term
from ..options import Share
from ..query import Query

VIEWS, ROUNDS = 81, 20
ROOTS = np.sqrt(np.arange(256, dtype=np.float32) / (POINTS - 1))  # of a bin's share, by its count


def complexity(entropies: np.ndarray, low: np.ndarray, high: np.ndarray) -> float:
    """Equation 2. `low` and `high` are the least and greatest mean and deviation of any model."""
    scaled = (moments(entropies) - low) / np.maximum(high - low, 1e-9)
    return float(np.sqrt(np.mean(scaled.clip(0, 1) ** 2)))


def moments(entropies: np.ndarray) -> np.ndarray:
    return np.array([entropies.mean(), entropies.std()])


def fuzzy_representatives(points: np.ndarray, count: int) -> np.ndarray:
    """Fuzzy c-means with m = 2, from far-apart starts: the point nearest each cluster's centre."""
    starts = [0]
    while len(starts) < count:
        starts.append(int(euclidean(points, points[starts]).min(axis=1).argmax()))
    centres = points[starts]
    for _ in range(ROUNDS):
        nearness = 1 / (euclidean(points, centres) ** 2 + 1e-9)
        shares = (nearness / nearness.sum(axis=1, keepdims=True)) ** 2
        centres = shares.T @ points / shares.sum(axis=0)[:, None]
    return np.unique(euclidean(points, centres).argmin(axis=0))


def matching_cost(sketches: np.ndarray, views: np.ndarray) -> float:
    """The least mean cost of a one-to-one matching of points, over all pairs of outlines.

    A pair is matched only if its lower bound beats the best so far.
    """
    first, second = (
        cv2.LUT(rows, ROOTS).reshape(len(rows) * POINTS, -1) for rows in (sketches, views)
    )
    costs = (1 - second @ first.T).reshape(len(views), POINTS, len(sketches), POINTS)
    costs = costs.transpose(0, 2, 1, 3).reshape(-1, POINTS, POINTS)
    cheapest = costs.min(axis=1, keepdims=True)
    bounds = cheapest.sum(axis=(1, 2)) + (costs - cheapest).min(axis=2).sum(axis=1)
    best = np.inf
    for pair in np.argsort(bounds):
        if bounds[pair] >= best:
            break
        best = min(best, costs[pair][linear_sum_assignment(costs[pair] - cheapest[pair])].sum())
    return float(best) / POINTS


@dataclass(frozen=True)
class SBRVC(LineMethod):
    rig: str = "geodesic81/faces"
    alpha: Share = 1.0  # equation 3

    def train(self, training: Training) -> Weights:
        models = [moments(v[:, 0]) for v in training.scenes.each_features(Outlines(), self.rig)]
        return {"low": np.min(models, axis=0), "high": np.max(models, axis=0)}

    def representatives(self, views: np.ndarray, weights: Weights) -> np.ndarray:
        entropies = views[:, 0]
        if len(views) != VIEWS:  # someone else's, from directions unknown
            return views
        share = self.alpha * complexity(entropies, weights["low"], weights["high"])
        points = np.column_stack([directions(VIEWS), entropies / max(entropies.max(), 1e-9)])
        return views[fuzzy_representatives(points, max(1, int(np.ceil(share * VIEWS))))]

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        features = scenes.each_features(Outlines(), self.rig)
        return [shape_contexts(self.representatives(views, weights)[:, 1:]) for views in features]

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return [shape_contexts(own[:, 1:]) for own in queries.each_features(Outlines())]

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        models = gallery.descriptors
        costs = [matching_cost(query.descriptor, models[n]) for n in range(len(models))]
        return view_term("outline distance", -np.array(costs))
