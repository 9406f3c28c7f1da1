"""Bags of visual words, kept as lists of word numbers and compared through an inverted file."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ...semantic.rows import Rows
from ..learning.codebook import Codebook

NO_WORD = 2**16 - 1
LEVELS = 255  # local descriptors are cached as bytes
AT_ONCE = 20_000  # bags


def as_bytes(descriptors: np.ndarray) -> np.ndarray:
    return (descriptors * LEVELS).round().clip(0, LEVELS).astype(np.uint8)


def used(descriptors: np.ndarray) -> np.ndarray:
    """The rows of (..., width) bytes that are not padding."""
    return descriptors[descriptors.any(axis=-1)]


def vocabulary_of(features: Sequence[np.ndarray], words: int, seed: int) -> np.ndarray:
    local = [used(own) for own in features]
    return Codebook.learn(local, words, min(100 * words, 1_000_000), seed, LEVELS).words


def words_in(descriptors: np.ndarray, codebook: Codebook) -> np.ndarray:
    """From (pictures, points, width) bytes to (pictures, points) word numbers."""
    words = np.full(descriptors.shape[:-1], NO_WORD, np.uint16)
    words[descriptors.any(axis=-1)] = codebook.nearest(used(descriptors) / np.float32(LEVELS))
    return words


def histograms(words: np.ndarray, size: int) -> sparse.csr_array:
    blocks = []
    for start in range(0, len(words), AT_ONCE):
        some = words[start : start + AT_ONCE]
        bag, point = np.nonzero(some != NO_WORD)
        cells = (
            np.ones(len(bag), np.float32),
            (bag.astype(np.int32), some[bag, point].astype(np.int32)),
        )
        blocks.append(sparse.csr_array(cells, (len(some), size)))
    return sparse.vstack(blocks, "csr")


class Bags:
    """Each owner, a model or a sketch, has one bag or several."""

    def __init__(self, words: Rows, size: int, damped: bool = True) -> None:
        """If `damped`, counts are square roots and rare words weigh more."""
        self.owners, self.size, self.damped = words, size, damped
        counts = histograms(words.values, size)
        holders = np.bincount(counts.indices, minlength=size)
        self.rarity = np.log((1 + counts.shape[0]) / (0.5 + holders)).astype(np.float32)
        self.bags = self.weighted(counts).tocsc()

    def weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        if self.damped:
            counts.data = np.sqrt(counts.data) * self.rarity[counts.indices]
        return normalize(counts, copy=False)

    def cosines(self, words: np.ndarray) -> np.ndarray:
        """(owners,): the best between any of its bags and any of the query's."""
        query = self.weighted(histograms(words, self.size))
        shared = np.unique(query.indices)
        cosines = self.bags[:, shared] @ query[:, shared].toarray().T
        return self.owners.best(cosines.max(axis=1))
