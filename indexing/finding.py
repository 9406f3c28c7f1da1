"""Finding scene files, and telling whether they have changed without opening them."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..runtime.errors import InputError, cause
from ..scenes.formats import READERS, UNREAD

JUNK_FOLDERS = frozenset({"#recycle", "$RECYCLE.BIN", "@eaDir", "__MACOSX"})


@dataclass(frozen=True)
class Problem:
    path: str
    reason: str


@dataclass
class Findings:
    scenes: list[Path] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)


def absolute(path: str | os.PathLike[str]) -> Path:
    """One name for a file however it is reached, but a linked file keeps its own name."""
    path = Path(path).expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def find_scenes(paths: Iterable[Path]) -> Findings:
    found = Findings()
    visited: set[str] = set()

    def unreadable(error: OSError) -> None:
        found.failed.append(
            Problem(error.filename, f"Cannot list {error.filename}: {cause(error)}.")
        )

    def sort(file: Path, asked_for: bool) -> None:
        suffix = file.suffix.lower()
        if suffix in UNREAD:
            reason = f"{file} is in a format that cannot be read. Export it as GLB."
            found.skipped.append(Problem(str(file), reason))
        elif suffix in READERS or asked_for:
            found.scenes.append(file)

    for path in paths:
        if not path.exists():
            found.failed.append(Problem(str(path), f"{path} does not exist."))
        elif not path.is_dir():
            sort(path, asked_for=True)
        else:
            for file in files_below(path, visited, unreadable):
                sort(file, asked_for=False)
    found.scenes = list(dict.fromkeys(found.scenes))
    return found


def refuse(error: OSError) -> None:
    raise InputError(f"Cannot list {error.filename}: {cause(error)}.")


def files_below(
    folder: Path, visited: set[str] | None = None, on_error: Callable[[OSError], None] = refuse
) -> Iterator[Path]:
    """Sorted, without hidden files and junk."""
    visited = set() if visited is None else visited
    for top, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := os.path.realpath(top)) in visited:  # a link back, or a path given twice
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if wanted(name))
        yield from (Path(top, name) for name in sorted(filter(wanted, files)))


def wanted(name: str) -> bool:
    return not name.startswith(".") and name not in JUNK_FOLDERS


def state_of(path: str | Path) -> list[object]:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return [str(path), None, None]
    return [str(path), status.st_size, status.st_mtime_ns]


def is_current(stamp: str) -> bool:
    """A stamp is the JSON of `state_of` each file that a record was made from, or looked for."""
    states = json.loads(stamp)
    return bool(states) and all(state_of(state[0]) == state for state in states)


def is_gone(path: Path) -> bool:
    """As against merely out of reach."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
