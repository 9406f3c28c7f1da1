"""A scene's views, made again on demand, with its objects outlined."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from ..detection.objects import Found
from ..scenes.renderer import View
from ..scenes.scene import Scene
from .panels import SIDE, Outline, Panel, colour_of, outlined, sheet

MARGIN = 1e-3  # of the scene's width
MIN_PIXELS = 12


def view_outlines(
    scene: Scene, view: View, objects: Iterable[tuple[int, str, Found]]
) -> list[Outline]:
    """Round the pixels that show each object. Each comes with its colour's number and its label."""
    side = len(view.depth)
    shown = np.flatnonzero(view.face >= 0)
    points = view.camera.position + view.camera.rays(side)[shown] * view.depth.ravel()[shown, None]
    face_boxes = scene.shell_boxes[scene.face_shell[view.face.ravel()[shown]]]
    outlines = []
    for number, label, found in objects:
        low, high = scene.from_file(found.box) + np.array([[-MARGIN], [MARGIN]])
        within = ((points >= low) & (points <= high)).all(axis=1)
        own = within & ((face_boxes[:, 0] >= low) & (face_boxes[:, 1] <= high)).all(axis=1)
        # Terrain is only a part of its surface; anything else must be seen itself.
        pixels = shown[own if own.any() or (high - low).max() < 0.5 else within]
        if len(pixels) >= MIN_PIXELS:
            at = np.stack([pixels % side, pixels // side], axis=1)
            box = np.array([at.min(axis=0), at.max(axis=0)]) / side
            outlines.append(Outline(box, label, colour_of(number)))
    return outlines


def contact_sheet(
    pictures: Sequence[Image.Image], titles: Sequence[str], columns: int = 4, side: int = SIDE
) -> Image.Image:
    panels = [Panel(*pair) for pair in zip(pictures, titles, strict=True)]
    return sheet(
        [panels[first : first + columns] for first in range(0, len(panels), columns)], side
    )


def with_objects(
    pixels: np.ndarray, objects: Sequence[Found], side: int = SIDE, ids: bool = False
) -> Image.Image:
    """A query picture with what was found in it."""
    outlines = [
        Outline(found.box, f"{number} {found.label}" if ids else found.label, colour_of(number))
        for number, found in enumerate(objects)
        if found.box.shape == (2, 2)
    ]
    return outlined(pixels, outlines, side)
