"""Bringing a library up to date with the files on disk."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from ..detection.weights import identity
from ..encoding.prototypes import Prototypes
from ..ontology.lexicon import Lexicon
from ..ontology.vocabulary import OBJECT, PLACE, Vocabulary
from ..runtime.digest import digest
from ..runtime.progress import announced
from .finding import Excluded, Findings, Problem
from .fingerprints import (
    as_seen_from,
    content_of,
    files_in,
    fingerprint_of,
    is_current,
    is_gone,
    lacks_files,
    mount_of,
    stamp_of,
    state_of,
)
from .jobs import DESCRIBED, FAILED, NOT_A_SCENE, SKIPPED, Job, Outcomes, Runner
from .library import Library, Origin
from .record import Settings

METHOD = 1  # raise it when records made before should be made again
NAMED = "named"  # the setting that tells by which words all file names have been read
NO_SCENES = "no scenes"  # the setting with the stamps of archives that hold none


@dataclass
class IndexReport:
    indexed: int = 0
    unchanged: int = 0
    removed: int = 0
    failed: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)  # 3D formats that are not read
    warnings: list[Problem] = field(default_factory=list)
    seconds: float = 0.0
    reused: int = 0  # of the indexed: moved, copied or touched, and so not rendered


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
    ups: Mapping[Path, str | None] | None = None,
    excluded: Excluded | None = None,
    runner: Runner | None = None,
) -> IndexReport:
    """Only scenes below `roots` can be dropped. New settings apply to every scene within reach."""
    new_textures = settings.textures != (library.settings() or settings).textures
    run = Update(library, settings, prototypes, ups or {})
    stored, present = run.stored, set(found.scenes)
    if new_textures:
        library.outdate(path for path in stored if lacks_files(stored[path].stamp))
        stored = run.stored = library.origins()
    library.configure(settings, prototypes)
    elsewhere = [path for path in stored if path not in present]
    # A root with no scene at all is more likely a share that is down than an emptied folder.
    below = {root for root in roots if elsewhere and any(root in p.parents for p in present)}
    starts = tuple(os.path.join(root, "") for root in below)  # noqa: PTH118
    gone = {
        path
        for path in elsewhere
        if str(path).startswith(starts)
        and ((excluded and excluded(path)) or is_gone(path, stored[path].mount))
    }
    empty = {stamp for stamp in library.setting(NO_SCENES, []) if is_current(stamp)}
    present -= {Path(files_in(stamp)[0]) for stamp in empty}
    due = [path for path in found.scenes if path in present and not run.is_current(path)]
    report = run.report = IndexReport(
        0, len(present) - len(due), len(gone), found.failed, found.skipped
    )
    run.fingerprint_older(present.difference(due))
    outdated = (path for path in elsewhere if stored[path].recipe != run.recipe)
    due += [path for path in outdated if path not in gone and path.is_file()]
    # A run that is killed leaves no note that the names were read, so the next reads them all.
    naming = digest(
        METHOD, settings.use_names, prototypes.vocabulary.places, prototypes.vocabulary.objects
    )
    unnamed = due if library.setting(NAMED) == naming else [*stored, *due]
    library.set(NAMED, None if unnamed else naming)
    try:
        first, copies = run.without_copies(due)
        library.remove(gone)  # only now, for they may have moved
        run.describe(first, runner or here)
        run.describe([path for some in run.without_copies(copies) for path in some], runner or here)
    finally:
        lexicon = prototypes.lexicon if settings.use_names and unnamed else None
        library.annotate("given", given)
        library.annotate("named", {path: place_in_name(path, lexicon) for path in unnamed})
        library.set(NAMED, naming)
        library.set(NO_SCENES, sorted(empty | run.empty))
    return report


class Update:
    def __init__(
        self,
        library: Library,
        settings: Settings,
        prototypes: Prototypes,
        ups: Mapping[Path, str | None],
    ) -> None:
        self.library, self.settings, self.prototypes, self.ups = library, settings, prototypes, ups
        self.recipe, self.stored = recipe_of(settings, prototypes.vocabulary), library.origins()
        self.report = IndexReport()
        self.empty: set[str] = set()
        self.contents: dict[Path, str] = {}

    def up_of(self, path: Path, otherwise: str | None = None) -> str | None:
        return self.ups.get(path, self.stored[path].up if path in self.stored else otherwise)

    def is_current(self, path: Path) -> bool:
        known = self.stored.get(path)
        same = known and (known.recipe, known.up) == (self.recipe, self.up_of(path))
        return bool(known and same and is_current(known.stamp))

    def fingerprint_older(self, paths: set[Path]) -> None:
        """Records of format 1 have no fingerprint."""
        older = {path: self.stored[path] for path in paths if self.stored[path].fingerprint is None}
        self.library.copy(
            [(p, p, self.note(p, o.stamp, content_of(p), o.up)) for p, o in older.items()]
        )

    def note(self, path: Path, stamp: str, content: str, up: str | None) -> Origin:
        fingerprint = fingerprint_of(content, files_in(stamp)[1:])
        self.stored[path] = Origin(stamp, self.recipe, fingerprint, up, mount_of(path.parent))
        return self.stored[path]

    def without_copies(self, paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
        """Gives copies of indexed scenes their records. Of the rest, the first of each content."""
        alike: dict[str, dict[tuple[str, str | None], Path]] = {}
        unread = [path for path in paths if path not in self.contents]
        self.contents |= {p: content_of(p) for p in announced(unread, len(unread), "Reading")}
        wanted = {self.contents[path] for path in paths}
        for path, known in self.stored.items() if paths else ():
            content = (known.fingerprint or "").partition(" ")[0]
            if known.fingerprint and content in wanted and known.recipe == self.recipe:
                twins = alike.setdefault(content, {})
                if (known.fingerprint, known.up) not in twins or not path.exists():
                    twins[known.fingerprint, known.up] = path
        first: dict[object, Path] = {}
        later, reused, before = [], [], dict(self.stored)
        for path in paths:
            content = self.contents[path]
            for (fingerprint, up), source in alike.get(content, {}).items():
                others = as_seen_from(path, before[source].stamp)
                if up == self.up_of(path, up) and fingerprint == fingerprint_of(content, others):
                    reused.append(
                        (source, path, self.note(path, stamp_of([path, *others]), content, up))
                    )
                    break
            else:
                if first.setdefault(content or path, path) != path:
                    later.append(path)
        self.library.copy(reused)
        self.report.indexed += len(reused)
        self.report.reused += len(reused)
        return list(first.values()), later

    def describe(self, paths: list[Path], runner: Runner) -> None:
        if not paths:
            return
        report = self.report
        lists = {DESCRIBED: report.warnings, FAILED: report.failed, SKIPPED: report.skipped}
        jobs = [Job(path, self.up_of(path), state_of(path)[1]) for path in paths]
        with closing(runner(jobs, self.settings, self.prototypes)) as outcomes:
            for outcome in announced(outcomes, len(jobs), "Indexing"):
                path = outcome.path
                if outcome.kind == NOT_A_SCENE:
                    self.empty.add(outcome.stamp)
                    continue
                if outcome.record is not None:
                    origin = self.note(path, outcome.stamp, self.contents[path], self.up_of(path))
                    self.library.put(path, outcome.record, origin)
                    report.indexed += 1
                lists[outcome.kind] += [Problem(str(path), reason) for reason in outcome.reasons]


def here(jobs: Sequence[Job], settings: Settings, prototypes: Prototypes) -> Outcomes:
    from .runner import describe_here  # the renderer and networks: not for a run with no work

    return describe_here(jobs, settings, prototypes)


def place_in_name(path: Path, lexicon: Lexicon | None) -> str | None:
    sense = lexicon.mentioned(path.stem, PLACE) if lexicon else None
    return sense.name if sense else None
