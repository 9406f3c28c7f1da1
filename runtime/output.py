"""Writing the files that the user asks for."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError, UsageError, cause

PathLike = str | os.PathLike[str]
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


def listed(out: PathLike | Sequence[PathLike]) -> Sequence[PathLike]:
    return [out] if isinstance(out, str | os.PathLike) else out


def write_graphml(graph: object, path: Path) -> None:
    import networkx

    with writing(path):
        networkx.write_graphml(graph, path)
