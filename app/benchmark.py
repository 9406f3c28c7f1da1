"""The `benchmark` command."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..experiments.comparison import RANDOM, Comparison, Ranked, compare, fold_rankings, ranked
from ..experiments.corpus import Corpus
from ..experiments.datasets import QUERIES, TARGETS, read_dataset
from ..experiments.protocol import Protocol, protocol_for
from ..experiments.rankings import read_ranked_lists
from ..experiments.running import Run, run
from ..indexing.finding import absolute
from ..runtime.errors import UsageError
from ..runtime.output import PathLike
from .benchmark_files import claim, write_results
from .benchmark_record import recorded_run, write_record
from .benchmark_tables import MethodResult, results_of
from .experimenting import (
    Changes,
    Methods,
    cache_for,
    checked_name,
    chosen_methods,
    corpus_of,
    named_pairs,
    progress_folder,
)
from .reports import OnError

MAX_FOLDS = 100
log = logging.getLogger(__name__)


def benchmark(
    *,
    out: PathLike = "benchmark-output",
    cache: PathLike | None = None,
    repeat: PathLike | None = None,
    on_error: OnError = None,
    **plan: Any,
) -> list[MethodResult]:
    """Train and test methods side by side, and write tables, plots and ranked lists into `out`.

    `plan` has the keywords of `experiment`. `repeat` names an earlier run's `record.json`, which
    supplies those that are left out.
    """
    earlier = recorded_run(absolute(repeat), plan) if repeat else {}
    plan = earlier.get("plan", {}) | plan
    if not {"queries", "targets"} <= plan.keys():
        raise UsageError("Give --queries and --targets, or --repeat.")
    return experiment(absolute(out), cache, on_error, earlier, **plan)


def experiment(
    out: Path,
    cache: PathLike | None,
    on_error: OnError,
    earlier: Mapping[str, Any],
    *,
    queries: PathLike,
    targets: PathLike,
    methods: Methods = "drf",
    set: Changes = (),
    ranks: Mapping[str, PathLike] | Sequence[str] = (),
    budget: str = "quick",
    seed: int = 0,
    folds: int = 5,
    shots: int | None = None,
    shuffle_labels: bool = False,
    detector: PathLike | None = None,
    views: str | None = None,
    vocabulary: PathLike | None = None,
) -> list[MethodResult]:
    if seed < 0 or not 2 <= folds <= MAX_FOLDS or (shots is not None and shots < 1):
        raise UsageError(f"--seed goes from 0, --shots from 1, and --folds from 2 to {MAX_FOLDS}.")
    outside: dict[str, Path] = {}
    for name, path in named_pairs(ranks, "NAME=DIR_OR_ZIP").items():
        outside[checked_name(name, [*outside, RANDOM])] = absolute(str(path))
    chosen = chosen_methods(methods, set, budget, [*outside, RANDOM])
    if not chosen and not outside:
        raise UsageError("--methods names no method.")
    folders = absolute(queries), absolute(targets)
    items = read_dataset(folders[0], QUERIES), read_dataset(folders[1], TARGETS)
    claim(out, folders)
    store = cache_for(cache, out, folders)
    corpus = corpus_of(*items, store, detector, views, vocabulary, on_error)
    design = {"seed": seed, "folds": folds, "shots": shots, "shuffle_labels": shuffle_labels}
    protocol = protocol_for(corpus, folds, seed, shots, shuffle_labels)
    runs = {name: outside_run(path, corpus, protocol) for name, path in outside.items()}
    unfinished = {
        name: progress_folder(store, m, corpus, design) for name, (_, m) in chosen.items()
    }
    for name, (_, method) in chosen.items():
        log.info("Running %s.", name)
        runs[name] = run(name, method, corpus, protocol, unfinished[name])
    runs = {name: runs[name] for name in (*chosen, *outside)}
    comparisons = comparisons_of(runs, protocol)
    used = {name: method for name, (_, method) in chosen.items()}
    results = results_of(
        runs, used, comparisons, corpus.gallery.settings.views, corpus.target_items
    )
    write_results(out, results, runs, comparisons, corpus, protocol)
    plan = {
        **dict(zip((QUERIES, TARGETS), map(str, folders), strict=True)),
        **design,
        "ranks": {name: str(path) for name, path in outside.items()},
        "vocabulary": vocabulary and str(absolute(vocabulary)),
    }
    write_record(out, plan, chosen, corpus, results, earlier)
    for folder in unfinished.values():
        shutil.rmtree(folder, ignore_errors=True)
    return results


def outside_run(path: Path, corpus: Corpus, protocol: Protocol) -> Run:
    """Another lab's ranked lists, as scores."""
    queries = [corpus.query_items[number].id for number in protocol.queries]
    targets = [corpus.target_items[number].id for number in protocol.targets]
    return Run(-np.argsort(read_ranked_lists(path, queries, targets), axis=1).astype(float), [])


def comparisons_of(runs: Mapping[str, Run], protocol: Protocol) -> list[Comparison]:
    """Against all the targets; and, if some method cannot be, every method fold by fold."""
    whole: dict[str, list[Ranked]] = {
        name: [ranked(one.whole, protocol.queries, protocol.targets, protocol)]
        for name, one in runs.items()
        if one.whole is not None
    }
    comparisons = [compare(whole, protocol, False)] if whole else []
    if len(whole) < len(runs):
        by_fold = {name: fold_rankings(one, protocol) for name, one in runs.items()}
        comparisons.append(compare(by_fold, protocol, True))
    return comparisons
