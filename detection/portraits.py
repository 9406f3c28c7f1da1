"""Small pictures of one thing alone, from its front. They name it better than a crowded view."""

import cv2
import numpy as np

from ..scenes.camera import fitted
from ..scenes.geometry import lengths, level_directions, sizes
from ..scenes.renderer import Caster, Renderer
from ..scenes.scene import Scene

SIDE = 96  # a fifth of a view's tokens; 112 named no better, and 80 worse
TURN, TILT = 28.0, 20.0  # a three-quarter view, as catalogues show furniture
BACKREST = 0.13  # the top's offset from the middle, in widths, that tells which way a thing faces


def leaning(scene: Scene, faces: np.ndarray, box: np.ndarray) -> np.ndarray:
    """The level direction away from a backrest, headboard or tap; zero if there is none."""
    centres = scene.vertices[scene.faces[faces]].mean(axis=1)
    size = sizes(box)
    weight = scene.areas[faces] * (centres[:, 1] > box[0, 1] + 0.7 * size[1])
    if not weight.any():
        return np.zeros(3)
    offset = (box.mean(axis=0) - weight @ centres / weight.sum()) * [1, 0, 1]
    clear = lengths(offset / np.maximum(size, 0.3 * size.max())) > BACKREST
    return offset / lengths(offset) if clear else np.zeros(3)


def open_side(renderer: Renderer, faces: np.ndarray, box: np.ndarray, storey: float) -> np.ndarray:
    """The level direction in which a thing shows most of itself to free space."""
    scene = renderer.scene
    ways = level_directions(15)
    faces = faces[:: 1 + len(faces) // 2000]
    centre = box.mean(axis=0)
    reach = ((scene.vertices[scene.faces[faces].ravel()] - centre) @ ways.T).max(axis=0)
    face, distance, *_ = renderer.caster.cast(centre + ways * (reach[:, None] + 1e-4), ways)
    free = np.where(face >= 0, np.minimum(distance, 0.6 * storey) / storey, 0.1)
    free = np.sum([np.roll(free, shift) for shift in range(-2, 3)], axis=0)
    thickness = reach + np.roll(reach, len(ways) // 2)  # least when square on to the broad side
    return ways[np.argmax((free + 0.3) / np.sqrt(thickness + 0.02 * thickness.max() + 1e-9))]


def portrait(renderer: Renderer, faces: np.ndarray, front: np.ndarray) -> np.ndarray:
    scene = renderer.scene
    points = scene.vertices[scene.faces[faces].ravel()]
    camera = fitted(points, np.degrees(np.arctan2(front[0], front[2])) + TURN, TILT, field=25)
    view = renderer.view(camera, SIDE * 3 // 2, Caster(scene, faces))
    # Outline each shell: the doors and drawers of plain furniture show in no other way.
    shell = np.where(view.face >= 0, scene.face_shell[view.face], -1)
    edge = (shell != np.roll(shell, 1, axis=0)) | (shell != np.roll(shell, 1, axis=1))
    pixels = np.where((edge & (shell >= 0))[..., None], view.pixels // 5 * 3, view.pixels)
    return cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
