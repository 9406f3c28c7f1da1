"""Bringing a library up to date with the files on disk."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..detection.weights import identity
from ..encoding.prototypes import Prototypes
from ..ontology.lexicon import Lexicon
from ..ontology.vocabulary import OBJECT, PLACE, Vocabulary
from ..runtime.digest import digest
from ..runtime.progress import announced
from .finding import Findings, Problem, is_current, is_gone
from .library import Library
from .record import Settings

METHOD = 1  # raise it when records made before should be made again


@dataclass
class IndexReport:
    indexed: int = 0
    unchanged: int = 0
    removed: int = 0
    failed: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)  # 3D formats that are not read
    warnings: list[Problem] = field(default_factory=list)
    seconds: float = 0.0


def recipe_of(settings: Settings, vocabulary: Vocabulary) -> str:
    """Everything but the files that a record depends on."""
    own = sorted(repr(entry) for entry in vocabulary.own if entry.kind == OBJECT)
    return digest(METHOD, settings.views, identity(settings.detector), settings.use_names, own)


def update(
    library: Library,
    roots: Sequence[Path],
    found: Findings,
    settings: Settings,
    prototypes: Prototypes,
    given: Mapping[Path, str | None],
) -> IndexReport:
    """Only scenes below `roots` can be dropped. New settings apply to every scene within reach."""
    library.configure(settings, prototypes)
    recipe = recipe_of(settings, prototypes.vocabulary)
    stored = {Path(os.fsdecode(row[0])): row[1:] for row in library.rows("path, stamp, recipe")}
    present, below = set(found.scenes), set(roots)
    elsewhere = [path for path in stored if path not in present]
    gone = [path for path in elsewhere if not below.isdisjoint(path.parents) and is_gone(path)]
    library.remove(gone)
    due = [
        path
        for path in found.scenes
        if path not in stored or stored[path][1] != recipe or not is_current(stored[path][0])
    ]
    report = IndexReport(0, len(found.scenes) - len(due), len(gone), found.failed, found.skipped)
    due += [path for path in elsewhere if stored[path][1] != recipe and path.is_file()]
    try:
        if due:
            describe_into(library, due, settings, prototypes, report)
    finally:
        lexicon = Lexicon(prototypes.vocabulary) if settings.use_names else None
        library.annotate("given", given)
        library.annotate("named", {path: place_in_name(path, lexicon) for path in {*stored, *due}})
    return report


def describe_into(
    library: Library,
    due: list[Path],
    settings: Settings,
    prototypes: Prototypes,
    report: IndexReport,
) -> None:
    from .runner import describe_all  # the renderer and the networks: a run with no work skips them

    recipe = recipe_of(settings, prototypes.vocabulary)
    for outcome in announced(describe_all(due, settings, prototypes), len(due), "Indexing"):
        path = str(outcome.path)
        if outcome.record is None:
            report.failed.append(Problem(path, outcome.problem))
            continue
        library.put(outcome.path, outcome.record, outcome.stamp, recipe)
        report.indexed += 1
        report.warnings += [
            Problem(path, f"{path} names {name}, which is missing.") for name in outcome.missing
        ]


def place_in_name(path: Path, lexicon: Lexicon | None) -> str | None:
    sense = lexicon.mentioned(path.stem, PLACE) if lexicon else None
    return sense.name if sense else None
