"""What can be asked of all a library's scenes, whether or not their records are in memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from ..encoding.prototypes import Prototypes
from ..ontology.lexicon import Lexicon
from ..semantic.occurrence import Occurrence
from .record import Settings
from .store import Store

if TYPE_CHECKING:
    from .gallery import Gallery

Derived = TypeVar("Derived")


class Collection(ABC):
    """Its scenes are numbered from 0. A mask has an entry for each."""

    paths: Sequence[str]
    given: np.ndarray  # each scene's given class, or -1
    classes: np.ndarray  # as given, or else as voted
    occurrence: Occurrence

    def __init__(
        self, folder: Path, settings: Settings, prototypes: Prototypes, model_name: str | None
    ) -> None:
        self.folder, self.settings, self.store = folder, settings, Store(folder)
        self.prototypes, self.vocabulary = prototypes, prototypes.vocabulary
        self.model_name = model_name  # the one that ranks by default
        self.weights: Mapping[str, np.ndarray] = {}  # what a method has learnt
        self.trained_places: np.ndarray | None = None
        self._untrained: Self | None = None
        self._memo: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.paths)

    def _copy(self, *stale: str) -> Self:
        other = copy(self)
        other.__dict__ = {k: v for k, v in vars(self).items() if k not in stale} | {"_memo": {}}
        return other

    @property
    def untrained(self) -> Self:
        """As the scenes were indexed, before any method described them."""
        return self._untrained or self

    def _for_method(self, *stale: str) -> Self:
        other = self.untrained._copy(*stale)
        other._untrained = self.untrained
        return other

    def derived(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        """What a method makes of all the scenes, such as an index: made once."""
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]

    @property
    def lexicon(self) -> Lexicon:
        return self.prototypes.lexicon

    def class_of(self, scene: int) -> str:
        return self.vocabulary.places[self.classes[scene]].name

    def warm_up(self) -> None:  # noqa: B027
        """Makes ready for many searches."""

    @property
    @abstractmethod
    def whole(self) -> "Gallery":
        """With every record in memory."""

    @abstractmethod
    def locate(self, scene: int) -> tuple["Gallery", int]:
        """A gallery with the scene's record, and its number there."""

    @abstractmethod
    def number_of(self, path: str) -> int | None: ...

    @abstractmethod
    def below(self, folder: str) -> np.ndarray:
        """The mask of the scenes there. `folder` ends in a separator."""

    @abstractmethod
    def holding(self, objects: Sequence[int]) -> np.ndarray:
        """The mask of the scenes that hold one of them, or a kind of it."""

    @abstractmethod
    def housing(self, places: Sequence[int]) -> np.ndarray:
        """The mask of the homes that have one of them as a room."""

    @abstractmethod
    def links(self) -> tuple[np.ndarray, np.ndarray]:
        """For each relation between known objects, its scene and its `link_key`."""
