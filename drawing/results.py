"""The result sheet: each query beside the best view of each of its results."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from ..indexing.gallery import Gallery
from ..retrieval.matching import matched
from ..retrieval.query import Query
from ..retrieval.ranking import Ranking, Result
from ..runtime.errors import InputError
from ..scenes.renderer import Renderer
from .panels import Panel, card, outlined, sheet
from .views import view_outlines, with_objects

COLUMNS, MAX_RESULTS = 5, 20


def result_sheet(rankings: Sequence[Ranking]) -> Image.Image:
    rows = []
    for ranking in rankings:
        pairs = list(zip(ranking.scenes, ranking.results, strict=True))[:MAX_RESULTS]
        panels = [result_panel(ranking, scene, result) for scene, result in pairs]
        lead = query_panel(ranking.query, ranking.gallery)
        for first in range(0, max(len(panels), 1), COLUMNS):
            rows.append([lead, *panels[first : first + COLUMNS]])
            lead = Panel(Image.new("RGB", (1, 1), "white"))
    return sheet(rows)


def query_panel(query: Query, gallery: Gallery) -> Panel:
    if not len(query.looks):
        return Panel(card(f"“{query.text}”"), "Query")
    place = gallery.vocabulary.places[int(query.classes.argmax())].name
    text = f"Seen as: {place}. {query.text and f'“{query.text}”'}"
    return Panel(
        with_objects(query.pictures()[0], query.objects), f"Query: {Path(query.name).name}", text
    )


def result_panel(ranking: Ranking, scene: int, result: Result) -> Panel:
    gallery = ranking.gallery
    title = f"{result.rank}. {Path(result.path).name} ({result.score:z.2f})"
    try:
        loaded = gallery.load(scene)
    except InputError:
        return Panel(card("This file cannot be opened now."), title, result.explanation.text)
    record, (best, numbers) = gallery.record(scene), matched(ranking, scene)
    objects = [(n, record.graph.objects[n].label, record.graph.objects[n]) for n in numbers]
    view = Renderer(loaded).view(record.cameras[best])
    picture = outlined(view.pixels, view_outlines(loaded, view, objects))
    return Panel(picture, title, result.explanation.text)
