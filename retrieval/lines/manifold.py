"""Manifold ranking (Zhou et al., 2004) on sparse graphs."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

AT_ONCE, TOLERANCE = 512, 1e-4


def strongest(affinities: np.ndarray, count: int) -> sparse.csr_array:
    """Only the `count` largest of each row."""
    kept = np.argsort(-affinities, axis=1, kind="stable")[:, :count]
    values = np.take_along_axis(affinities, kept, axis=1)
    starts = np.arange(len(kept) + 1) * kept.shape[1]
    return sparse.csr_array((values.ravel(), kept.ravel(), starts), affinities.shape)


def cosine_blocks(vectors: np.ndarray) -> Iterable[tuple[int, np.ndarray]]:
    """The matrix of all their cosines, some rows at a time, each with the number of its first."""
    for start in range(0, len(vectors), AT_ONCE):
        yield start, vectors[start : start + AT_ONCE] @ vectors.T


def symmetrically_normalised(graph: sparse.csr_array) -> sparse.csr_array:
    """D^-½ W D^-½."""
    scale = sparse.diags_array(1 / np.sqrt(graph.sum(axis=1).clip(1e-12)))
    return sparse.csr_array(scale @ graph @ scale)


def diffused(graph: sparse.csr_array, source: np.ndarray, alpha: float) -> np.ndarray:
    """(I − α·graph)⁻¹ source, by conjugate gradients: the inverse itself would be dense."""
    size = graph.shape
    system = sparse.linalg.LinearOperator(size, lambda x: x - alpha * (graph @ x), dtype=float)
    return sparse.linalg.cg(system, source.astype(float), rtol=TOLERANCE)[0]
