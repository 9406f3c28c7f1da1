"""Varied copies of training pictures."""

import cv2
import numpy as np

from ...scenes.salient import saliency
from ...scenes.sketches import is_sketch

TURN, SHIFT, ZOOM = 15.0, 0.1, (0.9, 1.25)  # degrees, picture widths, and a factor
SKETCH_SIDE, SALIENT = 256, 0.3


def moved(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Rotated, shifted, cropped and perhaps flipped."""
    size = np.array(picture.shape[1::-1])
    turn, zoom = random.uniform(-TURN, TURN), random.uniform(*ZOOM)
    motion = cv2.getRotationMatrix2D(tuple(size / 2), turn, zoom)
    motion[:, 2] += random.uniform(-SHIFT, SHIFT, 2) * size
    source = picture[:, ::-1] if random.random() < 0.5 else picture
    return cv2.warpAffine(source, motion, tuple(size), borderMode=cv2.BORDER_REFLECT)


def sketched(picture: np.ndarray) -> np.ndarray:
    """A photo's strongest edges, as dark lines on white."""
    grey = cv2.cvtColor(cv2.resize(picture, (SKETCH_SIDE, SKETCH_SIDE)), cv2.COLOR_RGB2GRAY)
    edges = cv2.dilate(cv2.Canny(cv2.GaussianBlur(grey, (0, 0), 2.5), 30, 80), np.ones((2, 2)))
    return np.repeat(255 - edges[..., None], 3, axis=2)


def matted(sketch: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A new sketch, of the salient patches of this one laid out afresh. A photo stays as it is."""
    if not is_sketch(sketch):
        return sketch
    height, width = sketch.shape[:2]
    salient = cv2.resize(saliency(sketch), (width, height)) > SALIENT
    count, patches = cv2.connectedComponents(salient.astype(np.uint8))
    paper = np.full_like(sketch, 255)
    for number in range(count):  # 0 is all the rest, which stays
        patch = np.where((patches == number)[..., None], sketch, 255)
        shift = random.uniform(-SHIFT, SHIFT, 2) * (height, width) * (number > 0)
        paper = np.minimum(paper, np.roll(patch, tuple(shift.astype(int)), axis=(0, 1)))
    return paper
