"""OPHOG: an overlapped pyramid of gradient histograms, on line drawings made from depth views.

Tatsuma and Aono; section 5.3 of "SHREC'14 Track: Extended Large Scale Sketch-Based 3D Shape
Retrieval". Departures: drawings are scaled to fill the frame; a rank is kept in a byte; and PCA
cuts the 11,360 numbers of a view down, or the benchmark's models would take 42 GB.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.stats import rankdata

from ...encoding.encoder import unit
from ...indexing.examples import Examples, Extractor
from ...indexing.gallery import Gallery
from ..learning.distances import nearest_view
from ..lines.compression import compressed, fit_compression
from ..lines.ink import ink_of, thinned
from ..lines.method import LineMethod, sample_of
from ..method import Terms, Training, Weights
from ..options import Whole
from ..query import Query

SIDE, BINS, LEVELS = 300, 40, 3
CELLS = 2 ** (LEVELS + 1)  # along a side: half the smallest window
EDGE, BLUR = 5, 4.0  # the Laplacian of depth on a line, of 255; and pixels
CELL_OF = np.add.outer(*(np.arange(SIDE) * CELLS // SIDE * step for step in (CELLS, 1)))


def drawing_of(picture: np.ndarray) -> np.ndarray:
    """Of a depth view or a sketch: thinned, and blurred."""
    ink = ink_of(picture) if picture.ndim == 3 else cv2.Laplacian(picture, cv2.CV_16S) < -EDGE
    return cv2.GaussianBlur(thinned(ink, SIDE).astype(np.float32), (0, 0), BLUR)


def pyramid(drawing: np.ndarray) -> np.ndarray:
    """Equations 4 to 6: a histogram for each window of each level, overlapping by half."""
    across, down = (cv2.Sobel(drawing, -1, dx, 1 - dx, ksize=1) for dx in (1, 0))
    size, angle = cv2.cartToPolar(across, down)
    lit = size > 1e-4
    bins = (angle[lit] * (BINS / np.pi) + 0.5).astype(int) % BINS
    cells = np.bincount(CELL_OF[lit] * BINS + bins, size[lit], CELLS**2 * BINS)
    cells, levels = cells.reshape(CELLS, CELLS, BINS), []
    while len(cells) > 1:
        windows = cells[1:, 1:] + cells[1:, :-1] + cells[:-1, 1:] + cells[:-1, :-1]
        levels.append(windows.ravel())
        cells = windows[::2, ::2]
    return np.concatenate(levels[::-1])


@dataclass(frozen=True)
class Ophog(Extractor):
    """(pictures, 11360) bytes: the rank of each number among the picture's."""

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        ranks = rankdata([pyramid(drawing_of(picture)) for picture in pictures], axis=1)
        return (ranks * (255 / ranks.shape[1])).round().astype(np.uint8)


@dataclass(frozen=True)
class OPHOG(LineMethod):
    rig: str = "geodesic102/depth"
    dimensions: Whole = 256  # 0 keeps them all
    paper_budget = {"dimensions": 0}

    def train(self, training: Training) -> Weights:
        features = sample_of(training.scenes, training.seed).each_features(Ophog(), self.rig)
        rows = (unit(views.astype(np.float32)) for views in features)
        return fit_compression(rows, len(training.scenes), self.dimensions, training.seed)

    def ophog(
        self, examples: Examples, weights: Weights, of_query: bool = False
    ) -> list[np.ndarray]:
        features = examples.each_features(Ophog(), self.rig)
        return [compressed(unit(views.astype(np.float32)), weights, of_query) for views in features]

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.ophog(scenes, weights)

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.ophog(queries, weights, of_query=True)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """Equation 7."""
        return nearest_view(query.descriptor, gallery)
