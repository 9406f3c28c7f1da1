"""Naming the parts of an outdoor scene that are no separate things: water, a mountain, a road."""

import numpy as np

from ..encoding.encoder import GRID, PictureEncoder, unit
from ..encoding.prototypes import Prototypes
from ..scenes.geometry import face_boxes, renumbered, sizes
from .naming import Sightings, pooled, view_bits
from .objects import REGION, Found
from .regions import SURE, best_labels, object_logits

MATERIALS, FLAT = 12, 0.05
VISIBLE = 0.03  # of all the views' area


def name_terrain(seen: Sightings, encoder: PictureEncoder, prototypes: Prototypes) -> list[Found]:
    """Each material of the ground is one region."""
    scene, objects = seen.renderer.scene, prototypes.vocabulary.objects
    material = np.where(seen.things.of_face < 0, np.append(scene.face_material, -1), -1)
    shown = np.concatenate([view.face.ravel() for view in seen.views])
    pixels = np.bincount(material[shown] + 1)[1:]
    large = np.argsort(-pixels, kind="stable")[:MATERIALS]
    row_of = np.full(scene.face_material.max() + 2, -1)
    row_of[large] = np.arange(len(large))
    regions, patches = pooled(encoder, seen, row_of[material], len(large))
    logits = object_logits(unit(regions), prototypes)
    stands = np.array([entry.stands for entry in objects] + ["land"])
    faces = np.unique(shown[row_of[material[shown]] >= 0])
    boxes = np.zeros((len(large), 2, 3))
    if len(faces):
        rows = row_of[material[faces]]
        boxes[np.unique(rows)] = face_boxes(scene.vertices, scene.faces[faces], renumbered(rows))
    # A building that fills its scene counts as ground too, but flat ground is no building.
    raised = sizes(boxes)[:, 1:2] > FLAT * sizes(boxes).max(axis=1, keepdims=True)
    logits *= (stands == "land") | raised & np.isin(stands, ["ground", ""])
    labels, scores = best_labels(logits, prototypes)
    kept = (scores > SURE) & (patches.sum(axis=1) > VISIBLE * len(seen.views) * GRID**2)
    return [
        Found(
            objects[label].name,
            objects[label].synset,
            float(score),
            box.clip(*scene.box),
            REGION,
            view_bits(row),
        )
        for label, score, box, row in zip(
            labels[kept], scores[kept], boxes[kept], patches[kept], strict=True
        )
    ]
