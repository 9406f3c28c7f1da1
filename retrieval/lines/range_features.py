"""Dense SIFT on depth views, by which the manifold methods compare one model with another."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...indexing.examples import Extractor

RIG = "geodesic102/depth"
VIEWS, POINTS, SIDE = 34, 40, 150
SIZES = (4.0, 7.0, 12.0)  # OpenCV's; a patch is six times as wide


@dataclass(frozen=True)
class DenseSIFT(Extractor):
    """(1, 1360, 128) bytes: at random places and three scales, each turned to its gradient."""

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        found, random = np.zeros((VIEWS, POINTS, 128), np.uint8), np.random.default_rng(0)
        chosen = np.linspace(0, len(pictures), VIEWS, endpoint=False).astype(int)
        for own, number in zip(found, chosen, strict=True):
            grey = np.atleast_3d(pictures[number])[..., 0]
            view = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
            if len(inside := np.argwhere(view)):
                points = key_points(view, random.choice(inside, POINTS))
                own[:] = cv2.SIFT.create().compute(view, points)[1] / 2  # from a length of 512
        return found.reshape(1, -1, 128)


def key_points(view: np.ndarray, places: np.ndarray) -> list[cv2.KeyPoint]:
    points = []
    for size, (rows, columns) in zip(SIZES, (p.T for p in np.array_split(places, 3)), strict=True):
        down, across = np.gradient(cv2.GaussianBlur(view.astype(np.float32), (0, 0), size))
        angles = np.degrees(np.arctan2(down[rows, columns], across[rows, columns])) % 360
        triples = np.transpose([columns, rows, angles]).tolist()
        points += [cv2.KeyPoint(x, y, size, angle) for x, y, angle in triples]
    return points
