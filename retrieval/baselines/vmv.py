"""VMV: views and a majority vote. Yuan et al., "Sketch/image-based 3D scene retrieval: benchmark,
algorithm, evaluation"; section 4.1.5 of "A comparison of methods for 3D scene shape retrieval".

Departures: the networks start from ImageNet, and pre-train only on sets that are given; the quick
budget trains the last layer alone, on 2 augmented copies where the paper has 500; and the vote
breaks its ties by the views' mean distribution.
"""

from dataclasses import dataclass

import numpy as np

from ..learning.convolutional import TwoClassifiers, sides_of
from ..learning.supervision import fit_classifier
from ..method import Training, Weights
from ..options import Whole


@dataclass(frozen=True)
class VMV(TwoClassifiers):
    rig: str = "equator"
    copies: Whole = 2
    paper_budget = {"finetune": True, "epochs": 500, "rate": 0.01}

    def train(self, training: Training) -> Weights:
        weights: dict[str, np.ndarray] = {}
        for side, examples in sides_of(training).items():
            known = examples.labelled
            build = self.classifier(known, False, len(training.classes))
            network = fit_classifier(side, build, known.labels, self.schedule(side), training)
            weights |= self.kept(network, known, side)
        return weights
