"""The places and objects that scenes are described with: the built-in ones and the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from .concepts import Concept, built_in_rows, shipped
from .lesk import lesk_table
from .taxonomy import Taxonomy

PLACE, OBJECT = "place", "object"


@dataclass(frozen=True)
class Entry:
    kind: str  # PLACE or OBJECT
    name: str
    synset: str
    aliases: tuple[str, ...] = ()
    setting: str = ""  # a place's: indoor or outdoor
    stands: str = ""  # an object's: floor, wall, ceiling, top, any, ground (outdoors) or land
    height: float | None = None  # typical, in metres
    length: float | None = None
    broader: str = ""  # the object that people take it for a kind of, whatever WordNet says

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Entry":
        return cls(**{**row, "aliases": tuple(row["aliases"])})


@cache
def built_in() -> tuple[Entry, ...]:
    return tuple(
        Entry.of(
            row
            | {"kind": kind, "aliases": filter(None, row["aliases"].split(";"))}
            | {key: float(row[key]) if row.get(key) else None for key in ("height", "length")}
        )
        for kind in (PLACE, OBJECT)
        for row in built_in_rows(f"{kind}s.csv")
    )


class Vocabulary:
    """`own` entries replace built-in ones of the same name; `concepts` describe their synsets."""

    def __init__(self, own: Sequence[Entry] = (), concepts: Sequence[Concept] = ()) -> None:
        self.own, self.own_concepts = tuple(own), tuple(concepts)
        entries = {(entry.kind, entry.name): entry for entry in (*built_in(), *own)}.values()
        self.places = [entry for entry in entries if entry.kind == PLACE]
        self.objects = [entry for entry in entries if entry.kind == OBJECT]
        self.place_numbers = {place.name: number for number, place in enumerate(self.places)}
        self.object_numbers = {kind.name: number for number, kind in enumerate(self.objects)}

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(shipped() | {concept.synset: concept for concept in self.own_concepts})

    def concept(self, synset: str) -> Concept:
        return self.taxonomy.concepts[synset]

    def entries(self, kind: str) -> list[Entry]:
        return self.places if kind == PLACE else self.objects

    def named(self, kind: str, name: str) -> Entry | None:
        """The entry with this very name, or else with this alias."""
        return self._by_name.get((kind, name))

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Entry]:
        entries = self.places + self.objects
        aliased = {(entry.kind, alias): entry for entry in entries for alias in entry.aliases}
        return aliased | {(entry.kind, entry.name): entry for entry in entries}

    @cached_property
    def relatedness(self) -> np.ndarray:
        """Lesk's R, (objects, places)."""
        objects, places = (
            [self.concept(entry.synset) for entry in entries]
            for entries in (self.objects, self.places)
        )
        return lesk_table(objects, places)

    @cached_property
    def object_kinds(self) -> np.ndarray:
        """[a, b] is True where object b is a kind of object a, or a itself."""
        kinds = np.eye(len(self.objects), dtype=bool)
        for number, entry in enumerate(self.objects):
            while entry.broader:
                entry = self.objects[self.object_numbers[entry.broader]]
                kinds[self.object_numbers[entry.name], number] = True
        return kinds

    @cached_property
    def families(self) -> np.ndarray:
        """The broadest object that each object is a kind of."""
        return (self.object_kinds * self.object_kinds.sum(axis=1, keepdims=True)).argmax(axis=0)

    def family_of(self, label: str) -> str:
        """By name. A label that the vocabulary lacks is a family of its own."""
        entry = self.named(OBJECT, label)
        return self.objects[self.families[self.object_numbers[entry.name]]].name if entry else label

    def is_land(self, label: str) -> bool:
        return (entry := self.named(OBJECT, label)) is not None and entry.stands == "land"

    @cached_property
    def place_kinds(self) -> np.ndarray:
        """[a, b] is True where WordNet makes place b a kind of place a, or a itself."""
        kinds = np.eye(len(self.places), dtype=bool)
        numbers: dict[tuple[str, str], list[int]] = {}
        for number, place in enumerate(self.places):
            numbers.setdefault((place.synset, place.setting), []).append(number)
        for number, place in enumerate(self.places):
            for synset in self.taxonomy.ancestors(place.synset) - {place.synset}:
                kinds[numbers.get((synset, place.setting), []), number] = True
        return kinds
