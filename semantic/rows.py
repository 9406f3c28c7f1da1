"""Several rows for each scene, such as one per view, held in one array."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Rows:
    values: np.ndarray  # (all rows, width)
    starts: np.ndarray  # (scenes,): where each one's rows begin

    @classmethod
    def of(cls, arrays: Iterable[np.ndarray]) -> "Rows":
        """Each array is (rows, width) with at least one row, or (width,)."""
        blocks = [np.atleast_2d(array) for array in arrays]
        sizes = np.array([len(block) for block in blocks])
        return cls(np.concatenate(blocks), np.cumsum(sizes) - sizes)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, scene: int) -> np.ndarray:
        return self.values[self.starts[scene] : self.starts[scene] + self.sizes[scene]]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts, append=len(self.values))

    @cached_property
    def owners(self) -> np.ndarray:
        """The scene of each row."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """From a score for each row to each scene's highest."""
        return np.maximum.reduceat(scores, self.starts)

    def sums(self) -> np.ndarray:
        """Of each scene's rows. `reduceat` takes several times as long on wide ones."""
        total = self.values[self.starts]
        for nth in range(1, self.sizes.max()):
            longer = np.flatnonzero(self.sizes > nth)
            total[longer] += self.values[self.starts[longer] + nth]
        return total

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """From a value for each row to an array for each scene."""
        return np.split(values, self.starts[1:])
