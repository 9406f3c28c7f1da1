"""The terms for what a sentence asks for: objects, their counts, and relations between them."""

import numpy as np

from ..indexing.gallery import Gallery
from ..ontology.lexicon import Sense
from ..semantic.relations import PREDICATES
from .method import OBJECTS, RELATIONS, Request, Terms
from .reading import Link, Mention

SURPLUS = 0.25  # of the term, for more objects than were asked for


def rows_of(sense: Sense, gallery: Gallery) -> np.ndarray:
    return np.flatnonzero(np.isin(gallery.object_kind, sense.members))


def shares_of(mention: Mention, nth: np.ndarray) -> np.ndarray:
    """What the score of a scene's surest object of the kind counts for, and of its next ones."""
    count, exact = mention.count or 1, mention.count is not None and not mention.at_least
    return np.where(nth < count, 1 / count, -SURPLUS * exact * (nth == count))


def object_terms(mention: Mention, gallery: Gallery, weight: float) -> Terms:
    """The mean score of the surest objects of the kind, as many as were asked for."""
    rows, count = rows_of(mention.sense, gallery), mention.count or 1
    rows = rows[np.lexsort((-gallery.objects["score"][rows], gallery.object_scene[rows]))]
    scene, score = gallery.object_scene[rows], gallery.objects["score"][rows]
    nth = np.arange(len(rows)) - np.searchsorted(scene, scene)
    strength = np.bincount(scene, score * shares_of(mention, nth), len(gallery))
    holds = np.bincount(scene, minlength=len(gallery)) >= count
    return request(OBJECTS, mention, weight, strength, holds, rows)


def relation_terms(link: Link, gallery: Gallery, weight: float) -> Terms:
    """The score of the less sure object, in the surest pair."""
    subject, predicate, target = gallery.relations.T
    kind, score = gallery.object_kind, gallery.objects["score"]
    found = predicate == PREDICATES.index(link.predicate)
    for rows, sense in (subject, link.subject), (target, link.target):
        found &= np.isin(kind, sense.members)[rows]
    pairs = gallery.relations[found, ::2]
    strength = np.zeros(len(gallery))
    np.maximum.at(strength, gallery.object_scene[pairs[:, 0]], score[pairs].min(axis=1))
    return request(RELATIONS, link, weight, strength, strength > 0, pairs.ravel())


def request(
    kind: str,
    asked: Mention | Link,
    weight: float,
    strength: np.ndarray,
    holds: np.ndarray,
    rows: np.ndarray,
) -> Terms:
    name, value = (f"no {asked.label}", 1 - strength) if asked.negated else (asked.label, strength)
    return Terms(
        kind, [name], weight * value[:, None], Request(asked.spoken, not asked.negated, holds, rows)
    )
