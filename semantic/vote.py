"""From views to classes: a class for each view, and the majority vote."""

from dataclasses import dataclass

import numpy as np

from ..encoding.prototypes import TEMPERATURE, Prototypes, softmax

BIAS_REMOVED = 0.5
NAME_VIEWS = 2  # a place in the file's name counts as this many views


def classify_queries(embeddings: np.ndarray, prototypes: Prototypes) -> np.ndarray:
    """(queries, places) probabilities."""
    return softmax(TEMPERATURE * embeddings @ prototypes.places.T)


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


def vote(views: np.ndarray, starts: np.ndarray, named: np.ndarray | None = None) -> Votes:
    """`views` has the distributions of all scenes' views, each scene's beginning at `starts`.

    `named` is the class that each file's name mentions, or -1.
    """
    ballots = np.zeros_like(views)
    ballots[np.arange(len(views)), views.argmax(axis=1)] = 1
    summed, counts = (np.add.reduceat(rows, starts) for rows in (views, ballots))
    if named is not None:
        for table in (summed, counts):
            table[named >= 0, named[named >= 0]] += NAME_VIEWS
    voters = counts.sum(axis=1, keepdims=True)
    return Votes(summed / voters, (counts + summed / voters) / (voters + 1))
