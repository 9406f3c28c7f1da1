"""The `train` command."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ..experiments.datasets import QUERIES, TARGETS, TEST, Item, read_dataset
from ..indexing.collection import Collection
from ..indexing.finding import absolute, find_scenes
from ..indexing.opening import collection_at
from ..retrieval.method import Method, Training
from ..retrieval.methods import listed_name
from ..retrieval.model import Model, is_model
from ..retrieval.options import options_of
from ..runtime.errors import InputError, UsageError
from ..runtime.output import PathLike, listed, replacing
from .experimenting import Changes, cache_for, chosen_methods, corpus_of, progress_folder
from .reports import OnError


@dataclass(frozen=True)
class TrainedClass:
    label: str
    synset: str
    gloss: str
    new: bool  # to the built-in vocabulary
    queries: int
    scenes: int


@dataclass(frozen=True)
class Trained:
    model: str
    method: str
    classes: list[TrainedClass]
    unlabelled: int
    train_seconds: float
    seconds: float


def train(
    *,
    queries: PathLike,
    out: PathLike,
    targets: PathLike | None = None,
    library: PathLike | None = None,
    method: str | Method = "drf",
    unlabelled: PathLike | Sequence[PathLike] = (),
    set: Changes = (),
    budget: str = "quick",
    seed: int = 0,
    cache: PathLike | None = None,
    detector: PathLike | None = None,
    views: str | None = None,
    vocabulary: PathLike | None = None,
    on_error: OnError = None,
) -> Trained:
    """Train a method on labelled pictures and scenes, and write the model file `out`.

    A `library` adds its scenes that have a given or corrected class, which overrules `targets`.
    `set` changes its options. A benchmark's test files are left out. A run that was killed goes on
    from its last checkpoint.
    """
    start, path = time.perf_counter(), absolute(out)
    ((asked, chosen),) = chosen_methods([method], set, budget).values()
    name = listed_name(asked)
    if not chosen.needs_training:
        raise UsageError(f"{name} needs no training. Use it with: sceneseek search --method {name}")
    if seed < 0:
        raise UsageError("--seed goes from 0 up.")
    if path.exists() and not is_model(path):
        raise UsageError(f"{path} exists and is not a model. Choose another name for the output.")
    if not (targets or library):
        raise UsageError("Give --targets, or a --library whose scenes have classes.")
    folders = [absolute(folder) for folder in (queries, targets) if folder]
    pictures = for_training(folders[0], QUERIES)
    scenes = for_training(folders[1], TARGETS) if targets else []
    scenes = with_classes_of(collection_at(library), scenes) if library else scenes
    store = cache_for(cache, path, folders)
    scenes += without_labels(listed(unlabelled), scenes)
    corpus = corpus_of(pictures, scenes, store, detector, views, vocabulary, on_error)
    if len(corpus.classes) < 2:
        raise InputError(f"Training needs two classes or more, and found only {corpus.classes[0]}.")
    gallery, progress = corpus.gallery, progress_folder(store, chosen, corpus, seed)
    examples = corpus.queries, corpus.targets
    training = Training(*examples, corpus.classes, gallery.prototypes, gallery.settings, seed)
    with replacing(path) as draft:
        draft.touch()  # a place that cannot be written is refused before the work
        began = time.perf_counter()
        weights = chosen.train(replace(training, checkpoints=progress))
        spent = time.perf_counter() - began
        made = {"seed": seed, "version": version("sceneseek"), "views": gallery.settings.views}
        model = Model(name, options_of(chosen), corpus.classes, weights, gallery.prototypes, made)
        draft.write_bytes(model.serialised())
    shutil.rmtree(progress, ignore_errors=True)
    loose = sum(len(side) - len(side.labelled) for side in examples)
    return Trained(str(path), name, classes_of(training), loose, spent, time.perf_counter() - start)


def for_training(folder: Path, side: str) -> list[Item]:
    return [item for item in read_dataset(folder, side) if item.part != TEST]


def with_classes_of(gallery: Collection, scenes: Sequence[Item]) -> list[Item]:
    items = {item.path: item for item in scenes}
    for number in np.flatnonzero(gallery.given >= 0).tolist():
        path = Path(gallery.paths[number])
        known = items.get(path, Item(path, path.stem, None, str(path)))
        items[path] = replace(known, label=gallery.class_of(number))
    if not items:
        raise InputError(f"No scene of {gallery.folder} has a given or corrected class.")
    return list(items.values())


def without_labels(paths: Sequence[PathLike], known: Sequence[Item]) -> list[Item]:
    found, taken = find_scenes(map(absolute, paths)), {item.path for item in known}
    if paths and (found.failed or not found.scenes):
        raise InputError(found.failed[0].reason if found.failed else f"{paths[0]} has no scenes.")
    return [Item(path, path.stem, None, str(path)) for path in found.scenes if path not in taken]


def classes_of(training: Training) -> list[TrainedClass]:
    words = training.prototypes.vocabulary
    return [
        TrainedClass(
            place.name,
            place.synset,
            words.concept(place.synset).gloss,
            place in words.own,
            *(int(np.sum(side.labels == label)) for side in (training.queries, training.scenes)),
        )
        for label, place in enumerate(words.places[number] for number in training.places)
    ]
