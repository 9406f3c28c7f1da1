"""Dense networks: trained in torch, and applied in NumPy."""

from collections.abc import Sequence
from itertools import count, pairwise, takewhile

import numpy as np
import torch

from ..method import Weights


class Perceptron(torch.nn.Module):
    def __init__(self, widths: Sequence[int], dropout: float = 0.0) -> None:
        """`widths` runs from the input to the output."""
        super().__init__()
        self.layers = torch.nn.ModuleList(torch.nn.Linear(*pair) for pair in pairwise(widths))
        self.dropout = torch.nn.Dropout(dropout)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        for number, layer in enumerate(self.layers):
            rows = layer(self.dropout(rows.relu()) if number else rows)
        return rows


def blank(width: int, classes: int) -> Perceptron:
    """One layer of zeros. Its bias stays zero, or a class with no examples would be ruled out."""
    network = Perceptron([width, classes])
    for name, parameter in network.named_parameters():
        torch.nn.init.zeros_(parameter).requires_grad_(not name.endswith("bias"))
    return network


def perceived(rows: np.ndarray, weights: Weights, prefix: str, drop: int = 0) -> np.ndarray:
    """The output of a stored `Perceptron`, or of all but its last `drop` layers."""
    names = (f"{prefix}.layers.{number}" for number in count())
    layers = list(takewhile(lambda name: f"{name}.bias" in weights, names))
    for name in layers[: len(layers) - drop]:
        rows = rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        rows = rows if name == layers[-1] else rows.clip(0)
    return rows
