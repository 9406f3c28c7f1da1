"""Who is trained on what: folds, few labels, and shuffled labels."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..indexing.examples import UNLABELLED, Examples
from ..ontology.english import series
from ..runtime.errors import InputError
from .corpus import Corpus
from .datasets import TEST, TRAIN, Item

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fold:
    """The examples to train on, and the numbers of those to test on."""

    queries: Examples
    scenes: Examples
    test_queries: np.ndarray
    test_targets: np.ndarray


@dataclass(frozen=True)
class Protocol:
    folds: list[Fold]
    queries: np.ndarray  # the numbers of all that are tested
    targets: np.ndarray
    query_labels: np.ndarray  # of all the corpus's examples
    target_labels: np.ndarray
    ties: np.ndarray  # a number for each target, to break ties without favouring any class
    seed: int


def protocol_for(
    corpus: Corpus, folds: int, seed: int, shots: int | None = None, shuffle: bool = False
) -> Protocol:
    """A benchmark's own split comes first. Only `shots` per class keep their label, if given."""
    random = np.random.default_rng(seed)
    queries, targets = (
        shuffled(s, random) if shuffle else s for s in (corpus.queries, corpus.targets)
    )
    if has_split(corpus.query_items) and has_split(corpus.target_items):
        folds = 1
    target_tests = tested(targets, corpus.target_items, folds, random)
    served = np.isin(queries.labels, targets.labels[target_tests.any(axis=0)])
    if not served.any():
        raise InputError("No class of the queries has a target. Do both use the same class names?")
    warn(corpus, queries.labelled.labels[~served[queries.labels >= 0]], targets, folds)
    query_tests = tested(queries, corpus.query_items, folds, random) & served
    if not query_tests.any():
        raise InputError("No class of the test queries has a target.")
    usable, ties = served | (queries.labels == UNLABELLED), random.permutation(len(targets))
    split = [
        Fold(
            few(queries[~asked & usable], shots, random),
            few(targets[~ranked], shots, random),
            np.flatnonzero(asked),
            np.flatnonzero(ranked),
        )
        for asked, ranked in zip(query_tests, target_tests, strict=True)
        if asked.any() or ranked.any()
    ]
    numbers = (np.flatnonzero(tests.any(axis=0)) for tests in (query_tests, target_tests))
    return Protocol(split, next(numbers), next(numbers), queries.labels, targets.labels, ties, seed)


def has_split(items: Sequence[Item]) -> bool:
    return {TRAIN, TEST} <= {item.part for item in items}


def tested(
    examples: Examples, items: Sequence[Item], folds: int, random: np.random.Generator
) -> np.ndarray:
    """(folds, examples): who is tested in each fold."""
    if has_split(items):
        return np.tile([item.part == TEST for item in items], (folds, 1))
    return (
        fold_numbers(examples.labels, examples.groups, folds, random) == np.arange(folds)[:, None]
    )


def fold_numbers(
    labels: np.ndarray, groups: np.ndarray, folds: int, random: np.random.Generator
) -> np.ndarray:
    """Each group goes whole to the fold with least of its classes. The unlabelled get -1."""
    known = labels != UNLABELLED
    contents = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(contents, (groups[known], labels[known]), 1)
    held, fold_of = np.zeros((folds, contents.shape[1])), np.zeros(len(contents), int)
    for group in np.lexsort([random.random(len(contents)), -contents.sum(axis=1)]):
        fold_of[group] = np.lexsort([held.sum(axis=1), held @ contents[group]])[0]
        held[fold_of[group]] += contents[group]
    return np.where(known, fold_of[groups], -1)


def few(examples: Examples, shots: int | None, random: np.random.Generator) -> Examples:
    if shots is None:
        return examples
    labels = examples.labels.copy()
    for label in np.unique(labels):
        labels[random.permutation(np.flatnonzero(labels == label))[shots:]] = UNLABELLED
    return examples.with_labels(labels, [example.group for example in examples])


def shuffled(examples: Examples, random: np.random.Generator) -> Examples:
    labels, known = examples.labels.copy(), examples.labels != UNLABELLED
    labels[known] = random.permutation(labels[known])
    return examples.with_labels(labels, [example.group for example in examples])


def warn(corpus: Corpus, unserved: np.ndarray, targets: Examples, folds: int) -> None:
    def names(labels: Sequence[int]) -> str:
        return series([corpus.classes[label] for label in labels])

    if len(unserved):
        classes = names(np.unique(unserved).tolist())
        log.warning("No targets for %s: %d queries are left out.", classes, len(unserved))
    known = targets.labelled
    lone = [n for n in np.unique(known.labels) if len({*known.groups[known.labels == n]}) == 1]
    if lone and folds > 1 and not has_split(corpus.target_items):
        log.warning(
            "Only one group for %s: tested with no scene of the class to learn from.", names(lone)
        )
