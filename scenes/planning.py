"""The `planned` rig: probe many poses with few rays, and keep those that together see most.

Nothing here depends on the file's unit: lengths are shares of the scene or of a room's height.
"""

from dataclasses import dataclass, replace

import numpy as np

from .camera import Camera, fitted
from .geometry import lengths, sizes, weighted_quantile
from .renderer import Renderer
from .scene import Scene

ROOM_VIEWS, OPEN_VIEWS = 4, 3
PROBE_SIDE, CELLS = 20, 24
INSIDE_FIELD, INSIDE_TILT = 78.0, 14.0
COLUMNS, SPOTS, HEADINGS = 200, 16, 6
EYE = 0.58  # of the room's height
LARGE_SHELL = 0.12  # what a wall or the ground is worth beside a piece of furniture
SEEN_BEFORE = 0.5  # what a detail is still worth after one view of it
CUTAWAY_GAIN = 1.0  # a view with the roof off is used if it sees this much more than any room


@dataclass(frozen=True)
class Probe:
    seen: np.ndarray  # (cameras, details): how well each sees each side of each cell of space
    shell: np.ndarray  # (details,): one of the shells there
    small: np.ndarray  # (details,): furniture, as against walls and ground
    fronts: np.ndarray  # (cameras,): the share of hits that meet a face from its front


def planned(renderer: Renderer, seed: int = 0) -> list[Camera]:
    random = np.random.default_rng(seed)
    scene = renderer.scene
    eyes, cut = standing_places(renderer, random)
    cameras = outside(scene, random) + inside(eyes, random)
    if cut is not None:
        turns = random.uniform(15, 35) + np.arange(0, 360, 90)
        cameras += [replace(fitted(outline(scene), turn, 58), cut=cut) for turn in turns]
    found = probe(renderer, cameras)
    within = np.array([camera.inside for camera in cameras])
    opened = np.array([camera.cut is not None for camera in cameras])
    without = ~within & ~opened
    if not is_room(found, within, without):
        return most_seen(cameras, found.seen, np.ones(len(found.small)), without, OPEN_VIEWS)

    # Only what can be seen from inside counts, so an outside camera must look in to be chosen.
    worth = np.where(found.small, 1, LARGE_SHELL)
    totals = found.seen @ worth
    worth = worth * found.seen[within].any(axis=0)
    chosen = []
    if opened.any() and totals[opened].max() > CUTAWAY_GAIN * totals[within].max():
        chosen = [cameras[int(np.argmax(totals * opened))]]
    return chosen + most_seen(cameras, found.seen, worth, ~opened, ROOM_VIEWS - len(chosen))


def is_room(found: Probe, within: np.ndarray, without: np.ndarray) -> bool:
    """Whether there is more to see inside, as there is not in a hollow building or a village."""
    if not within.any():
        return False
    if found.fronts[within].mean() > 0.8 and found.fronts[without].mean() < 0.4:
        return True  # a scan or a stage set, whose surfaces all face inwards
    inner, outer = (found.seen[of].any(axis=0) & found.small for of in (within, without))
    hidden = np.setdiff1d(found.shell[inner], found.shell[outer])
    DEBUG.append((len(hidden), len(np.unique(found.shell[outer])), inner.sum(), outer.sum(), found.fronts[within].mean().round(2), found.fronts[without].mean().round(2), (found.seen[within]@found.small).max().round(), (found.seen[without]@found.small).max().round()))
    return len(hidden) >= 6 and inner.sum() > 0.5 * outer.sum()


DEBUG = []

def most_seen(
    cameras: list[Camera], seen: np.ndarray, worth: np.ndarray, allowed: np.ndarray, count: int
) -> list[Camera]:
    """Greedy cover, which also shuns a pose like one already taken."""
    backs = np.array([camera.axes[2] for camera in cameras])
    places = np.array([camera.position for camera in cameras])
    chosen, fresh = [], allowed.astype(float)
    for _ in range(count):
        best = int(np.argmax((seen @ worth + 1e-6) * fresh))
        chosen.append(cameras[best])
        worth = worth * np.where(seen[best] > 0, SEEN_BEFORE, 1)
        alike = np.clip(backs @ backs[best], 0, 1) ** 4 * np.exp(-lengths(places - places[best]))
        fresh *= 1 - 0.7 * alike
        fresh[best] = 0
    return chosen


def outline(scene: Scene) -> np.ndarray:
    """Enough of the subject's points to frame it."""
    sample = np.arange(0, len(scene.faces), 1 + len(scene.faces) // 2000)
    largest = np.argpartition(-scene.areas, min(200, len(scene.areas) - 1))[:200]
    return scene.vertices[scene.faces[np.append(sample, largest)].ravel()].clip(*scene.box)


def outside(scene: Scene, random: np.random.Generator) -> list[Camera]:
    """Two rings. A flat, wide scene is seen from higher up and closer, to fill the picture."""
    points = outline(scene)
    width, height, depth = sizes(scene.box)
    flat = float(np.clip(1 - 1.5 * height / max(min(width, depth), 1e-6), 0, 1))
    cameras = [
        fitted(points, azimuth, elevation)
        for azimuth in random.uniform(15, 35) + np.arange(0, 360, 45)
        for elevation in (8 + 12 * flat, 18 + 20 * flat)
    ]
    return [replace(camera, field=camera.field * (1 - 0.3 * flat)) for camera in cameras]


def inside(eyes: np.ndarray, random: np.random.Generator) -> list[Camera]:
    return [
        Camera(eye, azimuth, INSIDE_TILT, INSIDE_FIELD, inside=True)
        for eye in eyes
        for azimuth in random.uniform(0, 360) + np.arange(HEADINGS) * 360 / HEADINGS
    ]


def standing_places(
    renderer: Renderer, random: np.random.Generator
) -> tuple[np.ndarray, float | None]:
    """Eye positions between walls, on every storey, and a height just below the top ceiling."""
    floor, gap, roofed = floors(renderer, random)
    eyes, cut = [floor[:0]], None
    for kind in (roofed, ~roofed):
        if gap[kind].sum() > 0.1 * gap.sum():
            headroom = weighted_quantile(gap[kind], gap[kind], 0.6)
            rise = np.where(gap < headroom, gap - (1 - EYE) * headroom, EYE * headroom)
            spots = (floor + rise[:, None] * [0, 1, 0])[kind & (gap > 0.7 * headroom)]
            spots = spots[between_walls(renderer, spots, headroom)]
            eyes.append(random.permutation(spots)[:SPOTS])
            if kind is roofed and len(spots):
                cut = float(np.quantile(spots[:, 1], 0.75)) + 0.2 * headroom
    return np.concatenate(eyes), cut


def floors(renderer: Renderer, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Drop rays right through the scene: each level surface, the gap above it, and if it is roofed.

    Half of the rays fall near shells, which finds a small room beside a large backdrop.
    """
    scene = renderer.scene
    low, high = scene.box
    tops = low + sizes(scene.box) * random.uniform(0.03, 0.97, (COLUMNS, 3))
    pairs = scene.shell_boxes.mean(axis=1)[random.integers(len(scene.shell_boxes), size=(2, 100))]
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
    turns = np.radians(np.arange(0, 360, 22.5))
    level = np.stack([np.sin(turns), np.zeros_like(turns), np.cos(turns)], axis=1)
    hits = renderer.caster.cast(eyes.repeat(len(level), axis=0), np.tile(level, (len(eyes), 1)))
    face, distance = (column.reshape(len(eyes), len(level)) for column in hits[:2])
    wall = (face >= 0) & ~scene.surfaces.holed[scene.face_material[face]]
    wall &= sizes(scene.shell_boxes)[scene.face_shell[face], 1] > 0.1 * headroom
    distance = np.where(face >= 0, distance, 9)
    return (
        (wall.mean(axis=1) >= 0.45)
        & (distance.min(axis=1) > 0.05 * headroom)
        & ((distance > 0.3 * headroom).mean(axis=1) > 0.25)
    )


def probe(renderer: Renderer, cameras: list[Camera]) -> Probe:
    scene = renderer.scene
    bundles = [camera.rays(PROBE_SIDE) for camera in cameras]
    starts = [c.position + r * c.start(r)[:, None] for c, r in zip(cameras, bundles, strict=True)]
    rays, origins = np.concatenate(bundles), np.concatenate(starts)
    face, distance, *_ = renderer.caster.cast(origins, rays)
    hit = np.flatnonzero(face >= 0)
    face, rays, camera = face[hit], rays[hit], hit // PROBE_SIDE**2
    normal = scene.normals[face]
    front = np.einsum("ij,ij->i", normal, rays) < 0
    side = np.rint(normal * np.where(front, 1.4, -1.4)[:, None]).astype(int) @ [1, 3, 9] + 13
    place = (origins[hit] + rays * distance[hit, None]).clip(-0.5, 0.499)
    cell = ((place + 0.5) * CELLS).astype(int) @ [1, CELLS, CELLS**2]
    extent = np.sort(sizes(scene.shell_boxes) / np.maximum(sizes(scene.box), 1e-6))
    small = (extent[:, 1] < 0.4)[scene.face_shell[face]]
    key = (cell * 27 + side) * 2 + small
    _, first, detail = np.unique(key, return_index=True, return_inverse=True)
    shell = scene.face_shell[face[first]]
    counts = np.bincount(camera * len(shell) + detail, minlength=len(cameras) * len(shell))
    hits = np.maximum(np.bincount(camera, minlength=len(cameras)), 1)
    return Probe(
        seen=np.sqrt(np.minimum(counts, 2), dtype=np.float32).reshape(len(cameras), len(shell)),
        shell=shell,
        small=small[first],
        fronts=np.bincount(camera, front, len(cameras)) / hits,
    )
