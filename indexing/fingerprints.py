"""Telling whether a scene has changed, moved or gone, and whether two are copies of one another."""

import hashlib
import json
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..runtime.digest import digest
from ..scenes.formats.limits import FILE_BYTES


def state_of(path: str | Path) -> list[Any]:
    """Its path, size and time."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return [str(path), None, None]
    return [str(path), status.st_size, status.st_mtime_ns]


def stamp_of(files: Iterable[str | Path]) -> str:
    """The size and time of a scene, and then of each file that it was made from or looked for."""
    return json.dumps([state_of(file) for file in files])


def files_in(stamp: str) -> list[str]:
    return [state[0] for state in json.loads(stamp)]


def is_current(stamp: str) -> bool:
    states = json.loads(stamp)
    return bool(states) and all(state_of(state[0]) == state for state in states)


def lacks_files(stamp: str) -> bool:
    return any(size is None for _, size, _ in json.loads(stamp))


def content_of(path: str | Path) -> str:
    """Empty if it is no file, cannot be read, or is past the limit."""
    try:
        if not Path(path).is_file() or Path(path).stat().st_size > FILE_BYTES:
            return ""
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return ""


def fingerprint_of(content: str, side_files: Iterable[str]) -> str:
    """Equal for copies. It begins with the scene file's own content."""
    return content and f"{content} {digest(*filter(None, map(content_of, side_files)))}"


def as_seen_from(scene: str | Path, stamp: str) -> list[str]:
    """Where the side files in another scene's stamp would be, had they come along to `scene`."""
    old, *others = files_in(stamp)
    folder, new = Path(old).parent, Path(scene).parent
    return [
        os.path.normpath(new / os.path.relpath(file, folder))
        if Path(file).is_relative_to(folder.parent)
        else file
        for file in others
    ]


def relocated(path: str, stamp: str, old: Path, new: Path) -> tuple[str, str]:
    """A scene's path and stamp after its library has gone from `old` to `new`.

    They change only if a file of the same size stands in the same place, as seen from the library.
    """
    there, states = os.path.normpath(new / os.path.relpath(path, old)), json.loads(stamp)
    if not states or state_of(there)[1] != states[0][1]:
        return path, stamp
    files = [there, *as_seen_from(there, stamp)]
    return there, json.dumps(
        [[file, *state[1:]] for file, state in zip(files, states, strict=True)]
    )


@lru_cache(4096)
def mount_of(folder: Path) -> Path:
    """Where the drive that holds it is attached."""
    folder = folder.resolve()
    return folder if folder.is_mount() or folder == folder.parent else mount_of(folder.parent)


def is_gone(path: Path, mount: Path | None) -> bool:
    """As against out of reach: not allowed, behind a dead link, or on a drive that is unplugged."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        if any(step.is_symlink() and not step.exists() for step in (path, *path.parents)):
            return False
        return mount is None or mount.is_mount() or any(mount.glob("*"))
    except OSError:
        pass
    return False
