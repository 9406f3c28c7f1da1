"""The base of the methods that match a sketch with a model's views, and learn from no label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...indexing.examples import Examples
from ...semantic.rows import Rows
from ..method import NO_NETWORK, Method

SAMPLED = 200  # models that vocabularies are learnt from


@dataclass(frozen=True)
class LineMethod(Method):
    supervised = False
    backbone = NO_NETWORK


def sample_of(examples: Examples, seed: int, count: int = SAMPLED) -> Examples:
    return examples[np.sort(np.random.default_rng(seed).permutation(len(examples))[:count])]


def with_heading(heading: np.ndarray, rows: np.ndarray, blank: float = 0) -> np.ndarray:
    """A model's descriptor: one vector for all of it, folded into rows, then its views' rows."""
    width = rows.shape[1]
    folded = np.pad(heading, (0, -len(heading) % width), constant_values=blank).reshape(-1, width)
    return np.vstack([folded.astype(rows.dtype), rows])


def without_headings(descriptors: Rows, length: int) -> tuple[np.ndarray, Rows]:
    count = -(-length // descriptors.values.shape[1])
    parts: Sequence[np.ndarray] = descriptors.split(descriptors.values)
    headings = np.array([rows[:count].ravel()[:length] for rows in parts])
    return headings, Rows.of([rows[count:] for rows in parts])
