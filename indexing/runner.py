"""Describing many scenes on this machine: a thread per core, so rendering overlaps the networks."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from ..encoding.prototypes import Prototypes
from ..runtime.errors import InputError
from ..runtime.parallel import in_parallel, threads_for
from ..scenes.formats.side_files import SideFiles
from ..scenes.loading import NoSceneError, SkippedError
from ..scenes.pictures import view_files
from .describing import Describer
from .fingerprints import stamp_of, state_of
from .picturing import examine_views
from .record import Record, Settings

Job = tuple[Path, str | None]  # a scene, and its up axis if the user gave one


@dataclass(frozen=True)
class Outcome:
    path: Path
    record: Record | None
    stamp: str
    listed_as: Literal["failed", "skipped", "warnings"] | None = "warnings"  # None: not a scene
    reasons: Sequence[str] = ()


def outcome_of(job: Job, describer: Describer) -> Outcome:
    (path, up), settings = job, describer.settings
    before, side_files = state_of(path), SideFiles(path, settings.textures)
    try:
        if path.is_dir():
            files = view_files(path)
            record = examine_views(
                files, describer.prototypes, settings.detector, describer.streams
            )
            return Outcome(path, record, stamp_of([path, *files]))
        _, record = describer.examine(path, side_files, up)
    except NoSceneError:
        return Outcome(path, None, json.dumps([before]), None)
    except InputError as error:
        listed_as: Literal["skipped", "failed"] = (
            "skipped" if isinstance(error, SkippedError) else "failed"
        )
        return Outcome(path, None, "", listed_as, [str(error)])
    looked_at = side_files.found.union(*side_files.missing.values())
    stamp = json.dumps([before, *map(state_of, sorted(looked_at))])
    return Outcome(path, record, stamp, reasons=side_files.warnings())


def describe_all(
    jobs: Sequence[Job], settings: Settings, prototypes: Prototypes
) -> Iterator[Outcome]:
    threads = threads_for(len(jobs))
    describer = Describer(settings, prototypes, threads)
    return in_parallel(partial(outcome_of, describer=describer), jobs, threads)
