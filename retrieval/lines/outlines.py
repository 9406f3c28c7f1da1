"""Outlines of sketches and views, their relative shape contexts, and viewpoint entropy."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import entr

from ...indexing.examples import Extractor
from .ink import framed, ink_of

POINTS, SIDE = 50, 200
SECTORS, RINGS = 12, np.geomspace(1 / 8, 2, 5)[:-1]  # the radii are in mean distances
KNOTS = 100  # that the spline passes through
CLOSING = np.ones((7, 7), np.uint8)


def entropy_of(faces: np.ndarray) -> float:
    """Vázquez et al.'s: of the shares of the view that faces and background take, in bits."""
    return float(entr(np.unique(faces, return_counts=True)[1] / faces.size).sum() / np.log(2))


def outline_of(mask: np.ndarray) -> np.ndarray:
    """(50, 2) points, evenly along the outer boundary of its largest part. Holes play no part."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    ring = max(contours, key=len, default=np.zeros((1, 1, 2)))[:, 0].astype(float)
    if len(ring) < 8:
        return np.zeros((POINTS, 2))
    ring = np.vstack([ring, ring[:1]])
    along = np.append(0, np.hypot(*np.diff(ring, axis=0).T).cumsum())
    knots = np.unique(np.linspace(0, len(ring) - 1, KNOTS).astype(int))
    spline = make_interp_spline(along[knots], ring[knots], k=3)
    return spline(np.linspace(0, along[-1], POINTS, endpoint=False))


@dataclass(frozen=True)
class Outlines(Extractor):
    """(pictures, 101): the viewpoint entropy, then the outline. A sketch's is mirrored too."""

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        numbers = [picture.astype(np.int32) @ [1, 1 << 8, 1 << 16] for picture in pictures]
        if len(pictures) > 1 and not any(faces[0, 0] for faces in numbers):
            rows = [(entropy_of(faces), faces > 0) for faces in numbers]
        else:
            lines = (
                np.pad(framed(ink_of(picture), SIDE), 8).astype(np.uint8) for picture in pictures
            )
            shut = (cv2.morphologyEx(ink, cv2.MORPH_CLOSE, CLOSING) for ink in lines)
            rows = [(0.0, cv2.dilate(ink, CLOSING[:3, :3])) for ink in shut]
            rows += [(0.0, rows[0][1][:, ::-1])] if len(rows) == 1 else []
        return np.array(
            [[entropy, *outline_of(mask).ravel()] for entropy, mask in rows], np.float32
        )


def shape_contexts(outlines: np.ndarray) -> np.ndarray:
    """From (outlines, 100) to (outlines, 50 × 60) counts, with angles taken from the tangent."""
    points = outlines.reshape(-1, POINTS, 2) @ [1, 1j]
    tangents = np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)
    offsets = points[:, None] - points[:, :, None]
    radii = abs(offsets) / abs(offsets).mean(axis=(1, 2), keepdims=True).clip(1e-9)
    turns = np.angle(offsets * tangents.conj()[..., None]) / (2 * np.pi)
    bins = np.searchsorted(RINGS, radii) * SECTORS + np.rint(turns * SECTORS).astype(int) % SECTORS
    size = (len(RINGS) + 1) * SECTORS
    cells = (np.arange(points.size).reshape(-1, POINTS, 1) * size + bins)[
        :, ~np.eye(POINTS, dtype=bool)
    ]
    return (
        np.bincount(cells.ravel(), minlength=points.size * size)
        .reshape(len(points), -1)
        .astype(np.uint8)
    )
