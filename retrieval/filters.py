"""Filters remove scenes, where a sentence only ranks them lower."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..indexing.collection import Collection
from ..indexing.finding import absolute
from ..ontology.lexicon import Sense
from ..ontology.vocabulary import OBJECT, PLACE
from ..runtime.errors import InputError
from ..runtime.output import PathLike


@dataclass(frozen=True)
class Filters:
    """A scene must have all of `with_`, none of `without`, and one each of the other two."""

    with_: Sequence[Sense] = ()
    without: Sequence[Sense] = ()
    places: Sequence[Sense] = ()
    folders: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        scenes: Collection,
        with_: Iterable[str],
        without: Iterable[str],
        classes: Iterable[str],
        under: Iterable[PathLike] = (),
    ) -> "Filters":
        places = [scenes.lexicon.meaning(word, PLACE) for word in classes]
        wanted, unwanted = (
            [scenes.lexicon.meaning(word, OBJECT, places[0] if places else None) for word in words]
            for words in (with_, without)
        )
        folders = [os.path.join(absolute(folder), "") for folder in under]  # noqa: PTH118
        if folders and not any(scenes.below(folder).any() for folder in folders):
            raise InputError(f"{scenes.folder} has no scene under {folders[0]}.")
        return cls(wanted, unwanted, places, folders)

    def passed(self, scenes: Collection) -> np.ndarray:
        allowed = np.ones(len(scenes), bool)
        if members := [member for place in self.places for member in place.members]:
            allowed &= np.isin(scenes.classes, members) | scenes.housing(members)
        if self.folders:
            allowed &= np.any([scenes.below(folder) for folder in self.folders], axis=0)
        for senses, wanted in (self.with_, True), (self.without, False):
            for sense in senses:
                allowed &= scenes.holding(sense.members) == wanted
        return allowed
