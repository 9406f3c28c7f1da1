"""A scene file, of any format we read, to an upright `Scene`, by way of a loader process."""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..runtime.errors import InputError, cause
from .formats import READERS, NoScene, NotRead, limits
from .formats.side_files import SideFiles
from .scene import Scene
from .upright import checked_up

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "PXR_WORK_THREAD_LIMIT"), "1")
_idle: list[subprocess.Popen[bytes]] = []


class SkippedError(InputError):
    """Nothing may be wrong with the file, but it cannot be read here."""


class NoSceneError(InputError):
    """The file has a scene's suffix, but is something else: a zip of photos, say."""


def load_scene(path: Path, side_files: SideFiles | None = None, up: str | None = None) -> Scene:
    """Pass `side_files` to learn afterwards which other files were read or missed."""
    if path.suffix.lower() not in READERS:
        raise InputError(f"{path} is not in a format that can be read: {', '.join(READERS)}.")
    side_files = side_files or SideFiles(path)
    try:
        with tempfile.TemporaryDirectory(prefix="sceneseek-") as scratch:
            side_files.scratch = Path(scratch).resolve()
            scene, problem, *others = ask(path.absolute(), side_files, checked_up(up))
    except OSError as error:
        raise InputError(f"Cannot read the scene {path}: {cause(error)}.") from None
    if scene is None:
        kinds = {NotRead.__name__: SkippedError, NoScene.__name__: NoSceneError}
        raise kinds.get(problem[0], InputError)(f"Cannot read the scene {path}: {problem[1]}.")
    side_files.found, side_files.missing, side_files.remarks = others
    return scene


def ask(*request: object) -> tuple[Any, ...]:
    loader = idle_loader()
    assert loader.stdin and loader.stdout
    try:
        pickle.dump(request, loader.stdin)
        loader.stdin.flush()
        answer = pickle.load(loader.stdout)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        slow = end(loader, kill=False) == limits.TOO_SLOW
        return None, ("", "reading it took too long" if slow else "it crashed the reader")
    except BaseException:
        end(loader)
        raise
    _idle.append(loader)
    return answer


def idle_loader() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (loader := _idle.pop()).poll() is not None:
            end(loader)
        return loader
    # -P: a file in the working folder must not pass for a module.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.loader"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | ONE_THREAD,
    )


def end(loader: subprocess.Popen[bytes], kill: bool = True) -> int:
    if kill:
        loader.kill()
    with suppress(BrokenPipeError), loader:  # closes its pipes, and waits
        pass
    return loader.wait()


@atexit.register
def end_all() -> None:
    while _idle:
        end(_idle.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
