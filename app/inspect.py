"""The `inspect` command."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..encoding.prototypes import Prototypes
from ..indexing.describing import Describer
from ..indexing.finding import absolute
from ..indexing.library import opened
from ..indexing.updating import place_in_name
from ..ontology.own_words import extended, read_vocabulary
from ..ontology.vocabulary import Vocabulary
from ..retrieval.query import picture_query
from ..runtime.engine import SCENE_PICTURES, engine_for
from ..runtime.errors import UsageError
from ..runtime.output import PICTURES, PathLike, listed, output_path, write_graphml
from ..scenes import pictures
from ..scenes.formats.side_files import SideFiles
from ..semantic.graph import SceneGraph
from ..semantic.vote import classify_views
from .reports import HIDDEN, OnError, Pictured, each, warn
from .settings import settings_for, texture_folders

VOTES_SHOWN, GRAPH_SIDE = 0.01, 760


@dataclass(frozen=True)
class InspectedObject:
    id: int
    label: str
    synset: str | None
    score: float
    box: list[list[float]]  # low and high corner: the file's world coordinates, or its pixels
    source: str


@dataclass(frozen=True)
class Relation:
    subject: int  # an object's id
    predicate: str
    object: int


@dataclass(frozen=True)
class Inspection(Pictured):
    path: str
    triangles: int  # 0 for a picture
    class_: str
    votes: dict[str, float]  # each class's share, largest first
    objects: list[InspectedObject]
    relations: list[Relation]
    graph: SceneGraph = field(metadata=HIDDEN, repr=False)

    def to_networkx(self) -> Any:
        return self.graph.to_networkx()


def inspect(
    *files: PathLike,
    ignore_names: bool | None = None,
    detector: PathLike | None = None,
    views: str | None = None,
    vocabulary: PathLike | None = None,
    library: PathLike | None = None,
    up: str | None = None,
    textures: PathLike | Sequence[PathLike] = (),
    out: PathLike | Sequence[PathLike] = (),
    on_error: OnError = None,
) -> list[Inspection]:
    """The class, objects and relations of each scene or picture.

    `library` lends its settings and words. `out` names pictures or GraphML files to write, with
    `{name}` standing for each input's name.
    """
    paths = [absolute(file) for file in files]
    outputs = outputs_for(paths, out)
    stored, known = None, Prototypes(Vocabulary())
    if library:
        with opened(library) as store:
            stored, known = store.settings(), store.prototypes()
    words = extended(known.vocabulary, read_vocabulary(absolute(vocabulary)) if vocabulary else [])
    engine = engine_for(len(paths), SCENE_PICTURES)
    settings = settings_for(stored, detector, ignore_names, views)
    settings = replace(settings, textures=texture_folders(textures) + settings.textures)
    describer = Describer(settings, Prototypes(words, known.own), engine)

    def one(path: Path) -> Inspection:
        is_picture = path.suffix.lower() in pictures.SUFFIXES
        drawn = [out for out in outputs[path] if out.suffix.lower() in PICTURES]
        if is_picture:
            inspection = inspect_picture(path, describer, drawn)
        else:
            inspection = inspect_scene(path, describer, drawn, up)
        for out in set(outputs[path]).difference(drawn):
            write_graphml(inspection.to_networkx(), out)
        return inspection

    return list(each(one, paths, engine.streams, on_error))


def outputs_for(
    paths: Sequence[Path], out: PathLike | Sequence[PathLike]
) -> dict[Path, list[Path]]:
    outputs = {
        path: [
            output_path(str(name).replace("{name}", path.stem), (*PICTURES, ".graphml"), paths)
            for name in listed(out)
        ]
        for path in paths
    }
    names = [name for own in outputs.values() for name in own]
    if len(set(names)) < len(names):
        raise UsageError(
            "Several files would share one output. Put {name} in --out; their names must differ."
        )
    return outputs


def inspect_scene(
    path: Path, describer: Describer, drawn: Sequence[Path], up: str | None
) -> Inspection:
    side_files = SideFiles(path, describer.settings.textures)
    (seen, record), vocabulary = (
        describer.examine(path, side_files, up),
        describer.prototypes.vocabulary,
    )
    warn(side_files.warnings())
    shares = record.votes(describer.prototypes, place_in_name(path, describer.lexicon)).shares[0]
    inspection = reported(path, record.triangles, shares, record.graph, vocabulary)
    for out in drawn:
        from ..drawing.inspection import save_scene

        views = classify_views(record.embeddings, describer.prototypes)
        ballots = [vocabulary.places[place].name for place in views.argmax(axis=1)]
        save_scene(seen, ballots, record.graph, f"{path.name}: {inspection.class_}", out)
    return inspection


def inspect_picture(path: Path, describer: Describer, drawn: Sequence[Path]) -> Inspection:
    prototypes, pixels = describer.prototypes, pictures.read_picture(path)
    query = picture_query(
        str(path), pixels, prototypes, describer.settings.detector, describer.engine
    )
    size = pictures.upright_size(path)
    objects = [replace(found, box=found.box * size) for found in query.objects]
    graph = SceneGraph(objects, np.empty((0, 3), int))
    inspection = reported(path, 0, query.classes, graph, prototypes.vocabulary)
    for out in drawn:
        from ..drawing.inspection import save_picture

        save_picture(pixels, query.objects, f"{path.name}: {inspection.class_}", out)
    return inspection


def reported(
    path: Path, triangles: int, shares: np.ndarray, graph: SceneGraph, vocabulary: Vocabulary
) -> Inspection:
    order = np.argsort(-shares, kind="stable")[: max(1, np.count_nonzero(shares >= VOTES_SHOWN))]
    votes = {vocabulary.places[place].name: float(shares[place]) for place in order}
    objects = [
        InspectedObject(
            number, found.label, found.synset, found.score, found.box.tolist(), found.source
        )
        for number, found in enumerate(graph.objects)
    ]
    relations = [Relation(*triple) for triple in graph.triples()]
    found = Inspection(str(path), triangles, next(iter(votes)), votes, objects, relations, graph)
    return found.pictured(partial(drawn_graph, graph, f"{path.name}: {found.class_}"))


def drawn_graph(graph: SceneGraph, title: str) -> Image.Image:
    from ..drawing.plots import graph_picture

    return graph_picture(graph, GRAPH_SIDE, title)
