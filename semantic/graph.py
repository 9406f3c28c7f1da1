"""A scene graph: objects tied to WordNet, and the relations between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..detection.objects import Found
from .relations import PREDICATES


@dataclass(frozen=True)
class SceneGraph:
    objects: Sequence[Found]  # an object's id is its position here
    relations: np.ndarray  # (relations, 3): subject, number of the predicate, object

    def triples(self) -> Iterator[tuple[int, str, int]]:
        for subject, predicate, target in self.relations.tolist():
            yield subject, PREDICATES[predicate], target

    def without(self, number: int) -> "SceneGraph":
        """With one object and its relations taken out, as when it was named wrongly."""
        kept = self.relations[(self.relations[:, ::2] != number).all(axis=1)]
        kept[:, ::2] -= kept[:, ::2] > number
        return SceneGraph([*self.objects[:number], *self.objects[number + 1 :]], kept)

    def to_networkx(self) -> Any:
        """A `networkx.MultiDiGraph` whose attributes are all plain, as GraphML needs them."""
        import networkx

        graph = networkx.MultiDiGraph()
        for number, found in enumerate(self.objects):
            corners = {
                f"{end}_{axis}": value
                for end, corner in zip(("min", "max"), found.box.tolist(), strict=True)
                for axis, value in zip("xyz", corner, strict=False)
            }
            described = {"label": found.label, "synset": found.synset or "", "score": found.score}
            graph.add_node(number, **described, source=found.source, **corners)
        for key, (subject, predicate, target) in enumerate(self.triples()):
            graph.add_edge(subject, target, key, predicate=predicate)
        return graph
