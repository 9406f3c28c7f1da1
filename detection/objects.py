"""A named object of a scene or picture."""

from dataclasses import dataclass

import numpy as np

REGION, YOLO, NAME = "region", "yolo", "name"


@dataclass(frozen=True)
class Found:
    label: str
    synset: str | None  # None for a class of the user's detector that the vocabulary lacks
    score: float
    box: np.ndarray  # (2, 3) in a scene; (2, 2) in a picture, as shares of it
    source: str  # the evidence that agrees on the label, joined by "+"
    views: int = 0  # bit n is set if view n shows it
    front: np.ndarray | None = None  # the level direction that it faces, where that can be told
