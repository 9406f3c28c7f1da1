"""Naming the things of a scene from their portraits, their regions, YOLO and node names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..encoding.encoder import GRID, WIDTH, PictureEncoder, unit
from ..encoding.prototypes import Prototypes
from ..ontology.lexicon import Lexicon
from ..ontology.vocabulary import OBJECT
from ..scenes.camera import Camera
from ..scenes.geometry import renumbered, sizes
from ..scenes.renderer import Renderer, View
from .detections import Detections
from .lifting import lifted
from .node_names import named_as
from .objects import NAME, REGION, YOLO, Found
from .plausibility import open_air_logits, place_logits, size_logits
from .portraits import leaning, open_side, portrait
from .regions import best_labels, coverage, object_logits
from .things import Things

MAX_THINGS = 400
SMALLEST = 0.04  # storeys: 10 cm in a room
# The most prominent distinct shapes get portraits: in a room, as many as are furniture-sized.
OUTDOOR_PORTRAITS, ROOM_PORTRAITS, FURNITURE = 3, (14, 40), 0.12
LEGIBLE = 1.0  # patches that a thing without a portrait must cover, over all views
WELL_SHOWN = 2 * LEGIBLE
YOLO_WEIGHT, NAME_WEIGHT = 3.0, 8.0  # logits
KEPT, OWN_CLASS = 0.4, 0.5


@dataclass(frozen=True)
class Sightings:
    """A scene's views, with what the networks made of each."""

    renderer: Renderer
    room_height: float | None
    views: Sequence[View]
    tokens: Sequence[np.ndarray]
    embeddings: np.ndarray
    detections: Sequence[Detections]
    things: Things


def pooled(
    encoder: PictureEncoder, seen: Sightings, of_face: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each region's embedding over all the views, and (count, views): the patches it covers."""
    total, patches = np.zeros((count, WIDTH), np.float32), np.zeros((count, len(seen.views)))
    for number, (view, tokens) in enumerate(zip(seen.views, seen.tokens, strict=True)):
        cover = coverage(of_face[view.face], count)
        area = cover.sum(axis=1)
        shown = np.flatnonzero(area > 0.3)
        total[shown] += encoder.pool(tokens, cover[shown] ** 2)[1:] * np.sqrt(area[shown, None])
        patches[shown, number] = area[shown]
    return total, patches


def shows_more(
    renderer: Renderer, things: Things, views: Sequence[View], cameras: Sequence[Camera]
) -> bool:
    """Whether a glance through the cameras meets a thing that the views do not yet show well."""

    def patches(some: Iterable[View]) -> np.ndarray:
        total = np.zeros(len(things.boxes) + 1)
        for view in some:
            pixels = things.of_face[view.face].ravel() + 1
            total += np.bincount(pixels, minlength=len(total)) * GRID**2 / len(pixels)
        return total[1:]

    glanced = patches(renderer.view(camera, 4 * GRID) for camera in cameras)
    return bool(((glanced > 0) & (patches(views) < WELL_SHOWN)).any())


def view_bits(patches: np.ndarray) -> int:
    return sum(1 << int(view) for view in np.flatnonzero(patches[:64]))


def name_things(
    seen: Sightings, encoder: PictureEncoder, prototypes: Prototypes, lexicon: Lexicon | None
) -> list[Found]:
    """Node names count only if a `lexicon` is given."""
    things, scene, vocabulary = seen.things, seen.renderer.scene, prototypes.vocabulary
    indoors = seen.room_height is not None
    chosen = notable(seen)
    if not len(chosen):
        return []
    row_of = np.full(len(things.boxes) + 1, -1)
    row_of[chosen] = np.arange(len(chosen))
    of_face, boxes = row_of[things.of_face], things.boxes[chosen]
    order = np.argsort(of_face[:-1], kind="stable")
    faces = np.split(order, np.searchsorted(of_face[order], np.arange(len(chosen))))[1:]
    fronts = [leaning(scene, *pair) for pair in zip(faces, boxes, strict=True)]

    # Copies of one model are named together, from one portrait and all their regions.
    area = np.array([scene.areas[own].sum() for own in faces])
    shape = renumbered(np.rint(np.log(area) * 200) * 1e7 + [len(own) for own in faces])
    regions, patches = pooled(encoder, seen, of_face, len(chosen))
    looks = np.zeros((shape.max() + 1, WIDTH), np.float32)
    np.add.at(looks, shape, regions)
    looks, legible = unit(looks), np.bincount(shape, patches.sum(axis=1)) >= LEGIBLE
    for row in sitters(boxes / things.storey, shape, indoors):
        front = fronts[row]
        if not front.any():
            front = open_side(seen.renderer, faces[row], boxes[row], things.storey)
        look = encoder.pool(encoder.tokens(portrait(seen.renderer, faces[row], front)[None])[0])[0]
        looks[shape[row]] += look
        legible[shape[row]] = True
    logits = object_logits(looks, prototypes)[shape]

    hints = {YOLO: np.zeros_like(logits), NAME: np.zeros_like(logits)}
    own_classes: dict[int, tuple[float, str]] = {}
    for thing, label, score in lifted(seen.views, seen.detections, things):
        if (row := row_of[thing]) >= 0 and (entry := vocabulary.named(OBJECT, label)):
            kinds = vocabulary.object_kinds[vocabulary.object_numbers[entry.name]]
            hints[YOLO][row, :-1] = np.maximum(hints[YOLO][row, :-1], YOLO_WEIGHT * score * kinds)
        elif row >= 0 and score >= OWN_CLASS:
            own_classes[row] = max(own_classes.get(row, (0, "")), (score, label))
    for row, sense in enumerate(named_as(scene, faces, lexicon) if lexicon else []):
        hints[NAME][row, list(sense.members if sense else [])] = NAME_WEIGHT
    logits += hints[YOLO] + hints[NAME]
    known = legible[shape] | hints[NAME].any(axis=1)
    if indoors:
        logits += place_logits(scene, things, chosen, vocabulary.objects)
    else:
        logits += open_air_logits(
            scene, boxes, vocabulary.objects, prototypes.outdoors(seen.embeddings)
        )
    logits[known] += size_logits(
        boxes[known] / things.storey, logits[known], vocabulary.objects, indoors
    )

    found = []
    for row, (label, score) in enumerate(zip(*best_labels(logits, prototypes), strict=True)):
        entry, facing = vocabulary.objects[label], fronts[row] if fronts[row].any() else None
        box, views = boxes[row], view_bits(patches[row])
        if row in own_classes:
            score, name = own_classes[row]
            found.append(Found(name, None, score, box, YOLO, views))
        elif known[row] and score >= KEPT:
            source = "+".join([REGION, *(name for name in hints if hints[name][row, label])])
            found.append(Found(entry.name, entry.synset, float(score), box, source, views, facing))
    return found


def notable(seen: Sightings) -> np.ndarray:
    """The things worth a name, the most prominent first: by size in a room, else by pixels."""
    things = seen.things
    size = np.sort(sizes(things.boxes)) / things.storey
    prominence = size[:, 2] * size[:, 1] * (size[:, 2] >= SMALLEST)
    if seen.room_height is None:
        shown = np.concatenate([things.of_face[view.face].ravel() for view in seen.views])
        prominence = np.bincount(shown + 1, minlength=len(size) + 1)[1:]
    return np.argsort(-prominence, kind="stable")[: min(np.count_nonzero(prominence), MAX_THINGS)]


def sitters(boxes: np.ndarray, shape: np.ndarray, indoors: bool) -> np.ndarray:
    """The things to portray: one of each shape, the largest and most often copied first."""
    _, first, copies = np.unique(shape, return_index=True, return_counts=True)
    if not indoors:
        return np.sort(first)[:OUTDOOR_PORTRAITS]
    _, middle, longest = np.sort(sizes(boxes[first])).T
    count = np.clip(np.count_nonzero(middle > FURNITURE), *ROOM_PORTRAITS)
    return first[np.argsort(-middle * longest * copies, kind="stable")[:count]]
