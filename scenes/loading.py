"""A scene file, of any format we read, to an upright `Scene`, by way of a loader process."""

import tempfile
from pathlib import Path

from ..runtime.children import Children, CrashError
from ..runtime.errors import InputError, cause
from .formats import READERS, NoScene, NotRead, limits
from .formats.side_files import SideFiles
from .scene import Scene
from .upright import checked_up

LOADERS = Children(f"{__package__}.loader")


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
            scene, problem, *others = LOADERS.ask(path.absolute(), side_files, checked_up(up))
    except CrashError as crash:
        slow = crash.status == limits.TOO_SLOW
        scene, problem = None, ("", "reading it took too long" if slow else "it crashed the reader")
    except OSError as error:
        raise InputError(f"Cannot read the scene {path}: {cause(error)}.") from None
    if scene is None:
        kinds = {NotRead.__name__: SkippedError, NoScene.__name__: NoSceneError}
        raise kinds.get(problem[0], InputError)(f"Cannot read the scene {path}: {problem[1]}.")
    side_files.found, side_files.missing, side_files.remarks = others
    return scene
