"""A trained model on disk: a safetensors file, which holds arrays and JSON but no code."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..encoding.prototypes import Prototypes
from ..ontology.concepts import Concept
from ..ontology.vocabulary import PLACE, Entry, Vocabulary
from ..runtime.errors import InputError, cause
from .method import Weights

FORMAT = 1
HEADER, WEIGHT, PROTOTYPE = "sceneseek", "weight/", "prototype/"


@dataclass(frozen=True)
class Model:
    method: str  # its name in the table, or the class name of a researcher's own
    options: dict[str, Any]
    classes: list[str]
    weights: Weights
    words: Prototypes  # with the classes that the built-in vocabulary lacks
    made: dict[str, Any]  # the seed, version and settings; for people only

    def serialised(self) -> bytes:
        from safetensors.numpy import save

        vocabulary = self.words.vocabulary
        header = {
            "format": FORMAT,
            **{name: getattr(self, name) for name in ("method", "options", "classes", "made")},
            "entries": [asdict(entry) for entry in vocabulary.own if entry.kind == PLACE],
            "concepts": [asdict(concept) for concept in vocabulary.own_concepts],
        }
        arrays = {WEIGHT + name: np.array(a, order="C") for name, a in self.weights.items()}
        arrays |= {PROTOTYPE + key: vector for key, vector in self.words.own.items()}
        return save(arrays, {HEADER: json.dumps(header)})

    def added_to(self, known: Prototypes) -> Prototypes:
        """A library's words with the model's. Where both have a word, the library's stands."""
        mine, theirs = self.words.vocabulary, known.vocabulary
        taken = {(entry.kind, entry.name) for entry in theirs.own}
        if not (new := [entry for entry in mine.own if (entry.kind, entry.name) not in taken]):
            return known
        concepts = {c.synset: c for c in mine.own_concepts + theirs.own_concepts}
        concepts |= {c.synset: c for c in mine.own_concepts if c.signature}
        words = Vocabulary([*theirs.own, *new], list(concepts.values()))
        return Prototypes(words, self.words.own | known.own)


def is_model(path: Path) -> bool:
    """Or an empty file: nothing is lost if a new model replaces it."""
    try:
        return path.stat().st_size == 0 or load_model(path) is not None
    except InputError:
        return False


def load_model(path: Path) -> Model:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[HEADER])
            if header["format"] > FORMAT:
                raise InputError(
                    f"{path} has model format {header['format']}, from a newer sceneseek; "
                    f"this one reads format {FORMAT}. Upgrade sceneseek."
                )
            weights, vectors = (
                {k.removeprefix(p): file.get_tensor(k) for k in file.keys() if k.startswith(p)}  # noqa: SIM118
                for p in (WEIGHT, PROTOTYPE)
            )
        vocabulary = Vocabulary(
            [Entry.of(row) for row in header["entries"]],
            [Concept(**row) for row in header["concepts"]],
        )
        classes = [vocabulary.places[vocabulary.place_numbers[n]].name for n in header["classes"]]
        words = Prototypes(vocabulary, vectors)
        if not re.fullmatch(r"\w[\w-]*", header["method"]):  # it names a file in a library
            raise ValueError("its method has no name")
        return Model(
            str(header["method"]), dict(header["options"]), classes, weights, words, header["made"]
        )
    except FileNotFoundError:
        raise InputError(f'There is no model at {path}. Make one with "sceneseek train".') from None
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a whole sceneseek model: {cause(error)}.") from None
