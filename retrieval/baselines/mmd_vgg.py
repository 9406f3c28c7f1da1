"""MMD-VGG: one network fine-tuned on both domains, then a projection that brings them together.

Section 4.1.1 of "A comparison of methods for 3D scene shape retrieval", with the joint distribution
adaptation of Long et al. (2013). Departures: those of `vgg`; and the quick budget trains one new
layer on fc7 where the paper fine-tunes them all. The paper gives no dimension or regulariser.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.linalg

from ...encoding.encoder import unit
from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ...semantic.rows import Rows
from ..learning.convolutional import SCENES, Convolutional
from ..learning.distances import nearest_view
from ..learning.loop import weights_of
from ..learning.perceptron import Perceptron, perceived
from ..learning.streams import Headed
from ..learning.supervision import fit_classifier
from ..method import Terms, Training, Weights
from ..options import Count, Positive, Weight, Whole
from ..query import Query

BOTH = "both"


@dataclass(frozen=True)
class MMD(Convolutional):
    rig: str = "planned"
    epochs: Count = 20
    batch: Count = 256
    rate: Positive = 0.01
    hidden: Whole = 256  # a new layer, which then stands for fc7
    dimensions: Count = 32
    adaptation: Weight = 1000.0  # of MMD against the regulariser; 0 leaves plain PCA
    paper_budget = {"finetune": True, "hidden": 0, "epochs": 30}

    def train(self, training: Training) -> Weights:
        sides = training.queries.labelled, training.scenes.labelled
        both = sides[0] + sides[1]
        centre = self.centre(both, False)
        stream = self.stream(both, False, centre)
        widths = [len(centre), *filter(None, [self.hidden]), len(training.classes)]
        network = fit_classifier(
            BOTH,
            lambda: Headed(stream(), Perceptron(widths, dropout=0.5)),
            both.labels,
            self.schedule(SCENES),
            training,
        )
        weights = weights_of(network, BOTH) | {f"{BOTH}.centre": centre}
        rows = [Rows.of(self.fc7(side, weights)) for side in sides]
        labels = [side.labels[own.owners] for side, own in zip(sides, rows, strict=True)]
        domains = [own.values for own in rows]
        mean, projection = adapted(domains, labels, self.dimensions, self.adaptation)
        return weights | {"mean": mean, "projection": projection}

    def fc7(self, examples: Examples, weights: Weights) -> list[np.ndarray]:
        features = self.features(examples, weights, BOTH)
        return [unit(perceived(rows, weights, f"{BOTH}.head", drop=1)) for rows in features]

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        mean, projection = weights["mean"], weights["projection"]
        return [unit((rows - mean) @ projection) for rows in self.fc7(queries, weights)]

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        """A scene is the mean of its views: the paper has one."""
        return [unit(views.mean(axis=0)) for views in self.describe_queries(scenes, weights)]

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        return nearest_view(query.descriptor, gallery)


def discrepancies(domains: Sequence[np.ndarray], labels: Sequence[np.ndarray]) -> np.ndarray:
    """The gap between the domains' means: of all their rows, and then within each class."""
    (first, second), (of_first, of_second) = domains, labels
    gaps = [first.mean(axis=0) - second.mean(axis=0)]
    for label in np.intersect1d(of_first, of_second):
        gaps.append(first[of_first == label].mean(axis=0) - second[of_second == label].mean(axis=0))
    return np.array(gaps)


def adapted(
    domains: Sequence[np.ndarray], labels: Sequence[np.ndarray], dimensions: int, weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """The directions with most variance for their MMD: Long et al.'s eigenproblem."""
    rows, gaps = np.vstack(domains, dtype=float), discrepancies(domains, labels).astype(float)
    width = rows.shape[1]
    cost = weight * gaps.T @ gaps / len(gaps) + np.eye(width)
    largest = [max(width - dimensions, 0), width - 1]
    _, directions = scipy.linalg.eigh(np.cov(rows.T), cost, subset_by_index=largest)
    return rows.mean(axis=0).astype(np.float32), directions.astype(np.float32)
