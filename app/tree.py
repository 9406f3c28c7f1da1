"""The `tree` command."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..indexing.collection import Collection
from ..runtime.output import PICTURES, PathLike, listed, output_path, write_graphml
from ..semantic.associations import Association
from ..semantic.tree import scene_tree, walk
from .reports import BASES, HIDDEN, plain
from .statistics import Statistics

BY_LESK = 8  # the objects listed for a class without scenes


@dataclass(frozen=True)
class TreeNode:
    id: str  # a class's name, or a hypernym's synset
    label: str
    synset: str
    parent: str | None
    depth: int
    scenes: int  # at or below it
    objects: list[Association] | None  # a class's occurrence distribution


@dataclass(frozen=True)
class SceneTree:
    basis: str  # given, voted, mixed or wordnet
    nodes: list[TreeNode]  # parents first
    graph: Any = field(metadata=HIDDEN, repr=False)  # the networkx.DiGraph


def tree(
    *, library: PathLike | Collection | None = None, out: PathLike | Sequence[PathLike] = ()
) -> SceneTree:
    """The scene semantic tree of a library's classes, or of all the built-in ones.

    `out` names pictures or GraphML files to write.
    """
    outputs = [output_path(name, (*PICTURES, ".graphml")) for name in listed(out)]
    counted = Statistics(library)
    table = counted.objects
    graph = scene_tree(
        counted.vocabulary, {n: table.distribution(n, BY_LESK) for n in counted.in_use}
    )
    order, data = walk(graph), graph.nodes
    for node, _, _ in reversed(order):
        own = counted.vocabulary.place_numbers.get(node)
        below = sum(data[child]["scenes"] for child in graph.successors(node))
        data[node]["scenes"] = below if own is None else int(table.occurrence.scenes[own])
    for path in outputs:
        if path.suffix.lower() in PICTURES:
            from ..drawing.panels import save
            from ..drawing.plots import tree_picture

            save(tree_picture(graph, f"P(object | class). {BASES[counted.basis]}"), path)
        else:
            write_graphml(as_text(graph, counted.basis), path)
    nodes = [
        TreeNode(
            node,
            data[node]["label"],
            data[node]["synset"],
            parent,
            depth,
            data[node]["scenes"],
            data[node].get("objects"),
        )
        for node, parent, depth in order
    ]
    return SceneTree(counted.basis, nodes, graph)


def as_text(graph: Any, basis: str) -> Any:
    """GraphML has no lists, so each distribution becomes JSON."""
    copy = graph.copy()
    copy.graph["basis"] = basis
    for data in copy.nodes.values():
        if "objects" in data:
            data["objects"] = json.dumps(data["objects"], default=plain)
    return copy
