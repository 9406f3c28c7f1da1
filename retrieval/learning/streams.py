"""Streams: from the numbers of some examples to rows of features, cached or from a backbone."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from ...encoding.encoder import unit
from ...runtime.gpu import on_device
from ...semantic.rows import Rows
from .augmenting import moved

Flow = tuple[torch.Tensor, np.ndarray]  # rows, and the example that each belongs to


def normalised(views: np.ndarray, pooled: bool = False) -> np.ndarray:
    """Unit rows; if `pooled`, one row with each feature's maximum: MVCNN's view pooling."""
    return unit((views.max(axis=0, keepdims=True) if pooled else views).astype(np.float32))


class Cached(torch.nn.Module):
    """Each of `copies` has an array per example. In training, every row takes one at random."""

    def __init__(
        self, copies: Sequence[Sequence[np.ndarray]], centre: np.ndarray | float = 0
    ) -> None:
        super().__init__()
        self.rows = Rows.of(copies[0])
        values = np.stack([np.concatenate(arrays) for arrays in copies], dtype=np.float32)
        values -= centre
        self.values = on_device(values)

    def forward(self, batch: np.ndarray) -> Flow:
        if len(batch) == len(self.rows) and len(self.values) == 1:  # spares copying them all
            return self.values[0], self.rows.owners
        rows = np.flatnonzero(np.isin(self.rows.owners, batch))
        copy = torch.randint(len(self.values), (len(rows),)) if self.training else 0
        return self.values[copy, rows], self.rows.owners[rows]


class Tuned(torch.nn.Module):
    """Through a backbone that learns too. Its batch statistics stay as pretrained."""

    def __init__(
        self,
        name: str,
        pictures: Callable[[np.ndarray], list[list[np.ndarray]]],
        pooled: bool,
        augmented: bool,
        centre: np.ndarray,
    ) -> None:
        from ...encoding.backbones import Backbone

        super().__init__()
        self.backbone, self.pictures = Backbone(name), pictures
        self.pooled, self.augmented, self.centre = pooled, augmented, on_device(centre)

    def forward(self, batch: np.ndarray) -> Flow:
        from ...encoding.backbones import batch_of

        views = self.pictures(batch)
        pictures, sizes = [p for own in views for p in own], [len(own) for own in views]
        if self.training and self.augmented:
            random = np.random.default_rng(int(torch.randint(2**62, ())))
            pictures = [moved(picture, random) for picture in pictures]
        features = self.backbone.eval()(batch_of(pictures))
        if self.pooled:
            features = torch.stack([own.amax(dim=0) for own in features.split(sizes)])
        rows = torch.nn.functional.normalize(features) - self.centre
        return rows, batch if self.pooled else np.repeat(batch, sizes)


class Headed(torch.nn.Module):
    def __init__(self, stream: torch.nn.Module, head: torch.nn.Module) -> None:
        super().__init__()
        self.stream, self.head = stream, head

    def forward(self, batch: np.ndarray) -> Flow:
        rows, owners = self.stream(batch)
        return self.head(rows), owners


class Corrected(torch.nn.Module):
    """A given linear classifier, and a correction to it that is learnt."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        super().__init__()
        self.given, self.bias = on_device(weight).float(), on_device(bias).float()
        self.correction = torch.nn.Parameter(torch.zeros_like(self.given))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(rows, self.given + self.correction, self.bias)
