"""What a thing's size and place say of its name. The file's unit is inferred, never assumed."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from ..ontology.vocabulary import Entry
from ..scenes.geometry import level_directions, sizes
from ..scenes.renderer import Caster
from ..scenes.scene import Scene
from .things import Things

ROOM_METRES, ROOM_SPREAD = 2.6, 0.15
SPREADS = np.array([0.3, 0.39])  # of log height and log length among objects of one kind
OUTDOOR_SLACK = 1.6  # "tower" covers more sizes than "chair" does
UNSIZED = -2.0  # the log-likelihood of any size, for an object without a typical one
MISPLACED, IN_OPENING, RULED_OUT = 2.0, 4.0, 20.0
LAND_WIDTH = 0.25  # of the scene
OPENINGS = frozenset({"door", "sliding door", "window"})


def heavy_tailed(deviations: np.ndarray) -> np.ndarray:
    """Student's t with 4 degrees of freedom, as a log-likelihood up to a constant."""
    return -2.5 * np.log1p(deviations**2 / 4)


def size_logits(
    boxes: np.ndarray, logits: np.ndarray, objects: Sequence[Entry], indoors: bool
) -> np.ndarray:
    """(things, objects + 1), at the scale that best explains them all. Boxes are in storeys."""
    size = sizes(boxes)
    seen = np.log(np.stack([size[:, 1], size[:, ::2].max(axis=1)], axis=1) + 0.004)
    typical = [[entry.height or np.nan, entry.length or np.nan] for entry in objects]
    ratios = (seen[:, None] - np.log([*typical, [np.nan] * 2])).astype(np.float32)
    spreads = SPREADS * (1 if indoors else OUTDOOR_SLACK)

    def fit(ratios: np.ndarray, scale: np.ndarray) -> np.ndarray:
        return np.nan_to_num(heavy_tailed((ratios + scale) / spreads).sum(axis=-1), nan=UNSIZED)

    scales = np.log(ROOM_METRES) + np.arange(-2, 5, 0.1)
    likely = np.argsort(-logits, axis=1)[:, :8]
    fits = fit(np.take_along_axis(ratios, likely[..., None], 1), scales[:, None, None, None])
    evidence = logsumexp(fits + np.take_along_axis(logits, likely, 1), axis=2).sum(axis=1)
    evidence += indoors * heavy_tailed((scales - np.log(ROOM_METRES)) / ROOM_SPREAD)
    return fit(ratios, scales[evidence.argmax()])


def place_logits(
    scene: Scene, things: Things, chosen: np.ndarray, objects: Sequence[Entry]
) -> np.ndarray:
    """(chosen, objects + 1) in a room: a sofa stands on the floor, a window is in a wall."""
    boxes, storey = things.boxes[chosen], things.storey
    centre, half = boxes.mean(axis=1), sizes(boxes) / 2
    level = level_directions(15)
    ways = np.vstack([[0, -1, 0], [0, 1, 0], level])
    distance = np.full((len(boxes), len(ways)), np.inf)
    if len(walls := np.flatnonzero(things.of_face[:-1] < 0)):
        rays = centre.repeat(len(ways), axis=0), np.tile(ways, (len(boxes), 1))
        face, reach, *_ = Caster(scene, walls).cast(*rays)
        distance = np.where(face >= 0, reach, np.inf).reshape(distance.shape)
    below = np.minimum(distance[:, 0], centre[:, 1] - scene.box[0, 1])
    above = np.minimum(distance[:, 1], scene.box[1, 1] - centre[:, 1])
    lift, headroom = (below - half[:, 1]) / storey, (above - half[:, 1]) / storey
    snug = distance[:, 2:] < 1.1 * np.hypot(half[:, :1], half[:, 2:])
    framed = (snug & np.roll(snug, len(level) // 2, axis=1)).any(axis=1)
    framed &= distance[:, 1] < half[:, 1] + 0.02 * storey
    misplaced = {
        "floor": lift > 0.08,
        "wall": lift < 0.01,
        "top": lift < 0.04,
        "ceiling": 2 * (headroom > 0.15),
        "ground": 2,
        "land": 3,
    }
    logits = np.zeros((len(boxes), len(objects) + 1), np.float32)
    for column, entry in zip(logits.T, objects, strict=False):
        column -= MISPLACED * misplaced.get(entry.stands, 0)
        column += IN_OPENING * framed * (entry.name in OPENINGS)
    return logits


def open_air_logits(
    scene: Scene, boxes: np.ndarray, objects: Sequence[Entry], outdoors: float
) -> np.ndarray:
    """(things, objects + 1) outside a room: a small white thing is not snow.

    Nor is a water tower a stool, as far as the scene is `outdoors`.
    """
    stands = np.array([entry.stands for entry in objects] + [""])
    narrow = sizes(boxes)[:, ::2].max(axis=1) < LAND_WIDTH * sizes(scene.box).max()
    of_a_room = ~np.isin(stands, ["ground", "land", ""])
    return -RULED_OUT * np.outer(narrow, stands == "land") - 2 * MISPLACED * outdoors * of_a_room
