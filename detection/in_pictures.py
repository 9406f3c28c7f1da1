"""The objects in a photo or sketch: YOLO's boxes, and region labels for all that it cannot name."""

from collections.abc import Collection

import numpy as np

from ..encoding.encoder import GRID, PictureEncoder
from ..encoding.prototypes import Prototypes, softmax
from ..ontology.vocabulary import OBJECT
from .detections import Detections
from .objects import REGION, YOLO, Found
from .regions import label_regions, object_logits

YOLO_SURE = 0.4  # below this, the region in its box must agree
AGREES = 0.1
OVERRULES = 0.85  # what a region needs to name something that YOLO knows but did not see


def picture_objects(
    encoder: PictureEncoder,
    tokens: np.ndarray,
    detections: Detections,
    yolo_classes: Collection[str],
    prototypes: Prototypes,
) -> list[Found]:
    vocabulary = prototypes.vocabulary
    family_of = vocabulary.family_of

    def found(label: str, score: float, box: np.ndarray, source: str) -> Found:
        entry = vocabulary.named(OBJECT, label)
        name, synset = (entry.name, entry.synset) if entry else (str(label), None)
        return Found(name, synset, float(score), box.reshape(2, 2), source)

    objects = []
    families = np.array([vocabulary.objects[family].name for family in vocabulary.families] + [""])
    in_boxes = softmax(object_logits(encoder.pool(tokens, masks_of(detections))[1:], prototypes))
    for (label, score, box), probabilities in zip(detections, in_boxes, strict=True):
        if probabilities[families == family_of(label)].sum() >= AGREES:
            objects.append(found(label, score, box, f"{REGION}+{YOLO}"))
        elif score >= YOLO_SURE:
            objects.append(found(label, score, box, YOLO))
    seen, known = {family_of(one.label) for one in objects}, set(map(family_of, yolo_classes))
    objects += [
        found(label, score, box, REGION)
        for label, score, box in label_regions(encoder, tokens, prototypes)
        if family_of(label) not in seen and (family_of(label) not in known or score >= OVERRULES)
    ]
    return sorted(objects, key=lambda one: -one.score)


def masks_of(detections: Detections) -> np.ndarray:
    """(boxes, patches): the share of each patch in each box."""
    edges = (detections.boxes[..., None] * GRID - np.arange(GRID)).clip(0, 1)
    across, down = (edges[:, axis + 2] - edges[:, axis] for axis in (0, 1))
    return (down[:, :, None] * across[:, None]).reshape(-1, GRID**2)
