"""A scene file, of any format we read, to an upright `Scene`."""

import logging
from importlib import import_module
from pathlib import Path

from ..runtime.errors import InputError, cause
from .formats import READERS, Y_UP
from .formats.side_files import SideFiles
from .scene import Scene, assemble

logging.getLogger("trimesh").setLevel(logging.CRITICAL)  # we report what matters ourselves


def load_scene(path: Path, side_files: SideFiles | None = None) -> Scene:
    """Pass `side_files` to learn afterwards which other files were read or missed."""
    suffix = path.suffix.lower()
    if suffix not in READERS:
        raise InputError(f"{path} is not in a format that can be read: {', '.join(READERS)}.")
    reader = import_module(f".formats.{READERS[suffix]}", __package__)
    try:
        with path.open("rb") as file:
            if file.read(24) == b"version https://git-lfs.":
                raise InputError(f'{path} is a Git LFS pointer, not a model. Run "git lfs pull".')
        return assemble(reader.read(path, side_files or SideFiles(path)), y_up=suffix in Y_UP)
    except InputError:
        raise
    except Exception as error:  # parsers raise anything at all on a damaged file
        raise InputError(f"Cannot read the scene {path}: {cause(error)}.") from error
