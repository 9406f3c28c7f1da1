"""A million sorted paths that are decoded only when they are asked for."""

import os
from bisect import bisect_left
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from .columns import mapped


class Paths(Sequence[str]):
    """In the order of their bytes."""

    def __init__(self, count: int, path: Callable[[int], str]) -> None:
        self._count, self._path = count, path

    @staticmethod
    def write(folder: Path, paths: Sequence[bytes]) -> None:
        np.save(folder / "paths", np.frombuffer(b"".join(paths), np.uint8))
        np.save(folder / "paths-ends", np.cumsum([0, *map(len, paths)]))

    @classmethod
    def read(cls, folder: Path) -> "Paths":
        text, ends = mapped(folder / "paths").data, mapped(folder / "paths-ends").data
        return cls(len(ends) - 1, lambda n: os.fsdecode(bytes(text[ends[n] : ends[n + 1]])))

    def merged(self, own: np.ndarray, numbers: np.ndarray, others: Sequence[str]) -> "Paths":
        """Those with the numbers `own`, but with `others` in the places `numbers`."""
        added, places = dict(zip(numbers.tolist(), others, strict=True)), own.data
        return Paths(len(own), lambda n: added.get(n) or self._path(places[n]))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> str:  # type: ignore[override]
        return self._path(range(self._count)[number])

    def before(self, path: str) -> int:
        """How many come before it."""
        return bisect_left(self, os.fsencode(path), key=os.fsencode)
