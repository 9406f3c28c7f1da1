"""Distances between descriptors."""

import numpy as np

from ...indexing.gallery import Gallery
from ...semantic.rows import Rows
from ..method import Terms, view_term


def euclidean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(first, second), between their rows."""
    squares = [np.einsum("ij,ij->i", rows, rows) for rows in (first, second)]
    return np.sqrt((squares[0][:, None] + squares[1] - 2 * first @ second.T).clip(0))


class NearestView:
    def __init__(self, views: Rows) -> None:
        self.views, self.squares = views, np.einsum("ij,ij->i", views.values, views.values)

    def distances(self, descriptor: np.ndarray) -> np.ndarray:
        """Euclidean, to each scene's nearest row."""
        views, vector = self.views, descriptor.ravel()
        squared = vector @ vector - views.best(2 * (views.values @ vector) - self.squares)
        return np.sqrt(squared.clip(0))


def nearest_view(descriptor: np.ndarray, gallery: Gallery) -> list[Terms]:
    views = gallery.derived(NearestView, lambda: NearestView(gallery.descriptors))
    return view_term("distance", -views.distances(descriptor))
