"""The result sheet: each query beside the best view of each of its results."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ..indexing.gallery import Gallery
from ..retrieval.query import Query
from ..retrieval.ranking import Ranking, Result
from ..runtime.errors import InputError
from ..scenes.renderer import Renderer
from .panels import Panel, card, outlined, sheet
from .views import view_outlines, with_objects

COLUMNS, MAX_RESULTS = 5, 20


def result_sheet(rankings: Sequence[Ranking], gallery: Gallery) -> Image.Image:
    rows = []
    for ranking in rankings:
        pairs = list(zip(ranking.scenes, ranking.results, strict=True))[:MAX_RESULTS]
        panels = [result_panel(ranking, scene, result, gallery) for scene, result in pairs]
        lead = query_panel(ranking.query, gallery)
        for first in range(0, max(len(panels), 1), COLUMNS):
            rows.append([lead, *panels[first : first + COLUMNS]])
            lead = Panel(Image.new("RGB", (1, 1), "white"))
    return sheet(rows)


def query_panel(query: Query, gallery: Gallery) -> Panel:
    if query.pixels is None:
        return Panel(card(f"“{query.text}”"), "Query")
    place = gallery.vocabulary.places[int(query.classes.argmax())].name
    text = f"Seen as: {place}. {query.text and f'“{query.text}”'}"
    return Panel(with_objects(query.pixels, query.objects), f"Query: {Path(query.name).name}", text)


def result_panel(ranking: Ranking, scene: int, result: Result, gallery: Gallery) -> Panel:
    title = f"{result.rank}. {Path(result.path).name} ({result.score:z.2f})"
    try:
        loaded = gallery.load(scene)
    except InputError:
        return Panel(card("This file cannot be opened now."), title, result.explanation.text)
    record, query = gallery.record(scene), ranking.query
    first = np.searchsorted(gallery.object_scene, scene)
    asked = {int(row - first) for t in ranking.terms if t.request for row in t.request.rows}
    family = gallery.vocabulary.family_of
    seen = {family(found.label) for found in query.objects}
    objects = [
        (number, found.label, found)
        for number, found in enumerate(record.graph.objects)
        if number in asked or (not asked and family(found.label) in seen)
    ]
    # The view most like the query, among those that show most kinds of the matched objects.
    looks = query.looks if query.sentence is None else np.vstack([query.looks, query.sentence])
    merit = (record.embeddings @ looks.T).max(axis=1, initial=0)
    for bit in range(len(merit) if asked else 0):
        merit[bit] += len({found.label for _, _, found in objects if found.views >> bit & 1})
    view = Renderer(loaded).view(record.cameras[int(merit.argmax())])
    picture = outlined(view.pixels, view_outlines(loaded, view, objects))
    return Panel(picture, title, result.explanation.text)
