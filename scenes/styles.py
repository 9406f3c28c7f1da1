"""Views of shape alone: depth, silhouette, contours, and the number of the face at each pixel."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from ..runtime.errors import UsageError
from .camera import Camera
from .geometry import lengths
from .renderer import VIEW_SIDE, Renderer

COLOUR = "colour"
STEP = 0.03  # of the scene's width: a jump in depth that is an occluding contour
VALLEY = 22  # of 255: how far n·v dips below its surroundings on a suggestive contour


@dataclass(frozen=True)
class Hits:
    side: int
    pixels: np.ndarray  # the numbers of those that show a face
    face: np.ndarray
    depth: np.ndarray  # behind the scene's middle, in scene widths
    weights: np.ndarray  # (pixels, 3), barycentric
    rays: np.ndarray

    def picture(
        self, values: np.ndarray | int, elsewhere: float, kind: type = np.uint8
    ) -> np.ndarray:
        flat: np.ndarray = np.full(self.side**2, elsewhere, kind)
        flat[self.pixels] = values
        return flat.reshape(self.side, self.side)


def hits_of(renderer: Renderer, camera: Camera, side: int) -> Hits:
    """Rays go only where the scene's box can be, if all of that lies before the camera."""
    box = renderer.scene.box
    seen = (np.array(list(product(*box.T))) - camera.position) @ camera.axes.T
    within = np.ones((side, side), np.uint8)
    if (seen[:, 2] < -0.1).all():
        corners = (seen[:, :2] / (-seen[:, 2:] * camera.spread) * [1, -1] + 1) * side / 2
        hull = cv2.convexHull(corners.astype(np.int32))
        within = cv2.dilate(cv2.fillConvexPoly(0 * within, hull, 1), np.ones((3, 3)))
    cast = np.flatnonzero(within)
    rays = camera.rays(side).take(cast, axis=0)
    face, distance, u, v = renderer.caster.cast(camera.position, rays)
    hit = np.flatnonzero(face >= 0)
    weights = np.stack([1 - u[hit] - v[hit], u[hit], v[hit]], axis=1)
    return Hits(side, cast[hit], face[hit], distance[hit] + seen[:, 2].mean(), weights, rays[hit])


def depth(renderer: Renderer, hits: Hits) -> np.ndarray:
    """Near is bright, on black."""
    return hits.picture((160 - 110 * hits.depth).clip(40, 255), 0)


def silhouette(renderer: Renderer, hits: Hits) -> np.ndarray:
    return hits.picture(0, 255)


def contour(renderer: Renderer, hits: Hits) -> np.ndarray:
    """Occluding contours, and DeCarlo et al.'s suggestive contours as the valleys of n·v."""
    normals = renderer.normals_at(hits.face, hits.weights)
    facing = abs(np.einsum("ij,ij->i", normals, hits.rays)) / np.maximum(lengths(normals), 1e-9)
    shade = hits.picture((255 * facing).clip(0, 255), 255)
    valleys = cv2.subtract(cv2.medianBlur(shade, 5), shade) > VALLEY
    far = hits.picture(hits.depth, 2, np.float32)
    return np.where(valleys | (cv2.Laplacian(far, -1) > STEP), 0, 255).astype(np.uint8)


def faces(renderer: Renderer, hits: Hits) -> np.ndarray:
    """One more than the face's number, in three bytes with the lowest first; black for none."""
    return hits.picture(hits.face + 1, 0, np.uint32)[..., None].view(np.uint8)[..., :3].copy()


# Each with the side of its cached views.
STYLES: dict[str, tuple[Callable[[Renderer, Hits], np.ndarray] | None, int]] = {
    COLOUR: (None, VIEW_SIDE),
    "depth": (depth, 300),
    "silhouette": (silhouette, 256),
    "contour": (contour, 256),
    "faces": (faces, 160),
}


def styled(renderer: Renderer, camera: Camera, style: str, side: int | None = None) -> np.ndarray:
    """(side, side) or (side, side, 3) uint8."""
    if style not in STYLES:
        raise UsageError(f"Unknown style {style!r}. Use one of: {', '.join(STYLES)}.")
    draw, usual = STYLES[style]
    if draw is None:
        return renderer.view(camera, side or usual).pixels
    return draw(renderer, hits_of(renderer, camera, side or usual))
