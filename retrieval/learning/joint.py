"""The options of DRF's joint loss, and the objects and relatedness that they choose."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...detection.weights import NONE
from ...indexing.examples import Examples
from ...runtime.errors import UsageError
from ..method import Method, Training
from ..options import Positive, Share, Weight
from .features import detected_counts


@dataclass(frozen=True)
class JointLoss(Method):
    lambda_: Share = 0.5
    tau: Positive = 1.0
    beta: Weight = 3.0  # 0 leaves the target to the objects alone
    objects: Literal["all", "yolo"] = "all"
    relatedness: Literal["lesk", "shuffled"] = "lesk"

    def counts(self, examples: Examples, training: Training) -> np.ndarray:
        if self.objects == "all":
            return examples.counts
        if training.settings.detector == NONE:
            raise UsageError("objects=yolo needs YOLO's weights. Give --detector.")
        return detected_counts(examples, self.cameras or training.settings.views)

    def lesk(self, training: Training) -> np.ndarray:
        if self.relatedness == "lesk":
            return training.relatedness
        return np.random.default_rng(training.seed).permutation(training.relatedness)
