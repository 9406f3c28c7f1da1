"""The `planned` rig: probe many poses with few rays, and keep those that together see most.

Nothing here depends on the file's unit: lengths are shares of the scene or of a room's height.
"""

from dataclasses import dataclass, replace

import numpy as np

from .camera import Camera, fitted
from .geometry import lengths, sizes
from .renderer import Renderer
from .rooms import find_rooms, in_sight
from .scene import Scene

OPEN_VIEWS, ROOM_VIEWS, HOME_VIEWS = 3, 4, 8  # more did not rank better
ONE_ROOM = 0.65  # where fewer spots than this see each other, there are many rooms
PROBE_SIDE, CELLS = 20, 24
INSIDE_FIELD, INSIDE_TILT, HEADINGS = 78.0, 14.0, 6
CUTAWAY_TILT = 58.0
LARGE_SHELL, LARGE_OUTSIDE = 0.12, 0.3  # what a wall is worth beside a piece of furniture
SEEN_BEFORE = 0.5  # what a detail is still worth after one view of it
FLOORS = 0.1  # the level share of a room's surface, which an inside-out statue lacks
OVERVIEW = 0.2  # an overview must show this share of what the best inside view shows


@dataclass(frozen=True)
class Probe:
    seen: np.ndarray  # (cameras, details): how well each sees each side of each cell of space
    shell: np.ndarray  # (details,): one of the shells there
    small: np.ndarray  # (details,): furniture, as against walls and ground
    fronts: np.ndarray  # (cameras,): the share of hits that meet a face from its front


@dataclass(frozen=True)
class Plan:
    cameras: list[Camera]
    room_height: float | None  # None for a scene that is seen from outside
    wall_height: float | None = None  # of such a scene, if it may be a room with open sides


def planned(renderer: Renderer, seed: int = 0) -> Plan:
    """A room from inside, then one overview that looks into it; anything else from outside."""
    random = np.random.default_rng(seed)
    rooms = find_rooms(renderer, random)
    points = outline(renderer.scene)
    cameras = outside(renderer.scene, points, random) + inside(rooms.eyes, random)
    if rooms.cut is not None:
        turns = random.uniform(15, 35) + np.arange(0, 360, 90)
        cameras += [replace(fitted(points, turn, CUTAWAY_TILT), cut=rooms.cut) for turn in turns]
    found = probe(renderer, cameras)
    within = np.array([camera.inside for camera in cameras])
    without = np.array([not camera.inside and camera.cut is None for camera in cameras])
    if within.any():  # a camera that sees mostly backs of faces stands in something solid
        within &= found.fronts >= 0.5 * np.median(found.fronts[within])
    if not is_room(renderer.scene, found, within, without):
        walled = len(rooms.eyes) and rooms.height > 0.5 * sizes(renderer.scene.box)[1]
        worth = np.where(found.small, 1, LARGE_OUTSIDE if walled else 1)
        chosen = most_seen(cameras, found.seen, worth, without, OPEN_VIEWS)
        return Plan(chosen, None, rooms.height if walled else None)

    worth = np.where(found.small, 1, LARGE_SHELL) * found.seen[within].any(axis=0)
    totals = found.seen @ worth
    best = int(np.argmax(totals * [not camera.inside for camera in cameras]))
    overview = [cameras[best]] if totals[best] > OVERVIEW * totals[within].max() else []
    count = (HOME_VIEWS if in_sight(renderer, rooms) < ONE_ROOM else ROOM_VIEWS) - len(overview)
    return Plan(most_seen(cameras, found.seen, worth, within, count) + overview, rooms.height)


def is_room(scene: Scene, found: Probe, within: np.ndarray, without: np.ndarray) -> bool:
    """Whether there is more to see inside, as there is not in a hollow building or a village."""
    if not within.any():
        return False
    floored = scene.areas[abs(scene.normals[:, 1]) > 0.95].sum() > FLOORS * scene.areas.sum()
    if floored and found.fronts[within].mean() > 0.8 and found.fronts[without].mean() < 0.4:
        return True  # a scan or a stage set, whose surfaces all face inwards
    inner, outer = (found.seen[of].any(axis=0) & found.small for of in (within, without))
    hidden = np.setdiff1d(found.shell[inner], found.shell[outer])
    return len(hidden) >= 3 and inner.sum() > 1.7 * outer.sum()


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


def outside(scene: Scene, points: np.ndarray, random: np.random.Generator) -> list[Camera]:
    """Two rings. A flat, wide scene is seen from higher up and closer, to fill the picture."""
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
