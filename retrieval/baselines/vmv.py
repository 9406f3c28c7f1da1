"""VMV: every view is classified, and a majority vote ranks the scenes.

Yuan et al. (2019); section 4.1.5 of "A comparison of methods for 3D scene shape retrieval".
Departures: the networks start from ImageNet, and pre-train only on sets that are given; the quick
budget trains the last layer alone, on 2 augmented copies where the paper has 500, and takes
ResNet18 for AlexNet; and the vote breaks its ties by the views' mean distribution.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...indexing.examples import Examples
from ..learning.convolutional import QUERIES, SCENES, TwoClassifiers, sides_of
from ..learning.perceptron import Perceptron
from ..learning.picture_sets import picture_set
from ..learning.streams import Headed
from ..learning.supervision import fit_classifier
from ..method import Training, Weights
from ..options import Count, Weight, Whole

HIDDEN = 512  # a frozen backbone keeps nothing of pre-training, so one new layer does
PRETRAINING_RATE = 0.01
FULL: dict[str, object] = {"finetune": True, "epochs": 500, "pretrain_epochs": 100, "rate": 0.01}


@dataclass(frozen=True)
class VMV(TwoClassifiers):
    rig: str = "equator"
    copies: Whole = 2
    epochs: Count = 30
    penalty: Weight = 0.01
    pretrain_queries: str = ""  # pictures in a folder per class: the paper's is TU-Berlin
    pretrain_scenes: str = ""  # and Places
    pretrain_epochs: Count = 30
    paper_budget = FULL

    def train(self, training: Training) -> Weights:
        weights: dict[str, np.ndarray] = {}
        outside = {QUERIES: self.pretrain_queries, SCENES: self.pretrain_scenes}
        for side, examples in sides_of(training).items():
            known = examples.labelled
            build = self.classifier(known, False, len(training.classes))
            if outside[side]:
                build = self.pretrained_on(outside[side], known, side, training)
            network = fit_classifier(side, build, known.labels, self.schedule(side), training)
            weights |= self.kept(network, known, side)
        return weights

    def pretrained_on(
        self, folder: str, examples: Examples, side: str, training: Training
    ) -> Callable[[], Headed]:
        """All but the last layer start as they ended on the outside set."""
        pictures, classes = picture_set(folder, examples)
        centre = self.centre(examples, False)
        widths = [len(centre), *([] if self.finetune else [HIDDEN])]
        outside, own = (self.stream(some, False, centre) for some in (pictures, examples))
        schedule = replace(
            self.schedule(QUERIES), epochs=self.pretrain_epochs, rate=PRETRAINING_RATE
        )
        learnt = fit_classifier(
            f"{side} on {folder}",
            lambda: Headed(outside(), Perceptron([*widths, len(classes)])),
            pictures.labels,
            schedule,
            replace(training, classes=classes),
        )
        last = f"head.layers.{len(widths) - 1}."
        kept = {name: array for name, array in learnt.state_dict().items() if last not in name}

        def build() -> Headed:
            network = Headed(own(), Perceptron([*widths, len(training.classes)]))
            network.load_state_dict(kept, strict=False)
            return network

        return build


@dataclass(frozen=True)
class VMVAlexNet(VMV):
    backbone: str = "resnet18"
    paper_budget = FULL | {"backbone": "alexnet"}
