"""From what the user asks to rankings: the one way that the command, Python and the page share."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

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
from ..retrieval.ranking import Ranking, having, rank
from ..runtime.errors import InputError, UsageError
from ..runtime.output import PathLike
from ..runtime.parallel import threads_for
from ..scenes.formats import READERS
from ..scenes.pictures import picture_of, read_picture
from .reports import OnError, each

Picture = PathLike | Image.Image | np.ndarray  # an array is as `read_picture` gives it


def rankings(
    images: Sequence[Picture],
    scene: PathLike | None,
    text: str | None,
    gallery: Gallery,
    filters: Sequence[Sequence[str]],
    top: int,
    method: str | Method | None = None,
    *,
    model: PathLike | None = None,
    under: Sequence[PathLike] = (),
    up: str | None = None,
    on_error: OnError = None,
) -> Iterator[tuple[Ranking, Gallery]]:
    """Each with the gallery as its method sees it. `filters` are the arguments of `filtered`."""
    if not images and scene is None and text is None:
        if not any(filters):
            raise UsageError("Give a query: a picture, --text or --scene.")
        text = " with ".join([" or ".join(filters[2]) or "a scene", *filters[0]])
    ranker = ranker_for(gallery, method, load_model(absolute(model)) if model else None)
    if text is not None and not ranker.method.reads_text:
        if method or model:
            raise UsageError(f"{ranker.name} cannot read a text. Use --method drf or semantic.")
        ranker = ranker_for(gallery, DEFAULT)
    gallery = ranker.gallery
    allowed = filtered(gallery, *filters) & lying_under(gallery, under)
    for query in queries(images, scene, text, gallery, on_error, up):
        for seen in each(ranker.seen, [query], 1, on_error):
            yield rank(seen, gallery, ranker.method, allowed, top), gallery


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
        if isinstance(item, Image.Image | np.ndarray):
            pixels = picture_of(item) if isinstance(item, Image.Image) else item
            return picture_query("picture", pixels, prototypes, detector, threads)
        path = absolute(item)
        if item is not scene and path.suffix.lower() not in READERS:
            return picture_query(str(path), read_picture(path), prototypes, detector, threads)
        from ..indexing.describing import Describer  # the renderer is slow to import
        from ..scenes.renderer import Renderer

        if up is None and (known := gallery.current(str(path))) is not None:
            record = gallery.record(known)
            pixels = Renderer(gallery.load(known)).view(record.cameras[0]).pixels
            return scene_query(str(path), record, prototypes, pixels)
        seen, record = Describer(settings, prototypes, threads).examine(path, up=up)
        return scene_query(str(path), record, prototypes, seen.views[0].pixels)

    for query in each(query_of, items, threads, on_error):
        yield query if text is None else refined(query, text, gallery.lexicon)
