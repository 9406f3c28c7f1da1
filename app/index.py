"""The `index` command."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from ..detection import weights
from ..encoding.prototypes import Prototypes
from ..experiments.labels import folder_labels, listed_labels, place_names
from ..indexing.cluster import cluster_at
from ..indexing.finding import Problem, absolute, excluding, find_scenes
from ..indexing.library import opened
from ..indexing.opening import collection_at, is_large
from ..indexing.record import Settings
from ..indexing.updating import IndexReport, update
from ..ontology.lexicon import Lexicon
from ..ontology.own_words import extended, read_vocabulary
from ..ontology.vocabulary import PLACE, Entry
from ..retrieval.model import load_model
from ..retrieval.ranker import keep_model, ranker_for
from ..runtime.errors import InputError, LibraryError, UsageError
from ..runtime.output import PathLike, listed
from ..scenes.formats import READERS
from ..scenes.rigs import rig_named
from ..scenes.upright import checked_up
from .settings import settings_for, texture_folders


def index(
    *paths: PathLike,
    library: PathLike,
    labels: PathLike | None = None,
    detector: PathLike | None = None,
    ignore_names: bool | None = None,
    views: str | None = None,
    vocabulary: PathLike | None = None,
    model: PathLike | None = None,
    up: str | None = None,
    textures: PathLike | Sequence[PathLike] | None = None,
    exclude: str | Sequence[str] | None = None,
    ray: str | None = None,
) -> IndexReport:
    """Add the scenes at `paths` to a library, and bring those it has from there up to date.

    `labels` is "folders", "none", or a `.cla` or CSV file. An option that is left out keeps the
    value that the library was built with. A file that cannot be read is listed in the report.
    `model` is a file from `train`, which searches then use, or "none". `up` is for the scenes at
    `paths` alone. `ray` is the address of a Ray cluster that describes the scenes.
    """
    start = time.perf_counter()
    if not paths:
        raise UsageError("Give a folder or file to index.")
    rig_named(views or Settings.views)
    roots = [absolute(path) for path in paths]
    patterns, axis = patterns_for(library, exclude), checked_up(up)
    excluded = excluding(patterns, roots) if patterns else None
    found = find_scenes(roots, excluded)
    ups = dict.fromkeys(found.scenes, axis) if up else {}
    folders = None if textures is None else texture_folders(textures)
    nothing = f"There are no scenes in {roots[0]}. Scenes end in {', '.join(READERS)}."
    if not found.scenes:
        raise InputError(next((p.reason for p in found.failed + found.skipped), nothing))
    entries = read_vocabulary(absolute(vocabulary)) if vocabulary else []
    given, unmatched = given_classes(labels, found.scenes, roots)
    trained = load_model(absolute(model)) if model and model != "none" else None
    weights.chosen(detector, weights.NONE)  # a wrong path is refused before a library is made
    cluster = nullcontext() if ray is None else cluster_at(ray)
    with cluster as runner, opened(library, write=True) as store:
        known = trained.added_to(store.prototypes()) if trained else store.prototypes()
        words = extended(known.vocabulary, entries)
        names = place_names(filter(None, given.values()), Lexicon(words)) if given else {}
        words = extended(words, [Entry(PLACE, name, "") for name in names.values()])
        settings = settings_for(store.settings(), detector, ignore_names, views)
        classes = {path: label and names[label] for path, label in given.items()}
        settings = settings if folders is None else replace(settings, textures=folders)
        store.set("exclude", patterns)
        prototypes = Prototypes(words, known.own)
        report = update(store, roots, found, settings, prototypes, classes, ups, excluded, runner)
        if model:
            keep_model(store, trained)
        if is_large(store) or (not model and store.setting("model") and report.indexed):
            ranker_for(collection_at(library))  # now, and not in the first search
    if not (report.indexed or report.unchanged or report.failed or report.skipped):
        raise InputError(nothing)
    if unmatched:
        reason = f"{len(unmatched)} names in {labels} match no scene, {unmatched[0]} among them."
        report.warnings.append(Problem(str(absolute(labels or "")), reason))
    report.seconds = time.perf_counter() - start
    return report


def patterns_for(library: PathLike, exclude: str | Sequence[str] | None) -> list[str]:
    """Those given now, or else those that the library was last given."""
    if exclude is not None:
        return [str(pattern) for pattern in listed(exclude) if pattern not in ("", "none")]
    with suppress(LibraryError), opened(library) as store:
        return store.setting("exclude", [])
    return []


def given_classes(
    labels: PathLike | None, scenes: Sequence[Path], roots: Sequence[Path]
) -> tuple[dict[Path, str | None], list[str]]:
    """With the table's names that match no scene."""
    if labels is None or labels == "none":
        return dict.fromkeys(scenes if labels else []), []
    if labels == "folders":
        return {**folder_labels(scenes, roots)}, []
    named, unmatched = listed_labels(absolute(labels), scenes)
    return {**named}, unmatched
