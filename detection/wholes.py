"""One object per real thing: parts that were cut apart but named alike are joined again."""

from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from ..ontology.vocabulary import Vocabulary
from ..scenes.geometry import enclosing, linked, overlaps, sizes
from .objects import Found

STRUCTURE = "structure.n.01"
TOUCH, THIN = 0.01, 0.001  # of the scene's width
WITHIN = 0.8


def wholes(objects: list[Found], vocabulary: Vocabulary, indoors: bool) -> list[Found]:
    """Joins a part within a whole of its family, such as a fireplace's grate.

    Outdoors also all land of one name, and structures of one name that touch: a castle's towers
    and walls are each "castle".
    """
    if not objects:
        return []
    boxes = np.array([one.box for one in objects])
    labels = np.array([one.label for one in objects])
    families = np.array([vocabulary.family_of(one.label) for one in objects])
    shared = overlaps(boxes[:, None], boxes)
    within = ((shared + THIN).clip(0) / (sizes(boxes)[:, None] + THIN)).prod(axis=2) > WITHIN
    joined = within & (families[:, None] == families)
    if not indoors:
        ancestors = vocabulary.taxonomy.ancestors
        built = np.array([STRUCTURE in ancestors(o.synset) if o.synset else False for o in objects])
        land = np.array([vocabulary.is_land(one.label) for one in objects])
        alike = (labels[:, None] == labels) & (land | built & (shared > -TOUCH).all(axis=2))
        joined = alike | joined & built
    group = linked(len(objects), *np.nonzero(joined))
    found = [
        whole([objects[n] for n in np.flatnonzero(group == g)]) for g in range(group.max() + 1)
    ]
    return found if indoors or len(found) == len(objects) else wholes(found, vocabulary, indoors)


def whole(parts: list[Found]) -> Found:
    """Named as the most prominent part, which comes first."""
    box = enclosing(np.array([part.box for part in parts]))
    return replace(parts[0], box=box, views=reduce(or_, (part.views for part in parts)))
