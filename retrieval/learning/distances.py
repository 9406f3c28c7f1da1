"""Distances between descriptors."""

import numpy as np

from ...indexing.gallery import Gallery
from ..method import Terms, view_term


def euclidean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(first, second), between their rows."""
    squares = [np.einsum("ij,ij->i", rows, rows) for rows in (first, second)]
    return np.sqrt((squares[0][:, None] + squares[1] - 2 * first @ second.T).clip(0))


def nearest_view(descriptor: np.ndarray, gallery: Gallery) -> list[Terms]:
    """Minus the Euclidean distance to each scene's nearest row."""
    rows, vector = gallery.descriptors, descriptor.ravel()
    if "squares" not in gallery.memo:
        gallery.memo["squares"] = np.einsum("ij,ij->i", rows.values, rows.values)
    squared = -rows.best(2 * (rows.values @ vector) - gallery.memo["squares"]) + vector @ vector
    return view_term("distance", -np.sqrt(squared.clip(0)))
