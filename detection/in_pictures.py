"""The objects in a photo or sketch: YOLO's boxes, and region labels for all that it cannot name."""

import numpy as np

from ..encoding.encoder import PictureEncoder
from ..encoding.prototypes import Prototypes
from ..ontology.vocabulary import OBJECT
from .detections import Detections, box_overlap
from .objects import REGION, YOLO, Found
from .regions import label_regions

YOLO_SURE = 0.5  # below this, a region of the same family must agree
SAME_OBJECT = 0.1  # regions are coarse, and one may span several of YOLO's boxes


def picture_objects(
    encoder: PictureEncoder, tokens: np.ndarray, detections: Detections, prototypes: Prototypes
) -> list[Found]:
    vocabulary = prototypes.vocabulary
    regions = label_regions(encoder, tokens, prototypes)

    def found(source: Detections, row: int | np.integer, evidence: str) -> Found:
        label = str(source.labels[row])
        entry = vocabulary.named(OBJECT, label)
        name, synset = (entry.name, entry.synset) if entry else (label, None)
        return Found(
            name, synset, float(source.scores[row]), source.boxes[row].reshape(2, 2), evidence
        )

    ours, theirs = ([*map(vocabulary.family_of, source.labels)] for source in (detections, regions))
    same = np.array(ours, str)[:, None] == np.array(theirs, str)
    agreed = same & (box_overlap(detections.boxes, regions.boxes) > SAME_OBJECT)
    objects = [
        found(detections, row, f"{REGION}+{YOLO}" if agrees else YOLO)
        for row, agrees in enumerate(agreed.any(axis=1))
        if agrees or detections.scores[row] >= YOLO_SURE
    ]
    objects += [found(regions, row, REGION) for row in np.flatnonzero(~agreed.any(axis=0))]
    return sorted(objects, key=lambda one: -one.score)
