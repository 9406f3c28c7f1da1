"""Writing the tables of a catalogue, in one pass over the records with few in memory at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import faiss
import numpy as np
from scipy import sparse

from ..encoding.encoder import WIDTH
from ..runtime.progress import announced
from .codes import BYTE, HALF, CodeWriter
from .columns import AT_ONCE, NTH, Entries, write_columns
from .gallery import Gallery
from .library import Library
from .paths import Paths

NOTABLE = 0.04  # a smaller share of a class is left out of the sparse tables
SAMPLED = 24  # times the root of the number of scenes: those whose views place the cells
CELL_SAMPLE, CELL_WIDTH = 20, 96  # the views per cell, and the dimensions, that they are placed by
FULL = 4  # columns of cells that every slot has, if need be by a repeat: those are read faster
PROBES = 4  # groups of cells that are searched for a view's own
Fetch = Callable[[list[int]], Gallery | None]  # by rowids


@dataclass(frozen=True)
class Block:
    """Some consecutive scenes. Those that were deleted meanwhile are not in the gallery."""

    gallery: Gallery
    first: int
    size: int
    places: np.ndarray  # of the gallery's scenes, in the block

    def spread(self, rows: np.ndarray) -> np.ndarray:
        """From a row for each scene of the gallery to one for each of the block."""
        full = np.zeros((self.size, *rows.shape[1:]), rows.dtype)
        full[self.places] = rows
        return full

    def entries(self, keys: np.ndarray, scenes: np.ndarray, values: np.ndarray) -> Entries:
        return keys, (self.first + self.places[scenes]).astype("i4"), values

    def notable(self, table: np.ndarray) -> Entries:
        scenes, keys = np.nonzero(table >= NOTABLE)
        return self.entries(keys.astype("i2"), scenes, table[scenes, keys].astype("f4"))


def blocks(ids: np.ndarray, paths: Paths, fetch: Fetch, blank: Gallery) -> Iterator[Block]:
    def block(first: int) -> Block:
        gallery = fetch(own := ids[first : first + AT_ONCE].tolist()) or blank
        place_of = {(id_, paths[first + n]): n for n, id_ in enumerate(own)}
        found = [place_of.get(pair) for pair in zip(gallery.ids, gallery.paths, strict=True)]
        if None in found:  # any record will do for a slot that is dead
            gallery = gallery.subset([n for n, at in enumerate(found) if at is not None] or [0])
        return Block(gallery, first, len(own), np.array([n for n in found if n is not None] or [0]))

    starts = range(0, len(ids), AT_ONCE)
    return announced(map(block, starts), len(starts), "Cataloguing")


def write_catalogue(folder: Path, library: Library, fetch: Fetch, blank: Gallery) -> None:
    listed, names = zip(*library.rows("rowid, path"), strict=True)
    np.save(folder / "ids", ids := np.array(listed))
    Paths.write(folder, names)
    size = min(len(ids), round(SAMPLED * len(ids) ** 0.5))
    chosen = np.random.default_rng(0).choice(ids, size, replace=False).tolist()
    parts = (fetch(chosen[first : first + AT_ONCE]) or blank for first in range(0, size, AT_ONCE))
    # Three views of each, however many its rig has.
    sample = [part.embeddings[:: max(1, len(part.embeddings) // (3 * len(part)))] for part in parts]
    records, votes = RecordTables(folder, np.concatenate(sample), blank), VoteTables(folder, blank)
    del sample
    for block in blocks(ids, Paths.read(folder), fetch, blank):
        records.add(block)
        votes.add(block, block.gallery, block.gallery.profiles)
    records.finish()
    votes.finish()


class Tables:
    """What is common to the writers: a number for each scene, and sparse tables."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._numbers: dict[str, list[np.ndarray]] = {}
        self._entries: dict[str, list[Entries]] = {}

    def note(self, block: Block, **numbers: np.ndarray) -> None:
        for name, own in numbers.items():
            self._numbers.setdefault(name, []).append(block.spread(own))

    def enter(self, **tables: Entries) -> None:
        for name, entries in tables.items():
            self._entries.setdefault(name, []).append(entries)

    def finish(self) -> None:
        for name, parts in self._numbers.items():
            np.save(self.folder / name, np.concatenate(parts))
        while self._entries:
            name, entries = self._entries.popitem()
            write_columns(self.folder / name, entries)


class VoteTables(Tables):
    """What depends on the classifier of views."""

    def __init__(self, folder: Path, blank: Gallery) -> None:
        super().__init__(folder)
        self._codes = {
            n: CodeWriter(folder / n, blank.profiles, HALF) for n in ("profiles", "shares")
        }

    def add(self, block: Block, classified: Gallery, profiles: np.ndarray) -> None:
        """`profiles` are those that the method ranks by."""
        self.note(block, classes=classified.classes.astype("i2"))
        for name, table in ("profiles", profiles), ("shares", classified.class_shares):
            self._codes[name].add(block.spread(table))
            self.enter(**{name: block.notable(table)})


class RecordTables(Tables):
    """The rest. Views that look alike share a cell, found by k-means on a `sample` of them."""

    def __init__(self, folder: Path, sample: np.ndarray, blank: Gallery) -> None:
        super().__init__(folder)
        kinds, count = len(blank.vocabulary.objects), min(len(sample) // CELL_SAMPLE + 1, 2**16)
        low, high = sample.min(axis=0), sample.max(axis=0)  # twice this leaves room for odd views
        self._views = CodeWriter(
            folder / "views", np.array([3 * low - high, 3 * high - low]) / 2, BYTE
        )
        ends = np.array([0, 1]) - 0.5 / 255  # a byte stands for the middle of its step: so 0 for 0
        self._presence = CodeWriter(folder / "presence", np.outer(ends, np.ones(kinds)), BYTE)
        sample -= (mean := sample.mean(axis=0))
        self._axes = np.linalg.eigh(sample.T @ sample)[1][:, -CELL_WIDTH:].copy()
        means = faiss.Kmeans(CELL_WIDTH, count, niter=8, min_points_per_centroid=1, seed=0)
        means.train(sample @ self._axes + mean @ self._axes)
        self._cells = faiss.index_factory(CELL_WIDTH, f"IVF{round(count**0.5)},Flat")
        self._cells.cp.min_points_per_centroid, self._cells.nprobe = 1, PROBES
        self._cells.train(means.centroids)
        self._cells.add(means.centroids)
        self._sums = np.zeros((count, WIDTH + kinds + 1), np.float32)

    def add(self, block: Block) -> None:
        gallery, views, scenes = block.gallery, block.gallery.embeddings, block.gallery.view_scene
        cells = self._cells.assign(views @ self._axes, 1)[:, 0].clip(0).astype("u2")
        members = sparse.csr_array(
            (np.ones(len(cells), "f4"), (cells, np.arange(len(cells)))),
            (len(self._sums), len(cells)),
        )
        self._sums += members @ np.hstack(
            [views, gallery.presence[scenes], np.ones_like(views[:, :1])]
        )
        self._views.add(views)
        self._presence.add(block.spread(gallery.presence))
        self.note(
            block,
            views=(sizes := np.bincount(scenes)).astype("i4"),
            given=gallery.given.astype("i2"),
            copies=gallery.copy_keys,
        )
        nth = np.arange(len(views)) - gallery.view_starts[scenes]
        later = nth >= FULL
        slots = np.arange(block.first, block.first + block.size, dtype="i4")
        for key in range(FULL):
            own = np.where(key < sizes, gallery.view_starts + key, gallery.view_starts)
            self.enter(cells=(np.full_like(slots, key), slots, block.spread(cells[own])))
        self.enter(
            cells=block.entries(nth[later].astype("i4"), scenes[later], cells[later]),
            rooms=block.notable(gallery.rooms),
            objects=block.entries(*ranked_objects(gallery)),
            links=block.entries(*surest_links(gallery)),
        )

    def finish(self) -> None:
        means = self._sums[:, :-1] / self._sums[:, -1:].clip(1)
        np.save(self.folder / "looks", means[:, :WIDTH])
        np.save(self.folder / "holdings", means[:, WIDTH:])
        super().finish()


def ranks(keys: np.ndarray, scenes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each row's place, by falling score, among those of its key and scene."""
    groups = scenes * (np.int64(keys.max(initial=0)) + 1) + keys
    order = np.argsort(-scores)
    order = order[np.argsort(groups[order], kind="stable")]
    begins = np.diff(groups[order], prepend=-1) != 0
    rows, places = np.arange(len(order)), np.empty(len(order), int)
    places[order] = rows - np.maximum.accumulate(rows * begins)
    return places


def ranked_objects(gallery: Gallery) -> Entries:
    """An object counts as its own kind and as each broader one."""
    known = np.flatnonzero(gallery.object_kind >= 0)
    rows, kinds = sparse.csr_array(gallery.vocabulary.object_kinds.T)[
        gallery.object_kind[known]
    ].nonzero()
    scenes, scores = gallery.object_scene[known[rows]], gallery.objects["score"][known[rows]]
    kept = (nth := ranks(kinds, scenes, scores)) < NTH
    return (kinds * NTH + nth)[kept].astype("i4"), scenes[kept], scores[kept]


def surest_links(gallery: Gallery) -> Entries:
    scenes, keys, scores = gallery.scored_links
    surest = ranks(keys, scenes, scores) == 0
    return keys[surest], scenes[surest], scores[surest]
