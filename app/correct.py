"""The `correct` command."""

from dataclasses import dataclass

from ..encoding.prototypes import Prototypes
from ..experiments.labels import place_names
from ..indexing.finding import absolute
from ..indexing.library import opened
from ..indexing.record import Settings
from ..ontology.own_words import extended
from ..ontology.vocabulary import PLACE, Entry
from ..runtime.errors import UsageError
from ..runtime.output import PathLike

MAX_NAME = 100


@dataclass(frozen=True)
class Correction:
    path: str
    class_: str | None


def correct(scene: PathLike, *, class_: str | None, library: PathLike) -> Correction:
    """Set a scene's class, above its vote and any `--labels`. None or "none" takes that back."""
    path, name = absolute(scene), None
    if len(class_ or "") > MAX_NAME:
        raise UsageError(f"A class's name may have at most {MAX_NAME} characters.")
    with opened(library) as store:  # a writer would make a library where there is none
        store.record(path)
    with opened(library, write=True) as store:
        if class_ not in (None, "none"):
            known = store.prototypes()
            (name,) = place_names([str(class_)], known.lexicon).values()
            words = extended(known.vocabulary, [Entry(PLACE, name, "")])
            store.configure(store.settings() or Settings(), Prototypes(words, known.own))
        store.annotate("corrected", {path: name})
    return Correction(str(path), name)
