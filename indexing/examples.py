"""Queries or scenes as a method sees them: pictures, features, objects and perhaps labels."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..detection.objects import Found
from ..ontology.vocabulary import Vocabulary
from ..runtime.digest import digest
from ..runtime.errors import InputError
from ..runtime.parallel import in_parallel, threads_for
from ..runtime.progress import announced
from ..semantic.occurrence import counts_in
from .store import Store

UNLABELLED = -1


class Extractor(ABC):
    """Turns one example's pictures into an array, which is cached under the extractor's `repr`."""

    version: ClassVar[int] = 1  # raise it when cached arrays should be made again
    uses_all_cores: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray: ...

    def kind(self) -> str:
        """A researcher's own extractor is run afresh whenever its code has been edited."""
        built_in = type(self).__module__.startswith("sceneseek.")
        return f"{self!r} {self.version if built_in else digest(inspect.getsource(type(self)))}"


@dataclass(frozen=True)
class Example:
    path: str
    stamp: str  # changes with the file; nothing is cached without one
    embeddings: np.ndarray  # (views, 768) from the encoder; a picture is one view
    objects: Callable[[], Sequence[Found]]
    pictures: Callable[[str], list[np.ndarray]]  # by rig
    is_scene: bool
    label: int = UNLABELLED
    group: str = ""


@dataclass(frozen=True)
class Examples:
    items: Sequence[Example]
    vocabulary: Vocabulary
    store: Store
    detector: str

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Example]:
        return iter(self.items)

    def __getitem__(self, chosen: np.ndarray) -> "Examples":
        """By numbers or by a mask."""
        return replace(self, items=[self.items[n] for n in np.arange(len(self))[chosen]])

    def __add__(self, other: "Examples") -> "Examples":
        return replace(self, items=[*self, *other])

    def with_labels(self, labels: Iterable[int], groups: Iterable[str]) -> "Examples":
        rows = zip(self, labels, groups, strict=True)
        return replace(self, items=[replace(e, label=int(n), group=g) for e, n, g in rows])

    @cached_property
    def labels(self) -> np.ndarray:
        """Each one's class, or -1."""
        return np.array([example.label for example in self], int)

    @cached_property
    def groups(self) -> np.ndarray:
        return np.unique([example.group for example in self], return_inverse=True)[1]

    @cached_property
    def labelled(self) -> "Examples":
        return self[self.labels != UNLABELLED]

    @property
    def embeddings(self) -> list[np.ndarray]:
        return [example.embeddings for example in self]

    @cached_property
    def counts(self) -> np.ndarray:
        """(examples, objects of the vocabulary): how many of each were found."""
        rows = [counts_in([one.label for one in e.objects()], self.vocabulary) for e in self]
        return np.array(rows, np.float32).reshape(len(self), len(self.vocabulary.objects))

    def features(self, extractor: Extractor, rig: str = "planned") -> list[np.ndarray]:
        """An array for each example, computed once. A query picture ignores the rig."""
        return list(self.each_features(extractor, rig))

    def each_features(self, extractor: Extractor, rig: str = "planned") -> Iterator[np.ndarray]:
        """One after another, for features too large to hold all at once."""
        name = extractor.kind()
        keys = [(f"{name} {rig}" if e.is_scene else name, e.path, e.stamp) for e in self]
        due = np.array([not (key[2] and self.store.has(*key)) for key in keys], bool)
        computed = iter(self[due].mapped(extractor, rig, extractor.uses_all_cores))
        for example, key, is_due in zip(self, keys, due, strict=True):
            if (array := None if is_due else self.store.get(*key)) is None:
                array = next(computed) if is_due else extractor(example.pictures(rig))
                if example.stamp:
                    self.store.put(*key, array)
            yield array
        next(computed, None)  # lets its threads end

    def mapped(
        self, work: Callable[[list[np.ndarray]], np.ndarray], rig: str, uses_all_cores: bool
    ) -> Iterable[np.ndarray]:
        """`work` on each example's pictures, uncached."""

        def done(example: Example, pictures: list[np.ndarray]) -> np.ndarray:
            try:
                return work(pictures)
            except InputError as error:
                raise InputError(f"Cannot use {example.path}: {error}.") from None

        threads = threads_for(len(self))
        if uses_all_cores:
            arrays = map(done, self, in_parallel(lambda e: e.pictures(rig), self, threads))
            return announced(arrays, len(self), f"Computing {work!r}")
        each = in_parallel(lambda e: done(e, e.pictures(rig)), self, threads)
        return announced(each, len(self), f"Computing {work!r}")
