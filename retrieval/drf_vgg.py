"""DRF as section 4.1.6 of "A comparison of methods for 3D scene shape retrieval" configures it.

VGG16 sees 13 views. Training pools them; afterwards each is classified alone, and the majority vote
alone ranks the scenes. Departures: the semantic loss is ours, which has a gradient; the objects are
the scene graph's unless `objects=yolo`; views are pooled after fc7; and only the last layer learns
unless `finetune` is set.
"""

from dataclasses import dataclass

import numpy as np

from .learning.convolutional import SCENES, TwoClassifiers, sides_of
from .learning.joint import JointLoss
from .learning.supervision import fit_jointly
from .method import Training, Weights
from .options import Positive, Share


@dataclass(frozen=True)
class PaperDRF(JointLoss, TwoClassifiers):
    lambda_: Share = 0.8
    tau: Positive = 0.25  # beside so weak a classifier, the objects have more to say
    paper_budget = {"finetune": True, "epochs": 30, "rate": 0.01}

    def train(self, training: Training) -> Weights:
        weights: dict[str, np.ndarray] = {}
        for side, examples in sides_of(training).items():
            build = self.classifier(examples, side == SCENES, len(training.classes))
            network = fit_jointly(side, build, examples, self, self.schedule(side), training)
            weights |= self.kept(network, examples, side)
        return weights
