"""Extended Lesk relatedness: the TF-IDF cosine between two synsets' extended glosses."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log, sqrt

import numpy as np

from ..runtime.parallel import one_blas_thread
from .concepts import Concept, shipped


@cache
def _frequencies() -> tuple[Counter[str], int]:
    """Rarity is judged among places and objects, where "room" is common and "bathe" is not."""
    signatures = [concept.signature for concept in shipped().values() if concept.signature]
    return Counter(word for signature in signatures for word in signature), len(signatures)


def weights(concept: Concept) -> dict[str, float]:
    frequency, total = _frequencies()
    raw = {
        word: (1 + log(count)) * log((total + 1) / (frequency[word] + 1))
        for word, count in concept.signature.items()
    }
    length = sqrt(sum(value * value for value in raw.values())) or 1
    return {word: value / length for word, value in raw.items()}


def overlap(first: Concept, second: Concept) -> dict[str, float]:
    """The gloss words that two synsets share, strongest first. They sum to the relatedness."""
    ours, theirs = weights(first), weights(second)
    shared = {word: value * theirs[word] for word, value in ours.items() if word in theirs}
    return dict(sorted(shared.items(), key=lambda item: -item[1]))


def lesk(first: Concept, second: Concept) -> float:
    """From 0, no word in common, to 1."""
    return sum(overlap(first, second).values())


def lesk_table(rows: Sequence[Concept], columns: Sequence[Concept]) -> np.ndarray:
    """`lesk` for every pair."""
    weighted = [weights(concept) for concept in (*rows, *columns)]
    words = {word: n for n, word in enumerate({word: 0 for row in weighted for word in row})}
    vectors = np.zeros((len(weighted), len(words)), np.float32)
    for vector, row in zip(vectors, weighted, strict=True):
        vector[[words[word] for word in row]] = list(row.values())
    with one_blas_thread():  # more would round differently
        return vectors[: len(rows)] @ vectors[len(rows) :].T
