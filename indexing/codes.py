"""Vectors on disk in faiss's scalar codes, multiplied with a query without being decoded."""

from pathlib import Path
from typing import Any

import faiss
import numpy as np

from .columns import loaded

LANES = 16  # faiss uses SIMD only for a multiple of this width
BLOCK = 400_000  # bytes that are gathered at once, and stay in the cache
BYTE, HALF = faiss.ScalarQuantizer.QT_8bit, faiss.ScalarQuantizer.QT_fp16


def padded(vectors: np.ndarray) -> np.ndarray:
    wide = np.zeros((len(vectors), vectors.shape[1] + -vectors.shape[1] % LANES), np.float32)
    wide[:, : vectors.shape[1]] = vectors
    return wide


class CodeWriter:
    """A byte covers the range that `sample` has in its dimension."""

    def __init__(self, stem: Path, sample: np.ndarray, kind: int) -> None:
        sample, self._file = padded(sample), stem.with_suffix(".codes")
        self._index = faiss.IndexScalarQuantizer(sample.shape[1], kind)
        self._index.train(sample)
        stem.with_suffix(".faiss").write_bytes(faiss.serialize_index(self._index))

    def add(self, vectors: np.ndarray) -> None:
        with self._file.open("ab") as file:
            file.write(self._index.sa_encode(padded(vectors)))


class Codes:
    def __init__(self, stem: Path, count: int) -> None:
        self._index = faiss.deserialize_index(np.fromfile(stem.with_suffix(".faiss"), np.uint8))
        self._name = stem.with_suffix(".codes")
        self._codes = np.asarray(np.memmap(self._name, mode="r")).reshape(
            count, self._index.code_size
        )
        self._scanners: list[Any] = []  # used again, for faiss's bindings cannot free one

    def load(self) -> None:
        self._codes = loaded(self._name, self._codes)

    def _scanner(self, vector: np.ndarray) -> Any:
        try:
            scanner = self._scanners.pop()
        except IndexError:
            product = faiss.METRIC_INNER_PRODUCT
            scanner = self._index.sq.select_InvertedListScanner(product, None, False, None, False)
        scanner.set_query(faiss.swig_ptr(vector))
        return scanner

    def products(self, vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(rows, vectors)."""
        vectors, found = padded(vectors), np.empty((len(vectors), len(rows)), np.float32)
        scanners, step = (
            [self._scanner(vector) for vector in vectors],
            BLOCK // self._index.code_size,
        )
        for first in range(0, len(rows), step):
            block = self._codes.take(rows[first : first + step], axis=0)
            for scanner, own in zip(scanners, found[:, first:], strict=True):
                scanner.distances_to_codes(len(block), *map(faiss.swig_ptr, (block, own)))
        self._scanners += scanners
        return found.T
