"""One text embedding for each place and object: the classifier that needs no training.

`python -m sceneseek.encoding.prototypes` embeds the built-in vocabulary again.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from ..ontology.vocabulary import OBJECT, PLACE, Entry, Vocabulary, built_in
from .encoder import text_encoder, unit

TABLE = Path(__file__).parent / "data" / "prototypes.npz"
TEMPLATES = {
    PLACE: ("{}", "a photo of {}.", "a 3d render of {}.", "a 3d model of {}.", "a sketch of {}.",
            "a line drawing of {}.", "a doodle of {}."),
    OBJECT: ("{}", "a photo of {}.", "a 3d model of {}.",
             "a low resolution 3d render of {} on a white background."),
}  # fmt: skip
# What a region may show that is no object.
BLANKS = ("wall", "floor", "ceiling", "sky", "ground", "blank surface", "cube", "plank", "pole")
UNCOUNTED = frozenset({"grass", "sand", "snow", "water", "bread", "clothes", "toilet paper"})


def key_of(entry: Entry) -> str:
    """Everything that an entry's embedding depends on."""
    return ";".join([entry.kind, entry.name, *entry.aliases])


def by_template(entry: Entry) -> np.ndarray:
    """(templates, 768): the entry's phrases averaged, its name counting double."""
    phrases = [with_article(phrase) for phrase in (entry.name, *entry.aliases)]
    sentences = [form.format(phrase) for form in TEMPLATES[entry.kind] for phrase in phrases]
    vectors = text_encoder().embed(sentences).reshape(len(TEMPLATES[entry.kind]), len(phrases), -1)
    return unit(vectors.sum(axis=1) + vectors[:, 0])


def with_article(phrase: str) -> str:
    if phrase in UNCOUNTED or phrase.endswith("s") and not phrase.endswith(("ss", "us", "is")):
        return phrase
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


@cache
def shipped() -> dict[str, np.ndarray]:
    with np.load(TABLE) as table:
        return {name: table[name] for name in table}


class Prototypes:
    """A vocabulary with its embeddings. `known` has those of the user's entries, by `key_of`."""

    def __init__(self, vocabulary: Vocabulary, known: Mapping[str, np.ndarray] = {}) -> None:
        table = shipped()
        vectors = dict(zip(table["keys"].tolist(), table["vectors"], strict=True)) | dict(known)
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
        self.blanks = table["blanks"].astype(np.float32)


def derive_table() -> None:
    embedded = {entry: by_template(entry) for entry in built_in()}
    styles = np.mean([rows for entry, rows in embedded.items() if entry.kind == PLACE], axis=0)
    blanks = [by_template(Entry(OBJECT, name, "")) for name in BLANKS]
    np.savez_compressed(
        TABLE,
        keys=[key_of(entry) for entry in embedded],
        vectors=np.array([unit(rows.mean(axis=0)) for rows in embedded.values()], np.float16),
        styles=np.linalg.svd(styles - styles.mean(axis=0), full_matrices=False)[2][:-1],
        blanks=unit(np.mean(blanks, axis=1)).astype(np.float16),
    )


if __name__ == "__main__":
    derive_table()
