"""The true classes of files: from their folders, a `.cla` file or a CSV table."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from ..ontology.lexicon import NAME, Lexicon, spelling, words_of
from ..ontology.vocabulary import PLACE
from ..runtime.errors import InputError
from ..runtime.text import TITLE_ROWS, read_table
from .cla import read_cla

FILE_COLUMNS, CLASS_COLUMNS = ("file", "path", "scene", "filename"), ("class", "label", "category")


def folder_labels(files: Iterable[Path], roots: Sequence[Path]) -> dict[Path, str]:
    """The first folder below a root. Where there are no such folders, the file's own."""
    labels, loose, below = {}, {}, set(roots)
    for file in files:
        root = next((folder for folder in reversed(file.parents) if folder in below), None)
        if root is None or root == file.parent:
            loose[file] = file.parent.name
        else:
            labels[file] = file.relative_to(root).parts[0]
    with_classes = {folder for file in labels for folder in file.parents}
    return labels | {
        f: name for f, name in loose.items() if f in below or f.parent not in with_classes
    }


def listed_labels(
    table: Path, files: Iterable[Path], columns: Sequence[str] = CLASS_COLUMNS
) -> tuple[dict[Path, str], list[str]]:
    """The labels of the files that the table names, and its names that match no file.

    A name is a file's path, or any end of it that fits one file, with or without the suffix.
    """
    is_cla = table.suffix.lower() == ".cla"
    listed = read_cla(table).items() if is_cla else read_label_table(table, columns)
    by_stem: dict[str, list[Path]] = {}
    for file in files:
        for key in {file.name.lower(), file.stem.lower()}:
            by_stem.setdefault(key, []).append(file)
    labels: dict[Path, str] = {}
    unmatched = []
    for name, label in listed:
        written = PurePosixPath(name.replace("\\", "/"))
        key = written.name.lower()
        alike = by_stem.get(key) or by_stem.get(f"m{key}", [])  # SHREC lists m12.off as 12
        folder, parts = Path(os.path.normpath(table.parent / written.parent)), written.parent.parts
        fits = [file for file in alike if file.parent == folder] or [
            file for file in alike if not parts or file.parent.parts[-len(parts) :] == parts
        ]
        if len({file.parent for file in fits}) > 1:
            raise InputError(
                f"In {table}, {name} could be {fits[0]} or {fits[-1]}. Add its folder."
            )
        unmatched += [] if fits else [name]
        for file in fits:
            if labels.setdefault(file, label) != label:
                raise InputError(f"{table} gives {name} two classes: {labels[file]} and {label}.")
    if not labels:
        raise InputError(
            f"{table} names none of the files. It needs a file and a {columns[0]} per row."
        )
    return labels, unmatched


def header_in(rows: Sequence[Sequence[str]], columns: Sequence[str]) -> tuple[int, int, int] | None:
    """The header's row, below any titles, and the columns of the file and of its label."""
    for number, row in enumerate(rows[:TITLE_ROWS]):
        cells = [cell.lower() for cell in row]
        file, label = (
            [cells.index(n) for n in names if n in cells] for names in (FILE_COLUMNS, columns)
        )
        if file and label:
            return number, file[0], label[0]
    return None


def read_label_table(path: Path, columns: Sequence[str]) -> list[tuple[str, str]]:
    rows = read_table(path)
    bare = (-1, 0, 1) if rows and len(rows[0]) == 2 else None
    if not (layout := header_in(rows, columns) or bare):
        raise InputError(f'{path} needs two columns, or a header with "file" and "{columns[0]}".')
    header, file, label = layout
    rows = rows[header + 1 :]
    if short := next((row for row in rows if len(row) <= max(file, label)), None):
        raise InputError(f"In {path}, the row of {short[0]} has no {columns[0]} column.")
    return [(row[file], row[label]) for row in rows if row[label]]


def place_names(labels: Iterable[str], lexicon: Lexicon) -> Mapping[str, str]:
    """`Living_Rooms` is the known living room, and `coast` the beach, unless both are labels."""
    names = {label: " ".join(words_of(label)) for label in sorted(set(labels))}
    if blank := [label for label, name in names.items() if not name]:
        raise InputError(f"The class {blank[0]!r} has no letter or digit in its name.")
    known = {}
    for label, name in names.items():
        if (senses := lexicon.senses(name, PLACE)) and senses[0].directness == NAME:
            known[label] = senses[0].name
    for label, place in known.items():
        rivals = {spelling(other) for other in known if known[other] == place}
        if len(rivals) == 1 or spelling(label).removesuffix("s") == spelling(place):
            names[label] = place
    return names
