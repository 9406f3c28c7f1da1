"""BoW: a picture or view takes the labels of the training pictures that share its visual words.

Section 4.2.1 of "A comparison of methods for 3D scene shape retrieval". Departures: the quick
budget has 2,048 words where the paper has a million; faiss's inverted lists stand for the k-d
trees; the training views are searched too when a view is labelled; the rig is `salient`; and scenes
outside the query's labels follow by confidence. The paper gives no number of voters.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from scipy import sparse

from ...encoding.backbones import batch_of
from ...indexing.examples import Examples, Extractor
from ...indexing.gallery import Gallery
from ..learning.codebook import Codebook
from ..learning.ensembles import confident_vote
from ..method import NO_NETWORK, Classifier, Terms, Training, Weights, label_terms
from ..options import Count, Weight
from ..query import Query

SOFT_WORDS, SOFTNESS = 3, 0.02  # Philbin et al.'s soft assignment; σ² for unit descriptors
LEVELS = 510  # a RootSIFT value is below one half, and is kept in a byte
FAINTEST = 1e-5  # Hessian response


@cache
def hessian_affine(points: int) -> tuple[Any, Any]:
    import kornia.feature as kornia

    shape = kornia.LAFAffineShapeEstimator(19)
    detector = kornia.ScaleSpaceDetector(points, resp_module=kornia.BlobHessian(), aff_module=shape)
    return detector, kornia.LAFDescriptor(kornia.SIFTDescriptor(32, rootsift=True), 32)


@dataclass(frozen=True)
class RootSIFT(Extractor):
    """(pictures, points, 128) bytes: upright, at Hessian-affine points. Unused rows are zero."""

    points: int
    uses_all_cores = True

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        detector, descriptor = hessian_affine(self.points)
        grey = batch_of(pictures).float().mean(dim=3)[:, None] / 255
        with torch.inference_mode():
            frames, responses = detector(grey)
            values = descriptor(grey, frames).nan_to_num() * (responses > FAINTEST)[..., None]
        return (values * LEVELS).round().clamp(0, 255).byte().numpy()


def asymmetric_distances(
    query: sparse.csr_array, database: sparse.csc_array, weight: float
) -> np.ndarray:
    """Zhu et al. (2013): w·‖Q − min(Q,T)‖ + ‖T − min(Q,T)‖, for unit histograms.

    With w above 1, what the query has and a picture lacks costs more than the picture's clutter.
    """
    theirs = database[:, query.indices].tocoo()
    mine = query.data[theirs.col]
    common = np.minimum(mine, theirs.data)
    lacking, clutter = (
        1 - np.bincount(theirs.row, common * (2 * whole - common), database.shape[0])
        for whole in (mine, theirs.data)
    )
    return weight * np.sqrt(lacking.clip(0)) + np.sqrt(clutter.clip(0))


@dataclass(frozen=True)
class BoW(Classifier):
    rig: str = "salient"
    points: Count = 300
    words: Count = 2048
    samples: Count = 40_000  # descriptors to cluster
    asymmetry: Weight = 2.0
    voters: Count = 30  # the nearest training pictures
    labels: Count = 1  # of a query, and of a scene
    backbone = NO_NETWORK
    paper_budget = {"points": 1500, "words": 1_000_000, "samples": 15_000_000}

    def local(self, examples: Examples) -> list[np.ndarray]:
        """The descriptors of each picture of each example, as bytes."""
        found = examples.features(RootSIFT(self.points), self.rig)
        return [rows[rows.any(axis=1)] for pictures in found for rows in pictures]

    def train(self, training: Training) -> Weights:
        sides = training.queries.labelled, training.scenes.labelled
        pictures = [rows for side in sides for rows in self.local(side)]
        labels = [np.repeat(side.labels, self.sizes(side)) for side in sides]
        codebook = Codebook.learn(pictures, self.words, self.samples, training.seed, LEVELS)
        counts = self.counts(pictures, codebook)
        rarity = np.log(
            len(pictures) / np.bincount(counts.indices, minlength=len(codebook)).clip(1)
        )
        database = weighted(counts, rarity).tocsc()
        return {
            "words": codebook.words,
            "rarity": rarity,
            "data": database.data,
            "indices": database.indices,
            "indptr": database.indptr,
            "labels": np.concatenate(labels),
            "sizes": np.array([len(labels[0]), len(training.classes)]),
        }

    def sizes(self, examples: Examples) -> list[int]:
        return [len(own) for own in examples.features(RootSIFT(self.points), self.rig)]

    def counts(self, pictures: Sequence[np.ndarray], codebook: Codebook) -> sparse.csr_array:
        return codebook.histograms(pictures, LEVELS, SOFT_WORDS, SOFTNESS)

    def labelled(self, examples: Examples, weights: Weights, among_views: bool) -> np.ndarray:
        """(pictures, classes): the vote of each one's nearest training pictures."""
        labels, (queries, classes) = weights["labels"], weights["sizes"]
        parts, shape = (
            (weights["data"], weights["indices"], weights["indptr"]),
            weights["rarity"].shape,
        )
        database = sparse.csc_array(parts, (len(labels), *shape))
        database = database if among_views else database[:queries]
        histograms = weighted(
            self.counts(self.local(examples), Codebook.of(weights["words"])), weights["rarity"]
        )
        ballots = np.full((histograms.shape[0], classes), 1e-3)
        for number, own in enumerate(ballots):
            distances = asymmetric_distances(histograms[[number]], database, self.asymmetry)
            nearest = np.argsort(distances, kind="stable")[: self.voters]
            np.add.at(own, labels[nearest], 1 / np.sqrt(np.arange(len(nearest)) + 1))
        return ballots / ballots.sum(axis=1, keepdims=True)

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return list(self.labelled(queries, weights, among_views=False))

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        sizes = self.sizes(scenes)
        views = self.labelled(scenes, weights, among_views=True)
        return list(confident_vote(views, np.cumsum(sizes) - sizes))

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        return label_terms(query.classes, self.labels, self.labels, gallery)


def weighted(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    """TF-IDF, with rows of unit length."""
    from sklearn.preprocessing import normalize

    return sparse.csr_array(normalize(counts @ sparse.diags_array(rarity)), dtype=np.float32)
