"""Any scene file, by the reader for its suffix."""

from importlib import import_module
from pathlib import Path

from . import READERS, limits
from .mesh import Contents
from .side_files import SideFiles


def read_file(path: Path, side_files: SideFiles) -> Contents:
    if not (size := path.stat().st_size):
        raise ValueError("it is empty")
    if not path.is_file():
        raise ValueError("it is not a file")
    if path.suffix.lower() != ".zip":  # which may hold a film beside a small scene, or none
        limits.check(size, limits.FILE_BYTES, "bytes")
    limits.allowance.add(min(size, limits.FILE_BYTES))
    with path.open("rb") as file:
        if file.read(24) == b"version https://git-lfs.":
            raise ValueError('it is a Git LFS pointer, not a model. Run "git lfs pull"')
    return import_module(f".{READERS[path.suffix.lower()]}", __package__).read(path, side_files)
