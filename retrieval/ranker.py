"""A method made ready for one gallery: with its weights, and its description of every scene."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, TypeGuard, TypeVar

import numpy as np

from ..indexing.collection import Collection
from ..indexing.gallery import Gallery
from ..indexing.library import Library
from ..indexing.opening import collection_at
from ..runtime.digest import digest
from ..runtime.errors import UsageError
from ..runtime.output import replacing
from ..runtime.parallel import one_blas_thread
from ..semantic.rows import Rows
from .baselines.cosine import Cosine
from .drf import DRF
from .filters import Filters
from .method import Classifier, Method, Weights, places_of
from .methods import METHODS, listed_name, method_named
from .model import Model, load_model
from .query import Query, examples_of
from .ranking import Ranking, rank
from .semantic import Semantic

DEFAULT = "semantic"
Scenes = TypeVar("Scenes", bound=Collection, covariant=True)
MODELS, SUFFIX = "models", ".safetensors"  # in a library's folder


@dataclass(frozen=True)
class Ranker(Generic[Scenes]):
    name: str
    method: Method
    gallery: Scenes

    @staticmethod
    def of(
        name: str,
        method: Method,
        gallery: Gallery,
        classes: Sequence[str] = (),
        weights: Weights = MappingProxyType({}),
        descriptors: Rows | None = None,
    ) -> "Ranker[Gallery]":
        if descriptors is None and type(method).describe_scenes is Method.describe_scenes:
            descriptors = gallery.untrained.descriptors
        elif descriptors is None:
            descriptors = Rows.of(method.describe_scenes(gallery.untrained.examples, weights))
        gallery = gallery.described(descriptors, weights)
        if isinstance(method, Classifier):
            gallery = gallery.classified(
                places_of(classes, gallery.prototypes), method.hears_others
            )
        return Ranker(name, method, gallery)

    def rank(self, query: Query, filters: Filters, top: int, exact: bool = False) -> Ranking:
        """`query` is as `seen` gave it."""
        scenes: Any = self.gallery
        method, allowed = self.method, filters.passed(scenes)
        if not has_first_stage(method):
            return rank(query, scenes, method, allowed, top)
        with nullcontext() if exact else one_blas_thread():
            if not isinstance(scenes, Gallery):
                from .shortlist import candidates

                scenes = candidates(query, scenes, method, allowed, top, exact)
                allowed = filters.passed(scenes)
            return rank(query, scenes, method, allowed, top)

    def seen(self, query: Query) -> Query:
        return self.described([query])[0] if len(query.looks) else query

    def described(
        self, queries: Sequence[Query], descriptors: Sequence[np.ndarray] | None = None
    ) -> list[Query]:
        """Pictures, or scenes, as the method sees them."""
        if descriptors is None:
            examples = examples_of(queries, self.gallery)
            descriptors = self.method.describe_queries(examples, self.gallery.weights)
        described = []
        for query, descriptor in zip(queries, descriptors, strict=True):
            classes = query.classes
            if self.gallery.trained_places is not None:
                classes = np.zeros_like(classes)
                classes[self.gallery.trained_places] = np.atleast_2d(descriptor).mean(axis=0)
            described.append(replace(query, descriptor=descriptor, classes=classes))
        return described


def model_path(library: Path, name: str) -> Path:
    return library / MODELS / f"{name}{SUFFIX}"


def keep_model(library: Library, model: Model | None) -> None:
    """A library holds a copy of one model per method, and ranks by the one it was given last."""
    if model is None:
        library.set("model", None)
        return
    if model.method in METHODS:  # tries it, and caches what it needs of the scenes
        ranker_for(collection_at(library.folder), model=model)
    with replacing(model_path(library.folder, model.method)) as draft:
        draft.write_bytes(model.serialised())
    if model.method in METHODS:
        library.set("model", model.method)


def has_first_stage(method: Method) -> TypeGuard[Semantic | Cosine]:
    """Not a subclass, whose terms may be any others."""
    return type(method) in (Semantic, DRF, Cosine) and not getattr(method, "class_only", False)


def ranker_for(
    scenes: Collection, method: str | Method | None = None, model: Model | None = None
) -> Ranker[Collection]:
    """With neither a method nor a model, the library's own. Those named in the table are kept."""
    scenes = scenes.untrained
    if model is not None:
        return with_model(scenes, method, model)
    method = method or scenes.model_name or DEFAULT
    if isinstance(method, str) and method in METHODS:
        return scenes.derived((Ranker, method), lambda: from_library(scenes, method))
    return from_library(scenes, method)


def from_library(scenes: Collection, method: str | Method) -> Ranker[Collection]:
    name, chosen = listed_name(method), method_named(method)
    if not chosen.needs_training:
        if has_first_stage(chosen):
            return Ranker(name, chosen, scenes)
        return Ranker.of(name, chosen, scenes.whole)
    if (stored := model_path(scenes.folder, name)).is_file():
        return with_model(scenes, method, load_model(stored))
    raise UsageError(
        f'{name} must be trained first: run "sceneseek train --method {name} --queries DIR '
        '--targets DIR --out MODEL", then give --model MODEL to index or search.'
    )


def with_model(scenes: Any, method: str | Method | None, model: Model) -> Ranker[Collection]:
    """A model never names code to run: a researcher's own method must be given beside it."""
    if method is None and model.method not in METHODS:
        raise UsageError(f"The model needs its method: add --method FILE.py:{model.method}.")
    method = method or model.method
    if listed_name(method) != model.method:
        raise UsageError(f"The model was trained for {model.method}, not {listed_name(method)}.")
    chosen = method if isinstance(method, Method) else method_named(method, model.options)
    prototypes = model.added_to(scenes.prototypes)

    def ready(gallery: Gallery) -> Ranker[Gallery]:
        return Ranker.of(model.method, chosen, gallery, model.classes, model.weights)

    catalogued = not isinstance(scenes, Gallery) and prototypes is scenes.prototypes
    if not (catalogued and has_first_stage(chosen) and isinstance(chosen, DRF)):
        return ready(scenes.whole.with_words(prototypes))
    key = digest(chosen, model.classes, sorted((n, w.tobytes()) for n, w in model.weights.items()))
    classified = scenes.classified(key, lambda part: ready(part).gallery, chosen.profiles)
    return Ranker(model.method, chosen, classified)
