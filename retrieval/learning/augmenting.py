"""Varied copies of training pictures."""

import cv2
import numpy as np

TURN, SHIFT, ZOOM = 15.0, 0.1, (0.9, 1.25)  # degrees, picture widths, and a factor


def moved(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Rotated, shifted, cropped and perhaps flipped."""
    size = np.array(picture.shape[1::-1])
    turn, zoom = random.uniform(-TURN, TURN), random.uniform(*ZOOM)
    motion = cv2.getRotationMatrix2D(tuple(size / 2), turn, zoom)
    motion[:, 2] += random.uniform(-SHIFT, SHIFT, 2) * size
    source = picture[:, ::-1] if random.random() < 0.5 else picture
    return cv2.warpAffine(source, motion, tuple(size), borderMode=cv2.BORDER_REFLECT)
