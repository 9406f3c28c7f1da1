"""Writing the files that the user asks for."""

import csv
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from .errors import InputError, UsageError, cause

PathLike = str | os.PathLike[str]
Name = TypeVar("Name", bound=PathLike)
PICTURES = (".png", ".jpg", ".jpeg", ".pdf")


def output_path(out: PathLike, suffixes: Collection[str], inputs: Iterable[Path] = ()) -> Path:
    """Checked before the work begins."""
    path = Path(out).expanduser().absolute()
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"The name {path} should end in one of: {', '.join(suffixes)}.")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise UsageError(f"{path} is also an input. Choose another name for the output.")
    return path


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path
    except OSError as error:
        raise InputError(f"Cannot write {path}: {cause(error)}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    with writing(path):
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def listed(names: Name | Iterable[Name]) -> list[Name]:
    return [names] if isinstance(names, str | os.PathLike) else list(names)


def write_text(path: Path, lines: Iterable[str]) -> None:
    with writing(path):
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8", "replace")


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """For spreadsheets: fractions have six decimals, and no text can be taken for a formula."""

    def cell(value: object) -> object:
        if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")):
            return f"'{value}"
        return round(value, 6) if isinstance(value, float) else value

    with writing(path), path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(cell, row) for row in rows)


def write_graphml(graph: object, path: Path) -> None:
    import networkx

    with writing(path):
        networkx.write_graphml(graph, path)
