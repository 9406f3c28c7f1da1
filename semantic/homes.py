"""Homes: scenes whose objects show that they hold several rooms, whatever few views saw."""

import numpy as np

from ..ontology.vocabulary import Vocabulary

HOME = "apartment"
MARKS = {
    "bathroom": ("bathtub", "shower", "toilet"),
    "bedroom": ("bed",),
    "kitchen": ("stove", "range hood", "dishwasher"),
    "living room": ("sofa",),
    "dining room": ("dining table",),
    "office": ("desk",),
}
ESSENTIAL, NEEDED = 4, 3  # a home has so many of the first so many rooms
SURE = 0.7


def rooms_held(presence: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """(scenes, places), from each scene's score for each object. All False unless it is a home."""
    marks = ([vocabulary.object_numbers[name] for name in names] for names in MARKS.values())
    marked = np.stack([presence[:, columns].max(axis=1) >= SURE for columns in marks], axis=1)
    home = marked[:, :ESSENTIAL].sum(axis=1, keepdims=True) >= NEEDED
    rooms = np.zeros((len(presence), len(vocabulary.places)), bool)
    rooms[:, [vocabulary.place_numbers[room] for room in MARKS]] = marked & home
    return rooms
