"""Whole-array geometry on triangles and on boxes. A box is (2, 3): its low and high corner."""

import numpy as np


def area_vectors(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Each face's normal, with its area as length."""
    a, b, c = (vertices.take(corner, axis=0) for corner in faces.T)
    return np.cross(b - a, c - a) / 2


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def level_directions(step: float) -> np.ndarray:
    """Unit vectors all round the vertical, `step` degrees apart."""
    turns = np.radians(np.arange(0, 360, step))
    return np.stack([np.sin(turns), np.zeros_like(turns), np.cos(turns)], axis=1)


def linked(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the groups that the links between `count` items form."""
    from scipy.sparse import coo_array  # slow to import, and a search needs none of it
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same grouping, with the labels 0, 1, 2..."""
    return np.unique(labels, return_inverse=True)[1]


def group_boxes(low: np.ndarray, high: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The box of each group 0, 1, 2... of items that have a low and a high corner."""
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return np.stack(
        [np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)], axis=1
    )


def face_boxes(vertices: np.ndarray, faces: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The box of each group of faces."""
    a, b, c = (vertices.take(corner, axis=0) for corner in faces.T)
    return group_boxes(np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c), groups)


def enclosing(boxes: np.ndarray) -> np.ndarray:
    return np.stack([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def sizes(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 1, :] - boxes[..., 0, :]


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How far boxes overlap along each axis; negative across a gap. Broadcasts."""
    return np.minimum(first[..., 1, :], second[..., 1, :]) - np.maximum(
        first[..., 0, :], second[..., 0, :]
    )


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    order = np.argsort(values, kind="stable")
    total = np.cumsum(weights[order])
    return float(values[order][min(np.searchsorted(total, share * total[-1]), len(values) - 1)])
