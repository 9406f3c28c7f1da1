"""Cameras on the vertices of a geodesic sphere, for the methods that match line drawings."""

from functools import cache
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from .camera import Camera, axes_of
from .geometry import lengths

if TYPE_CHECKING:
    from .renderer import Renderer

FIELD = 10.0  # degrees: near enough to a parallel projection
GOLDEN = (1 + 5**0.5) / 2
OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)])
ICOSAHEDRON = np.array(
    [np.roll([0, a, b * GOLDEN], turn) for a, b, turn in product((1, -1), (1, -1), range(3))]
)


def subdivided(corners: np.ndarray, parts: int) -> np.ndarray:
    """Unit vectors: the vertices of a regular solid, each edge of which is cut into `parts`."""
    gaps = lengths(corners[:, None] - corners)
    edge = np.isclose(gaps, gaps[gaps > 0].min())
    faces = [f for f in combinations(range(len(corners)), 3) if edge[np.ix_(f, f)].sum() == 6]
    weights = [(a, b, parts - a - b) for a in range(parts + 1) for b in range(parts + 1 - a)]
    points = (np.array(weights) @ corners[faces]).reshape(-1, 3)
    return np.unique((points / lengths(points)[:, None]).round(9) + 0.0, axis=0)


@cache
def directions(count: int) -> np.ndarray:
    """42, 102, or 81: one of each opposite pair of 162, since both see the same outline."""
    if count == 81:
        points = subdivided(ICOSAHEDRON, 4)
        return points[points @ [1e-3, 1, 1e-6] > 0]
    return subdivided(*{42: (ICOSAHEDRON, 2), 102: (OCTAHEDRON, 5)}[count])


def geodesic(renderer: "Renderer", count: int) -> list[Camera]:
    scene = renderer.scene
    centre, (x, y, z) = scene.box.mean(axis=0), directions(count).T
    radius = lengths(scene.vertices.clip(*scene.box) - centre).max()
    distance = 1.03 * radius / np.sin(np.radians(FIELD) / 2)
    angles = np.degrees([np.arctan2(x, z), np.arcsin(y)]).T.tolist()
    return [Camera(centre + axes_of(a, e)[2] * distance, a, e, FIELD) for a, e in angles]
