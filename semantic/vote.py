"""From views to classes: a class for each view, and the majority vote."""

from dataclasses import dataclass

import numpy as np

from ..encoding.prototypes import TEMPERATURE, Prototypes, softmax
from ..ontology.vocabulary import Vocabulary
from .homes import HOME
from .rows import Rows

BIAS_REMOVED = 0.5
SURE = 0.97  # at 0.9, twice as many scenes are spared a view, and AP begins to fall
NAME_BALLOTS, ROOM_BALLOTS, HOME_BALLOTS = 2, 2, 10  # a view casts one


def classify_views(embeddings: np.ndarray, prototypes: Prototypes) -> np.ndarray:
    """(views, places) probabilities."""
    similarity = embeddings @ prototypes.places.T
    return softmax(TEMPERATURE * (similarity - BIAS_REMOVED * prototypes.render_bias))


@dataclass(frozen=True)
class Votes:
    """Each array is (scenes, classes)."""

    mean: np.ndarray  # of the views' distributions
    shares: np.ndarray  # the majority vote, in which `mean` is one more ballot and breaks ties

    @property
    def winners(self) -> np.ndarray:
        return self.shares.argmax(axis=1)


def vote(views: np.ndarray, starts: np.ndarray, others: np.ndarray | float = 0.0) -> Votes:
    """`views` has the distributions of all scenes' views, each scene's beginning at `starts`.

    `others` are ballots from other evidence, (scenes, classes).
    """
    ballots = np.zeros_like(views)
    ballots[np.arange(len(views)), views.argmax(axis=1)] = 1
    summed, counts = (Rows(rows, starts).sums() + others for rows in (views, ballots))
    voters = counts.sum(axis=1, keepdims=True)
    return Votes(summed / voters, (counts + summed / voters) / (voters + 1))


def is_decided(views: np.ndarray, left: int) -> bool:
    """Whether views that are all sure of one class outnumber those still to come."""
    return len(views) > left and views.min(axis=0).max() >= SURE


def other_ballots(named: np.ndarray, rooms: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """For the class in each file's name, or -1, and for the `rooms` that each home holds."""
    ballots = rooms * np.float32(ROOM_BALLOTS)
    ballots[:, vocabulary.place_numbers[HOME]] += HOME_BALLOTS * rooms.any(axis=1)
    ballots[named >= 0, named[named >= 0]] += NAME_BALLOTS
    return ballots
