"""Rank a folder of 3D scenes for a photo, sketch, sentence or scene, and say why.

Each command is a function of the same name. Nothing heavy is imported until one is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .app.demo import demo as demo
    from .app.evaluate import evaluate as evaluate
    from .app.index import index as index
    from .app.inspect import inspect as inspect
    from .app.relate import relate as relate
    from .app.render import render as render
    from .app.search import open_library as open_library
    from .app.search import search as search
    from .app.tree import tree as tree
    from .retrieval.semantic import Semantic as Semantic
    from .runtime.errors import SceneSeekError as SceneSeekError

_VERBS = ("demo", "evaluate", "index", "inspect", "relate", "render", "search", "tree")
_HOMES = {verb: f"app.{verb}" for verb in _VERBS} | {
    "open_library": "app.search",
    "Semantic": "retrieval.semantic",
    "SceneSeekError": "runtime.errors",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
