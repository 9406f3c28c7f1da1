"""How far a mean AP can be trusted: bootstrap intervals, and paired tests between methods."""

from collections.abc import Callable

import numpy as np

RESAMPLES, AT_ONCE = 10_000, 200
LEVEL = 0.05


def resampled(draw: Callable[[np.random.Generator], np.ndarray]) -> np.ndarray:
    """`draw` makes `AT_ONCE` of them, which bounds the memory."""
    random = np.random.default_rng(0)
    return np.concatenate([draw(random) for _ in range(RESAMPLES // AT_ONCE)])


def interval(values: np.ndarray) -> tuple[float, float]:
    """The percentile bootstrap's 95% interval for the mean."""
    means = resampled(lambda random: random.choice(values, (AT_ONCE, len(values))).mean(axis=1))
    low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


def paired_p(differences: np.ndarray, clusters: np.ndarray | None = None) -> float:
    """Fisher's two-sided randomisation test. The signs of a cluster flip together."""
    sums = differences if clusters is None else np.bincount(clusters, differences)
    totals = resampled(lambda random: (random.integers(0, 2, (AT_ONCE, len(sums))) * 2 - 1) @ sums)
    return float((np.count_nonzero(abs(totals) >= abs(sums.sum()) - 1e-12) + 1) / (RESAMPLES + 1))


def holm(p: np.ndarray) -> np.ndarray:
    """Adjusted for there being many tests."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted
