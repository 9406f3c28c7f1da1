"""SCMR-OPHOG: OPHOG's similarities, smoothed over the manifold of the models.

Tatsuma and Aono; section 5.3 of "SHREC'14 Track: Extended Large Scale Sketch-Based 3D Shape
Retrieval". Departures: those of `ophog`, and the graph is sparse. The paper does not describe its
depth-buffer super-vectors, nor give σ, α or a neighbourhood size. Ours are Zhou et al.'s coding of
dense SIFT on 34 depth views, with 64 words, square-rooted; σ² is a share of the spread of a query's
squared distances.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ...encoding.encoder import unit
from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ..learning.codebook import Codebook
from ..learning.distances import NearestView
from ..lines import range_features
from ..lines.bags import LEVELS, used, vocabulary_of
from ..lines.manifold import cosine_blocks, diffused, strongest, symmetrically_normalised
from ..lines.method import sample_of, with_heading, without_headings
from ..lines.range_features import DenseSIFT
from ..method import Terms, Training, Weights, view_term
from ..options import Count, Damping, Positive, Whole, Words
from ..query import Query
from .ophog import OPHOG

MASS = 0.1  # Zhou et al.'s s: the weight of a word's share beside its residual
SHARPNESS = 4  # a cosine is raised to this


def super_vector(descriptors: np.ndarray, codebook: Codebook) -> np.ndarray:
    """For each word, √p · [s, the mean residual of its descriptors]."""
    members = codebook.nearest(descriptors) == np.arange(len(codebook))[:, None]
    counts = members.sum(axis=1, keepdims=True)
    residuals = (members @ descriptors - counts * codebook.words) / counts.clip(1)
    coded = np.sqrt(counts / max(len(descriptors), 1)) * np.insert(residuals, 0, MASS, axis=1)
    return unit(np.sign(coded.ravel()) * np.sqrt(abs(coded.ravel())))


def locally_diffused(vectors: np.ndarray, neighbours: int, rounds: int) -> sparse.csr_array:
    """Yang et al. (2009): W ← P W Pᵀ, where P walks only to a model's nearest neighbours."""
    blocks = (cosines.clip(1e-3) ** SHARPNESS for _, cosines in cosine_blocks(vectors))
    graph = sparse.vstack([strongest(block, neighbours) for block in blocks], "csr")
    walk = sparse.csr_array(normalize(graph, "l1"))
    for _ in range(rounds):
        spread = sparse.csr_array(walk @ graph @ walk.T)
        parts = (spread[start : start + 512].toarray() for start in range(0, len(vectors), 512))
        graph = sparse.vstack([strongest(part, 2 * neighbours) for part in parts], "csr")
    return sparse.csr_array(graph + graph.T) / 2


@dataclass(frozen=True)
class SCMR(OPHOG):
    words: Words = 64
    neighbours: Count = 5
    rounds: Whole = 1
    spread: Positive = 0.7  # σ², in standard deviations of the squared distances
    alpha: Damping = 0.8

    def train(self, training: Training) -> Weights:
        ranges = sample_of(training.scenes, training.seed).features(DenseSIFT(), range_features.RIG)
        return {
            **super().train(training),
            "words": vocabulary_of(ranges, self.words, training.seed),
        }

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        codebook, views = Codebook.of(weights["words"]), self.ophog(scenes, weights)
        for n, own in enumerate(scenes.each_features(DenseSIFT(), range_features.RIG)):
            views[n] = with_heading(
                super_vector(used(own) / np.float32(LEVELS), codebook), views[n]
            )
        return views

    def manifold(self, gallery: Gallery) -> tuple[NearestView, sparse.csr_array]:
        words, width = gallery.weights["words"].shape
        shapes, views = without_headings(gallery.descriptors, words * (width + 1))
        graph = locally_diffused(unit(shapes - shapes.mean(axis=0)), self.neighbours, self.rounds)
        return NearestView(views), symmetrically_normalised(graph)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """Equation 11."""
        views, graph = gallery.derived(SCMR, lambda: self.manifold(gallery))
        squares = views.distances(query.descriptor) ** 2
        similarity = np.exp((squares.min() - squares) / (self.spread * squares.std() + 1e-12))
        return view_term("diffused similarity", diffused(graph, similarity, self.alpha))
