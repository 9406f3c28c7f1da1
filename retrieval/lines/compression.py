"""PCA for descriptors of views that are too long to keep for a whole benchmark."""

from collections.abc import Iterable

import numpy as np
from sklearn.utils.extmath import randomized_svd

from ..method import Weights
from .method import SAMPLED

ROWS = 4000  # to learn from


def fit_compression(
    models: Iterable[np.ndarray], count: int, dimensions: int, seed: int
) -> dict[str, np.ndarray]:
    """From the (views, width) arrays of a sample of the `count` models. 0 dimensions is none."""
    if not dimensions:
        return {}
    random, each = np.random.default_rng(seed), ROWS // min(count, SAMPLED)
    rows = np.vstack([random.permutation(views)[:each] for views in models])
    mean = rows.mean(axis=0)
    axes = randomized_svd(rows - mean, dimensions - 1 or 1, n_iter=2, random_state=seed % 2**32)[2]
    return {"mean": mean, "axes": axes}


def compressed(rows: np.ndarray, weights: Weights, of_query: bool = False) -> np.ndarray:
    """A view's last number is the length of what was lost, so that distances stay unbiased."""
    if "axes" not in weights:
        return rows
    centred = rows - weights["mean"]
    kept = centred @ weights["axes"].T
    lost = np.einsum("ij,ij->i", centred, centred) - np.einsum("ij,ij->i", kept, kept)
    return np.hstack([kept, np.sqrt(lost.clip(0))[:, None] * (not of_query)])
