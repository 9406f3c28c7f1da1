"""What the names of a file's nodes say of its things."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..ontology.lexicon import Lexicon, Sense, words_of
from ..ontology.vocabulary import OBJECT
from ..scenes.scene import Scene

PRIMITIVE = "box"  # a modeller's `Box001` may be anything
SURROUNDING = 3  # a group with more times a thing's surface than this is named for something else


def named_as(
    scene: Scene, things: Sequence[np.ndarray], lexicon: Lexicon
) -> Iterator[Sense | None]:
    """For each thing's faces, the object that its nearest telling node is named for."""
    areas: Counter[tuple[str, ...]] = Counter()
    for chain, area in zip(scene.nodes, np.bincount(scene.face_mesh, scene.areas), strict=False):
        areas.update({chain[:depth]: area for depth in range(len(chain) + 1)})
    for faces in things:
        chain = scene.nodes[np.bincount(scene.face_mesh[faces], scene.areas[faces]).argmax()]
        most = SURROUNDING * scene.areas[faces].sum()
        nodes = [chain[:depth] for depth in range(len(chain), 0, -1)]
        # A mesh may hold all the chairs, but the one mesh of a whole room names none of its things.
        telling = [
            n for n in nodes if areas[n] <= most or (n == chain and areas[n] < areas[()] / 2)
        ]
        names = (node[-1] for node in telling if words_of(node[-1])[:1] != [PRIMITIVE])
        yield next(filter(None, (lexicon.mentioned(name, OBJECT) for name in names)), None)
