"""What the methods on a pretrained convolutional network share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch

from ...encoding.backbones import Backbone
from ...encoding.prototypes import softmax
from ...indexing.examples import Examples
from ..method import Classifier, Method, Training, Weights
from ..options import Count, Positive, Weight, Whole
from .features import Deep
from .loop import Schedule, restored, weights_of
from .perceptron import blank, perceived
from .recall import recall
from .streams import Cached, Headed, Tuned, normalised

QUERIES, SCENES = "queries", "scenes"
TUNED_BATCH = {QUERIES: 32, SCENES: 2}  # VGG16 keeps about 120 MB per picture for its gradients


@dataclass(frozen=True)
class Convolutional(Method):
    backbone: str = "vgg16"
    rig: str = "paper"
    views: Whole = 0  # the first so many of the rig's; 0 for all
    finetune: bool = False  # the whole backbone; if not, its features are cached
    copies: Whole = 0  # augmented ones of each picture; fine-tuning draws a new one every time
    epochs: Count = 60
    batch: Count = 1024
    rate: Positive = 0.1
    penalty: Weight = 0.001

    def schedule(self, side: str) -> Schedule:
        batch = min(self.batch, TUNED_BATCH[side]) if self.finetune else self.batch
        return Schedule(self.epochs, batch, self.rate, self.penalty)

    def pretrained(self, examples: Examples, pooled: bool, copy: int = 0) -> list[np.ndarray]:
        features = examples.features(Deep(self.backbone, copy), self.rig)
        return [normalised(views[: self.views or None], pooled) for views in features]

    def centre(self, examples: Examples, pooled: bool) -> np.ndarray:
        return np.concatenate(self.pretrained(examples, pooled)).mean(axis=0)

    def stream(
        self, examples: Examples, pooled: bool, centre: np.ndarray
    ) -> Callable[[], torch.nn.Module]:
        if self.finetune:
            shown = partial(self.pictures, examples)
            return lambda: Tuned(self.backbone, shown, pooled, self.copies > 0, centre)
        copies = [self.pretrained(examples, pooled, copy) for copy in range(self.copies + 1)]
        cached = Cached(copies, centre)
        return lambda: cached

    def pictures(self, examples: Examples, batch: np.ndarray) -> list[list[np.ndarray]]:
        return [example.pictures(self.rig)[: self.views or None] for example in examples[batch]]

    def features(
        self, examples: Examples, weights: Weights, side: str, pooled: bool = False
    ) -> list[np.ndarray]:
        """What the stream of `side` gives, once it is trained."""
        if self.finetune:
            network = self.tuned(weights, f"{side}.stream.backbone")
            found = examples.mapped(network.features, self.rig, True)
            rows = [normalised(views[: self.views or None], pooled) for views in found]
        else:
            rows = self.pretrained(examples, pooled)
        return [own - weights[f"{side}.centre"] for own in rows]

    def tuned(self, weights: Weights, prefix: str) -> Backbone:
        mark = weights[f"{prefix}.classifier.bias"]
        return recall(mark, lambda: restored(Backbone(self.backbone), weights, prefix))


@dataclass(frozen=True)
class TwoClassifiers(Convolutional, Classifier):
    """One for queries and one for views, each a stream with a linear layer."""

    def classifier(self, examples: Examples, pooled: bool, classes: int) -> Callable[[], Headed]:
        centre = self.centre(examples, pooled)
        stream = self.stream(examples, pooled, centre)
        return lambda: Headed(stream(), blank(len(centre), classes))

    def kept(self, network: Headed, examples: Examples, side: str) -> dict[str, np.ndarray]:
        """Views are classified alone, so the centre is theirs even if training pooled them."""
        return weights_of(network, side) | {f"{side}.centre": self.centre(examples, False)}

    def classified(self, examples: Examples, weights: Weights, side: str) -> list[np.ndarray]:
        features = self.features(examples, weights, side)
        return [softmax(perceived(rows, weights, f"{side}.head")) for rows in features]

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.classified(queries, weights, QUERIES)

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.classified(scenes, weights, SCENES)


def sides_of(training: Training) -> dict[str, Examples]:
    return {QUERIES: training.queries, SCENES: training.scenes}
