"""SHREC's retrieval measures, as its sketch and scene tracks' script defines them."""

from dataclasses import dataclass

import numpy as np

E_DEPTH = 32
RECALL_LEVELS = 20


@dataclass(frozen=True)
class Measures:
    """Means over the queries. `precision` is read at each level of `recall`."""

    NN: float
    FT: float
    ST: float
    E: float
    DCG: float
    AP: float
    AP_toolkit: float  # the official script's: too low where classes differ in size
    precision: list[float]
    recall: list[float]
    queries: int
    targets: int


def measure(relevant: np.ndarray) -> Measures:
    """`relevant` is (queries, targets), each row in rank order with at least one True."""
    queries, targets = relevant.shape
    query, rank, nth = hits_of(relevant)
    size = np.bincount(query, minlength=queries)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(query, values, queries)

    def gain(ranks: np.ndarray) -> np.ndarray:
        return total(1 / np.log2(np.maximum(ranks, 2)))

    precisions = nth / rank
    return Measures(
        NN=float(relevant[:, 0].mean()),
        FT=float((total(rank <= size[query]) / size).mean()),
        ST=float((total(rank <= 2 * size[query]) / size).mean()),
        E=float((2 * total(rank <= E_DEPTH) / (E_DEPTH + size)).mean()),
        DCG=float((gain(rank) / gain(nth)).mean()),
        AP=float(average_precisions(relevant).mean()),
        AP_toolkit=float(total(precisions).mean() / size.max()),
        precision=precision_curve(precisions, np.cumsum(size) - size, size),
        recall=[level / RECALL_LEVELS for level in range(1, RECALL_LEVELS + 1)],
        queries=queries,
        targets=targets,
    )


def hits_of(relevant: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each relevant result: its query, its rank, and its rank among the relevant."""
    query, position = np.nonzero(relevant)
    return query, position + 1, np.arange(len(query)) - np.searchsorted(query, query) + 1


def average_precisions(relevant: np.ndarray) -> np.ndarray:
    query, rank, nth = hits_of(relevant)
    return np.bincount(query, nth / rank) / np.bincount(query)


def chance_precisions(relevant: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The exact mean AP of a random ranking, from how many of how many targets are relevant."""
    harmonic = np.cumsum(1 / np.arange(1, targets.max() + 1))[targets - 1]
    return (harmonic + (relevant - 1) / np.maximum(targets - 1, 1) * (targets - harmonic)) / targets


def precision_curve(precisions: np.ndarray, first: np.ndarray, size: np.ndarray) -> list[float]:
    """Linear between relevant results. A level that no query's class can resolve reads 0."""
    curve = []
    for level in range(1, RECALL_LEVELS + 1):
        counts = (size >= 2) & (size * level >= RECALL_LEVELS)
        start, count = first[counts], size[counts]
        whole, part = np.divmod(count * level, RECALL_LEVELS)
        below, above = (precisions[start + np.minimum(n, count) - 1] for n in (whole, whole + 1))
        values = below + (above - below) * part / RECALL_LEVELS
        curve.append(float(values.mean()) if counts.any() else 0.0)
    return curve
