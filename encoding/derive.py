"""Make the shipped prototypes again: `python -m sceneseek.encoding.derive`."""

import os

import numpy as np

from ..ontology.vocabulary import OBJECT, PLACE, Entry, built_in
from ..scenes.formats.mesh import LIKELY, Contents
from ..scenes.planning import planned
from ..scenes.renderer import Renderer
from ..scenes.scene import assemble
from ..scenes.solids import Model
from .encoder import picture_encoder, unit
from .prototypes import TABLE, by_template, key_of

# What a region may show that is no object.
BLANKS = ("wall", "floor", "ceiling", "sky", "ground", "blank surface", "cube", "plank", "pole")
CLUTTER_SCENES = 24


def clutter() -> np.ndarray:
    """The mean embedding of views of nothing in particular: random boxes, in a room or not."""
    random, embeddings = np.random.default_rng(0), []

    def colour() -> tuple[float, ...]:
        return tuple(random.uniform(0.25, 0.75) + random.uniform(-0.22, 0.22, 3))

    for number in range(CLUTTER_SCENES):
        model, (width, depth) = Model(), random.uniform(3, 7, 2)
        model.part("floor").box((width, 0.1, depth), (0, -0.1, 0), colour())
        if number % 2:
            model.part("walls").walls(width, depth, colour())
        for _ in range(random.integers(6, 20)):
            at = random.uniform(-0.42, 0.42, 3) * [width, 0, depth]
            model.part("box").box(random.uniform(0.2, 1.2, 3), at, colour())
        renderer = Renderer(assemble(Contents(model.meshes, "y", LIKELY)))
        views = map(renderer.view, planned(renderer).cameras)
        embeddings += [picture_encoder().embed(view.pixels)[0] for view in views]
    return np.mean(embeddings, axis=0)


def derive_table() -> None:
    embedded = {entry: by_template(entry) for entry in built_in()}
    styles = np.mean([rows for entry, rows in embedded.items() if entry.kind == PLACE], axis=0)
    blanks = [by_template(Entry(OBJECT, name, "")) for name in BLANKS]
    np.savez(
        TABLE,
        keys=np.char.encode([key_of(entry) for entry in embedded]),
        vectors=np.array([unit(rows.mean(axis=0)) for rows in embedded.values()], np.float16),
        styles=np.linalg.svd(styles - styles.mean(axis=0), full_matrices=False)[2][:-1],
        blanks=unit(np.mean(blanks, axis=1)).astype(np.float16),
        clutter=clutter(),
    )


if __name__ == "__main__":
    os.environ["SCENESEEK_PRECISION"] = "float32"
    derive_table()
