"""A query of any kind, in the one form that methods rank for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..detection.objects import Found
from ..encoding.encoder import WIDTH, text_encoder
from ..encoding.prototypes import Prototypes
from ..indexing.collection import Collection
from ..indexing.examples import Example, Examples
from ..indexing.record import Record
from ..ontology.lexicon import Lexicon
from ..ontology.vocabulary import PLACE
from ..runtime.engine import Engine
from ..runtime.errors import UsageError
from ..scenes.pictures import read_picture
from .reading import Reading, read

MAX_TEXT = 2000


@dataclass(frozen=True)
class Query:
    name: str
    classes: np.ndarray  # (places,) probabilities
    looks: np.ndarray = field(default_factory=lambda: np.empty((0, WIDTH), np.float32))  # pictures
    objects: list[Found] = field(default_factory=list)  # seen in them
    pixels: np.ndarray | None = None
    text: str = ""
    sentence: np.ndarray | None = None  # the text's embedding
    reading: Reading = field(default_factory=Reading)
    stamp: str = ""  # of the file `name`, if its features are cached and its pixels not kept
    descriptor: np.ndarray = field(default_factory=lambda: np.empty(0))  # the method's own

    def pictures(self, rig: str = "") -> list[np.ndarray]:
        """Always one: a scene as a query has its first view."""
        return [read_picture(Path(self.name)) if self.pixels is None else self.pixels]

    def lightened(self) -> "Query":
        """Without pixels that a file still holds."""
        on_file = (
            len(self.looks) == 1 and (file := Path(self.name)).is_absolute() and file.is_file()
        )
        return replace(self, pixels=None) if on_file else self


def examples_of(queries: Sequence[Query], gallery: Collection) -> Examples:
    items = [Example(q.name, q.stamp, q.looks, q.objects.copy, q.pictures, False) for q in queries]
    return Examples(items, gallery.vocabulary, gallery.store, gallery.settings.detector)


def picture_query(
    name: str, pixels: np.ndarray, prototypes: Prototypes, detector: str, engine: Engine
) -> Query:
    from ..indexing.picturing import examine_picture  # OpenCV: a text search does without

    looks, objects = examine_picture(pixels, prototypes, detector, engine)
    return Query(name, prototypes.classify(looks)[0], looks, objects, pixels)


def scene_query(name: str, record: Record, prototypes: Prototypes, pixels: np.ndarray) -> Query:
    classes = record.votes(prototypes).mean[0]
    return Query(name, classes, record.embeddings, list(record.graph.objects), pixels)


def text_query(text: str, lexicon: Lexicon, prototypes: Prototypes) -> Query:
    reading = read(checked(text), lexicon)
    sentence = embedded(reading)
    classes = np.zeros(len(prototypes.places), np.float32)
    for place in reading.places:
        if not place.negated:
            own = prototypes.vocabulary.place_numbers.get(place.sense.name)
            members = list(place.sense.members) if own is None else [own]
            classes[members] += 1 / len(members)
    if not classes.any():
        classes += 1 if sentence is None else prototypes.classify(sentence[None])[0]
    return Query(text, classes / classes.sum(), text=text, sentence=sentence, reading=reading)


def refined(query: Query, text: str, lexicon: Lexicon) -> Query:
    """A picture or scene with a sentence, whose words are read in the light of its class."""
    place = lexicon.vocabulary.places[int(query.classes.argmax())]
    reading = read(checked(text), lexicon, lexicon.meaning(place.name, PLACE))
    return replace(query, text=text, sentence=embedded(reading), reading=reading)


def embedded(reading: Reading) -> np.ndarray | None:
    return text_encoder().embed([reading.affirmed])[0] if reading.affirmed else None


def checked(text: str) -> str:
    if not text.strip():
        raise UsageError("The text is empty. Describe a scene, as in: a kitchen with an island.")
    if len(text) > MAX_TEXT:
        raise UsageError(f"The text has {len(text)} characters. The limit is {MAX_TEXT}.")
    return text.encode(errors="replace").decode()
