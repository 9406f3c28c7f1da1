"""The interface of a retrieval method: a score is a sum of named terms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..indexing.gallery import Gallery
from .query import Query

CLASS, OBJECTS, VIEW, RELATIONS = "class", "objects", "view", "relations"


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


class Method(ABC):
    @abstractmethod
    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """Scenes are ranked by the sum of these, and the explanation lists them."""


def view_cosines(embeddings: np.ndarray, gallery: Gallery) -> np.ndarray:
    """(scenes, embeddings): the cosine with each scene's most similar view."""
    return np.maximum.reduceat(gallery.embeddings @ embeddings.T, gallery.view_starts)
