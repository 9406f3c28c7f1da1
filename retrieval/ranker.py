"""A method made ready for one gallery: with its weights, and its description of every scene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType

import numpy as np

from ..indexing.gallery import Gallery
from ..indexing.library import Library
from ..runtime.errors import UsageError
from ..runtime.output import replacing
from ..semantic.rows import Rows
from .method import Classifier, Method, Weights, places_of
from .methods import METHODS, listed_name, method_named
from .model import Model, load_model
from .query import Query, examples_of

DEFAULT = "semantic"
MODELS, SUFFIX = "models", ".safetensors"  # in a library's folder


@dataclass(frozen=True)
class Ranker:
    name: str
    method: Method
    gallery: Gallery

    @classmethod
    def of(
        cls,
        name: str,
        method: Method,
        gallery: Gallery,
        classes: Sequence[str] = (),
        weights: Weights = MappingProxyType({}),
        descriptors: Rows | None = None,
    ) -> "Ranker":
        if descriptors is None and type(method).describe_scenes is Method.describe_scenes:
            descriptors = gallery.untrained.descriptors
        elif descriptors is None:
            descriptors = Rows.of(method.describe_scenes(gallery.untrained.examples, weights))
        gallery = gallery.described(descriptors, weights)
        if isinstance(method, Classifier):
            gallery = gallery.classified(
                places_of(classes, gallery.prototypes), method.hears_others
            )
        return cls(name, method, gallery)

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
        ranker_for(Gallery(library), model=model)
    with replacing(model_path(library.folder, model.method)) as draft:
        draft.write_bytes(model.serialised())
    if model.method in METHODS:
        library.set("model", model.method)


def ranker_for(
    gallery: Gallery, method: str | Method | None = None, model: Model | None = None
) -> Ranker:
    """With neither a method nor a model, the library's own. Those named in the table are kept."""
    gallery = gallery.untrained
    if model is not None:
        return with_model(gallery, method, model)
    method = method or gallery.model_name or DEFAULT
    if isinstance(method, str) and method in METHODS:
        return gallery.derived((Ranker, method), lambda: from_library(gallery, method))
    return from_library(gallery, method)


def from_library(gallery: Gallery, method: str | Method) -> Ranker:
    name, chosen = listed_name(method), method_named(method)
    if not chosen.needs_training:
        return Ranker.of(name, chosen, gallery)
    if (stored := model_path(gallery.folder, name)).is_file():
        return with_model(gallery, method, load_model(stored))
    raise UsageError(
        f'{name} must be trained first: run "sceneseek train --method {name} --queries DIR '
        '--targets DIR --out MODEL", then give --model MODEL to index or search.'
    )


def with_model(gallery: Gallery, method: str | Method | None, model: Model) -> Ranker:
    """A model never names code to run: a researcher's own method must be given beside it."""
    if method is None and model.method not in METHODS:
        raise UsageError(f"The model needs its method: add --method FILE.py:{model.method}.")
    method = method or model.method
    if listed_name(method) != model.method:
        raise UsageError(f"The model was trained for {model.method}, not {listed_name(method)}.")
    chosen = method if isinstance(method, Method) else method_named(method, model.options)
    gallery = gallery.with_words(model.added_to(gallery.prototypes))
    return Ranker.of(model.method, chosen, gallery, model.classes, model.weights)
