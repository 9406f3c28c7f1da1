"""Describing many scenes on this machine: a thread per core, so rendering overlaps the networks."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..encoding.prototypes import Prototypes
from ..runtime.errors import InputError
from ..runtime.parallel import in_parallel, threads_for
from ..scenes.formats.side_files import SideFiles
from ..scenes.pictures import view_files
from .describing import Describer
from .finding import state_of
from .picturing import examine_views
from .record import Record, Settings


@dataclass(frozen=True)
class Outcome:
    path: Path
    record: Record | None
    problem: str = ""
    stamp: str = ""
    missing: list[str] = field(default_factory=list)  # side files


def outcome_of(path: Path, describer: Describer) -> Outcome:
    before, side_files = state_of(path), SideFiles(path)
    try:
        if path.is_dir():
            files, detector = view_files(path), describer.settings.detector
            stamp = json.dumps([before, *map(state_of, files)])
            record = examine_views(files, describer.prototypes, detector, describer.streams)
            return Outcome(path, record, stamp=stamp)
        _, record = describer.examine(path, side_files)
    except InputError as error:
        return Outcome(path, None, str(error))
    looked_at = side_files.found.union(*side_files.missing.values())
    stamp = json.dumps([before, *map(state_of, sorted(looked_at))])
    return Outcome(path, record, stamp=stamp, missing=list(side_files.missing))


def describe_all(
    paths: Sequence[Path], settings: Settings, prototypes: Prototypes
) -> Iterator[Outcome]:
    threads = threads_for(len(paths))
    describer = Describer(settings, prototypes, threads)
    return in_parallel(partial(outcome_of, describer=describer), paths, threads)
