"""BOF-JESC: bags of extended shape contexts, taken at the junctions of a line drawing.

Zou, Fu and Liu; section 5.4 of "SHREC'14 Track: Extended Large Scale Sketch-Based 3D Shape
Retrieval". Departures: junctions are found on the thinned drawing, not by Maire et al.'s method;
a drawing keeps the 128 key points on its longest edges; contexts are square-rooted; and PCA cuts
the Fisher vectors down, or the benchmark's models would take 12 GB.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from ...encoding.encoder import unit
from ...encoding.prototypes import softmax
from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ..learning.codebook import Codebook, some_rows
from ..learning.distances import nearest_view
from ..lines.bags import LEVELS, Bags, used, vocabulary_of, words_in
from ..lines.compression import compressed, fit_compression
from ..lines.junctions import Jesc
from ..lines.method import LineMethod, sample_of
from ..method import Terms, Training, Weights, view_term
from ..options import Whole, Words
from ..query import Query

LOCAL_DIMENSIONS, SAMPLES = 32, 40_000  # for the Gaussian mixture


def fit_mixture(features: Sequence[np.ndarray], size: int, seed: int) -> dict[str, np.ndarray]:
    rows = some_rows([used(own) for own in features], SAMPLES, seed) / LEVELS
    centre = rows.mean(axis=0)
    basis = np.linalg.eigh(np.cov(rows.T))[1][:, -LOCAL_DIMENSIONS:]
    count = max(1, min(size, len(rows) // 10))
    mixture = GaussianMixture(
        count, covariance_type="diag", reg_covar=1e-4, max_iter=20, random_state=seed % 2**32
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit((rows - centre) @ basis)
    parts = centre, basis, mixture.weights_, mixture.means_, np.sqrt(mixture.covariances_)
    names = "centre", "basis", "priors", "means", "deviations"
    return {name: part.astype(np.float32) for name, part in zip(names, parts, strict=True)}


def fisher_vectors(descriptors: np.ndarray, weights: Weights) -> np.ndarray:
    """Perronnin et al.'s, square-rooted: from (pictures, points, 40) bytes to a row per picture."""
    priors, means, deviations = (weights[name] for name in ("priors", "means", "deviations"))
    x = (descriptors / np.float32(LEVELS) - weights["centre"]) @ weights["basis"]
    precision = deviations**-2
    constant = np.log(priors) - (np.log(deviations) + means**2 * precision / 2).sum(axis=1)
    shares = softmax(x @ (means * precision).T - x**2 @ precision.T / 2 + constant)
    shares = (shares * (shares > 1e-4) * descriptors.any(axis=2, keepdims=True)).transpose(0, 2, 1)
    mass, first, second = shares.sum(axis=2, keepdims=True), shares @ x, shares @ x**2
    shift = (first - mass * means) / deviations
    spread = ((second - 2 * means * first + mass * means**2) * precision - mass) / 2**0.5
    gradient = (np.dstack([shift, spread]) / np.sqrt(priors)[:, None]).reshape(len(x), -1)
    return unit(np.sign(gradient) * np.sqrt(abs(gradient)))


@dataclass(frozen=True)
class BOFJESC(LineMethod):
    rig: str = "geodesic/contour"
    coding: Literal["vq", "fisher"] = "vq"
    words: Words = 800
    dimensions: Whole = 512  # of a Fisher vector; 0 keeps them all
    paper_budget = {"dimensions": 0}

    def train(self, training: Training) -> Weights:
        features = sample_of(training.scenes, training.seed).features(Jesc(), self.rig)
        if self.coding == "vq":
            return {"words": vocabulary_of(features, self.words, training.seed)}
        mixture = fit_mixture(features, self.words, training.seed)
        vectors = (fisher_vectors(own, mixture) for own in features)
        return mixture | fit_compression(vectors, len(features), self.dimensions, training.seed)

    def coded(self, examples: Examples, weights: Weights, of_query: bool) -> Iterator[np.ndarray]:
        for own in examples.each_features(Jesc(), self.rig):
            if self.coding == "vq":
                yield words_in(own, Codebook.of(weights["words"]))
            else:
                yield compressed(fisher_vectors(own, weights), weights, of_query)

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return list(self.coded(scenes, weights, False))

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return list(self.coded(queries, weights, True))

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        if self.coding == "fisher":
            return nearest_view(query.descriptor, gallery)
        size = len(gallery.weights["words"])
        bags = gallery.derived(Bags, lambda: Bags(gallery.descriptors, size, damped=False))
        return view_term("shared junctions", bags.cosines(query.descriptor))
