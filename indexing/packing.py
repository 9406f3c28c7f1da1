"""A record's arrays as the library stores them: little-endian, one row after another."""

from collections.abc import Callable, Mapping

import numpy as np

from ..detection.objects import Found
from ..encoding.encoder import WIDTH
from ..scenes.camera import Camera
from ..semantic.graph import SceneGraph
from .record import Record

CAMERA = np.dtype([("position", "<f8", 3), ("angles", "<f8", 3), ("inside", "?"), ("cut", "<f8")])
EMBEDDING = np.dtype(("<f2", WIDTH))
OBJECT = np.dtype([("label", "<u4"), ("score", "<f4"), ("views", "<u8"), ("box", "<f8", (2, 3))])
RELATION = np.dtype(("<u2", 3))

Label = tuple[str, str, str]  # an object's label, synset and source


def pack(record: Record, label_number: Callable[[Label], int]) -> tuple[object, ...]:
    """The columns from `triangles` to `relations`."""
    cameras = [
        (
            c.position,
            (c.azimuth, c.elevation, c.field),
            c.inside,
            np.nan if c.cut is None else c.cut,
        )
        for c in record.cameras
    ]
    objects = [
        (label_number((o.label, o.synset or "", o.source)), o.score, o.views, o.box)
        for o in record.graph.objects
    ]
    return (
        record.triangles,
        np.array(cameras, CAMERA).tobytes(),
        record.embeddings.astype(EMBEDDING.base).tobytes(),
        np.array(objects, OBJECT).tobytes(),
        record.graph.relations.astype(RELATION.base).tobytes(),
    )


def unpack(columns: tuple, labels: Mapping[int, Label]) -> Record:
    triangles, cameras, embeddings, objects, relations = columns
    found = []
    for number, score, views, box in np.frombuffer(objects, OBJECT).tolist():
        label, synset, source = labels[number]
        found.append(Found(label, synset or None, score, box, source, views))
    return Record(
        triangles,
        [
            Camera(position, azimuth, elevation, field, inside, None if np.isnan(cut) else cut)
            for position, (azimuth, elevation, field), inside, cut in np.frombuffer(
                cameras, CAMERA
            ).tolist()
        ],
        np.frombuffer(embeddings, EMBEDDING).astype(np.float32),
        SceneGraph(found, np.frombuffer(relations, RELATION).astype(int)),
    )
