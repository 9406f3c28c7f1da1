"""The picture of an inspection: labelled boxes on the views, beside the scene graph."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ..detection.naming import Sightings
from ..detection.objects import Found
from ..semantic.graph import SceneGraph
from .panels import PAPER, Panel, outlined, save, sheet
from .plots import graph_picture
from .views import contact_sheet, view_outlines, with_objects

SIDE, OUTLINES = 480, 25


def save_scene(
    seen: Sightings, ballots: Sequence[str], graph: SceneGraph, title: str, path: Path
) -> None:
    objects = [(n, f"{n} {found.label}", found) for n, found in enumerate(graph.objects)]
    pictures = []
    for view in (seen.renderer.view(small.camera, SIDE) for small in seen.views):
        outlines = view_outlines(seen.renderer.scene, view, objects)[:OUTLINES]
        pictures.append(outlined(view.pixels, outlines, SIDE))
    titles = [f"View {number}: {name}" for number, name in enumerate(ballots, 1)]
    views = contact_sheet(pictures, titles, max(2, -(-len(pictures) // 3)), SIDE)
    drawn = graph_picture(graph, min(views.height, 1200), title)
    page = Image.new("RGB", (views.width + drawn.width, views.height), PAPER)
    page.paste(views)
    page.paste(drawn, (views.width, 0))
    save(page, path)


def save_picture(pixels: np.ndarray, objects: Sequence[Found], title: str, path: Path) -> None:
    save(sheet([[Panel(with_objects(pixels, objects, 640, ids=True), title)]], 640), path)
