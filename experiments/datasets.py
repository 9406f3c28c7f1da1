"""The queries or the targets of an experiment: class folders, or a benchmark's `.cla` files."""

import filecmp
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from ..indexing.finding import files_below
from ..runtime.errors import InputError
from ..runtime.text import read_table
from ..scenes.formats import READERS, UNREAD
from ..scenes.pictures import SUFFIXES, view_files
from .cla import read_cla
from .labels import header_in, listed_labels

QUERIES, TARGETS = "queries", "targets"
TRAIN, TEST = "train", "test"
# What the name of a `.cla` file says about the side that it lists.
SIDE_WORDS = {TARGETS: "model|target", QUERIES: "image|sketch|photo|quer"}
PART_WORDS = re.compile(r"[_ -]?(train(ing)?|test(ing)?|(?<![a-z])all)(?![a-z])")
NO_CLASS = ("unlabelled", "unlabeled")
PART_FOLDERS = dict.fromkeys(("train", "training", "val", "validation"), TRAIN)
PART_FOLDERS |= dict.fromkeys(("test", "testing"), TEST)
SCENES = READERS.keys() - {".zip"}  # which is more likely the download that these came from
GROUPS = "SOURCES.csv"
RESULTS = ".sceneseek-results"  # lists the files that a benchmark wrote into its folder
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Item:
    path: Path  # a picture, a scene, or a folder of a scene's views
    id: str  # in ranked lists
    label: str | None
    group: str  # a group is never split between training and test
    part: str | None = None  # TRAIN or TEST, if the benchmark says so


def read_dataset(where: Path, side: str) -> list[Item]:
    """`where` is a folder, or one of the `.cla` files in it."""
    if not where.exists():
        raise InputError(f"{where} does not exist.")
    if not where.is_dir() and where.suffix.lower() != ".cla":
        raise InputError(f"{where} is a file. Give a folder of {side}, or its .cla file.")
    folder = where if where.is_dir() else where.parent
    files = list(files_below(folder))
    candidates = candidates_among(files, side)
    lists = lists_of(where, files, candidates, side)
    items = listed(lists, candidates, files, side) if lists else in_folders(folder, candidates)
    if not any(item.label for item in items):
        kind = "pictures" if side == QUERIES else "scenes, or folders of views,"
        raise InputError(f"{folder} has no {kind} in a subfolder per class, and no .cla file.")
    groups = groups_in(folder, items) if side == TARGETS else {}
    return [Item(i.path, i.id, i.label, groups.get(i.path, i.group), i.part) for i in items]


def candidates_among(files: Sequence[Path], side: str) -> list[Path]:
    """Folders of pictures count as views only where there is no scene, for they may be textures."""
    pictures = [file for file in files if file.suffix.lower() in SUFFIXES]
    if side == QUERIES:
        return pictures
    scenes = [file for file in files if file.suffix.lower() in SCENES]
    return scenes or [f for f in dict.fromkeys(file.parent for file in pictures) if view_files(f)]


def in_folders(folder: Path, candidates: Sequence[Path]) -> list[Item]:
    """A file outside the class folders has no label. Its id is its name, if that can serve."""
    paths = [path for path in candidates if path.is_file() or path.parent.is_relative_to(folder)]
    ids = [path.stem if path.is_file() else path.name for path in paths]
    if len({*map(str.lower, ids)}) < len(ids) or not all(
        re.fullmatch(r"\w[\w.-]*", i) for i in ids
    ):
        ids = [str(number) for number in range(len(paths))]
    items = []
    below = {name.lower() for path in paths for name in path.relative_to(folder).parts[:-1]}
    is_split = {TRAIN, TEST} <= {*map(PART_FOLDERS.get, below)}  # alone, "train" is a class
    for path, key in zip(paths, ids, strict=True):
        folders = path.relative_to(folder).parts[:-1]
        halves = (PART_FOLDERS.get(name.lower()) for name in folders if is_split)
        classes = (name for name in folders if not (is_split and name.lower() in PART_FOLDERS))
        label = next(classes, NO_CLASS[0])
        part = next(filter(None, halves), None) if label.lower() not in NO_CLASS else None
        items.append(Item(path, key, None if label.lower() in NO_CLASS else label, str(path), part))
    return items


def lists_of(
    where: Path, files: Sequence[Path], candidates: Sequence[Path], side: str
) -> list[Path]:
    """One benchmark's `.cla` files for this side. They may stand beside the folder."""

    def family(path: Path) -> str:
        return PART_WORDS.sub("", path.stem.lower())

    def side_of(path: Path) -> str | None:
        return next((s for s, words in SIDE_WORDS.items() if re.search(words, family(path))), None)

    found = [file for file in files if file.suffix.lower() == ".cla"]
    if where.is_file():
        return [file for file in found if family(file) == family(where)]
    if not found and any(key_of(path).isdecimal() for path in candidates):
        found = [f for f in sorted(where.parent.iterdir()) if f.suffix.lower() == ".cla"]
        if (where.parent / RESULTS).exists():
            found = [file for file in found if file.stem not in (QUERIES, TARGETS)]
    found = [f for f in found if side_of(f) == side] or [
        f for f in found if side_of(f) is None and f.is_relative_to(where)
    ]
    if len(families := {family(file): file for file in found}) > 1:
        first, second, *_ = families.values()
        raise InputError(f"The {side} could be {first} or {second}. Give one of them as --{side}.")
    return found


def key_of(path: Path) -> str:
    return id_key(path.name if path.is_dir() else path.stem)


def id_key(name: str) -> str:
    """SHREC lists `M000012.off` as 000012 or as 12."""
    return re.sub(r"^m?0*(?=\d+$)", "", name.lower())


def listed(
    lists: Sequence[Path], candidates: Sequence[Path], files: Sequence[Path], side: str
) -> list[Item]:
    parts = {path: next((p for p in (TRAIN, TEST) if p in words_in(path)), None) for path in lists}
    if {TRAIN, TEST} <= {*parts.values()}:
        parts = {path: part for path, part in parts.items() if part}
    elif None in parts.values():  # what the one half does not list belongs to the other
        half = next(filter(None, parts.values()), None)
        rest = {TRAIN: TEST, TEST: TRAIN, None: None}[half]
        parts = {path: parts[path] or rest for path in sorted(parts, key=lambda p: not parts[p])}
    else:
        parts = dict.fromkeys(parts)
    by_key: dict[str, list[Path]] = {}
    for path in candidates:
        by_key.setdefault(key_of(path), []).append(path)
    scene_folders = {file.parent for file in files if file.suffix.lower() in SCENES}
    items: dict[str, Item] = {}
    for source, part in parts.items():
        for name, label in read_cla(source).items():
            if name in items and words_in(source) and items[name].part != part:
                raise InputError(f"{source} lists {name}, which is in the other half too.")
            if name not in items:
                if not (found := by_key.get(id_key(name))):
                    raise InputError(missing(name, source, files, side))
                path = only_one(name, found, scene_folders if side == QUERIES else set())
                items[name] = Item(path, name, label, str(path), part)
    return list(items.values())


def words_in(path: Path) -> str:
    """Those of its name that tell training from test."""
    return "".join(match[1] for match in PART_WORDS.finditer(path.stem.lower())).replace("all", "")


def missing(name: str, source: Path, files: Sequence[Path], side: str) -> str:
    unread = (f for f in files if f.suffix.lower() in UNREAD and id_key(f.stem) == id_key(name))
    if side == TARGETS and (file := next(unread, None)):
        return f"{source} lists {name}, but {file} cannot be read. Export it as GLB or OBJ."
    kind = "picture" if side == QUERIES else "scene or folder of views"
    return f"{source} lists {name}, but there is no {kind} of that name."


def only_one(name: str, found: Sequence[Path], scene_folders: set[Path]) -> Path:
    """Copies and other formats of a file count once. A scene's textures and views are no query."""
    apart = [
        path
        for path in found
        if not (scene_folders & {path.parent, path.parent.parent})
        and not (path.is_file() and path.suffix.lower() in SUFFIXES and is_numbered(path.parent))
    ]
    order = [*READERS, ""]
    first, *others = sorted(
        apart or found, key=lambda p: order.index(s if (s := p.suffix.lower()) in order else "")
    )
    for other in others:
        if other.suffix == first.suffix and not filecmp.cmp(first, other, shallow=False):
            raise InputError(f"The id {name} could be {first} or {other}. Give a narrower folder.")
    return first


def is_numbered(folder: Path) -> bool:
    return id_key(folder.name).isdecimal()


def groups_in(folder: Path, items: Sequence[Item]) -> dict[Path, str]:
    table = next((f for f in folder.iterdir() if f.name.lower() == GROUPS.lower()), None)
    if table is None:
        return {}
    if not header_in(read_table(table), ("group",)):
        log.warning('%s has no header with "file" and "group": each scene is a group.', table)
        return {}
    groups, _ = listed_labels(table, [item.path for item in items], ("group",))
    if ungrouped := [item.path for item in items if item.path not in groups]:
        log.warning(
            "%s gives no group to %d scenes, such as %s.", table, len(ungrouped), ungrouped[0]
        )
    return {
        path: " ".join(normalize("NFKC", group).casefold().split())
        for path, group in groups.items()
    }
