"""Ensembles of dense classifiers on cached features, and the ways that they vote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from ...encoding.prototypes import softmax
from ...semantic.vote import vote
from ..method import Training, Weights
from .loop import Schedule, restored, weights_of
from .perceptron import Perceptron, perceived
from .streams import Cached, Headed
from .supervision import fit_classifier

DROPOUT = 0.5


@dataclass(frozen=True)
class Member:
    name: str
    input: str  # which features it reads
    hidden: tuple[int, ...]


def fit_members(
    members: Sequence[Member],
    inputs: Mapping[str, Sequence[Sequence[np.ndarray]]],
    labels: np.ndarray,
    schedule: Schedule,
    training: Training,
    start: Weights = MappingProxyType({}),
) -> dict[str, np.ndarray]:
    """An input is some copies, each with an array per example. Members in `start` begin there."""
    weights: dict[str, np.ndarray] = {}
    for member in members:
        stream, resumes = Cached(inputs[member.input]), f"{member.name}.layers.0.bias" in start

        def build(
            member: Member = member, stream: Cached = stream, resumes: bool = resumes
        ) -> Headed:
            widths = [stream.values.shape[2], *member.hidden, len(training.classes)]
            head = Perceptron(widths, DROPOUT)
            return Headed(stream, restored(head, start, member.name) if resumes else head)

        network = fit_classifier(
            member.name + " again" * resumes, build, labels, schedule, training
        )
        weights |= weights_of(network.head, member.name)
    return weights


def predictions(
    members: Sequence[Member], inputs: Mapping[str, np.ndarray], weights: Weights
) -> np.ndarray:
    """(members, rows, classes)."""
    return np.array([softmax(perceived(inputs[m.input], weights, m.name)) for m in members])


def majority(distributions: np.ndarray) -> np.ndarray:
    """From (members, examples, classes) to each example's share of the members' ballots."""
    members, examples, classes = distributions.shape
    ballots = distributions.transpose(1, 0, 2).reshape(-1, classes)
    return vote(ballots, np.arange(examples) * members).shares


def confident_vote(views: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each view votes for its class with the weight of its confidence; the mean breaks ties."""
    ballots = np.where(views == views.max(axis=1, keepdims=True), views, 0) + 0.1 * views
    totals = np.add.reduceat(ballots, starts)
    return totals / totals.sum(axis=1, keepdims=True)
