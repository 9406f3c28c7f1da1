"""The table of retrieval methods."""

from ..runtime.errors import UsageError
from .baselines.cosine import Cosine
from .method import Method
from .semantic import Semantic

METHODS: dict[str, type[Method]] = {"semantic": Semantic, "cosine": Cosine}


def method_named(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if method not in METHODS:
        raise UsageError(f"Unknown method {method!r}. Use one of: {', '.join(METHODS)}.")
    return METHODS[method]()
