"""The API's answers: the commands' own results, with what the page needs beside them."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from ...indexing.collection import Collection
from ...indexing.gallery import Gallery
from ...ontology.vocabulary import OBJECT, PLACE
from ...retrieval.matching import matched
from ...retrieval.methods import METHODS
from ...runtime.errors import UsageError
from ..inspect import reported as inspection_of
from ..querying import rankings
from ..reports import plain
from ..search import reported
from .shelf import Edition, id_of


class Filters(BaseModel):
    with_: list[str] = Field([], alias="with", max_length=50)
    without: list[str] = Field([], max_length=50)
    class_: list[str] = Field([], alias="class", max_length=50)
    top: int = Field(10, ge=1, le=10_000)


class Asked(Filters):
    text: str | None = None
    scene: str | None = Field(None, description="the id of a scene in the library")
    picture: str | None = Field(None, description="the id of an uploaded picture")
    method: str | None = None


class Page(Filters):
    skip: int = Field(0, ge=0)


def searched(edition: Edition, asked: Asked, picture: np.ndarray | None) -> dict[str, Any]:
    if asked.method not in (None, *METHODS):  # a request must not name a file of code
        raise UsageError(f"Unknown method {asked.method!r}.")
    if picture is not None and asked.scene:
        raise UsageError("Give a picture or a scene, not both.")
    scene = edition.gallery.paths[edition.number(asked.scene)] if asked.scene else None
    (rank,) = rankings(
        [] if picture is None else [picture],
        scene,
        asked.text,
        edition.gallery,
        (asked.with_, asked.without, asked.class_),
        asked.top,
        asked.method,
    )
    found = plain(reported(ranking := rank()))
    found["results"] = [
        plain(result)
        | {"id": id_of(result.path)}
        | dict(zip(("view", "objects"), matched(ranking, number), strict=True))
        for number, result in zip(ranking.scenes, ranking.results, strict=True)
    ]
    return found


def summary(gallery: Gallery, scene: int) -> dict[str, Any]:
    path = gallery.paths[scene]
    basis = gallery.basis_of(scene)
    return {"id": id_of(path), "path": path, "class": gallery.class_of(scene), "basis": basis}


def listing(gallery: Collection, page: Page) -> dict[str, Any]:
    """By the very counts of the tree: a class here does not include its kinds."""
    chosen, lexicon = np.ones(len(gallery), bool), gallery.lexicon
    if page.class_:
        numbers = gallery.vocabulary.place_numbers
        names = [w if w in numbers else lexicon.meaning(w, PLACE).name for w in page.class_]
        chosen = np.isin(gallery.classes, [numbers.get(name, -1) for name in names])
    for words, wanted in ((page.with_, True), (page.without, False)):
        for word in words:
            own = gallery.vocabulary.object_numbers.get(word)
            kinds = list(lexicon.meaning(word, OBJECT).members) if own is None else [own]
            chosen &= gallery.holding(kinds) == wanted
    scenes = np.flatnonzero(chosen)
    shown = scenes[page.skip :][: page.top]
    return {"total": len(scenes), "scenes": [summary(*gallery.locate(n)) for n in shown]}


def described(gallery: Gallery, scene: int) -> dict[str, Any]:
    """The fields of `inspect`, from the stored record."""
    record, words, path = gallery.record(scene), gallery.vocabulary, Path(gallery.paths[scene])
    found = inspection_of(path, record.triangles, gallery.votes.shares[scene], record.graph, words)
    ballots = gallery.view_classes[scene]
    if len(ballots) != len(record.cameras):  # a model with views of its own
        ballots = gallery.untrained.view_classes[scene]
    views = [
        {
            "class": words.places[own.argmax()].name,
            "probability": float(own.max()),
            "inside": c.inside,
        }
        for own, c in zip(ballots, record.cameras, strict=False)
    ]
    return plain(found) | summary(gallery, scene) | {"views": views}


def overview(gallery: Collection) -> dict[str, Any]:
    words, sizes = gallery.vocabulary, gallery.occurrence.scenes
    held = np.flatnonzero(gallery.occurrence.counts.any(axis=1))
    return {
        "scenes": len(gallery),
        "classes": [words.places[n].name for n in np.argsort(-sizes, kind="stable") if sizes[n]],
        "objects": sorted(words.objects[n].name for n in held),
        "places": sorted(words.place_numbers),
    }
