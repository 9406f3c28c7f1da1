import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sceneseek.semantic.evidence import evidence, semantic_target
from sceneseek.semantic.joint_loss import joint_loss

SEEDS = st.integers(0, 10**6)


def case(seed, rows=5, classes=4):
    random = np.random.default_rng(seed)
    logits = torch.tensor(random.normal(size=(rows, classes)), requires_grad=True)
    targets = torch.tensor(random.dirichlet(np.ones(classes), rows))
    return logits, torch.tensor(random.integers(classes, size=rows)), targets


@given(SEEDS)
def test_the_semantic_term_alone_pulls_the_prediction_to_its_target(seed):
    logits, labels, targets = case(seed)
    joint_loss(logits, labels, targets, 0).sum().backward()
    assert logits.grad.abs().min() > 0
    assert torch.allclose(logits.grad, (logits.softmax(1) - targets) / math.log(4))


@given(SEEDS)
def test_lambda_one_is_cross_entropy_up_to_its_scale(seed):
    logits, labels, targets = case(seed)
    plain = torch.nn.functional.cross_entropy(logits, labels, reduction="none")
    assert torch.allclose(joint_loss(logits, labels, targets, 1) * math.log(4), plain)


def test_no_label_and_no_objects_each_drop_their_term():
    logits, labels, targets = case(0)
    unlabelled = joint_loss(logits, torch.full_like(labels, -1), targets, 0.3)
    assert torch.allclose(unlabelled, 0.7 * joint_loss(logits, labels, targets, 0))
    empty = joint_loss(logits, labels, 0 * targets, 0.3)
    assert torch.allclose(empty, 0.3 * joint_loss(logits, labels, targets, 1))


def test_the_three_class_example_of_the_docs():
    """A bathroom, a bedroom and a kitchen; then a bathroom with one sink, which is worked out."""
    sinks, members = np.array([[1], [0], [1], [1]]), np.eye(3)[[0, 1, 2, 0]]
    said = evidence(sinks, members, np.arange(4), np.array([[0.12, 0.0, 0.045]]))
    # Priors .5, .02, .2; P(sink | s) = 2/3, .04/3, 1.4/3; their mean is 3.44/9.
    assert said[3] == pytest.approx([0.1001, -0.2013, 0.0210], abs=1e-4)
    target = semantic_target(said[3:], np.array([[0.4, 0.4, 0.2]]), tau=0.25, beta=1)
    assert target[0] == pytest.approx([0.6011, 0.1799, 0.2190], abs=1e-4)
    logits = torch.tensor([[0.5, 0.3, 0.2]]).log().double()
    loss = joint_loss(logits, torch.tensor([0]), torch.tensor(target), 0.5)
    assert loss.item() == pytest.approx((0.6931 + 0.9857) / 2 / 1.0986, abs=1e-4)


@given(SEEDS)
def test_evidence_does_not_depend_on_the_labels_of_the_own_group(seed):
    random = np.random.default_rng(seed)
    counts, groups = random.poisson(0.7, (12, 6)), random.integers(4, size=12)
    labels, relatedness = random.integers(3, size=12), random.random((6, 3)) / 5
    own = groups == groups[0]
    before = evidence(counts, np.eye(3)[labels], groups, relatedness)
    after = evidence(counts, np.eye(3)[(labels + own) % 3], groups, relatedness)
    assert np.allclose(before[own], after[own])
    assert not np.allclose(before[~own], after[~own])
