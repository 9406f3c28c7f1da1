"""What `tree` and `relate` count: a library's scenes, or without one, nothing but WordNet."""

from functools import cached_property

import numpy as np

from ..indexing.collection import Collection
from ..ontology.lesk import lesk_table
from ..ontology.lexicon import Lexicon, Sense
from ..ontology.vocabulary import Vocabulary
from ..runtime.output import PathLike
from ..semantic.associations import Associations
from ..semantic.occurrence import PRIOR_FLOOR, Occurrence, lesk_prior
from ..semantic.relations import PREDICATES, link_key, link_parts
from .search import as_ranked


class Statistics:
    def __init__(self, library: PathLike | Collection | None) -> None:
        self.gallery = None if library is None else as_ranked(library)
        self.vocabulary = self.gallery.vocabulary if self.gallery else Vocabulary()
        self.basis, self.classes = "wordnet", np.empty(0, int)
        if self.gallery:
            given = self.gallery.given >= 0
            self.basis = "given" if given.all() else "mixed" if given.any() else "voted"
            self.classes = self.gallery.classes
        self.places = [place.name for place in self.vocabulary.places]
        used = np.flatnonzero(np.bincount(self.classes)).tolist()
        self.in_use = used or list(range(len(self.places)))

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.gallery.lexicon if self.gallery else Lexicon(self.vocabulary)

    def _counted(self, rows: np.ndarray | int, scenes: np.ndarray, prior: np.ndarray) -> Occurrence:
        return Occurrence.of_pairs(rows, scenes, self.classes, prior)

    @cached_property
    def objects(self) -> Associations:
        names, lesk = [entry.name for entry in self.vocabulary.objects], self.vocabulary.relatedness
        unseen = self._counted(0, self.classes[:0], lesk_prior(lesk))
        occurrence = self.gallery.occurrence if self.gallery else unseen
        return Associations(occurrence, names, self.places, lesk)

    def holding(self, sense: Sense) -> np.ndarray:
        return self.gallery.holding(sense.members) if self.gallery else np.empty(0, bool)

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
        occurrence = self._counted(0, np.flatnonzero(self.holding(sense)), lesk_prior(relatedness))
        return Associations(occurrence, [sense.name], self.places, relatedness)

    def triples(self, place: int) -> Associations | None:
        """The relations seen in the class, between families of objects."""
        if self.gallery is None:
            return None
        objects, family = self.vocabulary.objects, self.vocabulary.families
        scenes, keys = self.gallery.links()
        kinds = np.unique(keys)
        subject, predicate, target = link_parts(kinds, len(objects))
        subject, target = family[subject], family[target]
        broad = link_key(subject, predicate, target, len(objects))
        # Each "under" has its "above", and each "next to" its mirror: count them once.
        kept = predicate != PREDICATES.index("under")
        kept &= (predicate != PREDICATES.index("next to")) | (subject <= target)
        own = np.unique(broad[kept & np.isin(kinds, keys[self.classes[scenes] == place])])
        row_of = np.where(np.isin(broad, own), np.searchsorted(own, broad), -1)
        wanted = (rows := row_of[np.searchsorted(kinds, keys)]) >= 0
        pairs = np.sort(rows[wanted] * np.int64(len(self.classes)) + scenes[wanted])
        rows, scenes = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(self.classes))
        names = [
            f"{objects[a].name} {PREDICATES[p]} {objects[b].name}"
            for a, p, b in zip(*link_parts(own, len(objects)), strict=True)
        ]
        prior = np.full((len(own), len(self.places)), PRIOR_FLOOR)
        return Associations(self._counted(rows, scenes, prior), names, self.places)
