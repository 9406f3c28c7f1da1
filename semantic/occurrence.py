"""Occurrence distributions: how likely a scene of each class is to hold each object."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..detection.objects import Found
from ..ontology.vocabulary import OBJECT, Vocabulary

PRIOR_SCENES = 2.0  # the prior weighs as much as this many scenes of the class
PRIOR_FLOOR, PRIOR_GAIN, PRIOR_CEILING = 0.02, 4.0, 0.8  # from Lesk's R to a probability
Z_95 = 1.96


def presence_of(
    kinds: np.ndarray, scores: np.ndarray, scenes: np.ndarray, count: int, vocabulary: Vocabulary
) -> np.ndarray:
    """(count, objects): each scene's best score for each object, or for a kind of it.

    The arguments have a row per object found; its kind is -1 outside the vocabulary.
    """
    surest = np.zeros((len(vocabulary.objects) + 1, count), np.float32)
    np.maximum.at(surest, (kinds, scenes), scores)
    broad, narrow = vocabulary.object_kinds.nonzero()
    return np.maximum.reduceat(surest[narrow], np.flatnonzero(np.diff(broad, prepend=-1))).T


def presence_in(objects: Sequence[Found], vocabulary: Vocabulary) -> np.ndarray:
    """`presence_of` for one scene or picture."""
    kinds = np.array([vocabulary.object_numbers.get(found.label, -1) for found in objects], int)
    scores = np.array([found.score for found in objects])
    return presence_of(kinds, scores, np.zeros_like(kinds), 1, vocabulary)


def counts_in(labels: Iterable[str], vocabulary: Vocabulary) -> np.ndarray:
    """(objects,): how many of each there are, counting its kinds."""
    entries = filter(None, (vocabulary.named(OBJECT, label) for label in labels))
    kinds = [vocabulary.object_numbers[entry.name] for entry in entries]
    return vocabulary.object_kinds[:, kinds].sum(axis=1)


def lesk_prior(relatedness: np.ndarray) -> np.ndarray:
    return np.minimum(PRIOR_FLOOR + PRIOR_GAIN * relatedness, PRIOR_CEILING)


def smoothed(holding: np.ndarray, scenes: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return (holding + PRIOR_SCENES * prior) / (scenes + PRIOR_SCENES)


@dataclass(frozen=True)
class Occurrence:
    """Arrays are (objects, classes). An object's row depends on no other object."""

    counts: np.ndarray  # the scenes of the class that hold the object
    scenes: np.ndarray  # (classes,)
    prior: np.ndarray

    @classmethod
    def count(cls, holds: np.ndarray, classes: np.ndarray, prior: np.ndarray) -> "Occurrence":
        """`holds` is (scenes, objects), and `classes` has each scene's class."""
        scenes, objects = holds.nonzero()
        return cls.of_pairs(objects, scenes, classes, prior)

    @classmethod
    def of_pairs(
        cls, objects: np.ndarray | int, scenes: np.ndarray, classes: np.ndarray, prior: np.ndarray
    ) -> "Occurrence":
        """From each object with each scene that holds it, once."""
        counts = np.bincount(objects * prior.shape[1] + classes[scenes], minlength=prior.size)
        sizes = np.bincount(classes, minlength=prior.shape[1])
        return cls(counts.reshape(prior.shape).astype(np.float32), sizes, prior)

    @cached_property
    def probability(self) -> np.ndarray:
        """P(object | class), smoothed toward the prior."""
        return smoothed(self.counts, self.scenes, self.prior)

    @cached_property
    def marginal(self) -> np.ndarray:
        """P(object), (objects, 1), over all scenes and smoothed in the same way."""
        holding, prior = self.counts.sum(axis=1), self.prior.mean(axis=1)
        return smoothed(holding, self.scenes.sum(), prior)[:, None]

    @cached_property
    def lift(self) -> np.ndarray:
        """P(object | class) / P(object)."""
        return self.probability / self.marginal

    @cached_property
    def log_lift(self) -> np.ndarray:
        return np.log(self.lift)

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Wilson's 95% interval for P(object | class), from the raw counts alone."""
        scenes = np.maximum(self.scenes, 1e-9)
        spread = Z_95 * np.sqrt(self.counts * (1 - self.counts / scenes) + Z_95**2 / 4)
        middle = self.counts + Z_95**2 / 2
        low, high = ((middle + side * spread) / (scenes + Z_95**2) for side in (-1, 1))
        return low.clip(0, 1), high.clip(0, 1)
