"""One scene to its outcome: what a thread, a child process and a Ray worker all run."""

import json
import os
import pickle
import platform
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from ..encoding.prototypes import Prototypes
from ..runtime.children import serve
from ..runtime.engine import Engine
from ..runtime.errors import InputError, ModelError, SceneSeekError
from ..runtime.gpu import gpu
from ..runtime.parallel import one_blas_thread
from ..scenes.formats.side_files import SideFiles
from ..scenes.loading import NoSceneError, SkippedError
from ..scenes.pictures import view_files
from .describing import Describer
from .fingerprints import stamp_of, state_of
from .jobs import FAILED, NOT_A_SCENE, SKIPPED, Job, Outcome, failure
from .picturing import examine_views
from .record import Settings


def outcome_of(job: Job, describer: Describer) -> Outcome:
    path, up, settings = job.path, job.up, describer.settings
    before, side_files = state_of(path), SideFiles(path, settings.textures)
    try:
        if path.is_dir():
            files = view_files(path)
            record = examine_views(files, describer.prototypes, settings.detector, describer.engine)
            return Outcome(path, record, stamp_of([path, *files]))
        _, record = describer.examine(path, side_files, up)
    except NoSceneError:
        return Outcome(path, None, json.dumps([before]), NOT_A_SCENE)
    except InputError as error:
        return Outcome(
            path, None, "", SKIPPED if isinstance(error, SkippedError) else FAILED, [str(error)]
        )
    looked_at = side_files.found.union(*side_files.missing.values())
    stamp = json.dumps([before, *map(state_of, sorted(looked_at))])
    return Outcome(path, record, stamp, reasons=side_files.warnings())


def brief_of(settings: Settings, prototypes: Prototypes, device: str | None) -> bytes:
    """All that another process needs. With no `device`, only its own setting can name a GPU."""
    return pickle.dumps((version("sceneseek"), pickle.dumps((settings, prototypes, device))))


@lru_cache(1)
def describer_of(brief: bytes) -> Describer:
    theirs, rest = pickle.loads(brief)
    if theirs != (ours := version("sceneseek")):
        raise ModelError(f"{platform.node()} has sceneseek {ours}, and this machine {theirs}.")
    os.environ["SCENESEEK_CORES"] = "1"
    settings, prototypes, device = pickle.loads(rest)
    if Path(settings.detector).is_absolute() and not Path(settings.detector).exists():
        raise ModelError(f"{platform.node()} has no detector weights at {settings.detector}.")
    device = None if device == "cpu" else device or gpu(worthwhile=False)
    return Describer(settings, prototypes, Engine(1, device))


def answer(job: Job, brief: bytes) -> Outcome | SceneSeekError:
    """In a process of its own, on one core."""
    if state_of(job.path)[1] != job.size and not job.path.is_dir():
        return failure(
            job, f"it has just changed, or {platform.node()} does not have it at that path"
        )
    try:
        with one_blas_thread():
            return outcome_of(job, describer_of(brief))
    except SceneSeekError as error:
        return error


def raised(answered: Outcome | SceneSeekError) -> Outcome:
    if isinstance(answered, SceneSeekError):
        raise answered
    return answered


if __name__ == "__main__":
    serve(answer)
