"""One method through a protocol: train on each fold, and score every test query and target."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from ..indexing.examples import UNLABELLED, Examples
from ..indexing.gallery import Gallery
from ..retrieval.method import Classifier, Method, Training, Weights
from ..retrieval.query import Query
from ..retrieval.ranker import Ranker
from ..retrieval.ranking import scores_of
from ..runtime.errors import InputError
from ..runtime.output import replacing
from ..runtime.progress import announced
from ..semantic.rows import Rows
from .corpus import Corpus
from .protocol import Fold, Protocol

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Run:
    """Scores are (queries, targets), higher for better."""

    whole: np.ndarray | None  # every test query against every test target, if folds can be pooled
    by_fold: list[np.ndarray]  # else, each fold's own against each other
    train_seconds: float = 0.0  # over all folds
    query_seconds: float = 0.0  # for one query


def run(name: str, method: Method, corpus: Corpus, protocol: Protocol, progress: Path) -> Run:
    """What is finished is kept in the folder `progress`, so that a killed run resumes."""
    folds = protocol.folds
    if once := not (method.needs_training and method.supervised):
        others = np.setdiff1d(np.arange(len(corpus.queries)), protocol.queries)
        examples = unlabelled(corpus.queries[others]), unlabelled(corpus.targets)
        folds = [Fold(*examples, protocol.queries, protocol.targets)]
    elif not all(len(fold.queries.labelled) and len(fold.scenes.labelled) for fold in folds):
        raise InputError(
            f"A fold leaves {name} nothing to learn from. It needs two queries or more, and "
            "targets of two groups or more."
        )
    pooled = isinstance(method, Classifier) and not once
    parts = []
    for number, fold in enumerate(folds):
        seen = fold.test_queries if method.sees_test_queries else fold.test_queries[:0]
        training = Training(
            fold.queries + unlabelled(corpus.queries[seen]),
            fold.scenes,
            corpus.classes,
            corpus.gallery.prototypes,
            corpus.gallery.settings,
            protocol.seed,
            progress / str(number),
            len(folds) - number,
        )
        test = partial(descriptions if pooled else fold_scores, name, method, corpus, fold)
        parts.append(
            remembered(progress / f"{number}.fold", partial(timed, method, training, test))
        )
    train, query = np.sum([part["seconds"] for part in parts], axis=0).tolist()
    query /= sum(len(fold.test_queries) for fold in folds) or 1
    if not pooled:
        scores = [part["scores"] for part in parts]
        whole = scores[0] if len(folds) == 1 else None
        return Run(whole, [] if len(folds) == 1 else scores, train, query)
    start = time.perf_counter()
    whole = pooled_scores(name, method, corpus, protocol, parts)
    return Run(whole, [], train, query + (time.perf_counter() - start) / len(whole))


def unlabelled(examples: Examples) -> Examples:
    return examples.with_labels([UNLABELLED] * len(examples), [e.group for e in examples])


def remembered(file: Path, compute: Callable[[], Arrays]) -> Arrays:
    if file.is_file():
        return load_file(file)
    arrays = {name: np.ascontiguousarray(array) for name, array in compute().items()}
    with replacing(file) as draft:
        draft.write_bytes(save(arrays))
    return arrays


def timed(
    method: Method, training: Training, test: Callable[[Weights], tuple[Arrays, float]]
) -> Arrays:
    """Describing the scenes counts as training: it is done before any query comes."""
    start = time.perf_counter()
    arrays, querying = test(method.train(training))
    return arrays | {"seconds": np.array([time.perf_counter() - start - querying, querying])}


def fold_scores(
    name: str, method: Method, corpus: Corpus, fold: Fold, weights: Weights
) -> tuple[Arrays, float]:
    if not (len(fold.test_queries) and len(fold.test_targets)):
        return {"scores": np.empty((len(fold.test_queries), len(fold.test_targets)))}, 0.0
    gallery = corpus.gallery.subset(fold.test_targets)
    ranker, start = Ranker.of(name, method, gallery, corpus.classes, weights), time.perf_counter()
    scores = scored(ranker, ranker.described([corpus.asked[n] for n in fold.test_queries]))
    return {"scores": scores}, time.perf_counter() - start


def descriptions(
    name: str, method: Method, corpus: Corpus, fold: Fold, weights: Weights
) -> tuple[Arrays, float]:
    arrays: Arrays = {}
    sides = {
        "targets": (method.describe_scenes, corpus.targets[fold.test_targets]),
        "queries": (method.describe_queries, corpus.queries[fold.test_queries]),
    }
    for side, (describe, examples) in sides.items():
        start = time.perf_counter()
        if len(examples):
            rows = Rows.of(describe(unlabelled(examples), weights))
            arrays |= {side: rows.values, f"{side} starts": rows.starts}
    return arrays, time.perf_counter() - start


def pooled_scores(
    name: str, method: Method, corpus: Corpus, protocol: Protocol, parts: list[Arrays]
) -> np.ndarray:
    """Each query and each target as described by a model that never saw it, nor its group."""
    found: dict[tuple[str, int], np.ndarray] = {}
    for fold, part in zip(protocol.folds, parts, strict=True):
        for side, numbers in (("queries", fold.test_queries), ("targets", fold.test_targets)):
            if len(numbers):
                rows = Rows(part[side], part[f"{side} starts"])
                found = {(side, n): rows[row] for row, n in enumerate(numbers)} | found
    targets = Rows.of([found["targets", n] for n in protocol.targets])
    gallery = corpus.gallery.subset(protocol.targets)
    ranker = Ranker.of(name, method, gallery, corpus.classes, descriptors=targets)
    asked = [corpus.asked[n] for n in protocol.queries]
    return scored(ranker, ranker.described(asked, [found["queries", n] for n in protocol.queries]))


def scored(ranker: Ranker[Gallery], queries: list[Query]) -> np.ndarray:
    scores = np.empty((len(queries), len(ranker.gallery)))
    ranking = announced(queries, len(queries), f"Ranking by {ranker.name}")
    for row, query in zip(scores, ranking, strict=True):
        row[:] = scores_of(ranker.method.terms(query, ranker.gallery), ranker.gallery)
    return scores
