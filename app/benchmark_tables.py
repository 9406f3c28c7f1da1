"""A benchmark's results, and its tables as text, CSV and LaTeX."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from ..experiments.comparison import RANDOM, Comparison
from ..experiments.datasets import Item
from ..experiments.measures import Measures
from ..experiments.running import Run
from ..retrieval.method import NO_NETWORK, Method
from .reports import HIDDEN, table

MEASURES = ("NN", "FT", "ST", "E", "DCG", "AP")
WHOLE, BY_FOLD = "all targets", "fold by fold"


@dataclass(frozen=True)
class Figures(Measures):
    gallery: str  # WHOLE or BY_FOLD; figures of different galleries cannot be compared
    chance_AP: float
    AP_interval: tuple[float, float]
    beats: list[str]  # with significance


@dataclass(frozen=True)
class MethodResult(Figures):
    method: str
    backbone: str
    rig: str
    pretrained: bool | None  # None for ranked lists from outside
    sees_test_queries: bool | None
    train_seconds: float
    query_seconds: float
    by_fold: Figures | None  # beside those for all targets, if another method needed it
    lines: list[str] = field(default_factory=list, metadata=HIDDEN, repr=False)  # the tables

    def figures_for(self, gallery: str) -> Figures | None:
        return self if self.gallery == gallery else self.by_fold if gallery == BY_FOLD else None


def figures_of(name: str, comparison: Comparison) -> Figures:
    standing = comparison.standings[name]
    return Figures(
        **asdict(replace(standing.measures, targets=comparison.targets)),
        gallery=BY_FOLD if comparison.by_fold else WHOLE,
        chance_AP=comparison.chance,
        AP_interval=standing.interval,
        beats=comparison.beaten_by(name),
    )


def results_of(
    runs: Mapping[str, Run],
    methods: Mapping[str, Method],
    comparisons: Sequence[Comparison],
    views: str,
    targets: Sequence[Item],
) -> list[MethodResult]:
    results, given = [], targets[0].path.is_dir()
    for name, run in runs.items():
        first, *others = [figures_of(name, c) for c in comparisons if name in c.standings]
        method = methods.get(name)
        results.append(
            MethodResult(
                **asdict(first),
                method=name,
                backbone=method.networks if method else "unknown",
                rig=("given" if given else method.cameras or views) if method else "unknown",
                pretrained=method.networks != NO_NETWORK if method else None,
                sees_test_queries=method.sees_test_queries if method else None,
                train_seconds=run.train_seconds,
                query_seconds=run.query_seconds,
                by_fold=others[0] if others else None,
            )
        )
    results[0].lines.extend(line for rows in tables_of(results) for line in as_text(rows))
    return results


Table = list[tuple[MethodResult, Figures]]


def tables_of(results: Sequence[MethodResult]) -> list[Table]:
    tables = (
        [(result, figures) for result in results if (figures := result.figures_for(gallery))]
        for gallery in (WHOLE, BY_FOLD)
    )
    return [rows for rows in tables if rows]


def caption(rows: Table) -> str:
    _, figures = rows[0]
    gallery = f"all {figures.targets} targets"
    if figures.gallery == BY_FOLD:
        gallery = f"the targets of their own fold, {figures.targets} on average"
    return (
        f"{figures.queries} queries against {gallery}. "
        f"A random ranking gets AP {figures.chance_AP:.3f}."
    )


def notes(rows: Table) -> list[str]:
    marks = {
        "* Pretrained on outside data.": any(result.pretrained for result, _ in rows),
        "+ Sees the test queries, without labels.": any(r.sees_test_queries for r, _ in rows),
    }
    return [
        "Intervals: 95%, bootstrap over queries. Beats: paired randomisation test, "
        "Holm-adjusted p < 0.05; r is a random ranking.",
        *(note for note, used in marks.items() if used),
    ]


def cells(rows: Table) -> Iterator[list[str]]:
    """The header first."""
    yield ["#", "method", "backbone", "rig", *MEASURES, "AP interval", "beats"]
    numbers = {result.method: n for n, (result, _) in enumerate(rows, 1)}
    for result, figures in rows:
        beaten = spans(sorted(numbers[name] for name in figures.beats if name != RANDOM))
        yield [
            str(numbers[result.method]),
            result.method + "*" * bool(result.pretrained) + "+" * bool(result.sees_test_queries),
            result.backbone,
            result.rig,
            *(f"{getattr(figures, name):.3f}" for name in MEASURES),
            "{:.3f}-{:.3f}".format(*figures.AP_interval),
            ",".join(beaten + ["r"] * (RANDOM in figures.beats)),
        ]


def spans(numbers: Sequence[int]) -> list[str]:
    """2, 3, 4, 7 as 2-4 and 7."""
    firsts = [n for n in numbers if n - 1 not in numbers]
    lasts = [n for n in numbers if n + 1 not in numbers]
    return [f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]


def as_text(rows: Table) -> list[str]:
    header, *body = cells(rows)
    return [caption(rows), *table(header, body), *notes(rows), ""]


def as_latex(rows: Table) -> list[str]:
    """With booktabs. The best of each measure is bold."""
    header, *body = ([escaped(cell) for cell in row] for row in cells(rows))
    for column in map(header.index, MEASURES):
        best = max(row[column] for row in body)
        for row in body:
            row[column] = rf"\textbf{{{best}}}" if row[column] == best else row[column]
    return [
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{escaped(' '.join([caption(rows), *notes(rows)]))}}}",
        rf"\begin{{tabular}}{{rlll{'r' * len(MEASURES)}ll}}",
        r"\toprule",
        " & ".join(header) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table*}",
        "",
    ]


def escaped(text: str) -> str:
    named = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater"}
    special = {sign: rf"\text{name}{{}}" for sign, name in named.items()}
    return text.translate(str.maketrans(special | {sign: "\\" + sign for sign in "#$%&_{}"}))


def as_csv(rows: Table) -> list[list[object]]:
    about = ("method", "backbone", "rig", "pretrained", "sees_test_queries")
    numbers = (*MEASURES, "AP_toolkit", "chance_AP", "queries", "targets")
    body = [
        [
            *(getattr(result, name) for name in about),
            *(getattr(figures, name) for name in numbers),
            *figures.AP_interval,
            " ".join(figures.beats),
        ]
        for result, figures in rows
    ]
    return [[*about, *numbers, "AP_low", "AP_high", "beats"], *body]
