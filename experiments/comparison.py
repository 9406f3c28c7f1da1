"""Rankings of one gallery side by side: their measures, intervals and paired tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .measures import Measures, average_precisions, chance_precisions, measure
from .protocol import Protocol
from .running import Run
from .significance import LEVEL, holm, interval, paired_p

RANDOM = "random"


@dataclass(frozen=True)
class Ranked:
    """Some queries, and for each the numbers of some targets, best first."""

    queries: np.ndarray
    targets: np.ndarray  # (queries, targets)


@dataclass(frozen=True)
class Standing:
    measures: Measures
    precisions: np.ndarray  # each query's AP
    interval: tuple[float, float]
    first_results: np.ndarray  # the class of each query's


@dataclass(frozen=True)
class Pair:
    better: str
    worse: str
    difference: float  # in AP
    p: float  # over queries, Holm-adjusted
    p_classes: float  # with each class as one observation, not adjusted


@dataclass(frozen=True)
class Comparison:
    standings: dict[str, Standing]
    pairs: list[Pair]
    labels: np.ndarray  # each scored query's class
    chance: float
    targets: int  # a query's gallery, on average
    by_fold: bool

    def beaten_by(self, name: str) -> list[str]:
        return [pair.worse for pair in self.pairs if pair.better == name and pair.p < LEVEL]


def ranked(
    scores: np.ndarray, queries: np.ndarray, targets: np.ndarray, protocol: Protocol
) -> Ranked:
    shuffle = np.argsort(protocol.ties[targets])
    order = np.argsort(-scores[:, shuffle], axis=1, kind="stable")
    return Ranked(queries, targets[shuffle].astype(np.int32)[order])


def fold_rankings(run: Run, protocol: Protocol) -> list[Ranked]:
    rankings = []
    for number, fold in enumerate(protocol.folds):
        rows = np.searchsorted(protocol.queries, fold.test_queries)
        columns = np.searchsorted(protocol.targets, fold.test_targets)
        scores = run.by_fold[number] if run.whole is None else run.whole[np.ix_(rows, columns)]
        if scores.size:
            rankings.append(ranked(scores, fold.test_queries, fold.test_targets, protocol))
    return rankings


def compare(
    rankings: Mapping[str, Sequence[Ranked]], protocol: Protocol, by_fold: bool
) -> Comparison:
    """A query counts only against a gallery that holds some of its class."""
    standings = {}
    for name, parts in rankings.items():
        width = max(part.targets.shape[1] for part in parts)
        classes = np.vstack(
            [
                np.pad(
                    protocol.target_labels.astype(np.int32)[part.targets],
                    ((0, 0), (0, width - part.targets.shape[1])),
                    constant_values=-1,
                )
                for part in parts
            ]
        )
        labels = protocol.query_labels[np.concatenate([part.queries for part in parts])]
        counts = (classes == labels[:, None]).any(axis=1)
        classes, labels = classes[counts], labels[counts]
        relevant = classes == labels[:, None]
        precisions = average_precisions(relevant)
        standings[name] = Standing(
            measure(relevant), precisions, interval(precisions), classes[:, 0].copy()
        )
    sizes = np.count_nonzero(classes >= 0, axis=1)
    chance = chance_precisions(relevant.sum(axis=1), sizes)
    each = {name: standing.precisions for name, standing in standings.items()} | {RANDOM: chance}
    pairs = paired(each, labels)
    return Comparison(standings, pairs, labels, float(chance.mean()), round(sizes.mean()), by_fold)


def paired(precisions: Mapping[str, np.ndarray], labels: np.ndarray) -> list[Pair]:
    names = list(combinations(sorted(precisions, key=lambda name: -precisions[name].mean()), 2))
    gains = [precisions[better] - precisions[worse] for better, worse in names]
    adjusted = holm(np.array([paired_p(gain) for gain in gains]))
    return [
        Pair(better, worse, float(gain.mean()), float(p), paired_p(gain, labels))
        for (better, worse), gain, p in zip(names, gains, adjusted, strict=True)
    ]
