"""Which part of a file is the scene: not a far-away speck, a ground plane or a sky dome."""

import numpy as np

from .geometry import enclosing, overlaps, sizes, weighted_quantile

SPECK_AREA = 0.005  # of the whole surface, on each side
BACKDROP_RATIO = 4.0  # a ground plane or dome is at least this much wider than what it holds
BACKDROPS = 12  # at most so many shells make one up


def subject_box(boxes: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The box that cameras should frame, given each connected shell's box and area."""
    near = without_specks(boxes, areas)
    order = np.flatnonzero(near)[np.argsort(-sizes(boxes[near]).max(axis=1), kind="stable")]
    subject = order
    for count in range(1, min(BACKDROPS + 1, len(order))):
        backdrop, rest = boxes[order[:count]], enclosing(boxes[order[count:]])
        size = sizes(backdrop)
        flat = size.min(axis=1) < 0.01 * size.max(axis=1)
        around = (overlaps(backdrop, rest) >= 0.999 * sizes(rest)).all(axis=1)
        round_about = around & (np.sort(size)[:, 0] > BACKDROP_RATIO * sizes(rest).max())
        if not (flat | round_about).all() or flat.sum() > 2:  # more planes than that are walls
            break
        if size.max(axis=1).min() > BACKDROP_RATIO * sizes(rest).max():
            subject = order[count:]
    return enclosing(boxes[subject[without_specks(boxes[subject], areas[subject])]])


def without_specks(boxes: np.ndarray, areas: np.ndarray) -> np.ndarray:
    low = [weighted_quantile(boxes[:, 0, axis], areas, SPECK_AREA) for axis in range(3)]
    high = [weighted_quantile(boxes[:, 1, axis], areas, 1 - SPECK_AREA) for axis in range(3)]
    bulk = np.array([low, high])
    return (overlaps(boxes, bulk) >= -0.25 * sizes(bulk).max()).all(axis=1)
