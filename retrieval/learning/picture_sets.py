"""Outside pictures to learn from, such as TU-Berlin's sketches: a subfolder for each class."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ...encoding.encoder import WIDTH
from ...indexing.examples import Example, Examples
from ...indexing.finding import absolute, files_below
from ...indexing.fingerprints import stamp_of
from ...ontology.lexicon import words_of
from ...runtime.errors import InputError
from ...scenes.pictures import SUFFIXES, read_picture


def picture_set(where: str, like: Examples) -> tuple[Examples, list[str]]:
    """With its class names. It shares the cache of `like`, and has no embeddings or objects."""
    folder = absolute(where)
    found = (f for f in files_below(folder) if f.suffix.lower() in SUFFIXES and f.parent != folder)
    names = {file: " ".join(words_of(file.relative_to(folder).parts[0])) for file in found}
    if not (classes := sorted({*names.values()})):
        raise InputError(f"{folder} has no pictures in a subfolder per class.")
    nothing = np.empty((0, WIDTH), np.float32)
    items = [
        Example(
            str(file),
            stamp_of([file]),
            nothing,
            list,
            partial(pictures_of, file),
            False,
            classes.index(name),
            str(file),
        )
        for file, name in names.items()
    ]
    return replace(like, items=items), classes


def pictures_of(file: Path, rig: str) -> list[np.ndarray]:
    return [read_picture(file)]
