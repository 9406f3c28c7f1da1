"""From boxes in views to the things of a scene, through the face that each pixel shows."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import find_objects

from ..scenes.renderer import View
from .detections import Detections, box_overlap
from .things import Things

SAME_THING = 0.5  # intersection over union


def outlines(shown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The regions in a label picture, and the box of each as shares of the picture."""
    found = {n: where for n, where in enumerate(find_objects(shown + 1)) if where}
    boxes = [[x.start, y.start, x.stop, y.stop] for y, x in found.values()]
    return np.array(list(found), int), np.reshape(boxes, (-1, 4)) / len(shown)


def lifted(
    views: Sequence[View], detections: Sequence[Detections], things: Things
) -> Iterator[tuple[int, str, float]]:
    """Each detection that outlines one thing: the thing, the label and the score."""
    for view, found in zip(views, detections, strict=True):
        if len(found):
            numbers, boxes = outlines(things.of_face[view.face])
            overlaps = box_overlap(found.boxes, boxes)
            for row, (label, score, _) in zip(overlaps, found, strict=True):
                if row.max(initial=0) >= SAME_THING:
                    yield int(numbers[row.argmax()]), label, score
