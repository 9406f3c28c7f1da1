"""Folders of tables that can be made again: reading one that fits, or else writing one."""

import logging
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from ..runtime.errors import LibraryError, cause

SUFFIX = ".tables"
DAMAGE = OSError, ValueError, EOFError, RuntimeError  # from tables that are missing or cut short
Read = TypeVar("Read")
log = logging.getLogger(__name__)


def kept(
    parent: Path,
    fits: Callable[[str], bool],
    write: Callable[[Path], str],
    read: Callable[[Path], Read],
) -> tuple[str, Read]:
    """The name of a snapshot, and what `read` maps of it. `write` fills a folder and names it.

    A new snapshot replaces the others. Whoever has mapped those can go on using them.
    """

    def found() -> tuple[str, Read] | None:
        for folder in parent.glob(f"*{SUFFIX}"):
            with suppress(*DAMAGE):
                if fits(folder.stem):
                    return folder.stem, read(folder)
        return None

    if snapshot := found():
        return snapshot
    try:
        parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(parent / "lock").acquire()
    except OSError:
        log.warning("%s cannot be written, so its tables are made anew for each run.", parent)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            return filled(Path(scratch), write), read(Path(scratch))
    with lock:
        if snapshot := found():
            return snapshot
        draft = parent / f"draft{SUFFIX}"
        shutil.rmtree(draft, ignore_errors=True)
        try:
            name = filled(draft, write)
            for old in set(parent.glob(f"*{SUFFIX}")) - {draft}:
                shutil.rmtree(old, ignore_errors=True)
            return name, read(draft.rename(parent / f"{name}{SUFFIX}"))
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def filled(folder: Path, write: Callable[[Path], str]) -> str:
    try:
        folder.mkdir(exist_ok=True)
        return write(folder)
    except OSError as error:
        raise LibraryError(f"Cannot write the catalogue in {folder}: {cause(error)}.") from None
