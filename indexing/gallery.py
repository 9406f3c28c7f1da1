"""A library in memory, as arrays over all its scenes, with what is derived from their records."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..detection.objects import Found
from ..encoding.encoder import unit
from ..encoding.prototypes import Prototypes
from ..ontology.vocabulary import PLACE
from ..runtime.digest import digest
from ..runtime.errors import LibraryError
from ..runtime.parallel import one_blas_thread
from ..semantic.homes import HOME, rooms_held
from ..semantic.occurrence import Occurrence, lesk_prior, presence_of
from ..semantic.relations import link_key
from ..semantic.rows import Rows
from ..semantic.vote import Votes, classify_views, other_ballots, vote
from .collection import Collection
from .examples import Example, Examples
from .fingerprints import is_current
from .library import RECORD, Library, opened
from .packing import EMBEDDING, OBJECT, RELATION, unpack
from .record import Record, Settings
from .viewing import views_of

if TYPE_CHECKING:
    from ..scenes.scene import Scene

GIVEN_WEIGHT = 5.0  # of a given class, beside all the views together
COLUMNS = (
    f"path, rowid, ifnull(corrected, given), named, stamp, fingerprint, up, corrected, {RECORD}"
)
# The cached properties, by what they depend on.
FROM_RECORDS = (
    "examples",
    "copy_keys",
    "object_kind",
    "presence",
    "relations",
    "scored_links",
    "rooms",
)
FROM_VOTES = (
    "view_classes",
    "votes",
    "classes",
    "class_shares",
    "vote_shares",
    "profiles",
    "occurrence",
)


def joined(blobs: tuple[bytes, ...], dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """All the rows, and the scene of each."""
    counts = np.fromiter(map(len, blobs), int) // dtype.itemsize
    return np.frombuffer(b"".join(blobs), dtype), np.repeat(np.arange(len(blobs)), counts)


class Gallery(Collection):
    def __init__(self, library: Library, limit: int = -1) -> None:
        if not (rows := library.rows(COLUMNS, limit)):
            raise LibraryError(
                f'{library.folder} holds no scenes. Add some with "sceneseek index".'
            )
        settings, model = library.settings() or Settings(), library.setting("model")
        super().__init__(library.folder, settings, library.prototypes(), model)
        self._labels = library.labels()
        self.descriptors = Rows(np.empty((0, 0)), np.empty(0, int))  # a method's, of each scene
        self._hears_others = True
        self._load(rows)

    def _load(self, rows: list[tuple]) -> None:
        self._rows = rows
        paths, ids, given, named, self._stamps, self._fingerprints, self._ups, *record = zip(
            *rows, strict=True
        )
        self._corrected, _, _, embeddings, objects, self._relations = record
        self.paths, self.ids = [os.fsdecode(path) for path in paths], np.array(ids)
        self.given, self._named = self._place_numbers(given), self._place_numbers(named)  # or -1
        vectors, self.view_scene = joined(embeddings, EMBEDDING)
        self.embeddings = vectors.astype(np.float32)
        self.view_starts = np.searchsorted(self.view_scene, np.arange(len(self)))
        self.objects, self.object_scene = joined(objects, OBJECT)

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> "Gallery":
        with opened(folder) as library:
            return cls(library)

    def _of_rows(self, rows: list[tuple]) -> "Gallery":
        other = self.untrained._copy(*FROM_RECORDS, *FROM_VOTES)
        other._load(rows)
        return other

    def subset(self, scenes: Iterable[int]) -> "Gallery":
        """Of the scenes as they were indexed."""
        return self._of_rows([self._rows[scene] for scene in scenes])

    def fetched(self, library: Library, rowids: Sequence[int]) -> "Gallery | None":
        """Other scenes of the same library, by path. None if it has none of them."""
        if not (rows := library.rows_at(COLUMNS, rowids)):
            return None
        other = self._of_rows(sorted(rows))
        other._labels = library.labels()
        return other

    def with_words(self, prototypes: Prototypes) -> "Gallery":
        """With a vocabulary that has gained places."""
        if prototypes is self.prototypes:
            return self
        other = self.untrained._copy()
        other.prototypes, other.vocabulary = prototypes, prototypes.vocabulary
        return other.subset(range(len(self)))

    def described(self, descriptors: Rows, weights: Mapping[str, np.ndarray]) -> "Gallery":
        other = self._for_method()
        other.descriptors, other.weights = descriptors, weights
        return other

    def classified(self, places: np.ndarray, hears_others: bool) -> "Gallery":
        """Voting by the descriptors, which are distributions over `places`.

        With `hears_others`, file names and a home's rooms cast their ballots too.
        """
        other = self._copy(*FROM_VOTES)
        views = np.zeros((len(self.descriptors.values), len(self.vocabulary.places)), np.float32)
        views[:, places] = self.descriptors.values
        other.view_classes = Rows(views, self.descriptors.starts)
        other.trained_places, other._hears_others = places, hears_others
        return other

    def _place_numbers(self, names: tuple[str | None, ...]) -> np.ndarray:
        entries = {name: self.vocabulary.named(PLACE, name or "") for name in set(names)}
        numbers = {name: self.vocabulary.place_numbers[e.name] for name, e in entries.items() if e}
        return np.array([numbers.get(name, -1) for name in names])

    def record(self, scene: int) -> Record:
        return unpack(self._rows[scene][8:], self._labels)

    @property
    def whole(self) -> "Gallery":
        return self

    def locate(self, scene: int) -> tuple["Gallery", int]:
        return self, scene

    def number_of(self, path: str) -> int | None:
        return self.paths.index(path) if path in self.paths else None

    def below(self, folder: str) -> np.ndarray:
        return np.array([path.startswith(folder) for path in self.paths])

    def holding(self, objects: Sequence[int]) -> np.ndarray:
        return self.presence[:, list(objects)].max(axis=1) > 0

    def housing(self, places: Sequence[int]) -> np.ndarray:
        return self.rooms[:, list(places)].max(axis=1)

    def links(self) -> tuple[np.ndarray, np.ndarray]:
        return self.scored_links[:2]

    def is_current(self, scene: int) -> bool:
        """Whether its files are as they were."""
        return is_current(self._stamps[scene])

    def stamp(self, scene: int) -> str:
        """Changes with what its views would show."""
        return self._stamps[scene] + (self._ups[scene] or "")

    def load(self, scene: int) -> "Scene":
        """From its file, as it was read for indexing."""
        from ..scenes.formats.side_files import SideFiles  # a search does without the loader
        from ..scenes.loading import load_scene

        path = Path(self.paths[scene])
        return load_scene(path, SideFiles(path, self.settings.textures), self._ups[scene])

    @cached_property
    def copy_keys(self) -> np.ndarray:
        """A number for each scene, which only its identical copies share."""
        sources = zip(self._fingerprints, self._ups, self.paths, strict=True)
        keys = (digest(content or path, up) for content, up, path in sources)
        return np.frombuffer(bytes.fromhex("".join(keys)), np.int64)

    @cached_property
    def examples(self) -> Examples:
        def objects(scene: int) -> Sequence[Found]:
            return self.record(scene).graph.objects

        items = []
        for n, views in enumerate(np.split(self.embeddings, self.view_starts[1:])):
            key = self.paths[n], self.stamp(n)
            pictures = partial(views_of, *key, partial(self.load, n), self.store)
            items.append(Example(*key, views, partial(objects, n), pictures, True))
        return Examples(items, self.vocabulary, self.store, self.settings.detector)

    @cached_property
    def view_classes(self) -> Rows:
        with one_blas_thread():  # as within a search, for more threads round differently
            return Rows(classify_views(self.embeddings, self.prototypes), self.view_starts)

    @cached_property
    def votes(self) -> Votes:
        others = other_ballots(self._named, self.rooms, self.vocabulary)
        if self.trained_places is not None:
            known = np.isin(np.arange(others.shape[1]), self.trained_places)
            others *= known & self._hears_others
        return vote(self.view_classes.values, self.view_classes.starts, others)

    @cached_property
    def classes(self) -> np.ndarray:  # type: ignore[override]
        return np.where(self.given >= 0, self.given, self.votes.winners)

    def basis_of(self, scene: int) -> str:
        """Where its class comes from, in words."""
        if self.given[scene] >= 0:
            return "as corrected" if self._corrected[scene] else "as labelled"
        if self.class_of(scene) == HOME and self.rooms[scene].any():
            return f"the objects of {self.rooms[scene].sum()} rooms"
        ballots = self.view_classes[scene].argmax(axis=1)
        views = f"{np.count_nonzero(ballots == self.classes[scene])} of {len(ballots)} views"
        return f"its file name and {views}" if self._named[scene] == self.classes[scene] else views

    @cached_property
    def class_shares(self) -> np.ndarray:
        """(scenes, places), summing to 1: the views' mean, since whole ballots rank worse."""
        return self._with_given(self.votes.mean)

    @cached_property
    def vote_shares(self) -> np.ndarray:
        """The same of the majority vote."""
        return self._with_given(self.votes.shares)

    def _with_given(self, voted: np.ndarray) -> np.ndarray:
        shares = voted.copy()
        shares[self.given >= 0, self.given[self.given >= 0]] += GIVEN_WEIGHT
        return shares / shares.sum(axis=1, keepdims=True)

    @cached_property
    def profiles(self) -> np.ndarray:
        """`class_shares` as the unit vectors that a query's classes are compared with."""
        return unit(self.class_shares)

    @cached_property
    def rooms(self) -> np.ndarray:
        """(scenes, places): the rooms that each home holds."""
        return rooms_held(self.presence, self.vocabulary)

    @cached_property
    def object_kind(self) -> np.ndarray:
        """Each object's number in the vocabulary, or -1."""
        kinds = np.full(max(self._labels, default=0) + 1, -1)
        for number, (label, _, _) in self._labels.items():
            kinds[number] = self.vocabulary.object_numbers.get(label, -1)
        return kinds[self.objects["label"]]

    @cached_property
    def presence(self) -> np.ndarray:
        """(scenes, objects): the score of the surest object of each kind."""
        found = self.object_kind, self.objects["score"], self.object_scene
        return presence_of(*found, len(self), self.vocabulary)

    @cached_property
    def occurrence(self) -> Occurrence:  # type: ignore[override]
        prior = lesk_prior(self.vocabulary.relatedness)
        return Occurrence.count(self.presence > 0, self.classes, prior)

    @cached_property
    def relations(self) -> np.ndarray:
        """(relations, 3): subject and object as rows of `objects`, with the predicate between."""
        rows, scene = joined(self._relations, RELATION)
        return rows + np.searchsorted(self.object_scene, scene)[:, None] * [1, 0, 1]

    @cached_property
    def scored_links(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`links`, and for each the score of its less sure object."""
        known = self.relations[(self.object_kind[self.relations[:, ::2]] >= 0).all(axis=1)]
        (subject, predicate, target), kind, score = known.T, self.object_kind, self.objects["score"]
        keys = link_key(kind[subject], predicate, kind[target], len(self.vocabulary.objects))
        return (
            self.object_scene[subject],
            keys.astype("i4"),
            np.minimum(score[subject], score[target]),
        )
