"""Training a classifier: by cross-entropy, and then by DRF's joint loss."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch

from ...indexing.examples import UNLABELLED, Examples
from ...runtime.gpu import on_device
from ...semantic.evidence import evidence, semantic_target, sums
from ...semantic.joint_loss import joint_loss
from ..method import Training
from .joint import JointLoss
from .loop import Network, Schedule, fit


def fit_classifier(
    stage: str,
    build: Callable[[], Network],
    labels: np.ndarray,
    schedule: Schedule,
    training: Training,
    lambda_: float = 1.0,
    targets: np.ndarray | None = None,
) -> Network:
    """The network gives logits and their examples. `schedule.decay` weighs against the summed loss.

    Every class weighs the same, and an example with n rows as much as √n with one.
    """
    known = labels != UNLABELLED
    if targets is None:
        targets = np.zeros((len(labels), len(training.classes)))
    used = np.flatnonzero(known | targets.any(axis=1))
    sizes = np.bincount(labels[known], minlength=1)
    balance = np.where(
        known, known.sum() / max(np.count_nonzero(sizes), 1) / sizes[labels].clip(1), 1
    )
    truths, wanted = on_device(labels), on_device(targets).float()

    def loss(network: Network, batch: np.ndarray) -> torch.Tensor:
        logits, owners = network(used[batch])
        weights = on_device(balance[owners] / np.sqrt(np.bincount(owners)[owners])).float()
        return joint_loss(logits, truths[owners], wanted[owners], lambda_) @ weights / len(batch)

    schedule = replace(schedule, decay=schedule.decay / max(len(used), 1))
    return fit(stage, build, loss, len(used), schedule, training)


def fit_jointly(
    stage: str,
    build: Callable[[], Network],
    examples: Examples,
    options: JointLoss,
    schedule: Schedule,
    training: Training,
) -> Network:
    """The classifier of the labels alone gives the belief that the objects then revise."""
    labels, classes = examples.labels, len(training.classes)
    if options.lambda_ < 1:
        training = replace(training, repeats=2 * training.repeats)
    first = fit_classifier(stage, build, labels, schedule, training)
    if options.lambda_ == 1 or not len(examples):
        return first
    belief = np.zeros((len(labels), classes))
    for start in range(0, len(labels), schedule.batch):
        with torch.no_grad():
            logits, owners = first(np.arange(len(labels))[start : start + schedule.batch])
        belief += sums(logits.softmax(dim=1).cpu().numpy(), owners, len(labels))
    belief /= belief.sum(axis=1, keepdims=True)
    members = np.where(labels[:, None] == UNLABELLED, belief, np.eye(classes)[labels])
    counts = options.counts(examples, training)
    said = evidence(counts, members, examples.groups, options.lesk(training))
    targets = semantic_target(said, belief, options.tau, options.beta)
    targets *= counts.any(axis=1, keepdims=True)
    stage = f"{stage} jointly"
    return fit_classifier(stage, build, labels, schedule, training, options.lambda_, targets)
