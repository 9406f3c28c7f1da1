"""What an example's objects say of its class: the scene semantic tree's side of the DRF loss."""

import numpy as np

from ..encoding.prototypes import softmax
from .occurrence import lesk_prior, smoothed

# Added to R. Most pairs have none, and that a toilet speaks against a kitchen must still count.
UNRELATED = 0.06


def evidence(
    counts: np.ndarray, members: np.ndarray, groups: np.ndarray, relatedness: np.ndarray
) -> np.ndarray:
    """(examples, classes): e(s) = Σ_o (R(o,s) + R₀) · log₂(1 + c(o)) · ln(P(o|s) / P(o)).

    `counts` is (examples, objects), and `members` (examples, classes) has each one's share in each
    class. P is counted without the example's own group, or e would only repeat its label. P(o) is
    the mean of P(o|s) over the classes.
    """
    example, kind = np.nonzero(counts)
    _, pair = np.unique(groups[example] * counts.shape[1] + kind, return_inverse=True)
    holding = ((counts > 0).T @ members)[kind] - sums(members[example], pair, len(pair))[pair]
    others = members.sum(axis=0) - sums(members, groups, groups.max() + 1)[groups[example]]
    given_class = smoothed(holding.clip(0), others.clip(0), lesk_prior(relatedness)[kind])
    lift = given_class / given_class.mean(axis=1, keepdims=True)
    weight = (relatedness[kind] + UNRELATED) * np.log2(1 + counts[example, kind, None])
    return sums(weight * np.log(lift), example, len(counts))


def sums(rows: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    total = np.zeros((count, rows.shape[1]))
    np.add.at(total, owners, rows)
    return total


def semantic_target(
    evidence: np.ndarray, belief: np.ndarray, tau: float, beta: float
) -> np.ndarray:
    """q ∝ belief^β · exp(e / τ): a classifier's distribution, revised by the objects."""
    return softmax(beta * np.log(belief + 1e-12) + evidence / tau)
