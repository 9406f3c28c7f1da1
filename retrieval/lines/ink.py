"""Sketches and views as line drawings in one frame."""

import cv2
import numpy as np
from skimage.morphology import skeletonize

from ...runtime.errors import InputError
from ...scenes.sketches import is_sketch

MARGIN = 0.06
FAINTEST = 24  # of 255: a picture with less contrast is blank


def ink_of(picture: np.ndarray) -> np.ndarray:
    """True on the lines: of a contour view, of a sketch, or along a photo's edges."""
    if picture.ndim == 2:
        return picture < 128
    grey = picture.min(axis=2)
    if np.ptp(grey) < FAINTEST:
        raise InputError("it is blank, so there are no lines to match")
    if is_sketch(picture):
        return grey < (int(grey.min()) + 2 * int(grey.max())) / 3
    return cv2.Canny(cv2.GaussianBlur(grey, (0, 0), 1.5), 30, 90) > 0


def framed(ink: np.ndarray, side: int) -> np.ndarray:
    """Its bounding box, centred and scaled to fill a square."""
    left, top, width, height = cv2.boundingRect(ink.astype(np.uint8))
    frame = np.zeros((side, side), bool)
    if width:
        scale = side * (1 - 2 * MARGIN) / max(width, height)
        across, down = (max(1, round(length * scale)) for length in (width, height))
        cut = ink[top : top + height, left : left + width].astype(np.float32)
        how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        resized = cv2.resize(cut, (across, down), interpolation=how) > 0.25 * min(scale, 1)
        frame[(side - down) // 2 :, (side - across) // 2 :][:down, :across] = resized
    return frame


def thinned(ink: np.ndarray, side: int) -> np.ndarray:
    """Framed, with lines one pixel wide."""
    return skeletonize(framed(ink, side))
