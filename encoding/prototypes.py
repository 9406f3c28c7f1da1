"""One text embedding for each place and object: the classifier that needs no training."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..ontology.english import with_article
from ..ontology.lexicon import Lexicon
from ..ontology.vocabulary import OBJECT, PLACE, Entry, Vocabulary
from .encoder import text_encoder, unit

TABLE = Path(__file__).parent / "data" / "prototypes.npz"
TEMPERATURE = 100.0  # about SigLIP's own logit scale
TEMPLATES = {
    PLACE: ("{}", "a photo of {}.", "a 3d render of {}.", "a 3d model of {}.", "a sketch of {}.",
            "a line drawing of {}.", "a doodle of {}."),
    OBJECT: ("{}", "a photo of {}.", "a 3d model of {}.",
             "a low resolution 3d render of {} on a white background."),
}  # fmt: skip


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def key_of(entry: Entry) -> str:
    """Everything that an entry's embedding depends on."""
    return ";".join([entry.kind, entry.name, *entry.aliases])


def by_template(entry: Entry) -> np.ndarray:
    """(templates, 768): the entry's phrases averaged, its name counting double."""
    phrases = [with_article(phrase) for phrase in (entry.name, *entry.aliases)]
    sentences = [form.format(phrase) for form in TEMPLATES[entry.kind] for phrase in phrases]
    vectors = text_encoder().embed(sentences).reshape(len(TEMPLATES[entry.kind]), len(phrases), -1)
    return unit(vectors.sum(axis=1) + vectors[:, 0])


@cache
def shipped() -> dict[str, np.ndarray]:
    with np.load(TABLE) as table:
        return {name: table[name] for name in table}


class Prototypes:
    """A vocabulary with its embeddings. `known` has those of the user's entries, by `key_of`."""

    def __init__(self, vocabulary: Vocabulary, known: Mapping[str, np.ndarray] = {}) -> None:
        table = shipped()
        vectors = dict(
            zip(np.char.decode(table["keys"]).tolist(), table["vectors"], strict=True)
        ) | dict(known)
        for entry in vocabulary.own:
            if key_of(entry) not in vectors:
                vectors[key_of(entry)] = unit(by_template(entry).mean(axis=0)).astype(np.float16)
        places, objects = (
            np.array([vectors[key_of(entry)] for entry in entries], np.float32)
            for entries in (vocabulary.places, vocabulary.objects)
        )
        self.vocabulary = vocabulary
        self.own = {key_of(entry): vectors[key_of(entry)] for entry in vocabulary.own}
        # Without the directions that tell photo from render from sketch, all are classified alike.
        self.places = unit(places - places @ table["styles"].T @ table["styles"])
        self.objects = objects
        # What any render says of each place, whatever it shows: bare ones lean to "corridor".
        self.render_bias = self.places @ table["clutter"]
        self.blanks = table["blanks"].astype(np.float32)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.vocabulary)

    def classify(self, embeddings: np.ndarray) -> np.ndarray:
        """(embeddings, places) probabilities."""
        return softmax(TEMPERATURE * embeddings @ self.places.T)

    def outdoors(self, embeddings: np.ndarray) -> float:
        """The probability that these pictures show an outdoor place."""
        places = self.classify(embeddings).mean(axis=0)
        return float(places @ [place.setting == "outdoor" for place in self.vocabulary.places])
