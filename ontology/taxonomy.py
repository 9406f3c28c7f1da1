"""WordNet's hypernyms, over the concepts of one vocabulary."""

from collections.abc import Mapping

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
