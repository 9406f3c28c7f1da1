"""CDMR: relevance diffuses from the query over one graph of sketches and models.

Furuya and Ohbuchi; section 5.1 of "SHREC'14 Track: Extended Large Scale Sketch-Based 3D Shape
Retrieval". Departures: those of `bf-fgalif`; each vertex keeps its strongest edges alone; each row
of distances is scaled from 0 to 1, for the paper does not say what σ is measured against; and
relevance starts at the query's neighbours, so that a sketch outside the graph can be a query too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ...runtime.progress import announced
from ...semantic.rows import Rows
from ..learning.codebook import Codebook
from ..lines import range_features
from ..lines.bags import NO_WORD, Bags, vocabulary_of, words_in
from ..lines.manifold import cosine_blocks, diffused, strongest, symmetrically_normalised
from ..lines.method import sample_of, with_heading, without_headings
from ..lines.range_features import DenseSIFT
from ..method import Terms, Training, Weights, view_term
from ..options import Count, Damping, Positive, Words
from ..query import Query
from .bf_fgalif import BFfGALIF

UPRIGHT = 2  # the first bags of a sketch, which are not normalised for rotation


def affinities(cosines: np.ndarray, sigma: float) -> np.ndarray:
    """exp(−d/σ), with d from 0 for the nearest to 1 for the farthest. NaN marks a vertex itself."""
    known = np.nan_to_num(cosines, nan=float(np.nanmin(cosines, initial=1)))
    distances = known.max(axis=-1, keepdims=True, initial=0) - known
    distances /= distances.max(axis=-1, keepdims=True, initial=1e-9)
    return np.exp(-distances / sigma) * ~np.isnan(cosines)


@dataclass(frozen=True)
class CDMR(BFfGALIF):
    sigma_ss: Positive = 0.02
    sigma_mm: Positive = 0.005
    sigma_sm: Positive = 0.05
    alpha: Damping = 0.6
    edges: Count = 100  # of each kind, per vertex
    range_words: Words = 1500
    sees_test_queries = True

    def train(self, training: Training) -> Weights:
        weights = dict(super().train(training))
        ranges = sample_of(training.scenes, training.seed).features(DenseSIFT(), range_features.RIG)
        weights["range words"] = vocabulary_of(ranges, self.range_words, training.seed)
        return weights | {"sketches": np.array(self.describe_queries(training.queries, weights))}

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        kinds = self.bags(queries, weights, False), self.bags(queries, weights, self.turned)
        return [np.vstack(pair) for pair in zip(*kinds, strict=True)]

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        codebook, views = (
            Codebook.of(weights["range words"]),
            self.bags(scenes, weights, self.turned),
        )
        ranges = scenes.each_features(DenseSIFT(), range_features.RIG)
        pairs = zip(ranges, views, strict=True)
        return [with_heading(words_in(own, codebook)[0], rows, NO_WORD) for own, rows in pairs]

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        manifold = gallery.derived(Manifold, lambda: Manifold(self, gallery))
        return view_term("diffused relevance", manifold.relevance(query.descriptor))


class Manifold:
    """The sketches come first among its vertices, and then the models."""

    def __init__(self, options: CDMR, gallery: Gallery) -> None:
        self.options, weights = options, gallery.weights
        length, size = range_features.VIEWS * range_features.POINTS, len(weights["words"])
        ranges, views = without_headings(gallery.descriptors, length)
        self.drawn = weights["sketches"]
        self.models, self.sketches = Bags(views, size), Bags(Rows.of(self.drawn[:, 0]), size)
        rows = [
            [strongest(part[None], options.edges) for part in self.edges_of(sketch)]
            for sketch in announced(self.drawn, len(self.drawn), "Linking the sketches")
        ]
        among_sketches, across = (sparse.vstack(side) for side in zip(*rows, strict=True))
        shapes = Bags(Rows.of(ranges), len(weights["range words"])).bags.toarray()
        blocks = []
        for first, cosines in cosine_blocks(shapes):
            np.fill_diagonal(cosines[:, first:], np.nan)
            blocks.append(strongest(affinities(cosines, options.sigma_mm), options.edges))
        graph = sparse.block_array([[among_sketches, across], [None, sparse.vstack(blocks)]])
        graph = sparse.csr_array(graph.maximum(graph.T))
        self.degrees, self.graph = graph.sum(axis=1).clip(1e-12), symmetrically_normalised(graph)

    def edges_of(self, sketch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cosines = self.sketches.cosines(sketch[:UPRIGHT])
        cosines[(self.drawn[:, 0] == sketch[0]).all(axis=1)] = np.nan
        to_models = affinities(self.models.cosines(sketch[UPRIGHT:]), self.options.sigma_sm)
        return affinities(cosines, self.options.sigma_ss), to_models

    def relevance(self, sketch: np.ndarray) -> np.ndarray:
        """Equation 1, for one row of Y."""
        source = np.concatenate(self.edges_of(sketch)) / np.sqrt(self.degrees.clip(1))
        return diffused(self.graph, source, self.options.alpha)[len(self.drawn) :]
