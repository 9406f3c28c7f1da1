"""What is made of a backbone's features: scene attributes, standard scores and PCA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...encoding.backbones import frozen
from ...runtime.errors import InputError, cause
from ..method import Weights


def attributes_of(features: np.ndarray, backbone: str, file: str) -> np.ndarray:
    """By the matrix in `file`, as Places365 publishes it; or else the backbone's class scores."""
    if not file:
        return features @ frozen(backbone).classifier.weight.float().cpu().numpy().T
    try:
        return features @ np.load(Path(file).expanduser()).astype(np.float32).T
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{file} is no attribute matrix for {backbone}: {cause(error)}.") from None


def fit_scaling(rows: np.ndarray, name: str) -> dict[str, np.ndarray]:
    """To zero mean and about unit variance. A feature that never varied is not blown up."""
    spread = rows.std(axis=0, dtype=np.float32)
    mean = rows.mean(axis=0, dtype=np.float32)
    return {f"{name}.mean": mean, f"{name}.spread": spread + np.float32(0.1 * spread.mean() + 1e-6)}


def scaled(rows: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    return (rows - weights[f"{name}.mean"]) / weights[f"{name}.spread"]


def each_scaled(arrays: Sequence[np.ndarray], weights: Weights, name: str) -> list[np.ndarray]:
    return [scaled(rows, weights, name) for rows in arrays]


def fit_components(rows: np.ndarray, count: int, name: str) -> dict[str, np.ndarray]:
    from sklearn.utils.extmath import randomized_svd

    weights = fit_scaling(rows, name)
    _, _, axes = randomized_svd(scaled(rows, weights, name), count, n_iter=1, random_state=0)
    return weights | {f"{name}.axes": axes.astype(np.float32)}


def components(rows: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    return scaled(rows, weights, name) @ weights[f"{name}.axes"].T
