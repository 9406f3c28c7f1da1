"""CVAE: pictures and views compared by the distributions that Kingma et al.'s M2 model gives them.

Section 4.2.2 of "A comparison of methods for 3D scene shape retrieval". It gives no
architecture: ours is four strided convolutions each way, narrow on the quick budget. Departures:
the thirteenth view is from overhead, not SketchUp's; and `cvae-vgg` reads ImageNet's fc7 unless
Places' weights are given.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from PIL import Image
from torch import nn

from ...indexing.examples import Examples, Extractor
from ...indexing.gallery import Gallery
from ...runtime.gpu import on_device
from ...semantic.rows import Rows
from ..learning.features import Deep
from ..learning.loop import Schedule, fit, restored, weights_of
from ..learning.streams import normalised
from ..method import NO_NETWORK, VIEW, Method, Terms, Training, Weights
from ..options import Count, Positive, Weight
from ..query import Query

SIDE, PIXELS, HIDDEN = 64, 64 * 64 * 3, 256


@dataclass(frozen=True)
class Thumbnails(Extractor):
    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        size, how = (SIDE, SIDE), Image.Resampling.BILINEAR
        return np.array([Image.fromarray(picture).resize(size, how) for picture in pictures])


class M2(nn.Module):
    """The encoder reads pixels, or `features` numbers from a pretrained network."""

    def __init__(self, classes: int, latent: int, width: int, features: int) -> None:
        super().__init__()
        widths = [3, width, 2 * width, 4 * width, 8 * width]
        down: list[nn.Module] = []
        up: list[nn.Module] = []
        for thin, wide in pairwise(widths):
            down += [nn.Conv2d(thin, wide, 4, 2, 1), nn.BatchNorm2d(wide), nn.ReLU()]
            up = [nn.ReLU(), nn.ConvTranspose2d(wide, thin, 4, 2, 1), *up]
        flat = 16 * widths[-1]
        self.encoder = nn.Sequential(
            *([] if features else [*down, nn.Flatten()]),
            nn.Dropout(0.3),
            nn.Linear(features or flat, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 2 * latent + classes),
        )
        self.decoder = nn.Sequential(
            nn.Linear(latent + classes, flat), nn.Unflatten(1, (-1, 4, 4)), *up, nn.Sigmoid()
        )
        self.parts = [latent, latent, classes]

    def encode(self, inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The mean and log variance of q(z|x), and log q(y|x)."""
        mean, log_variance, logits = self.encoder(inputs).split(self.parts, dim=1)
        return mean, log_variance.clamp(-8, 8), logits.log_softmax(dim=1)

    def losses(
        self, inputs: torch.Tensor, pixels: torch.Tensor, labels: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """For each row, minus the ELBO up to a constant, and the classification loss."""
        mean, log_variance, log_classes = self.encode(inputs)
        z = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        y = nn.functional.one_hot(labels, log_classes.shape[1]).float()
        error = (self.decoder(torch.cat([z, y], dim=1)) - pixels).square().sum(dim=(1, 2, 3)) / 2
        divergence = (mean.square() + log_variance.exp() - 1 - log_variance).sum(dim=1) / 2
        return error + divergence, -(log_classes * y).sum(dim=1)


def symmetric_entropies(query: np.ndarray, views: np.ndarray, latent: int) -> np.ndarray:
    """(views, 2): H(p,q) + H(q,p) of the latent normals, less a constant, and of the classes."""
    (mean, log_variance, log_classes), (means, log_variances, logs) = (
        np.split(rows, [latent, 2 * latent], axis=-1) for rows in (query, views)
    )
    gap, variance, variances = (mean - means) ** 2, np.exp(log_variance), np.exp(log_variances)
    normals = (
        log_variance + log_variances + (variance + gap) / variances + (variances + gap) / variance
    )
    classes = -np.exp(log_classes) * logs - np.exp(logs) * log_classes
    return np.stack([normals.sum(axis=1) / 2, classes.sum(axis=1)], axis=1)


@dataclass(frozen=True)
class CVAE(Method):
    backbone: str = NO_NETWORK
    rig: str = "paper"
    latent: Count = 16
    width: Count = 12  # of the first convolution
    alpha: Weight = PIXELS  # equation 5
    classifying: Weight = 1000.0  # the classification loss's weight beside the ELBO
    epochs: Count = 15
    batch: Count = 48
    rate: Positive = 0.003
    paper_budget = {"width": 64, "latent": 64, "epochs": 600, "rate": 0.001}

    def inputs(self, examples: Examples) -> Rows:
        if self.backbone == NO_NETWORK:
            return Rows.of(examples.features(Thumbnails(), self.rig))
        features = examples.features(Deep(self.backbone), self.rig)
        return Rows.of([normalised(views) * views.shape[1] ** 0.5 for views in features])

    def network(self, inputs: Rows, classes: int) -> M2:
        features = inputs.values.shape[1] if inputs.values.ndim == 2 else 0
        return M2(classes, self.latent, self.width, features)

    def train(self, training: Training) -> Weights:
        """An epoch shows each query once, and as many views, so that both weigh the same."""
        queries, scenes = training.queries.labelled, training.scenes.labelled
        both = queries + scenes
        inputs, pictures = self.inputs(both), Rows.of(both.features(Thumbnails(), self.rig))
        labels = on_device(both.labels[inputs.owners])

        def loss(network: M2, batch: np.ndarray) -> torch.Tensor:
            views = torch.randint(len(queries), len(labels), (len(batch),)).numpy()
            rows = np.concatenate([batch, views])
            pixels = tensor_of(pictures.values[rows])
            if self.backbone != NO_NETWORK:
                seen = tensor_of(inputs.values[rows])
            else:
                seen = pixels = torch.where(
                    on_device(torch.rand(len(rows), 1, 1, 1) < 0.5), pixels, pixels.flip(3)
                )
            bound, classification = network.losses(seen, pixels, labels[rows])
            return (bound + self.classifying * classification).mean()

        classes, schedule = len(training.classes), Schedule(self.epochs, self.batch, self.rate)
        network = fit(
            "M2", lambda: self.network(inputs, classes), loss, len(queries), schedule, training
        )
        return weights_of(network, "m2") | {"classes": np.array(classes)}

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        inputs = self.inputs(scenes)
        network = restored(self.network(inputs, int(weights["classes"])), weights, "m2")
        with torch.no_grad():
            return [
                torch.cat(network.encode(tensor_of(inputs[n])), dim=1).cpu().numpy()
                for n in range(len(inputs))
            ]

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.describe_scenes(queries, weights)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """Equation 5: both parts of the nearest view's distance."""
        views = gallery.descriptors
        parts = -symmetric_entropies(query.descriptor[0], views.values, self.latent) * [
            1,
            self.alpha,
        ]
        nearest = np.lexsort([-parts.sum(axis=1), views.owners])[views.starts]
        return [Terms(VIEW, ["latent distance", "class distance"], parts[nearest])]


def tensor_of(rows: np.ndarray) -> torch.Tensor:
    tensor = on_device(rows)
    return tensor.permute(0, 3, 1, 2) / 255 if rows.ndim == 4 else tensor
