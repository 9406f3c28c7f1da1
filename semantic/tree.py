"""The scene semantic tree: WordNet's hypernyms over scene classes, each with its objects."""

from collections.abc import Iterable, Mapping
from typing import Any

import networkx

from ..ontology.vocabulary import Vocabulary
from .associations import Association


def scene_tree(vocabulary: Vocabulary, classes: Mapping[int, Iterable[Association]]) -> Any:
    """A `networkx.DiGraph` from the root down. A class is a leaf, named as in the vocabulary.

    The other nodes are synsets; one that would have a single child is left out.
    """
    tree = networkx.DiGraph()
    for number, objects in classes.items():
        place = vocabulary.places[number]
        lineage = vocabulary.taxonomy.lineage(place.synset)
        for synset in lineage:
            tree.add_node(synset, label=synset.split(".n.")[0].replace("_", " "), synset=synset)
        tree.add_node(place.name, label=place.name, synset=place.synset, objects=list(objects))
        networkx.add_path(tree, [*lineage, place.name])
    for node in [node for node, degree in tree.out_degree if degree == 1]:
        tree.add_edges_from(
            (parent, *tree.successors(node)) for parent in [*tree.predecessors(node)]
        )
        tree.remove_node(node)
    return tree


def walk(tree: Any) -> list[tuple[str, str | None, int]]:
    """Each node with its parent and depth, parents first and siblings by label."""
    stack = [(node, None, 0) for node, degree in tree.in_degree if degree == 0]
    order: list[tuple[str, str | None, int]] = []
    while stack:
        node, _, depth = visit = stack.pop()
        order.append(visit)
        children = sorted(tree.successors(node), key=lambda child: tree.nodes[child]["label"])
        stack += [(child, node, depth + 1) for child in reversed(children)]
    return order
