"""Region labels: naming a part of a picture by pooling only the patches that it covers."""

import cv2
import numpy as np

from ..encoding.encoder import GRID, PictureEncoder
from ..encoding.prototypes import TEMPERATURE, Prototypes, softmax
from .detections import Detections

SEED_SPREAD = 0.8  # patches round each patch that are pooled to name it
MIN_PATCHES, SURE = 3, 0.45


def coverage(regions: np.ndarray, count: int) -> np.ndarray:
    """(count, patches): the share of each patch that a region of a square label picture covers."""
    cell = np.arange(len(regions)) * GRID // len(regions)
    patch = cell[:, None] * GRID + cell
    pixels = np.bincount(((regions + 1) * GRID**2 + patch).ravel(), minlength=(count + 1) * GRID**2)
    pixels = pixels.reshape(count + 1, -1)
    return (pixels[1:] / pixels.sum(axis=0)).astype(np.float32)


def object_logits(embeddings: np.ndarray, prototypes: Prototypes) -> np.ndarray:
    """(regions, objects + 1). The last column stands for no object: a wall, the sky."""
    blank = (embeddings @ prototypes.blanks.T).max(axis=1, keepdims=True)
    return TEMPERATURE * np.hstack([embeddings @ prototypes.objects.T, blank])


def best_labels(logits: np.ndarray, prototypes: Prototypes) -> tuple[np.ndarray, np.ndarray]:
    """Each row's object, and the probability of its whole family: of chair, for an armchair."""
    family = prototypes.vocabulary.object_kinds[np.unique(prototypes.vocabulary.families)]
    probabilities = softmax(logits)[:, :-1]
    totals = probabilities @ family.T.astype(np.float32)
    return (probabilities * family[totals.argmax(axis=1)]).argmax(axis=1), totals.max(axis=1)


def label_regions(
    encoder: PictureEncoder, tokens: np.ndarray, prototypes: Prototypes
) -> Detections:
    """In a picture without masks: name each patch, join like neighbours, and name those again."""
    places = np.indices((GRID, GRID)).reshape(2, -1).T
    seeds = np.exp(-((places[:, None] - places) ** 2).sum(axis=2) / (2 * SEED_SPREAD**2))
    seeds[seeds < 0.1] = 0
    labels, scores = best_labels(
        object_logits(encoder.pool(tokens, seeds)[1:], prototypes), prototypes
    )
    families = prototypes.vocabulary.families
    grid = np.where(scores > SURE / 2, families[labels], -1).reshape(GRID, GRID)
    masks, boxes = [np.empty((0, GRID**2))], [np.empty((0, 4))]
    for family in np.unique(grid[grid >= 0]):
        _, part, stats, _ = cv2.connectedComponentsWithStats((grid == family).astype(np.uint8))
        large = np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= MIN_PATCHES) + 1
        masks.append(part.ravel() == large[:, None])
        boxes.append(np.hstack([stats[large, :2], stats[large, :2] + stats[large, 2:4]]) / GRID)
    pooled = encoder.pool(tokens, np.vstack(masks))[1:]
    labels, scores = best_labels(object_logits(pooled, prototypes), prototypes)
    names = np.array([entry.name for entry in prototypes.vocabulary.objects])
    return Detections(np.vstack(boxes), scores, names[labels])[scores > SURE]
