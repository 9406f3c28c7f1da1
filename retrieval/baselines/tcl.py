"""TCL: two streams trained into one embedding by the triplet-center loss and softmax.

He et al. (2018); section 4.1.2 of "A comparison of methods for 3D scene shape retrieval".
Departures: the quick budget takes VGG16 for VGG11-bn and ResNet18 for ResNet101, and trains only
the last layer of each stream; views are pooled after the backbone and are not cropped; embeddings
have unit length. The paper gives no margin, nor GIFT's neighbourhood sizes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import cross_entropy, normalize

from ...encoding.encoder import unit
from ...indexing.examples import Examples
from ...indexing.gallery import Gallery
from ...runtime.gpu import on_device
from ..learning.convolutional import QUERIES, SCENES, Convolutional, sides_of
from ..learning.distances import euclidean, nearest_view
from ..learning.loop import fit, weights_of
from ..learning.streams import Headed
from ..method import Terms, Training, Weights, view_term
from ..options import Count, Positive, Weight, Whole
from ..query import Query

SCALE = 10.0  # from a unit embedding to logits
TIE_BREAK = 0.01  # of the distance, where neighbourhoods do not overlap
AT_ONCE = 1024


def triplet_center_loss(
    embeddings: torch.Tensor, labels: torch.Tensor, centres: torch.Tensor, margin: float
) -> torch.Tensor:
    """Equation 3, for each row."""
    distances = (embeddings[:, None] - centres).square().sum(dim=2)
    rival = distances.scatter(1, labels[:, None], torch.inf).amin(dim=1)
    return (distances.gather(1, labels[:, None])[:, 0] + margin - rival).relu()


class Streams(torch.nn.Module):
    """They share the centres and the softmax layer, but no weight of their own."""

    def __init__(self, streams: dict[str, Headed], classes: int) -> None:
        super().__init__()
        self.streams = torch.nn.ModuleDict(streams)
        self.centres = torch.nn.Parameter(torch.eye(classes))


@dataclass(frozen=True)
class TCL(Convolutional):
    views: Whole = 12
    ensemble: bool = False
    others: str = "resnet50+resnet18"  # the ensemble's further backbones
    margin: Weight = 1.0
    triplet: Weight = 1.0  # the weight of equation 3 beside softmax
    neighbours: Whole = 0  # GIFT's k1; 0 turns re-ranking off
    augmenting: Count = 2  # and its k2
    rate: Positive = 0.003
    paper_budget = {
        "finetune": True,
        "copies": 1,
        "backbone": "vgg11_bn",
        "others": "resnet50+resnet101",
    }

    @property
    def networks(self) -> str:
        return f"{self.backbone}+{self.others}" if self.ensemble else self.backbone

    def members(self) -> dict[str, "TCL"]:
        names = self.networks.split("+")
        return {f"{n}": replace(self, backbone=name) for n, name in enumerate(names)}

    def train(self, training: Training) -> Weights:
        trained = (member.trained(name, training) for name, member in self.members().items())
        return {key: array for weights in trained for key, array in weights.items()}

    def trained(self, name: str, training: Training) -> dict[str, np.ndarray]:
        sides = {side: examples.labelled for side, examples in sides_of(training).items()}
        centres = {side: self.centre(examples, True) for side, examples in sides.items()}
        streams = {side: self.stream(e, True, centres[side]) for side, e in sides.items()}
        classes, schedule = len(training.classes), self.schedule(QUERIES)

        def build() -> Streams:
            heads = {s: torch.nn.Linear(len(centres[s]), classes, bias=False) for s in sides}
            return Streams({s: Headed(streams[s](), heads[s]) for s in sides}, classes)

        def loss(network: Streams, batch: np.ndarray) -> torch.Tensor:
            scenes = torch.randperm(len(sides[SCENES]))[: self.schedule(SCENES).batch].numpy()
            total, middles = on_device(0.0), normalize(network.centres)
            for side, chosen in ((QUERIES, batch), (SCENES, scenes)):
                rows, owners = network.streams[side](chosen)
                rows, labels = normalize(rows), on_device(sides[side].labels[owners])
                pull = triplet_center_loss(rows, labels, middles, self.margin).mean()
                total = total + cross_entropy(SCALE * rows, labels) + self.triplet * pull
            return total

        stage = f"streams {name}"
        network = fit(stage, build, loss, len(sides[QUERIES]), schedule, training)
        kept = {f"{name}.streams.{side}.centre": centre for side, centre in centres.items()}
        return weights_of(network, name) | kept

    def embedded(self, examples: Examples, weights: Weights, side: str) -> list[np.ndarray]:
        """The members' embeddings end to end."""
        parts = []
        for name, member in self.members().items():
            stream = f"{name}.streams.{side}"
            features = np.vstack(member.features(examples, weights, stream, pooled=True))
            parts.append(unit(features @ weights[f"{stream}.head.weight"].T))
        return list(unit(np.hstack(parts)))

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.embedded(queries, weights, QUERIES)

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.embedded(scenes, weights, SCENES)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        (distance,) = nearest_view(query.descriptor, gallery)
        if not self.neighbours:
            return [distance]
        sizes = self.neighbours, self.augmenting
        contexts = gallery.derived(Contexts, lambda: Contexts(gallery.descriptors.values, *sizes))
        shared = contexts.jaccard(query.descriptor)
        tie_break = replace(distance, values=TIE_BREAK * distance.values)
        return [*view_term("shared neighbours", shared), tie_break]


class Contexts:
    """GIFT's re-ranking (Bai et al., 2016): things are alike if their neighbourhoods overlap."""

    def __init__(self, scenes: np.ndarray, neighbours: int, augmenting: int) -> None:
        self.scenes, self.neighbours, self.augmenting = scenes, neighbours, augmenting
        self.own = self.activation(scenes, neighbours)
        self.contexts = (self.activation(scenes, augmenting) @ self.own).tocsc()

    def activation(self, rows: np.ndarray, count: int) -> sparse.csr_array:
        """Each row's similarity to its `count` nearest scenes, summing to 1."""
        blocks = []
        for start in range(0, len(rows), AT_ONCE):
            similarity = np.exp(-(euclidean(rows[start : start + AT_ONCE], self.scenes) ** 2))
            np.put_along_axis(similarity, np.argsort(-similarity)[:, count:], 0, axis=1)
            blocks.append(sparse.csr_array(similarity / similarity.sum(axis=1, keepdims=True)))
        return sparse.vstack(blocks, "csr")

    def jaccard(self, query: np.ndarray) -> np.ndarray:
        own = self.activation(query[None], self.neighbours)
        borrowed = self.activation(query[None], self.augmenting) @ self.own
        context = ((own + (self.augmenting - 1) * borrowed) / self.augmenting).tocoo()
        common = np.minimum(self.contexts[:, context.col].toarray(), context.data).sum(axis=1)
        return common / (2 - common)
