"""The interface of a retrieval method: a score is a sum of named terms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..encoding.prototypes import Prototypes
from ..indexing.examples import Examples
from ..indexing.gallery import Gallery
from ..indexing.record import Settings
from ..semantic.occurrence import Occurrence, lesk_prior
from .query import Query

if TYPE_CHECKING:
    from .explanation import Explanation

CLASS, OBJECTS, VIEW, RELATIONS = "class", "objects", "view", "relations"
ENCODER, NO_NETWORK = "siglip2", "none"
UNMATCHED = 1e-6
Weights = Mapping[str, np.ndarray]
Cosines = Callable[[np.ndarray], np.ndarray]  # as `view_cosines`, for some scenes


@dataclass(frozen=True)
class Request:
    """Something that the query asks for, or rules out."""

    spoken: str  # as in "a lamp on a desk"
    wanted: bool
    holds: np.ndarray  # (scenes,): whether each has it
    rows: np.ndarray  # the rows of the gallery's objects that make it so


@dataclass(frozen=True)
class Terms:
    """Terms of one kind, for every scene."""

    kind: str
    names: Sequence[str]
    values: np.ndarray  # (scenes, names)
    request: Request | None = None  # its one term is listed even where it is 0


@dataclass(frozen=True)
class Training:
    """All that a method may learn from. A label is a position in `classes`, or -1."""

    queries: Examples
    scenes: Examples
    classes: Sequence[str]
    prototypes: Prototypes
    settings: Settings
    seed: int = 0
    checkpoints: Path | None = None  # a folder of this run's own
    repeats: int = 1  # runs like this one that are still to do, for time estimates

    @property
    def places(self) -> np.ndarray:
        return places_of(self.classes, self.prototypes)

    @property
    def relatedness(self) -> np.ndarray:
        """Lesk's R, (objects, classes)."""
        return self.prototypes.vocabulary.relatedness[:, self.places]

    def occurrence(self, examples: Examples, counts: np.ndarray | None = None) -> Occurrence:
        """P(object | class) among those with a label: of their own objects, or of `counts`."""
        holds, known = (examples.counts if counts is None else counts) > 0, examples.labels >= 0
        return Occurrence.count(holds[known], examples.labels[known], lesk_prior(self.relatedness))


class Method(ABC):
    """A frozen dataclass, whose fields are its options. Only `terms` is required."""

    reads_text: ClassVar[bool] = False
    supervised: ClassVar[bool] = True  # if not, `train` gets all the scenes and no label
    sees_test_queries: ClassVar[bool] = False  # if so, it gets them too, without their labels
    paper_budget: ClassVar[Mapping[str, object]] = {}  # options that `--budget paper` sets

    def train(self, training: Training) -> Weights:
        """Named arrays, which the model file keeps."""
        return {}

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        """An array for each, which `terms` finds as `query.descriptor`."""
        return [np.empty(0)] * len(queries)

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        """One or more rows for each, which `terms` finds as `gallery.descriptors`."""
        return [np.empty(0)] * len(scenes)

    @abstractmethod
    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """Scenes are ranked by the sum of these, and the explanation lists them."""

    def is_weak(self, query: Query, best: "Explanation") -> bool:
        """Whether the best result is a poor match. Most methods' scores cannot tell."""
        return False

    @property
    def needs_training(self) -> bool:
        return type(self).train is not Method.train

    @property
    def networks(self) -> str:
        """The pretrained networks that it rests on, for tables."""
        return getattr(self, "backbone", ENCODER)

    @property
    def cameras(self) -> str:
        """Its rig, for tables; empty if it takes the library's views."""
        return getattr(self, "rig", "")


class Classifier(Method):
    """Describes by class distributions: one for a query, and one for each view of a scene.

    They mean the same whichever model gave them, so a benchmark can pool its folds. They also
    become `query.classes` and `gallery.votes`.
    """

    hears_others: ClassVar[bool] = False  # whether file names and a home's rooms vote too

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """The majority vote alone."""
        return [class_terms(query.classes, gallery.vote_shares, gallery)]


def places_of(classes: Sequence[str], prototypes: Prototypes) -> np.ndarray:
    return np.array([prototypes.vocabulary.place_numbers[name] for name in classes], int)


def class_terms(wanted: np.ndarray, shares: np.ndarray, gallery: Gallery) -> Terms:
    """`wanted` is (places,) and `shares` (scenes, places)."""
    used = np.flatnonzero(wanted)
    names = [gallery.vocabulary.places[place].name for place in used]
    return Terms(CLASS, names, shares[:, used] * wanted[used])


def label_terms(classes: np.ndarray, of_query: int, of_scene: int, gallery: Gallery) -> list[Terms]:
    """Scenes with one of the query's likeliest labels among theirs come first, by confidence."""

    def likeliest(shares: np.ndarray, count: int) -> np.ndarray:
        return np.argsort(np.argsort(-shares, kind="stable")) < count

    shares = gallery.class_shares
    theirs = gallery.derived((label_terms, of_scene), lambda: likeliest(shares, of_scene))
    matches = theirs & likeliest(classes, of_query)
    return [class_terms(classes, shares * np.where(matches, 1, UNMATCHED), gallery)]


def view_term(name: str, scores: np.ndarray) -> list[Terms]:
    """For a method with one number per scene."""
    return [Terms(VIEW, [name], scores[:, None])]


def view_cosines(embeddings: np.ndarray, gallery: Gallery) -> np.ndarray:
    """(scenes, embeddings): the cosine with each scene's most similar view."""
    return np.maximum.reduceat(gallery.embeddings @ embeddings.T, gallery.view_starts)
