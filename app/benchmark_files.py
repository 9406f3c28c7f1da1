"""The files that a benchmark writes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np

from ..drawing.curves import confusion_picture, precision_recall_picture
from ..drawing.panels import save
from ..experiments.cla import cla_text
from ..experiments.comparison import Comparison, Pair, ranked
from ..experiments.corpus import Corpus
from ..experiments.datasets import RESULTS
from ..experiments.protocol import Protocol
from ..experiments.rankings import write_ranked_lists
from ..experiments.running import Run
from ..runtime.errors import UsageError
from ..runtime.output import write_csv, write_text, writing
from .benchmark_tables import MethodResult, Table, as_csv, as_latex, caption, tables_of

OURS = re.compile(
    r"(table|significance|classes|precision-recall)(-by-fold)?\.(txt|tex|csv|png)"
    r"|confusion|ranks|(queries|targets)\.cla|ids\.csv|record\.json"
)


def claim(out: Path, inputs: Iterable[Path]) -> None:
    """Checked before the work begins."""
    if any(out.is_relative_to(folder) for folder in inputs):
        raise UsageError(f"{out} lies among the queries or targets. Choose another --out.")
    with writing(out / RESULTS) as listing:
        theirs = [path for path in out.iterdir() if OURS.fullmatch(path.name)]
        if theirs and not listing.exists():
            raise UsageError(
                f"{theirs[0]} is not from a benchmark, and is in the way. Change --out."
            )
        listing.touch()


def write_results(
    out: Path,
    results: Sequence[MethodResult],
    runs: Mapping[str, Run],
    comparisons: Sequence[Comparison],
    corpus: Corpus,
    protocol: Protocol,
) -> None:
    """Those of an earlier run here are replaced or removed."""
    before, written = (out / RESULTS).read_text("utf-8").split(), []

    def file(name: str) -> Path:
        written.append(name)
        return out / name

    tables = tables_of(results)
    write_text(file("table.txt"), results[0].lines)
    write_text(file("table.tex"), [line for rows in tables for line in as_latex(rows)])
    for rows, comparison in zip(tables, comparisons, strict=True):
        mark = "-by-fold" * comparison.by_fold
        write_csv(file(f"table{mark}.csv"), as_csv(rows))
        pairs = [[field.name for field in fields(Pair)], *map(astuple, comparison.pairs)]
        write_csv(file(f"significance{mark}.csv"), pairs)
        write_csv(file(f"classes{mark}.csv"), by_class(comparison, corpus.classes))
        write_curves(rows, *(file(f"precision-recall{mark}.{end}") for end in ("csv", "png")))
        for result, _ in rows:
            if comparison is comparisons[0] or not result.by_fold:
                paths = (file(f"confusion/{result.method}.{end}") for end in ("csv", "png"))
                write_confusion(result.method, comparison, corpus.classes, *paths)
    sides = {
        "queries": (corpus.query_items, protocol.queries, protocol.query_labels),
        "targets": (corpus.target_items, protocol.targets, protocol.target_labels),
    }
    ids: list[Sequence[object]] = [("side", "id", "path")]
    for side, (items, numbers, labels) in sides.items():
        classes = {items[n].id: corpus.classes[labels[n]] for n in numbers}
        write_text(file(f"{side}.cla"), cla_text(classes))
        ids += [(side, items[n].id, str(items[n].path)) for n in numbers]
    write_csv(file("ids.csv"), ids)
    for name, run in runs.items():
        folds = zip(protocol.folds, run.by_fold, strict=False)
        parts = {
            f"fold{n}/": (s, f.test_queries, f.test_targets) for n, (f, s) in enumerate(folds, 1)
        }
        if run.whole is not None:
            parts = {"": (run.whole, protocol.queries, protocol.targets)}
        write_ranked_lists(file(f"ranks/{name}.zip"), ranked_lists(parts, corpus, protocol))
    for name in {*before} - {*written}:
        if (out / name).resolve().is_relative_to(out):
            (out / name).unlink(missing_ok=True)
    write_text(out / RESULTS, written)


def ranked_lists(
    parts: Mapping[str, tuple[np.ndarray, np.ndarray, np.ndarray]],
    corpus: Corpus,
    protocol: Protocol,
) -> Iterable[tuple[str, list[str], list[float]]]:
    """A distance is how far a score lies below the query's best."""
    names = np.array([item.id for item in corpus.target_items], object)
    for folder, (scores, queries, targets) in parts.items():
        orders = ranked(scores, queries, targets, protocol).targets
        for query, order, row in zip(queries, orders, scores, strict=True):
            distances = np.sort(row.max(initial=-np.inf) - row).tolist()
            yield folder + corpus.query_items[query].id, names[order].tolist(), distances


def by_class(comparison: Comparison, classes: Sequence[str]) -> list[list[object]]:
    rows: list[list[object]] = [["class", "queries", *comparison.standings]]
    for label in np.unique(comparison.labels):
        own = comparison.labels == label
        means = [float(s.precisions[own].mean()) for s in comparison.standings.values()]
        rows.append([classes[label], int(own.sum()), *means])
    return rows


def write_curves(rows: Table, table: Path, picture: Path) -> None:
    curves, recall = {result.method: f.precision for result, f in rows}, rows[0][1].recall
    write_csv(table, [["recall", *curves], *zip(recall, *curves.values(), strict=True)])
    save(precision_recall_picture(recall, curves, caption(rows)), picture)


def write_confusion(
    name: str, comparison: Comparison, classes: Sequence[str], table: Path, picture: Path
) -> None:
    """Queries by their class and that of their first result."""
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, (comparison.labels, comparison.standings[name].first_results), 1)
    asked = np.flatnonzero(counts.any(axis=1))
    found = np.flatnonzero(counts.any(axis=1) | counts.any(axis=0))
    rows, columns = ([classes[n] for n in numbers.tolist()] for numbers in (asked, found))
    counts = counts[np.ix_(asked, found)]
    body = ([row, *cells] for row, cells in zip(rows, counts.tolist(), strict=True))
    write_csv(table, [["query class", *columns], *body])
    save(confusion_picture(counts, rows, columns, name), picture)
