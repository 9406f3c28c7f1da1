"""Each command's result as lines for people."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..ontology.english import counted
from .reports import BASES, table

if TYPE_CHECKING:
    from ..experiments.measures import Measures
    from ..indexing.updating import IndexReport
    from ..semantic.associations import Association
    from .benchmark_tables import MethodResult
    from .correct import Correction
    from .demo import Demo
    from .inspect import Inspection
    from .methods import MethodTable
    from .relate import Relatedness
    from .render import Rendering
    from .search import SearchResult, Word
    from .train import Trained
    from .tree import SceneTree

TREE_OBJECTS, GLOSS, OPTIONS_SHOWN = 5, 60, 5


def short(path: str) -> str:
    """Relative, where it lies below the working folder."""
    return path.removeprefix(os.path.join(os.getcwd(), ""))  # noqa: PTH109, PTH118


def index(report: IndexReport) -> Iterator[str]:
    counts = {"indexed": report.indexed, "unchanged": report.unchanged, "removed": report.removed}
    counts |= {"failed": len(report.failed), "skipped": len(report.skipped)}
    yield f"{', '.join(f'{n} {what}' for what, n in counts.items())} in {report.seconds:.1f} s"


def search(found: SearchResult) -> Iterator[str]:
    yield f"Query: {short(found.query)}"
    if found.query != found.text:
        classes = ", ".join(f"{guess.label} {guess.probability:.0%}" for guess in found.classes[:3])
        yield f"Seen as: {classes}" + f"; with {', '.join(found.objects)}" * bool(found.objects)
    if found.reading:
        yield f"Read as: {'; '.join(map(reading, found.reading))}"
    for result in found.results:
        yield f"{result.rank:3}  {result.score:z5.2f}  {short(result.path)}"
        yield f"{'':12}{result.explanation.text}"
        yield from (f"{'':12}also {short(path)}" for path in result.paths[1:])
    if found.weak:
        yield "Even the best match is weak: the library may hold nothing like this."
    if not found.results:
        yield "No scene passes the filters."
    yield ""


def reading(word: Word) -> str:
    if word.label is None:
        return f"{word.phrase} is unknown (nearest: {', '.join(word.nearest)})"
    meaning = "no " * word.negated + (counted(word.label, word.count) if word.count else word.label)
    said = "" if word.phrase == word.label else f"{word.phrase} = "
    return said + meaning + f" ({word.synset})" * bool(word.synset)


def inspect(found: Inspection) -> Iterator[str]:
    votes = ", ".join(f"{name} {share:.0%}" for name, share in list(found.votes.items())[:4])
    yield f"{short(found.path)}: {votes}" + f"; {found.triangles:,} triangles" * bool(
        found.triangles
    )
    targets: dict[int, dict[str, list[str]]] = {one.id: {} for one in found.objects}
    for relation in found.relations:
        name = f"{found.objects[relation.object].label} {relation.object}"
        targets[relation.subject].setdefault(relation.predicate, []).append(name)
    rows = [
        (
            one.id,
            one.label,
            one.synset or "",
            one.score,
            one.source,
            " × ".join(f"{high - low:.3g}" for low, high in zip(*one.box, strict=True)),
            "; ".join(f"{how} {', '.join(names)}" for how, names in targets[one.id].items()),
        )
        for one in found.objects
    ]
    header = ("id", "object", "synset", "score", "source", "size", "relations")
    yield from table(header, rows) if rows else ["No object could be named."]
    yield ""


def render(rendering: Rendering) -> Iterator[str]:
    yield from (short(view.path) for view in rendering.views)
    yield short(rendering.sheet)


def tree(found: SceneTree) -> Iterator[str]:
    yield BASES[found.basis]
    yield "Beside each object: P(object | class)" + ", and scenes that hold it." * (
        found.basis != "wordnet"
    )
    for node in found.nodes:
        held = [
            f"{row.object} {row.probability:.2f}"
            + f" ({row.count}/{row.scenes})" * bool(row.scenes)
            for row in (node.objects or [])[:TREE_OBJECTS]
        ]
        name = node.label if node.objects is not None else f"[{node.synset}]"
        yield "  " * node.depth + name + f": {', '.join(held)}" * bool(held)


def relate(found: Relatedness) -> Iterator[str]:
    for meaning in filter(None, (found.object, found.class_)):
        yield f"{meaning.label} ({meaning.synset}): {meaning.gloss}"
    yield BASES[found.basis]
    for name, rows in (("object", found.associations), ("relation", found.relations)):
        yield from ["", *associations(name, rows)] if rows else []
    if found.path:
        words = ", ".join(f"{word} {share:.3f}" for word, share in list(found.overlap.items())[:10])
        yield from ("", f"Gloss words in common: {words or 'none'}")
        yield f"WordNet path: {' > '.join(found.path)}"
    yield from (f"Example: {short(path)}" for path in found.examples)


def associations(name: str, rows: Sequence[Association]) -> list[str]:
    header = (name, "class", "scenes", "95% interval", "prior", "P(object|class)", "lift", "Lesk")
    return table(
        header,
        (
            (
                row.object,
                row.class_,
                f"{row.count}/{row.scenes}" if row.scenes else "-",
                "{:.2f}-{:.2f}".format(*row.interval) if row.scenes else "-",
                row.prior,
                row.probability,
                row.lift,
                "-" if row.relatedness is None else f"{row.relatedness:.3f}",
            )
            for row in rows
        ),
    )


def evaluate(measures: Measures) -> Iterator[str]:
    names = ("NN", "FT", "ST", "E", "DCG", "AP", "AP_toolkit")
    yield f"{measures.queries} queries, {measures.targets} targets"
    yield from table(names, [[f"{getattr(measures, name):.4f}" for name in names]])
    yield ""
    points = zip(measures.recall, measures.precision, strict=True)
    yield from table(("recall", "precision"), ((level, f"{value:.4f}") for level, value in points))


def correct(correction: Correction) -> Iterator[str]:
    yield f"{short(correction.path)}: {correction.class_ or 'no longer corrected'}"


def train(trained: Trained) -> Iterator[str]:
    rows = [(c.label, c.queries, c.scenes, c.synset, c.gloss[:GLOSS]) for c in trained.classes]
    yield from table(("class", "queries", "scenes", "synset", "meaning"), rows)
    if new := [one for one in trained.classes if one.new]:
        yield f"New to the vocabulary: {', '.join(one.label for one in new)}."
        yield f'To correct one, give --vocabulary a line like "place: {new[0].label} = SYNSET".'
    also = f", with {trained.unlabelled} unlabelled," * bool(trained.unlabelled)
    yield f"Trained {trained.method}{also} in {trained.train_seconds:.1f} s: {short(trained.model)}"


def benchmark(result: MethodResult) -> Iterator[str]:
    yield from result.lines


def methods(listing: MethodTable) -> Iterator[str]:
    rows = [(m.name, "yes" * m.trained, m.backbone, m.rig, m.summary) for m in listing.methods]
    yield from table(("method", "trained", "backbone", "rig", ""), rows)
    if len(rows) > OPTIONS_SHOWN:
        yield from ("", 'For its options, name a method: "sceneseek methods drf".')
    for method in listing.methods if len(rows) <= OPTIONS_SHOWN else []:
        options = method.options.items()
        values = [(key, str(v), str(method.paper_budget.get(key, ""))) for key, v in options]
        yield from ("", *table((method.name, "default", "paper budget"), values))


def demo(shown: Demo) -> Iterator[str]:
    yield from (*index(shown.index), "")
    for found in shown.searches:
        yield from search(found)
    yield f"Result sheet: {short(shown.sheet)}"
    yield f'Try your own: sceneseek search --library {short(shown.library)} --text "..."'
