"""A picture, or a folder of views that someone else rendered, through the networks."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..detection.detections import NOTHING
from ..detection.in_pictures import picture_objects
from ..detection.objects import Found
from ..detection.weights import NONE
from ..detection.yolo import yolo
from ..encoding.encoder import picture_encoder, squared
from ..encoding.prototypes import Prototypes
from ..runtime.engine import Engine
from ..scenes.pictures import read_picture
from ..semantic.graph import SceneGraph
from .record import Record


def examine_picture(
    pixels: np.ndarray, prototypes: Prototypes, detector: str, engine: Engine
) -> tuple[np.ndarray, list[Found]]:
    """Its embedding, (1, 768), and its objects."""
    encoder = picture_encoder(engine)
    tokens = encoder.tokens(squared(pixels)[None])[0]
    model = None if detector == NONE else yolo(detector, engine)
    detections, classes = (model.detect(pixels), model.names) if model else (NOTHING, ())
    return encoder.pool(tokens), picture_objects(encoder, tokens, detections, classes, prototypes)


def examine_views(
    files: list[Path], prototypes: Prototypes, detector: str, engine: Engine
) -> Record:
    """With no depth to match objects by, each kind counts as often as any one view shows it."""
    seen = [examine_picture(read_picture(file), prototypes, detector, engine) for file in files]
    most: dict[str, list[Found]] = {}
    for _, objects in seen:
        by_label = defaultdict(list)
        for found in objects:
            by_label[found.label].append(replace(found, box=np.zeros((2, 3))))
        most |= {k: v for k, v in by_label.items() if len(v) > len(most.get(k, []))}
    graph = SceneGraph([one for some in most.values() for one in some], np.empty((0, 3), int))
    return Record(0, [], np.vstack([embedding for embedding, _ in seen]), graph)
