"""Graphs and charts, drawn with Matplotlib."""

from collections.abc import Sequence
from typing import Any

import networkx
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from ..semantic.associations import Associations
from ..semantic.graph import SceneGraph
from ..semantic.tree import walk
from .panels import FAINT, INK, colour_of

DPI = 100
PLAIN: dict[str, Any] = {"parse_math": False}  # a name with $ in it is still a name
# "under" mostly repeats "above", and is drawn only where it does not.
EDGES = {"on": "#d9480f", "inside": "#9c36b5", "above": "#1971c2", "under": "#0c8599",
         "facing": "#2b8a3e", "next to": "#b8bec8"}  # fmt: skip
MAX_NODES = 45


def picture_of(figure: Figure) -> Image.Image:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def graph_picture(graph: SceneGraph, side: int, title: str) -> Image.Image:
    """The first objects, which are the most prominent, with their relations."""
    figure = Figure((side / DPI, side / DPI), DPI)
    axes = figure.add_axes((0.06, 0.07, 0.88, 0.86))
    axes.set_axis_off()
    shown = min(len(graph.objects), MAX_NODES)
    triples = {triple for triple in graph.triples() if max(triple[::2]) < shown}
    layout = networkx.complete_graph(shown)  # unrelated objects keep their distance too
    networkx.set_edge_attributes(layout, 2.6, "weight")
    layout.add_edges_from(((subject, target) for subject, _, target in triples), weight=1)
    places = networkx.kamada_kawai_layout(layout)
    for subject, predicate, target in sorted(triples):
        if predicate != "under" or (target, "above", subject) not in triples:
            style = "-" if predicate == "next to" else "-|>"
            arrow = {"arrowstyle": style, "color": EDGES[predicate], "shrinkA": 12, "shrinkB": 16}
            axes.annotate(
                "", places[target], places[subject], arrowprops=arrow, zorder=style != "-"
            )
    for number, found in enumerate(graph.objects[:shown]):
        frame = {"boxstyle": "round", "facecolor": colour_of(number), "edgecolor": "none"}
        label = f"{number} {found.label}"
        axes.text(
            places[number][0],
            places[number][1],
            label,
            color="white",
            size=8,
            ha="center",
            va="center",
            bbox=frame,
            **PLAIN,
        )
    axes.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    keys = [Line2D([], [], color=colour, label=name) for name, colour in EDGES.items()]
    figure.legend(handles=keys, loc="lower center", ncols=len(keys), frameon=False, fontsize=9)
    more = f" (the first {shown} of {len(graph.objects)} objects)" * (shown < len(graph.objects))
    figure.suptitle(title + more, size=12, color=INK, y=0.985, **PLAIN)
    return picture_of(figure)


def tree_picture(tree: Any, title: str, objects: int = 5) -> Image.Image:
    """A row per node, and beside each class a bar for each of its likeliest objects."""
    nodes = walk(tree)
    row_of = {node: row for row, (node, _, _) in enumerate(nodes)}
    left = 0.22 * max(depth for _, _, depth in nodes) + 2
    width, height = left + 1.9 * objects, 0.22 * len(nodes) + 0.7
    figure = Figure((width, height), DPI)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.2, width - 0.2), ylim=(len(nodes), -2.6))
    axes.set_axis_off()
    axes.text(0, -1.5, title, size=11, color=INK, **PLAIN)
    for row, (node, parent, depth) in enumerate(nodes):
        data, x = tree.nodes[node], 0.22 * depth
        if parent is not None:
            corner = [x - 0.16, x - 0.16, x - 0.03], [row_of[parent] + 0.4, row, row]
            axes.plot(*corner, color="#b8bec8", linewidth=0.8)
        ink, weight = (INK, "bold") if "objects" in data else (FAINT, "normal")
        axes.text(x, row, data["label"], size=8.5, va="center", color=ink, weight=weight, **PLAIN)
        for column, held in enumerate(data.get("objects", [])[:objects]):
            start = left + 1.85 * column
            axes.barh(
                row, [1.75, 1.75 * held.probability], 0.8, start, color=["#f1f3f7", "#a5c8f0"]
            )
            raw = f" {held.count}/{held.scenes}" if held.scenes else ""
            axes.text(start + 0.04, row, held.object + raw, size=8, va="center", color=INK, **PLAIN)
    return picture_of(figure)


def heat_map(
    table: Associations, rows: Sequence[int], columns: Sequence[int], title: str
) -> Image.Image:
    """P(object | class) as colour, with the raw count of scenes in each cell."""
    cells, scenes = np.ix_(rows, columns), table.occurrence.scenes
    values, counts = table.occurrence.probability[cells], table.occurrence.counts[cells]
    objects = [table.objects[row] for row in rows]
    classes = [table.classes[c] + (f" ({scenes[c]})" if scenes[c] else "") for c in columns]
    return count_map(values, counts, objects, classes, "P(object | class)", title)


def count_map(
    values: np.ndarray,
    counts: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    legend: str,
    title: str,
) -> Image.Image:
    """`values`, from 0 to 1, as colour."""
    size = (max(0.3 * len(columns) + 3.2, 7.5), 0.24 * len(rows) + 2.6)
    figure = Figure(size, DPI, layout="constrained")
    axes = figure.add_subplot()
    image = axes.imshow(values, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        if count:
            ink = "white" if values[row, column] > 0.55 else INK
            axes.text(column, row, f"{count:.0f}", size=7, ha="center", va="center", color=ink)
    axes.set_xticks(
        range(len(columns)),
        columns,
        rotation=50,
        ha="right",
        rotation_mode="anchor",
        size=8.5,
        **PLAIN,
    )
    axes.set_yticks(range(len(rows)), rows, size=8.5, **PLAIN)
    figure.colorbar(image, label=legend, shrink=0.6, aspect=30)
    figure.suptitle(title, size=10, color=INK, **PLAIN)
    return picture_of(figure)
