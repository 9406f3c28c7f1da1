"""SHREC's two ways to hand in a run: a distance matrix, or one ranked list per query.

A ranking is (queries, targets): each row holds target numbers, best first, with queries
and targets numbered as their `.cla` files list them.
"""

import zipfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from ..runtime.errors import InputError
from ..runtime.output import replacing
from ..runtime.text import decode, read_text


def read_distances(
    path: Path, queries: Sequence[str], targets: Sequence[str]
) -> dict[str, np.ndarray]:
    """A ranking for each order that the matrix may be in: the `.cla` files' listing, or by id."""
    rows = [line for line in read_text(path).splitlines() if line.strip()]
    try:
        distances = np.loadtxt(rows, ndmin=2) if rows else np.empty((0, 0))
    except ValueError as error:
        problem = str(error).split(";")[0].rstrip(".")
        raise InputError(f"{path} must hold only numbers and white space: {problem}.") from None
    if distances.shape != (len(queries), len(targets)):
        raise InputError(
            f"{path} has {len(distances)} rows of {distances.shape[1]} distances, but the .cla "
            f"files list {len(queries)} queries and {len(targets)} targets."
        )
    if np.isnan(distances).any():
        raise InputError(f"{path} has a NaN in row {np.isnan(distances).any(axis=1).argmax() + 1}.")
    rankings = {"listing": np.argsort(distances, axis=1, kind="stable")}
    rows_by_id, columns_by_id = positions_by_id(queries), positions_by_id(targets)
    if rows_by_id is not None and columns_by_id is not None:
        by_id = distances[np.ix_(rows_by_id, columns_by_id)]
        rankings["id"] = np.argsort(by_id, axis=1, kind="stable")
    return rankings


def positions_by_id(ids: Sequence[str]) -> np.ndarray | None:
    """Each item's row in a matrix ordered by id, if the ids count up from 0."""
    if not all(name.isdecimal() for name in ids):
        return None
    numbers = [int(name) for name in ids]
    return np.array(numbers) if sorted(numbers) == list(range(len(ids))) else None


def read_ranked_lists(path: Path, queries: Sequence[str], targets: Sequence[str]) -> np.ndarray:
    """From a folder or a zip. The lists' own order decides, not their distances."""
    if path.is_dir():
        files = {str(file): file.read_bytes for file in sorted(path.rglob("*")) if file.is_file()}
        return ranked(path, files, queries, targets)
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            return ranked(path, {n: partial(archive.read, n) for n in names}, queries, targets)
    except (FileNotFoundError, zipfile.BadZipFile):
        raise InputError(f"{path} is not a folder or a whole zip of ranked lists.") from None


def ranked(
    run: Path, files: dict[str, Callable[[], bytes]], queries: Sequence[str], targets: Sequence[str]
) -> np.ndarray:
    by_query: dict[str, list[str]] = {}
    for name in files:
        by_query.setdefault(PurePosixPath(name).name.removesuffix(".txt"), []).append(name)
    numbers = {target: number for number, target in enumerate(targets)}
    rankings = np.empty((len(queries), len(targets)), np.int32)
    for ranking, query in zip(rankings, queries, strict=True):
        names = by_query.get(query, [])
        if len(names) != 1:
            raise InputError(f"{run} has {len(names)} ranked lists for query {query}, not one.")
        words = decode(files[names[0]](), names[0]).split()
        if len(words) % 2 and words[0] == query:  # SHREC'13: the query's id, then "m<id> distance"
            listed = [word if word in numbers else word.removeprefix("m") for word in words[1::2]]
        else:  # the scene tracks: "distance id"
            listed = words[1::2]
        if unknown := next((target for target in listed if target not in numbers), None):
            raise InputError(f"{names[0]} ranks {unknown!r}, which is not among the targets.")
        if len(listed) != len(targets) or len(set(listed)) != len(targets):
            raise InputError(f"{names[0]} must rank each of the {len(targets)} targets once.")
        ranking[:] = [numbers[target] for target in listed]
    return rankings


def write_ranked_lists(path: Path, lists: Iterable[tuple[str, list[str], list[float]]]) -> None:
    """A zip as the scene tracks take it. Each list is a query's id, its targets and distances."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for query, targets, distances in lists:
            text = "".join(map("{:.6g} {}\n".format, distances, targets))
            archive.writestr(zipfile.ZipInfo(query), text, zipfile.ZIP_DEFLATED, compresslevel=1)
