"""The `search` command."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from ..detection import weights
from ..indexing.finding import absolute
from ..indexing.gallery import Gallery
from ..ontology.lexicon import Sense
from ..ontology.vocabulary import OBJECT, PLACE
from ..retrieval.method import Method
from ..retrieval.model import load_model
from ..retrieval.query import Query, picture_query, refined, scene_query, text_query
from ..retrieval.ranker import DEFAULT, ranker_for
from ..retrieval.ranking import Ranking, Result, having, rank
from ..runtime.errors import InputError, UsageError
from ..runtime.output import PICTURES, PathLike, listed, output_path
from ..runtime.parallel import threads_for
from ..scenes.formats import READERS
from ..scenes.pictures import picture_of, read_picture
from .reports import OnError, each

CLASSES_SHOWN, SHEET_QUERIES = 5, 12
Picture = PathLike | Image.Image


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
class SearchResult:
    query: str
    text: str
    classes: list[ClassGuess]
    objects: list[str]  # seen in the query
    reading: list[Word]
    results: list[Result]
    weak: bool  # even the best result matches poorly


def open_library(library: PathLike | Gallery) -> Gallery:
    """A library in memory. Pass it to `search`, `tree` or `relate` to spare loading it again."""
    return library if isinstance(library, Gallery) else ranker_for(Gallery.open(library)).gallery


def search(
    *images: Picture,
    library: PathLike | Gallery,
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
    out: PathLike | None = None,
    on_error: OnError = None,
) -> list[SearchResult]:
    """Rank a library's scenes: one result for each image and for `scene`, or else for `text`.

    Beside an image or scene, `text` refines it. `with_`, `without`, `class_` and `under` filter;
    `out` names a result sheet. An unreadable query raises, unless `on_error` takes it.
    The method is that of `model`, or of the library's model, or else "semantic".
    """
    if top < 1:
        raise UsageError("--top must be at least 1.")
    filters = [
        [words] if isinstance(words, str) else list(words) for words in (with_, without, class_)
    ]
    if text is None and len(images) == 1 and is_sentence(images[0]):
        text, images = str(images[0]), images[1:]
    if not images and scene is None and text is None:
        if not any(filters):
            raise UsageError("Give a query: a picture, --text or --scene.")
        text = " with ".join([" or ".join(filters[2]) or "a scene", *filters[0]])
    files = [
        absolute(item) for item in (*images, scene) if item and not isinstance(item, Image.Image)
    ]
    sheet = output_path(out, PICTURES, files) if out else None
    gallery = library if isinstance(library, Gallery) else Gallery.open(library)
    ranker = ranker_for(gallery, method, load_model(absolute(model)) if model else None)
    if text is not None and not ranker.method.reads_text:
        if method or model:
            raise UsageError(f"{ranker.name} cannot read a text. Use --method drf or semantic.")
        ranker = ranker_for(gallery, DEFAULT)
    gallery = ranker.gallery
    allowed = filtered(gallery, *filters) & lying_under(gallery, listed(under))
    results = []
    drawn: list[Ranking] = []
    for query in queries(images, scene, text, gallery, on_error, up):
        for seen in each(ranker.seen, [query], 1, on_error):
            ranking = rank(seen, gallery, ranker.method, allowed, top)
            results.append(reported(ranking, gallery))
            drawn += [ranking] if sheet and len(drawn) < SHEET_QUERIES else []
    if sheet and drawn:
        draw(drawn, gallery, sheet)
    return results


def is_sentence(item: Picture) -> bool:
    """So that `search "a kitchen"` works. A mistyped file name is still an error."""
    return isinstance(item, str) and not re.search(r"[/\\]|\.\w", item) and not os.path.exists(item)  # noqa: PTH110


def draw(rankings: Sequence[Ranking], gallery: Gallery, path: Path) -> None:
    from ..drawing.panels import save
    from ..drawing.results import result_sheet

    save(result_sheet(rankings, gallery), path)


def filtered(
    gallery: Gallery, with_: Iterable[str], without: Iterable[str], classes: Iterable[str]
) -> np.ndarray:
    """Which scenes have all of `with_`, none of `without`, and one of `classes`."""
    places = [gallery.lexicon.meaning(word, PLACE) for word in classes]
    allowed = np.any([having(p, gallery) for p in places] or [np.ones(len(gallery))], axis=0)
    setting: Sense | None = places[0] if places else None
    for words, wanted in ((with_, True), (without, False)):
        for word in words:
            allowed &= having(gallery.lexicon.meaning(word, OBJECT, setting), gallery) == wanted
    return allowed


def lying_under(gallery: Gallery, folders: Sequence[PathLike]) -> np.ndarray:
    starts = tuple(os.path.join(absolute(folder), "") for folder in folders)  # noqa: PTH118
    allowed = np.array([path.startswith(starts or "") for path in gallery.paths])
    if not allowed.any():
        raise InputError(f"{gallery.folder} has no scene under {starts[0]}.")
    return allowed


def queries(
    images: Sequence[Picture],
    scene: PathLike | None,
    text: str | None,
    gallery: Gallery,
    on_error: OnError = None,
    up: str | None = None,
) -> Iterator[Query]:
    if not images and scene is None:
        yield text_query(text or "", gallery.lexicon, gallery.prototypes)
        return
    items = [*images, scene] if scene else images
    threads, detector = threads_for(len(items)), weights.recorded(gallery.settings.detector)
    prototypes, settings = gallery.prototypes, replace(gallery.settings, detector=detector)

    def query_of(item: Picture) -> Query:
        if isinstance(item, Image.Image):
            return picture_query("picture", picture_of(item), prototypes, detector, threads)
        path = absolute(item)
        if item is not scene and path.suffix.lower() not in READERS:
            return picture_query(str(path), read_picture(path), prototypes, detector, threads)
        from ..indexing.describing import Describer  # the renderer is slow to import

        seen, record = Describer(settings, prototypes, threads).examine(path, up=up)
        return scene_query(str(path), record, prototypes, seen.views[0].pixels)

    for query in each(query_of, items, threads, on_error):
        yield query if text is None else refined(query, text, gallery.lexicon)


def reported(ranking: Ranking, gallery: Gallery) -> SearchResult:
    query, places = ranking.query, gallery.vocabulary.places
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
