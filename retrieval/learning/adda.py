"""Adversarial discriminative domain adaptation (Tzeng et al., 2017), on cached features."""

import numpy as np
import torch
from torch.func import functional_call
from torch.nn.functional import softplus

from ...runtime.gpu import on_device
from ..method import Training, Weights
from .loop import Schedule, fit, weights_of
from .perceptron import Perceptron, perceived

HIDDEN, BATCH, RATE = 64, 128, 0.001
STAY = 0.1  # the cost of moving a feature, without which the mapping may forget its input


class Adversaries(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.mapping = Perceptron([width, HIDDEN, width])  # added to a target's features
        self.discriminator = Perceptron([width, HIDDEN, 1])  # positive for the source
        for parameter in self.mapping.layers[-1].parameters():
            torch.nn.init.zeros_(parameter)


def adapt(
    source: np.ndarray, target: np.ndarray, steps: int, training: Training
) -> dict[str, np.ndarray]:
    """Learns to map the target's rows so that they pass for the source's."""
    sources, targets = on_device(source), on_device(target)

    def loss(network: Adversaries, _: np.ndarray) -> torch.Tensor:
        real, rows = (side[torch.randint(len(side), (BATCH,))] for side in (sources, targets))
        move, judge = network.mapping(rows), network.discriminator
        telling = softplus(-judge(real)) + softplus(judge(rows + move.detach()))
        fixed = {name: p.detach() for name, p in judge.named_parameters()}
        fooling = softplus(-functional_call(judge, fixed, (rows + move,)))
        return (telling + fooling).mean() + STAY * move.square().mean()

    schedule = Schedule(steps, 1, RATE)
    network = fit("adaptation", lambda: Adversaries(source.shape[1]), loss, 1, schedule, training)
    return weights_of(network, "adda")


def mapped(target: np.ndarray, weights: Weights) -> np.ndarray:
    return target + perceived(target, weights, "adda.mapping")
