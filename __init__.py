"""Rank a folder of 3D scenes for a photo, sketch, sentence or scene, and say why.

Each command is a function of the same name. Nothing heavy is imported until one is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .app.benchmark import benchmark as benchmark
    from .app.correct import correct as correct
    from .app.demo import demo as demo
    from .app.evaluate import evaluate as evaluate
    from .app.index import index as index
    from .app.inspect import inspect as inspect
    from .app.methods import methods as methods
    from .app.relate import relate as relate
    from .app.render import render as render
    from .app.search import open_library as open_library
    from .app.search import search as search
    from .app.serve import serve as serve
    from .app.train import train as train
    from .app.tree import tree as tree
    from .indexing.examples import Extractor as Extractor
    from .retrieval.learning.features import Deep as Deep
    from .retrieval.method import Classifier as Classifier
    from .retrieval.method import Method as Method
    from .retrieval.method import Terms as Terms
    from .retrieval.semantic import Semantic as Semantic
    from .runtime.errors import SceneSeekError as SceneSeekError

_VERBS: tuple[str, ...] = (
    "demo",
    "evaluate",
    "index",
    "inspect",
    "relate",
    "render",
    "search",
    "tree",
)
_VERBS += ("benchmark", "correct", "methods", "serve", "train")
_HOMES = {verb: f"app.{verb}" for verb in _VERBS} | {
    "open_library": "app.search",
    "Extractor": "indexing.examples",
    "Deep": "retrieval.learning.features",
    **dict.fromkeys(("Classifier", "Method", "Terms"), "retrieval.method"),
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
