"""What `tree` and `relate` count: a library's scenes, or without one, nothing but WordNet."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..indexing.gallery import Gallery
from ..ontology.lesk import lesk_table
from ..ontology.lexicon import Lexicon, Sense
from ..ontology.vocabulary import Vocabulary
from ..runtime.output import PathLike
from ..semantic.associations import Associations
from ..semantic.occurrence import PRIOR_FLOOR, Occurrence, lesk_prior
from ..semantic.relations import PREDICATES
from .search import open_library


class Statistics:
    def __init__(self, library: PathLike | Gallery | None) -> None:
        self.gallery = None if library is None else open_library(library)
        self.vocabulary = self.gallery.vocabulary if self.gallery else Vocabulary()
        self.basis, self.classes = "wordnet", np.empty(0, int)
        self.holds = np.empty((0, len(self.vocabulary.objects)), bool)
        if self.gallery:
            given = self.gallery.given >= 0
            self.basis = "given" if given.all() else "mixed" if given.any() else "voted"
            self.classes, self.holds = self.gallery.classes, self.gallery.presence > 0
        self.places = [place.name for place in self.vocabulary.places]
        self.in_use = np.unique(self.classes).tolist() or list(range(len(self.places)))

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.gallery.lexicon if self.gallery else Lexicon(self.vocabulary)

    def _table(
        self, names: Sequence[str], holds: np.ndarray, relatedness: np.ndarray
    ) -> Associations:
        occurrence = Occurrence.count(holds, self.classes, lesk_prior(relatedness))
        return Associations(occurrence, names, self.places, relatedness)

    @cached_property
    def objects(self) -> Associations:
        names = [entry.name for entry in self.vocabulary.objects]
        return self._table(names, self.holds, self.vocabulary.relatedness)

    def holding(self, sense: Sense) -> np.ndarray:
        return self.holds[:, list(sense.members)].max(axis=1)

    def closest(self, sense: Sense, place: int) -> str:
        """The sense's synset; for a hypernym, that of its member most related to the place."""
        if self.vocabulary.concept(sense.synset).signature:
            return sense.synset
        member = max(sense.members, key=lambda member: self.vocabulary.relatedness[member, place])
        return self.vocabulary.objects[member].synset

    def of_sense(self, sense: Sense) -> Associations:
        """A table of one row."""
        concept = self.vocabulary.concept(sense.synset)
        relatedness = self.vocabulary.relatedness[list(sense.members)].max(axis=0, keepdims=True)
        if concept.signature:
            places = [self.vocabulary.concept(place.synset) for place in self.vocabulary.places]
            relatedness = lesk_table([concept], places)
        return self._table([sense.name], self.holding(sense)[:, None], relatedness)

    def triples(self, place: int) -> Associations | None:
        """The relations seen in the class, between families of objects."""
        if self.gallery is None:
            return None
        gallery, objects = self.gallery, self.vocabulary.objects
        family = np.append(self.vocabulary.families, -1)[gallery.object_kind]
        subject, predicate, target = gallery.relations.T
        rows = np.stack([family[subject], predicate, family[target]], axis=1)
        # Each "under" has its "above", and each "next to" its mirror: count them once.
        kept = (rows.min(axis=1, initial=0) >= 0) & (predicate != PREDICATES.index("under"))
        kept &= (predicate != PREDICATES.index("next to")) | (rows[:, 0] <= rows[:, 2])
        scenes = gallery.object_scene[subject[kept]]
        kinds, numbers = np.unique(rows[kept], axis=0, return_inverse=True)
        own = np.unique(numbers[self.classes[scenes] == place])
        wanted = np.isin(numbers, own)
        holds = np.zeros((len(gallery), len(own)), bool)
        holds[scenes[wanted], np.searchsorted(own, numbers[wanted])] = True
        names = [f"{objects[a].name} {PREDICATES[p]} {objects[b].name}" for a, p, b in kinds[own]]
        prior = np.full((len(own), len(self.places)), PRIOR_FLOOR)
        return Associations(Occurrence.count(holds, self.classes, prior), names, self.places)
