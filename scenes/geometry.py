"""Whole-array geometry on triangles and on boxes. A box is (2, 3): its low and high corner."""

from collections.abc import Callable

import numpy as np

AT_ONCE = 2**16  # rows


def in_blocks(work: Callable[..., np.ndarray], *arrays: np.ndarray) -> np.ndarray:
    """`work` on some rows at a time, so that what it holds meanwhile stays in the cache."""
    first = work(*(array[:AT_ONCE] for array in arrays))
    if (count := len(arrays[0])) <= AT_ONCE:
        return first
    whole = np.empty((count, *first.shape[1:]), first.dtype)
    for start in range(0, count, AT_ONCE):
        rows = slice(start, start + AT_ONCE)
        whole[rows] = work(*(array[rows] for array in arrays)) if start else first
    return whole


def by_face(work: Callable[..., np.ndarray], values: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """`work` takes the vertices' values at the first, second and third corners."""
    return in_blocks(lambda some: work(*(values.take(own, axis=0) for own in some.T)), faces)


def area_vectors(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Each face's normal, with its area as length."""
    return by_face(lambda a, b, c: np.cross(b - a, c - a) / 2, vertices, faces)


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
    order = np.argsort(labels)  # np.unique takes twice the memory
    labels, numbers = labels[order], np.zeros(len(labels), int)
    numbers[order[1:]] = np.cumsum(labels[1:] != labels[:-1])
    return numbers


def group_boxes(low: np.ndarray, high: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The box of each group 0, 1, 2... of items that have a low and a high corner."""
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return np.stack(
        [np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)], axis=1
    )


def face_boxes(vertices: np.ndarray, faces: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The box of each group of faces."""
    order = np.argsort(groups, kind="stable")
    faces, starts = faces[order], np.flatnonzero(np.diff(groups[order], prepend=-1))

    def corner(pick: np.ufunc) -> np.ndarray:
        return pick.reduceat(by_face(lambda a, b, c: pick(pick(a, b), c), vertices, faces), starts)

    return np.stack([corner(np.minimum), corner(np.maximum)], axis=1)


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
