"""WordNet's hypernyms, over the concepts of one vocabulary."""

from collections.abc import Mapping, Sequence

import numpy as np

from .concepts import Concept


class Taxonomy:
    def __init__(self, concepts: Mapping[str, Concept]) -> None:
        self.concepts = concepts
        self._ancestors: dict[str, frozenset[str]] = {}

    def ancestors(self, synset: str) -> frozenset[str]:
        """The synset and everything that it is a kind of."""
        if synset not in self._ancestors:
            above = map(self.ancestors, self.concepts[synset].hypernyms)
            self._ancestors[synset] = frozenset({synset}).union(*above)
        return self._ancestors[synset]

    def lineage(self, synset: str) -> list[str]:
        """One path from the root down to the synset: the longest, where WordNet has several."""
        return [
            *max(map(self.lineage, self.concepts[synset].hypernyms), key=len, default=[]),
            synset,
        ]

    def path(self, start: str, end: str) -> list[str]:
        """Up from `start` to the lowest common hypernym, and down to `end`."""
        up, down = self.lineage(start), self.lineage(end)
        common = sum(a == b for a, b in zip(up, down, strict=False))
        return up[: common - 1 : -1] + down[common - 1 :]

    def distances(self, synsets: Sequence[str]) -> np.ndarray:
        """The number of steps in `path`, for every pair."""
        lineages = [self.lineage(synset) for synset in synsets]
        nodes = {node: n for n, node in enumerate({n: 0 for line in lineages for n in line})}
        member = np.zeros((len(synsets), len(nodes)), np.float32)
        for row, lineage in zip(member, lineages, strict=True):
            row[[nodes[node] for node in lineage]] = 1
        depth = member.sum(axis=1)
        return depth[:, None] + depth - 2 * member @ member.T
