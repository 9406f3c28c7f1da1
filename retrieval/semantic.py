"""The default method, which needs no training: class, objects, view and relations."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..encoding.encoder import unit
from ..indexing.collection import Collection
from ..indexing.gallery import Gallery
from ..ontology.lexicon import HYPERNYM
from ..semantic.occurrence import presence_in
from .explanation import Explanation
from .method import CLASS, OBJECTS, VIEW, Cosines, Method, Terms, class_terms, view_cosines
from .query import Query
from .reading import Mention
from .requests import object_terms, relation_terms

# Photos stay below this cosine with any view, and a new view of the same scene is well above it.
SAME_SCENE = 0.8
GUESS = 0.25  # the weight of a class that a sentence only suggests
WIDE = 0.5  # and of a hypernym
WEAK, WEAK_FIT = 0.4, 0.08  # a score without the sentence's term; and that term's cosine
BARE = 0.25  # of the view term, for a sentence that the class term has read in full


@dataclass(frozen=True)
class Semantic(Method):
    """Each field weighs one part of the score; 0 turns that part off."""

    classes: float = 1.0
    tree: float = 0.2  # of that, for a class below the query's in the tree; half for one above
    typical: float = 0.008  # objects that speak for or against the query's class, per log lift
    shared: float = 0.005  # objects seen in the query too, per nat of their rarity
    asked: float = 0.6  # objects that the sentence names
    relations: float = 0.6
    view: float = 6.0
    sentence: float = 7.0  # the view term of a text
    reads_text = True

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        """`estimate.py` mirrors these for a large library."""
        terms = [class_terms(self.wanted_classes(query, gallery), self.profiles(gallery), gallery)]
        for place, weight in self.wide_places(query):
            share = gallery.class_shares[:, list(place.sense.members)].sum(1, keepdims=True)
            terms.append(Terms(CLASS, [place.label], weight * share))
        terms.append(self.seen_objects(query, gallery))
        terms += [object_terms(mention, gallery, self.asked) for mention in query.reading.objects]
        terms += [relation_terms(link, gallery, self.relations) for link in query.reading.links]
        return terms + self.view_terms(query, partial(view_cosines, gallery=gallery))

    def wide_places(self, query: Query) -> list[tuple[Mention, float]]:
        """Such as "a room", for which any of its kinds will do; each with its weight."""
        wide = (place for place in query.reading.places if place.sense.directness == HYPERNYM)
        return [(place, self.classes * place.sign * WIDE) for place in wide]

    def view_terms(self, query: Query, cosines: Cosines) -> list[Terms]:
        terms = []
        if len(query.looks):
            excess = (cosines(query.looks) - SAME_SCENE).clip(0) / (1 - SAME_SCENE)
            terms.append(Terms(VIEW, ["picture"], self.view * (excess**3).mean(1, keepdims=True)))
        if query.sentence is not None:
            weight = self.sentence * (BARE if query.reading.bare else 1)
            terms.append(Terms(VIEW, ["sentence"], weight * cosines(query.sentence[None])))
        return terms

    def is_weak(self, query: Query, best: Explanation) -> bool:
        reading, fit = query.reading, sum(t.value for t in best.terms if t.name == "sentence")
        if best.missing:
            return True
        if len(query.looks) or any(not place.negated for place in reading.places):
            return sum(term.value for term in best.terms) - fit < WEAK * self.classes
        return not best.matched and query.sentence is not None and fit < WEAK_FIT * self.sentence

    def profiles(self, gallery: Gallery) -> np.ndarray:
        return gallery.profiles

    def wanted_classes(self, query: Query, gallery: Collection) -> np.ndarray:
        """What a scene gains from each class of its profile."""
        kinds, places = gallery.vocabulary.place_kinds, query.reading.places
        wanted = unit(query.classes)
        if not len(query.looks):
            wanted *= 0 if any(not place.negated for place in places) else GUESS
        for place in places:
            if place.sense.directness != HYPERNYM:
                wanted[gallery.vocabulary.place_numbers[place.sense.name]] += place.sign
        liked = wanted.clip(0)
        near = self.tree * np.maximum((liked[:, None] * kinds).max(0), (kinds * liked).max(1) / 2)
        return self.classes * np.where(wanted < 0, wanted, np.maximum(wanted, near))

    def wanted_objects(self, query: Query, gallery: Collection) -> tuple[np.ndarray, np.ndarray]:
        """Families, and a weight for how telling each is. The sentence's have their own terms."""
        vocabulary, occurrence = gallery.vocabulary, gallery.occurrence
        in_query = presence_in(query.objects, vocabulary)[0]
        weights = self.typical * (occurrence.log_lift @ query.classes)
        weights -= self.shared * in_query * np.log(occurrence.marginal[:, 0])
        asked = [member for mention in query.reading.objects for member in mention.sense.members]
        used = np.setdiff1d(vocabulary.families, vocabulary.families[asked])
        return used, weights[used]

    def seen_objects(self, query: Query, gallery: Gallery) -> Terms:
        used, weights = self.wanted_objects(query, gallery)
        names = [gallery.vocabulary.objects[family].name for family in used]
        return Terms(OBJECTS, names, gallery.presence[:, used] * weights)
