"""A method's scores from a catalogue's tables alone: rough for every slot, or close for some."""

from functools import cached_property, partial

import numpy as np

from ..indexing.catalogue import Catalogue, Snapshot
from ..indexing.codes import Codes
from ..indexing.columns import NTH
from ..ontology.vocabulary import Vocabulary
from ..runtime.parallel import at_once, threads_for
from ..semantic.relations import PREDICATES, link_key
from ..semantic.rows import Rows
from .baselines.cosine import Cosine
from .drf import DRF
from .method import Cosines
from .query import Query
from .reading import Link, Mention
from .requests import shares_of
from .semantic import Semantic

WORTH_A_THREAD = 700  # scenes
FAINT = 0.01  # a class that weighs less is left out of the rough scores
FAINT_IN_TEXT = 0.04  # where the views' cells are further off than that anyway


class Estimate:
    def __init__(self, query: Query, catalogue: Catalogue, method: Semantic | Cosine) -> None:
        if isinstance(method, DRF) and not method.knows(query, catalogue):
            catalogue = catalogue.untrained
        self.query, self.method = query, method
        self.snapshot, self.votes, words = catalogue.snapshot, catalogue.votes, catalogue.vocabulary
        # Weights for the tables of the same names.
        self.profiles, self.shares = np.zeros((2, len(words.places)), np.float32)
        self.presence = np.zeros(len(words.objects), np.float32)
        if isinstance(method, Semantic):
            self.profiles += method.wanted_classes(query, catalogue)
            for place, weight in method.wide_places(query):
                self.shares[list(place.sense.members)] += weight
            np.put(self.presence, *method.wanted_objects(query, catalogue))
        self._words = words
        self.rough, of_cells = at_once(self.of_classes, self.of_cells)
        self.rough += of_cells

    @cached_property
    def asked(self) -> np.ndarray:
        """The terms for the objects and relations that the sentence names, which are exact."""
        method, reading, snapshot = self.method, self.query.reading, self.snapshot
        total = np.broadcast_to(np.float32(0), len(snapshot.ids))
        if isinstance(method, Cosine):
            return total
        requests: list[Mention | Link] = [*reading.objects, *reading.links]
        for asked in requests:
            if isinstance(asked, Link):
                weight, strength = method.relations, link_strength(asked, snapshot, self._words)
            else:
                weight, strength = method.asked, object_strength(asked, snapshot, self._words)
            if asked.negated:
                np.subtract(1, strength, out=strength)
            strength *= weight
            total = np.add(strength, total, out=strength)
        return total

    def of_views(self, cosines: Cosines) -> np.ndarray | float:
        return sum(terms.values[:, 0] for terms in self.method.view_terms(self.query, cosines))

    def of_cells(self) -> np.ndarray:
        """A view is taken for the mean of its cell, and so are the objects that go with it."""
        snapshot = self.snapshot
        values = snapshot.cell_presence @ self.presence
        return snapshot.best_cell(values + self.of_views(lambda v: snapshot.cell_views @ v.T))

    def of_classes(self) -> np.ndarray:
        """With the requests."""
        total, faint = self.asked.copy(), FAINT if self.query.sentence is None else FAINT_IN_TEXT
        tables = self.votes.notable_profiles, self.votes.notable_shares
        for table, weights in zip(tables, (self.profiles, self.shares), strict=True):
            table.add_to(total, used := np.flatnonzero(abs(weights) > faint), weights[used])
        return total

    def close(self, slots: np.ndarray) -> np.ndarray:
        """Off only by the rounding of the codes."""
        shares = np.array_split(slots, threads_for(len(slots) // WORTH_A_THREAD))
        return np.concatenate(at_once(*(partial(self._close, own) for own in shares)))

    def _close(self, slots: np.ndarray) -> np.ndarray:
        snapshot = self.snapshot

        def product(codes: Codes, weights: np.ndarray) -> np.ndarray | float:
            return codes.products(weights[None], slots)[:, 0] if weights.any() else 0.0

        def cosines(vectors: np.ndarray) -> np.ndarray:
            sizes = snapshot.view_counts[slots]
            ends = np.cumsum(sizes)
            rows = (snapshot.view_ends[slots] - ends).repeat(sizes) + np.arange(sizes.sum())
            views = Rows(snapshot.views.products(vectors, rows), ends - sizes)
            return views.best(views.values)

        objects = product(snapshot.presence, self.presence)
        if isinstance(self.method, DRF):
            objects *= product(self.votes.profiles, self.query.classes)
        classes = product(self.votes.profiles, self.profiles)
        classes += product(self.votes.shares, self.shares)
        return self.asked[slots] + classes + objects + self.of_views(cosines)


def object_strength(mention: Mention, snapshot: Snapshot, vocabulary: Vocabulary) -> np.ndarray:
    members = np.array(mention.sense.members)
    broadest = members[vocabulary.object_kinds[np.ix_(members, members)].sum(axis=0) == 1]
    shares = np.trim_zeros(shares_of(mention, np.arange(NTH))).astype(np.float32)
    keys = (broadest[:, None] * NTH + np.arange(len(shares))).ravel()
    if len(broadest) > 1:  # such as "seats", whose kinds must be ranked together
        return shares @ snapshot.objects.highest(keys, len(shares))
    snapshot.objects.add_to(strength := np.zeros(len(snapshot.ids), np.float32), keys, shares)
    return strength


def link_strength(link: Link, snapshot: Snapshot, vocabulary: Vocabulary) -> np.ndarray:
    subjects, targets = np.ix_(link.subject.members, link.target.members)
    keys = link_key(subjects, PREDICATES.index(link.predicate), targets, len(vocabulary.objects))
    return snapshot.links.highest(snapshot.links.among(keys.ravel()))[0]
