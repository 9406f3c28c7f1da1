"""Occurrence counts as rows for people: which objects characterise which classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .occurrence import Occurrence

SUPPORT = 0.2  # of a class's scenes must hold an object for it to be characteristic


@dataclass(frozen=True)
class Association:
    object: str  # or a relation, as "lamp on table"
    class_: str
    count: int  # scenes of the class that hold it
    scenes: int  # all scenes of the class
    interval: tuple[float, float]  # 95%, for count / scenes
    prior: float
    probability: float  # P(object | class): the counts smoothed toward the prior
    lift: float
    relatedness: float | None  # Lesk's; a relation has none


@dataclass(frozen=True)
class Associations:
    occurrence: Occurrence
    objects: Sequence[str]
    classes: Sequence[str]
    relatedness: np.ndarray | None = None

    @cached_property
    def _interval(self) -> np.ndarray:
        return np.stack(self.occurrence.interval(), axis=-1)

    def at(self, row: int, column: int) -> Association:
        table, cell = self.occurrence, (row, column)
        return Association(
            self.objects[row],
            self.classes[column],
            int(table.counts[cell]),
            int(table.scenes[column]),
            tuple(self._interval[cell].tolist()),
            float(table.prior[cell]),
            float(table.probability[cell]),
            float(table.lift[cell]),
            None if self.relatedness is None else float(self.relatedness[cell]),
        )

    @cached_property
    def supported(self) -> np.ndarray:
        """Seen in two scenes and a fifth of the class; with no scenes of it, related by Lesk."""
        scenes = self.occurrence.scenes
        seen = self.occurrence.counts >= np.maximum(np.clip(scenes, 1, 2), SUPPORT * scenes)
        return seen if self.relatedness is None else np.where(scenes, seen, self.relatedness > 0)

    def of_class(self, column: int, top: int) -> list[Association]:
        rows = np.flatnonzero(self.supported[:, column]).tolist()
        return by_lift((self.at(row, column) for row in rows), top)

    def of_object(self, row: int, top: int) -> list[Association]:
        """Classes that were seen to hold it; if there are none, those that Lesk suggests."""
        counts = self.occurrence.counts[row]
        columns = np.flatnonzero(counts).tolist() if counts.any() else range(len(counts))
        return by_lift((self.at(row, column) for column in columns), top)

    def distribution(self, column: int, top: int) -> list[Association]:
        """Every object seen in the class, likeliest first; with no scenes, the `top` by Lesk."""
        table = self.occurrence
        rows = np.argsort(-table.probability[:, column], kind="stable")
        rows = rows[table.counts[rows, column] > 0] if table.scenes[column] else rows[:top]
        return [self.at(row, column) for row in rows]


def by_lift(rows: Iterable[Association], top: int) -> list[Association]:
    return sorted(rows, key=lambda row: -row.lift)[:top]
