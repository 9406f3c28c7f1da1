"""The `search` command."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ..indexing.collection import Collection
from ..indexing.finding import absolute
from ..indexing.opening import collection_at
from ..retrieval.method import Method
from ..retrieval.ranker import ranker_for
from ..retrieval.ranking import Ranking, Result
from ..runtime.errors import UsageError
from ..runtime.output import PICTURES, PathLike, listed, output_path
from .querying import Picture, rankings
from .reports import OnError, Pictured

CLASSES_SHOWN, SHEET_QUERIES = 5, 12


@dataclass(frozen=True)
class ClassGuess:
    label: str
    probability: float


@dataclass(frozen=True)
class Word:
    """How one part of the text was understood."""

    phrase: str
    kind: str  # place, object, relation or unknown
    label: str | None
    synset: str | None = None
    negated: bool = False
    count: int | None = None
    nearest: Sequence[str] = ()  # known words, for an unknown one


@dataclass(frozen=True)
class SearchResult(Pictured):
    query: str
    text: str
    classes: list[ClassGuess]
    objects: list[str]  # seen in the query
    reading: list[Word]
    results: list[Result]
    weak: bool  # even the best result matches poorly


def open_library(library: PathLike | Collection) -> Collection:
    """Pass what this gives to `search`, `tree` or `relate`, to spare opening the library again."""
    scenes = as_ranked(library)
    scenes.warm_up()
    return scenes


def as_ranked(library: PathLike | Collection) -> Collection:
    """With the classes that its own model gives."""
    if isinstance(library, Collection):
        return library
    return ranker_for(collection_at(library)).gallery


def search(
    *images: Picture,
    library: PathLike | Collection,
    text: str | None = None,
    scene: PathLike | None = None,
    top: int = 10,
    method: str | Method | None = None,
    model: PathLike | None = None,
    with_: str | Sequence[str] = (),
    without: str | Sequence[str] = (),
    class_: str | Sequence[str] = (),
    under: PathLike | Sequence[PathLike] = (),
    up: str | None = None,
    exact: bool = False,
    out: PathLike | None = None,
    on_error: OnError = None,
) -> list[SearchResult]:
    """Rank a library's scenes: one result for each image and for `scene`, or else for `text`.

    Beside an image or scene, `text` refines it. `with_`, `without`, `class_` and `under` filter;
    `out` names a result sheet. An unreadable query raises, unless `on_error` takes it.
    The method is that of `model`, or of the library's model, or else "semantic". `exact`
    scores every scene of a large library, and not only the likely ones.
    """
    if top < 1:
        raise UsageError("--top must be at least 1.")
    words = listed(with_), listed(without), listed(class_)
    if text is None and len(images) == 1 and is_sentence(images[0]):
        text, images = str(images[0]), images[1:]
    files = [absolute(item) for item in (*images, scene) if isinstance(item, str | os.PathLike)]
    sheet = output_path(out, PICTURES, files) if out else None
    scenes = library if isinstance(library, Collection) else collection_at(library)
    found = rankings(
        images,
        scene,
        text,
        scenes,
        words,
        top,
        method,
        model=model,
        under=listed(under),
        up=up,
        exact=exact,
        on_error=on_error,
    )
    return reported_all(found, sheet)


def is_sentence(item: Picture) -> bool:
    """So that `search "a kitchen"` works. A mistyped file name is still an error."""
    return isinstance(item, str) and not re.search(r"[/\\]|\.\w", item) and not os.path.exists(item)  # noqa: PTH110


def reported_all(found: Iterable[Callable[[], Ranking]], sheet: Path | None) -> list[SearchResult]:
    results: list[SearchResult] = []
    drawn: list[Ranking] = []
    for rank in found:
        results.append(reported(ranking := rank()).pictured(partial(sheet_again, rank)))
        drawn += [ranking] if sheet and len(drawn) < SHEET_QUERIES else []
    if sheet and drawn:
        from ..drawing.panels import save
        from ..drawing.results import result_sheet

        save(result_sheet(drawn), sheet)
    return results


def sheet_again(rank: Callable[[], Ranking]) -> Image.Image:
    from ..drawing.results import result_sheet

    return result_sheet([rank()])


def reported(ranking: Ranking) -> SearchResult:
    query, gallery, places = ranking.query, ranking.gallery, ranking.gallery.vocabulary.places
    likeliest = np.argsort(-query.classes, kind="stable")[:CLASSES_SHOWN]
    classes = [
        ClassGuess(places[n].name, float(query.classes[n])) for n in likeliest if query.classes[n]
    ]
    reading = [
        Word(m.phrase, m.sense.kind, m.sense.name, m.sense.synset, m.negated, m.count)
        for m in query.reading.places + query.reading.objects
    ]
    reading += [Word(k.label, "relation", k.label, negated=k.negated) for k in query.reading.links]
    reading += [
        Word(word, "unknown", None, nearest=gallery.lexicon.nearest(word))
        for word in query.reading.unknown[:CLASSES_SHOWN]
    ]
    objects = list(dict.fromkeys(found.label for found in query.objects))
    return SearchResult(
        query.name, query.text, classes, objects, reading, ranking.results, ranking.weak
    )
