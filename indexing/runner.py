"""Describing many scenes on this machine: a thread per core, so rendering overlaps the networks."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from threadpoolctl import threadpool_limits

from ..encoding.prototypes import Prototypes
from ..runtime.device import cores
from ..runtime.errors import InputError, SceneSeekError, cause
from ..scenes.formats.side_files import SideFiles
from ..scenes.loading import load_scene
from .describing import Describer
from .finding import state_of
from .record import Record, Settings

MAX_THREADS = 8  # a third of the work holds Python's lock, so more gain nothing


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
        record = describer.describe(describer.look(load_scene(path, side_files)))
    except InputError as error:
        return Outcome(path, None, str(error))
    except SceneSeekError:
        raise
    except Exception as error:  # one odd scene must not cost the rest of the run
        return Outcome(path, None, f"Cannot describe the scene {path}: {cause(error)}.")
    looked_at = side_files.found.union(*side_files.missing.values())
    stamp = json.dumps([before, *map(state_of, sorted(looked_at))])
    return Outcome(path, record, stamp=stamp, missing=list(side_files.missing))


def describe_all(
    paths: Sequence[Path], settings: Settings, prototypes: Prototypes
) -> Iterator[Outcome]:
    """In the order in which they finish."""
    threads = max(1, min(cores(), MAX_THREADS, len(paths)))
    describer, waiting = Describer(settings, prototypes, threads), iter(paths)
    running: set[Future[Outcome]] = set()
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        while True:
            more = islice(waiting, threads - len(running))
            running |= {pool.submit(outcome_of, path, describer) for path in more}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
