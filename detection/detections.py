"""What was found in one picture, whichever model found it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Detections:
    boxes: np.ndarray  # (found, 4): left, top, right, bottom, as shares of the picture
    scores: np.ndarray
    labels: np.ndarray  # of str

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[tuple[str, float, np.ndarray]]:
        return zip(self.labels.tolist(), self.scores.tolist(), self.boxes, strict=True)

    def __getitem__(self, chosen: np.ndarray) -> "Detections":
        return Detections(self.boxes[chosen], self.scores[chosen], self.labels[chosen])


NOTHING = Detections(np.empty((0, 4)), np.empty(0), np.empty(0, str))


def box_overlap(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Intersection over union, (first, second), of picture boxes."""
    a, b = first[:, None], second[None]
    sides = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    both = sides.clip(0).prod(axis=-1)
    areas = [(box[..., 2:] - box[..., :2]).prod(axis=-1) for box in (a, b)]
    return both / np.maximum(areas[0] + areas[1] - both, 1e-12)
