"""Finding scene files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import translate
from pathlib import Path

from ..runtime.errors import InputError, cause
from ..scenes.formats import READERS, UNREAD

JUNK = frozenset(
    {"#recycle", "#snapshot", "$recycle.bin", "@eadir", "@recycle", "@recently-snapshot"}
    | {"__macosx", "lost+found", "system volume information"}
)
Excluded = Callable[[Path], bool]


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


def excluding(patterns: Sequence[str], roots: Sequence[Path]) -> Excluded:
    """A pattern fits any run of whole names below a root, in any letter case; or a full path."""
    globs = [pattern.replace("\\", "/").removeprefix("./").rstrip("/") for pattern in patterns]
    either = "|".join(translate(glob)[:-2] for glob in globs)  # without their anchors
    fits = re.compile(f"(?:^|/)(?:{either})(?:/|$)", re.I)

    def is_excluded(path: Path) -> bool:
        below = (path.relative_to(root).as_posix() for root in roots if root in path.parents)
        return bool(globs) and (
            any(map(fits.search, below))
            or any(path.is_relative_to(glob) for glob in globs if Path(glob).is_absolute())
        )

    return is_excluded


def find_scenes(paths: Iterable[Path], excluded: Excluded | None = None) -> Findings:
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
            for file in files_below(path, visited, unreadable, excluded):
                sort(file, asked_for=False)
    found.scenes = list(dict.fromkeys(found.scenes))
    return found


def refuse(error: OSError) -> None:
    raise InputError(f"Cannot list {error.filename}: {cause(error)}.")


def files_below(
    folder: Path,
    visited: set[str] | None = None,
    on_error: Callable[[OSError], None] = refuse,
    excluded: Excluded | None = None,
) -> Iterator[Path]:
    """Sorted, without hidden files and junk."""
    visited = set() if visited is None else visited
    for top, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := os.path.realpath(top)) in visited:  # a link back, or a path given twice
            folders.clear()
            continue
        visited.add(real)
        for names in (folders, files):
            kept = (name for name in names if not name.startswith(".") and name.lower() not in JUNK)
            names[:] = sorted(name for name in kept if not (excluded and excluded(Path(top, name))))
        yield from (Path(top, name) for name in files)
