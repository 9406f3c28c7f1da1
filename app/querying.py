"""From what the user asks to rankings: the one way that the command, Python and the page share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image

from ..detection import weights
from ..indexing.collection import Collection
from ..indexing.finding import absolute
from ..retrieval.filters import Filters
from ..retrieval.method import Method
from ..retrieval.model import load_model
from ..retrieval.query import Query, picture_query, refined, scene_query, text_query
from ..retrieval.ranker import DEFAULT, ranker_for
from ..retrieval.ranking import Ranking
from ..runtime.engine import engine_for
from ..runtime.errors import UsageError
from ..runtime.output import PathLike
from ..runtime.parallel import one_blas_thread
from ..scenes.formats import READERS
from ..scenes.pictures import picture_of, read_picture
from .reports import OnError, each

Picture = PathLike | Image.Image | np.ndarray  # an array is as `read_picture` gives it


def rankings(
    images: Sequence[Picture],
    scene: PathLike | None,
    text: str | None,
    scenes: Collection,
    words: tuple[Sequence[str], Sequence[str], Sequence[str]],
    top: int,
    method: str | Method | None = None,
    *,
    model: PathLike | None = None,
    under: Sequence[PathLike] = (),
    up: str | None = None,
    exact: bool = False,
    on_error: OnError = None,
) -> Iterator[Callable[[], Ranking]]:
    """What makes each query's ranking, and takes little memory. `words` are for `Filters.of`."""
    if not images and scene is None and text is None:
        if not any(words):
            raise UsageError("Give a query: a picture, --text or --scene.")
        text = " with ".join([" or ".join(words[2]) or "a scene", *words[0]])
    ranker = ranker_for(scenes, method, load_model(absolute(model)) if model else None)
    if text is not None and not ranker.method.reads_text:
        if method or model:
            raise UsageError(f"{ranker.name} cannot read a text. Use --method drf or semantic.")
        ranker = ranker_for(scenes, DEFAULT)
    filters = Filters.of(ranker.gallery, *words, under)
    for query in queries(images, scene, text, ranker.gallery, on_error, up):
        for seen in each(ranker.seen, [query], 1, on_error):
            yield partial(ranker.rank, seen.lightened(), filters, top, exact)


def queries(
    images: Sequence[Picture],
    scene: PathLike | None,
    text: str | None,
    gallery: Collection,
    on_error: OnError = None,
    up: str | None = None,
) -> Iterator[Query]:
    if not images and scene is None:
        with one_blas_thread():
            query = text_query(text or "", gallery.lexicon, gallery.prototypes)
        yield query
        return
    items = [*images, scene] if scene else images
    engine, detector = engine_for(len(items)), weights.recorded(gallery.settings.detector)
    prototypes, settings = gallery.prototypes, replace(gallery.settings, detector=detector)

    def query_of(item: Picture) -> Query:
        with one_blas_thread() if engine.streams == 1 else nullcontext():
            return seen_in(item)

    def seen_in(item: Picture) -> Query:
        if isinstance(item, Image.Image | np.ndarray):
            pixels = picture_of(item) if isinstance(item, Image.Image) else item
            return picture_query("picture", pixels, prototypes, detector, engine)
        path = absolute(item)
        if item is not scene and path.suffix.lower() not in READERS:
            return picture_query(str(path), read_picture(path), prototypes, detector, engine)
        from ..indexing.describing import Describer  # the renderer is slow to import
        from ..scenes.renderer import Renderer

        if up is None and (known := gallery.number_of(str(path))) is not None:
            holder, known = gallery.locate(known)
            if holder.is_current(known):
                record = holder.record(known)
                pixels = Renderer(holder.load(known)).view(record.cameras[0]).pixels
                return scene_query(str(path), record, prototypes, pixels)
        seen, record = Describer(settings, prototypes, engine).examine(path, up=up)
        return scene_query(str(path), record, prototypes, seen.views[0].pixels)

    for query in each(query_of, items, engine.streams, on_error):
        yield query if text is None else refined(query, text, gallery.lexicon)
