"""What is built from a model's weights, kept for as long as they are."""

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

Built = TypeVar("Built")
_built: dict[int, Any] = {}


def recall(array: np.ndarray, build: Callable[[], Built]) -> Built:
    """What is built must not refer to `array`."""
    if id(array) not in _built:
        _built[id(array)] = build()
        weakref.finalize(array, _built.pop, id(array), None)
    return _built[id(array)]
