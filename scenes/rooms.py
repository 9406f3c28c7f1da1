"""Finding floors, ceilings and places to stand, by casting rays. No length here needs a unit."""

from dataclasses import dataclass

import numpy as np

from .geometry import level_directions, sizes, weighted_quantile
from .renderer import Renderer

COLUMNS = 200
SPOTS = 16  # under a roof, and as many under the sky
SPECK = 10  # scene widths: what lies farther off must not change the cameras
EYE = 0.58  # of the room's height


@dataclass(frozen=True)
class Rooms:
    eyes: np.ndarray  # (spots, 3): eye positions between walls, on every storey
    height: float  # floor to ceiling; without a ceiling, floor to the top of the scene
    cut: float | None  # a height just below the top ceiling, if there is one


def find_rooms(renderer: Renderer, random: np.random.Generator) -> Rooms:
    floor, gap, roofed = floors(renderer, random)
    eyes, cut = [floor[:0]], None
    height, most = float(sizes(renderer.scene.box)[1]), 0.0
    for kind in (roofed, ~roofed):
        if gap[kind].sum() > 0.1 * gap.sum():
            headroom = weighted_quantile(gap[kind], gap[kind], 0.6)
            if kind is roofed and is_furniture(headroom, gap[~roofed], renderer.scene.box):
                continue
            rise = np.where(gap < headroom, gap - (1 - EYE) * headroom, EYE * headroom)
            spots = (floor + rise[:, None] * [0, 1, 0])[kind & (gap > 0.7 * headroom)]
            spots = spots[between_walls(renderer, spots, headroom)]
            eyes.append(random.permutation(spots)[:SPOTS])
            if len(spots) * headroom > most:
                height, most = headroom, len(spots) * headroom
                if kind is roofed:
                    cut = float(np.quantile(spots[:, 1], 0.75)) + 0.2 * headroom
    return Rooms(np.concatenate(eyes), height, cut)


def is_furniture(headroom: float, open_gaps: np.ndarray, box: np.ndarray) -> bool:
    """In a tall, compact scene with much open floor, a low roof is a table or a cupboard."""
    width, height, depth = sizes(box)
    open_floor = int(np.count_nonzero(open_gaps > 0.8 * height)) / COLUMNS
    return headroom < 0.4 * height and height > 0.4 * max(width, depth) and open_floor > 0.2


def floors(renderer: Renderer, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Drop rays right through the scene: each level surface, the gap above it, and if it is roofed.

    Half of the rays fall near shells, which finds a small room beside a large backdrop.
    """
    scene = renderer.scene
    low, high = scene.box
    tops = low + sizes(scene.box) * random.uniform(0.03, 0.97, (COLUMNS, 3))
    centres = scene.shell_boxes.mean(axis=1)
    if (near := abs(centres).max(axis=1) < SPECK).any():
        centres = centres[near]
    pairs = centres[random.integers(len(centres), size=(2, 100))]
    tops[:100] = (pairs[0] + (pairs[1] - pairs[0]) * random.random((100, 1))).clip(low, high)
    tops[:, 1] = high[1] + 1e-4
    found, covered = [], np.zeros(COLUMNS, bool)
    for _ in range(16):
        face, gap, *_ = renderer.caster.cast(tops, np.tile([0, -1, 0], (len(tops), 1)))
        hit = face >= 0
        face, gap, covered = face[hit], gap[hit], covered[hit]
        tops = tops[hit] - (gap[:, None] + 1e-4) * [0, 1, 0]
        level = abs(scene.normals[face, 1]) > 0.95
        found.append((tops[level], gap[level], covered[level]))
        covered = covered | ~scene.surfaces.holed[scene.face_material[face]]
        if not len(tops):
            break
    return tuple(np.concatenate(column) for column in zip(*found, strict=True))


def between_walls(renderer: Renderer, eyes: np.ndarray, headroom: float) -> np.ndarray:
    """Which eyes have walls on at least two sides, and room to stand: not foliage, no cupboard."""
    scene = renderer.scene
    level = level_directions(22.5)
    hits = renderer.caster.cast(eyes.repeat(len(level), axis=0), np.tile(level, (len(eyes), 1)))
    face, distance = (column.reshape(len(eyes), len(level)) for column in hits[:2])
    wall = (face >= 0) & ~scene.surfaces.holed[scene.face_material[face]]
    wall &= sizes(scene.shell_boxes)[scene.face_shell[face], 1] > 0.1 * headroom
    wall &= abs(scene.normals[face, 1]) < 0.25
    distance = np.where(face >= 0, distance, 9)
    return (
        (wall.mean(axis=1) >= 0.45)
        & (distance.min(axis=1) > 0.05 * headroom)
        & ((distance > 0.3 * headroom).mean(axis=1) > 0.25)
    )


def in_sight(renderer: Renderer, rooms: Rooms) -> float:
    """The share of pairs of eyes with no wall between them."""
    scene, eyes = renderer.scene, rooms.eyes
    first, second = np.triu_indices(len(eyes), 1)
    face, distance, *_ = renderer.caster.cast(eyes[first], eyes[second] - eyes[first])
    tall = sizes(scene.shell_boxes)[scene.face_shell[face], 1] > 0.8 * rooms.height
    return 1 - np.count_nonzero((face >= 0) & (distance < 1) & tall) / max(len(first), 1)
