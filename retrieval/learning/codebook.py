"""Visual words: approximate k-means over local descriptors, and each picture's bag of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import faiss
import numpy as np
from scipy import sparse

from ...runtime.errors import InputError
from .recall import recall

EXACT, PROBES = 1500, 4  # with more words than that, only a few lists of them are searched
ITERATIONS, PER_WORD = 10, 4
AT_ONCE = 256  # pictures


def index_for(words: int, width: int) -> Any:
    if words <= EXACT:
        return faiss.IndexFlatL2(width)
    index = faiss.index_factory(width, f"IVF{round(words**0.5)},Flat")
    index.nprobe, index.cp.min_points_per_centroid = PROBES, 1
    return index


def some_rows(pictures: Sequence[np.ndarray], count: int, seed: int) -> np.ndarray:
    """About `count` rows, drawn evenly, without ever holding them all in one array."""
    random, total = np.random.default_rng(seed), sum(map(len, pictures))
    if not total:
        raise InputError("No picture or view has any detail to learn visual words from.")
    chosen = [rows[random.random(len(rows)) < count / total] for rows in pictures]
    return np.vstack(chosen, dtype=np.float32)


class Codebook:
    def __init__(self, words: np.ndarray) -> None:
        self.words = words

    @classmethod
    def learn(
        cls, pictures: Sequence[np.ndarray], words: int, samples: int, seed: int, levels: float = 1
    ) -> "Codebook":
        """Each picture is (descriptors, width), stored as `levels` times its true values."""
        rows = some_rows(pictures, samples, seed) / np.float32(levels)
        words, width = max(1, min(words, len(rows) // PER_WORD)), rows.shape[1]
        clustering = faiss.Clustering(width, words)
        clustering.niter, clustering.seed = ITERATIONS, seed % 2**31
        clustering.min_points_per_centroid = 1
        clustering.train(rows, index_for(words, width))
        return cls(faiss.vector_to_array(clustering.centroids).reshape(words, width))

    @classmethod
    def of(cls, words: np.ndarray) -> "Codebook":
        """The same one for the same array, so that its index is built once."""
        return recall(words, lambda: cls(words.copy()))

    def nearest(self, rows: np.ndarray) -> np.ndarray:
        return self._index.search(rows.astype(np.float32), 1)[1][:, 0].clip(0)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _index(self) -> Any:
        index = index_for(*self.words.shape)
        index.train(self.words)
        index.add(self.words)
        return index

    def histograms(
        self,
        pictures: Sequence[np.ndarray],
        levels: float = 1,
        nearest: int = 1,
        softness: float = 1,
    ) -> sparse.csr_array:
        """(pictures, words). A descriptor shares its one count among its `nearest` words."""
        blocks = []
        for start in range(0, len(pictures), AT_ONCE):
            some = pictures[start : start + AT_ONCE]
            rows = np.vstack(some, dtype=np.float32) / np.float32(levels)
            distances, words = self._index.search(rows, min(nearest, len(self)))
            shares = np.exp((distances[:, :1] - distances).clip(-50) / (2 * softness)) * (
                words >= 0
            )
            shares /= shares.sum(axis=1, keepdims=True).clip(1e-9)
            owners = np.repeat(np.arange(len(some)), [len(own) * words.shape[1] for own in some])
            cells = shares.ravel(), (owners, words.clip(0).ravel())
            blocks.append(sparse.csr_array(cells, (len(some), len(self))))
        return sparse.vstack(blocks, "csr")
