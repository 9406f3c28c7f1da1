"""A sparse table on disk: for each key, the scenes that have it and a value for each."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

AT_ONCE = 2000  # scenes whose records are in memory during a pass over them all
NTH = 100  # an object's key is its kind times this, and its rank by score in the scene
PARTS = ("keys", "starts", "scenes", "values")
Entries = tuple[np.ndarray, np.ndarray, np.ndarray]  # keys, scenes and values
_loaded: WeakValueDictionary[Path, np.ndarray] = WeakValueDictionary()


def mapped(file: Path) -> np.ndarray:
    return np.asarray(np.load(file.with_suffix(".npy"), mmap_mode="r"))


def loaded(file: Path, table: np.ndarray) -> np.ndarray:
    """In memory, scattered rows are read faster and never wait for the disk.

    `table` is mapped from the end of `file`. Whoever loads that meanwhile shares the copy.
    """
    if (copy := _loaded.get(file)) is not None:
        return copy
    try:
        values = np.fromfile(file, table.dtype, offset=file.stat().st_size - table.nbytes)
    except FileNotFoundError:  # replaced, or temporary; the mapping still holds
        return table
    copy = _loaded[file] = values.reshape(table.shape)
    return copy


def write_columns(stem: Path, blocks: Sequence[Entries]) -> None:
    keys = np.concatenate([block[0] for block in blocks])
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1, append=-1))
    scenes, values = (np.concatenate([block[n] for block in blocks])[order] for n in (1, 2))
    for part, array in zip(PARTS, (keys[starts[:-1]], starts, scenes, values), strict=True):
        np.save(f"{stem}-{part}", array)


class Columns:
    def __init__(self, stem: Path, count: int) -> None:
        self.keys, self._starts, self._scenes, self._values = (
            mapped(Path(f"{stem}-{part}")) for part in PARTS
        )
        self._stem, self._count = stem, count

    def load(self) -> None:
        self._scenes = loaded(Path(f"{self._stem}-scenes.npy"), self._scenes)
        self._values = loaded(Path(f"{self._stem}-values.npy"), self._values)

    def __getitem__(self, key: int) -> tuple[np.ndarray, np.ndarray]:
        first, end = self.keys.searchsorted(np.array([key, key + 1], self.keys.dtype))
        own = slice(self._starts[first], self._starts[end]) if first < end else slice(0)
        return self._scenes[own], self._values[own]

    def among(self, keys: np.ndarray) -> np.ndarray:
        """Those that some scene has."""
        return keys[np.searchsorted(self.keys, keys) < np.searchsorted(self.keys, keys, "right")]

    def entries(self) -> tuple[np.ndarray, np.ndarray]:
        """The scene and the key of each."""
        return self._scenes, self.keys.repeat(np.diff(self._starts))

    def add_to(self, total: np.ndarray, keys: np.ndarray, weights: np.ndarray) -> None:
        for key, weight in zip(keys, weights, strict=True):
            scenes, values = self[key]
            np.add.at(total, scenes, values * np.float32(weight))

    def highest(self, keys: Iterable[int], count: int = 1) -> np.ndarray:
        """(count, scenes): each scene's highest values under the keys, filled up with 0."""
        most = np.zeros((count, self._count), np.float32)
        for scenes, values in map(self.__getitem__, keys):
            for row in most[:-1]:
                held = row[scenes]
                row[scenes], values = np.maximum(held, values), np.minimum(held, values)
            np.maximum.at(most[-1], scenes, values)
        return most
