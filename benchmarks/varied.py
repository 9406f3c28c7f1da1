"""Large libraries of stored records that are varied from real ones, with no scene rendered."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np

from sceneseek.encoding.encoder import unit
from sceneseek.indexing.gallery import Gallery
from sceneseek.indexing.library import FILE, opened
from sceneseek.indexing.packing import EMBEDDING, OBJECT

BLOCK = 10_000
COLUMNS = "path, fingerprint, embeddings, objects, stamp, recipe, triangles, cameras, relations"


def vary(source, folder, count, blend=0.5, noise=0.2, swapped=0.15, seed=0):
    """Each scene starts as a random real one, and then:

    - its views move, by up to `blend`, toward views of another real scene;
    - each view moves by up to `blend` of a real difference between two views, and gets white
      noise of length `noise`;
    - a share `swapped` of its objects become other objects, and all scores are shaken.
    """
    random = np.random.default_rng(seed)
    folder.mkdir(parents=True)
    shutil.copy(source / FILE, folder)
    with opened(folder, write=True) as library:
        real = Gallery(library)
        kept = library.rows("stamp, recipe, triangles, cameras, relations")
    views, things = np.bincount(real.view_scene), np.bincount(real.object_scene, None, len(real))

    def rows_of(scenes, sizes):
        owner = np.repeat(np.arange(len(scenes)), sizes[scenes])
        ends = np.cumsum(sizes[scenes])
        return (np.cumsum(sizes)[scenes] - ends)[owner] + np.arange(len(owner)), owner, ends[:-1]

    def any_view(scenes):
        return real.embeddings[real.view_starts[scenes] + random.integers(views[scenes])]

    def block(size):
        base, other = random.integers(len(real), size=(2, size))
        rows, owner, view_ends = rows_of(base, views)
        looks, third = real.embeddings[rows], random.integers(len(real), size=len(rows))
        share, turn = (random.random((n, 1), np.float32) * blend for n in (size, len(rows)))
        looks += share[owner] * (any_view(other[owner]) - looks)
        looks += turn * (any_view(third) - any_view(third))
        looks += random.standard_normal(looks.shape, np.float32) * (noise / looks.shape[1] ** 0.5)
        rows, _, object_ends = rows_of(base, things)
        objects = real.objects[rows].astype(OBJECT)
        swap = random.random(len(rows)) < swapped
        objects["label"][swap] = random.choice(real.objects["label"], swap.sum())
        objects["score"] *= random.uniform(0.8, 1, len(rows))
        looks = np.split(unit(looks).astype(EMBEDDING.base), view_ends)
        for scene, own, held in zip(base, looks, np.split(objects, object_ends), strict=True):
            name = random.bytes(8).hex()
            yield f"/varied/{name[:2]}/{name}.glb".encode(), name, own.data, held.data, *kept[scene]

    with closing(sqlite3.connect(folder / FILE)) as database, database:
        database.executescript("PRAGMA cache_size = -200000; DELETE FROM scenes")
        for first in range(0, count, BLOCK):
            insert = f"INSERT INTO scenes ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            database.executemany(insert, block(min(BLOCK, count - first)))
    return folder
