"""VGG: the Euclidean distance between fc7 features, with no training.

Section 4.1.1 of "A comparison of methods for 3D scene shape retrieval". Departures: the weights are
ImageNet's unless Places' are given; the planned views stand in for the one that SketchUp opens a
scene with, and the nearest counts; and features have unit length.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...encoding.encoder import unit
from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ..learning.distances import nearest_view
from ..learning.features import Deep
from ..method import Method, Terms, Weights
from ..query import Query


@dataclass(frozen=True)
class VGG(Method):
    backbone: str = "vgg16"
    rig: str = "planned"

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        features = scenes.features(Deep(self.backbone), self.rig)
        return [unit(views.astype(np.float32)) for views in features]

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.describe_scenes(queries, weights)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        return nearest_view(query.descriptor, gallery)
