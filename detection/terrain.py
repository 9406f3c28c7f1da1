"""Naming the parts of an outdoor scene that are no separate things: water, a mountain, a road."""

import numpy as np

from ..encoding.encoder import GRID, PictureEncoder, unit
from ..encoding.prototypes import Prototypes
from ..scenes.geometry import enclosing, face_boxes, renumbered
from .naming import Sightings, pooled, view_bits
from .objects import REGION, Found
from .regions import SURE, best_labels, object_logits

MATERIALS = 12
VISIBLE = 0.03  # of all the views' area


def name_terrain(seen: Sightings, encoder: PictureEncoder, prototypes: Prototypes) -> list[Found]:
    """Each material of the ground is one region; those of one name are one object."""
    scene, objects = seen.renderer.scene, prototypes.vocabulary.objects
    material = np.where(seen.things.of_face < 0, np.append(scene.face_material, -1), -1)
    shown = np.concatenate([view.face.ravel() for view in seen.views])
    pixels = np.bincount(material[shown] + 1)[1:]
    large = np.argsort(-pixels, kind="stable")[:MATERIALS]
    row_of = np.full(scene.face_material.max() + 2, -1)
    row_of[large] = np.arange(len(large))
    regions, patches = pooled(encoder, seen, row_of[material], len(large))
    logits = object_logits(unit(regions), prototypes)
    logits[:, np.flatnonzero([entry.stands not in ("land", "ground", "") for entry in objects])] = 0
    labels, scores = best_labels(logits, prototypes)
    kept = (scores > SURE) & (patches.sum(axis=1) > VISIBLE * len(seen.views) * GRID**2)
    found = []
    for label in np.unique(labels[kept]):
        rows = np.flatnonzero(kept & (labels == label))
        faces = np.unique(shown[np.isin(row_of[material[shown]], rows)])
        boxes = face_boxes(scene.vertices, scene.faces[faces], renumbered(material[faces]))
        box, entry = enclosing(boxes).clip(*scene.box), objects[label]
        score, views = float(scores[rows].max()), view_bits(patches[rows].sum(axis=0))
        found.append(Found(entry.name, entry.synset, score, box, REGION, views))
    return found
