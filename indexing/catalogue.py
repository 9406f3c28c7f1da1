"""A large library, without its records in memory: mapped tables that can be made again from them.

The tables are a snapshot with a slot for each scene. Scenes that changed since are `dead` there,
and are held as a small gallery, `fresh`, until there are enough of them to write new tables.
"""

import os
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.digest import digest
from ..runtime.errors import LibraryError
from ..runtime.memory import free_memory
from ..semantic.occurrence import Occurrence, lesk_prior
from .codes import Codes
from .collection import Collection
from .columns import NTH, Columns
from .gallery import Gallery
from .library import opened
from .paths import Paths
from .snapshots import kept
from .tables import Snapshot, Votes

FOLDER = "catalogue"
VERSION = 1  # raise it when the tables, or anything that they are derived by, change
MOST_FRESH = 2000
LOST = "Scenes have been removed from {} since it was opened. Open it again."
RECORD_BYTES = 50_000  # in a gallery, with what is derived from it


class Catalogue(Collection):
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        weakref.finalize(self, (stack := ExitStack()).close)
        self._library = library = stack.enter_context(opened(folder))
        self._blank = blank = Gallery(library, limit=1)
        library.release()
        super().__init__(blank.folder, blank.settings, blank.prototypes, blank.model_name)
        self._classify: Callable[[Gallery], Gallery] = lambda gallery: gallery
        self._name, self.snapshot = self._current_snapshot()
        snapshot, changed = self.snapshot, library.changed_since(self._name.partition(" ")[2]) or []
        self.votes, self._fresh = snapshot.votes, self._fetch(changed)
        self.dead = np.flatnonzero(np.isin(snapshot.ids, changed))
        fresh = self._fresh.paths if self._fresh else []
        places = np.array([snapshot.paths.before(path) for path in fresh], int)
        self._inserted = places - np.searchsorted(self.dead, places)  # among the living slots
        self.fresh_numbers = self._inserted + np.arange(len(fresh))
        self._slots = self._merged(np.arange(len(snapshot.ids)), lambda _: -1)
        self.paths: Paths = snapshot.paths.merged(self._slots, self.fresh_numbers, fresh)
        self._ids = self._merged(snapshot.ids, lambda gallery: gallery.ids)
        self.given = self._merged(snapshot.given, lambda gallery: gallery.given)

    def _current_snapshot(self) -> tuple[str, Snapshot]:
        library, words = self._library, self.vocabulary
        key = digest(VERSION, library.layout(), words.places, words.objects)

        def fits(name: str) -> bool:
            own, _, revision = name.partition(" ")
            changed = library.changed_since(revision, MOST_FRESH + 1) if own == key else None
            return changed is not None and len(changed) <= MOST_FRESH

        def write(folder: Path) -> str:
            from .cataloguing import write_catalogue

            name = f"{key} {library.revision()}"
            write_catalogue(folder, library, self._fetch, self._blank)
            return name

        return kept(self.folder / FOLDER, fits, write, Snapshot)

    def warm_up(self) -> None:
        for table in (*vars(self.snapshot).values(), *vars(self.votes).values()):
            if isinstance(table, Codes | Columns):
                table.load()

    def _fetch(self, ids: list[int]) -> Gallery | None:
        return self._blank.fetched(self._library, ids)

    def _merged(self, of_slots: np.ndarray, of_fresh: Callable[[Gallery], ArrayLike]) -> np.ndarray:
        """A value for each scene."""
        alive = np.delete(of_slots, self.dead) if len(self.dead) else of_slots
        return np.insert(alive, self._inserted, of_fresh(self._fresh)) if self._fresh else alive

    def by_slot(self, mask: np.ndarray) -> np.ndarray:
        """The reverse, for a mask."""
        alive = np.delete(mask, self.fresh_numbers) if self._fresh else mask
        places = self.dead - np.arange(len(self.dead))
        return np.insert(alive, places, False) if len(places) else alive

    def numbers_of(self, slots: np.ndarray) -> np.ndarray:
        alive = slots - np.searchsorted(self.dead, slots)
        return alive + np.searchsorted(self._inserted, alive, "right")

    def classified(
        self,
        model: str,
        classify: Callable[[Gallery], Gallery],
        profiles: Callable[[Gallery], np.ndarray],
    ) -> "Catalogue":
        """As a trained model sees the scenes. `model` changes with it."""
        name, snapshot = digest(self._name, model), self.snapshot

        def write(folder: Path) -> str:
            from .cataloguing import VoteTables, blocks

            tables = VoteTables(folder, self._blank)
            for block in blocks(snapshot.ids, snapshot.paths, self._fetch, self._blank):
                tables.add(block, seen := classify(block.gallery), profiles(seen))
            tables.finish()
            return name

        other, blank = self._for_method("classes", "occurrence", "fresh"), classify(self._blank)
        other._classify, other.weights = classify, blank.weights
        other.trained_places = blank.trained_places
        _, other.votes = kept(self.folder / FOLDER / "model", name.__eq__, write, Votes)
        return other

    def _seen(self, gallery: Gallery) -> Gallery:
        """It is ranked by the occurrence of objects in the whole library."""
        gallery.occurrence = self.untrained.occurrence
        gallery = self._classify(gallery)
        gallery.occurrence = self.occurrence
        return gallery

    @cached_property
    def fresh(self) -> Gallery | None:
        return self._fresh and self._seen(self._fresh)

    def part(self, scenes: np.ndarray) -> Gallery:
        """Their records as they are now, by path. Those that have been removed are left out."""
        if not (gallery := self._fetch(self._ids[scenes].tolist())):
            raise LibraryError(LOST.format(self.folder))
        return self._seen(gallery)

    @cached_property
    def classes(self) -> np.ndarray:  # type: ignore[override]
        return self._merged(self.votes.classes, lambda gallery: self._classify(gallery).classes)

    @cached_property
    def occurrence(self) -> Occurrence:  # type: ignore[override]
        prior, classes = lesk_prior(self.vocabulary.relatedness), self.votes.classes.copy()
        classes[self.dead] = places = prior.shape[1]
        holders = (self.snapshot.objects[kind * NTH][0] for kind in range(len(prior)))
        counts = np.array([np.bincount(classes[own], minlength=places + 1)[:-1] for own in holders])
        if self._fresh:
            holds, own = self._fresh.presence > 0, self.classes[self.fresh_numbers]
            counts = counts + Occurrence.count(holds, own, prior).counts
        return Occurrence(counts.astype("f4"), np.bincount(self.classes, minlength=places), prior)

    @cached_property
    def copy_keys(self) -> np.ndarray:
        return self._merged(self.snapshot.copy_keys, lambda gallery: gallery.copy_keys)

    @cached_property
    def _by_copy_key(self) -> tuple[np.ndarray, np.ndarray]:
        return (order := np.argsort(self.copy_keys)), self.copy_keys[order]

    def with_copies(self, scenes: np.ndarray) -> np.ndarray:
        (order, keys), own = self._by_copy_key, np.unique(self.copy_keys[scenes])
        ends = (np.searchsorted(keys, own, side) for side in ("left", "right"))
        return np.concatenate([order[first:end] for first, end in zip(*ends, strict=True)])

    @cached_property
    def whole(self) -> Gallery:
        if (needed := RECORD_BYTES * len(self)) > free_memory():
            raise LibraryError(
                f"This method or model needs all of {self.folder} in memory, and {needed / 1e9:.0f}"
                " GB are not free. Use semantic, cosine or the library's own drf."
            )
        return Gallery.open(self.folder)

    def locate(self, scene: int) -> tuple[Gallery, int]:
        if (gallery := self.part(np.array([scene]))).paths != [self.paths[scene]]:
            raise LibraryError(LOST.format(self.folder))
        return gallery, 0

    def number_of(self, path: str) -> int | None:
        number = self.paths.before(path)
        return number if number < len(self) and self.paths[number] == path else None

    def below(self, folder: str) -> np.ndarray:
        mask, after = np.zeros(len(self), bool), folder[:-1] + chr(ord(os.sep) + 1)
        mask[self.paths.before(folder) : self.paths.before(after)] = True
        return mask

    def holding(self, objects: Sequence[int]) -> np.ndarray:
        held = self.snapshot.objects.highest(kind * NTH for kind in objects)[0] > 0
        return self._merged(held, lambda gallery: gallery.holding(objects))

    def housing(self, places: Sequence[int]) -> np.ndarray:
        return self._merged(self.snapshot.rooms.highest(places)[0] > 0, lambda g: g.housing(places))

    def links(self) -> tuple[np.ndarray, np.ndarray]:
        slots, keys = self.snapshot.links.entries()
        numbers = np.full(len(self.snapshot.ids) + 1, -1, np.int32)
        numbers[self._slots] = np.arange(len(self))
        alive = (scenes := numbers[slots]) >= 0
        own, own_keys = self._fresh.links() if self._fresh else (slots[:0], keys[:0])
        return np.append(scenes[alive], self.fresh_numbers[own]), np.append(keys[alive], own_keys)
