"""The Princeton Shape Benchmark's `.cla` classification files."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from ..runtime.errors import InputError
from ..runtime.text import read_text


def read_cla(path: Path) -> dict[str, str]:
    """Each item's id with its class, in the order of listing. Parent classes play no part."""
    words = iter(read_text(path).split())

    def count(what: str) -> int:
        word = next(words, "the end of the file")
        if not word.isdecimal() or len(word) > 9:
            raise InputError(f"{path} has {word!r} where {what} should be.")
        return int(word)

    if next(words, "").upper() != "PSB":
        raise InputError(f'{path} is not a .cla file: it should begin with "PSB 1".')
    count("the format's version")
    class_count, item_count = count("the number of classes"), count("the number of items")
    classes: dict[str, str] = {}
    seen = 0
    for name in words:
        next(words, None)
        for item in islice(words, count(f"the size of class {name!r}")):
            if item in classes:
                raise InputError(f"{path} lists {item} twice: in {classes[item]} and in {name}.")
            classes[item] = name
        seen += 1
    if (seen, len(classes)) != (class_count, item_count):
        raise InputError(
            f"{path} announces {item_count} items in {class_count} classes, "
            f"but lists {len(classes)} in {seen}."
        )
    return classes


def cla_text(classes: Mapping[str, str]) -> Iterator[str]:
    """The lines of a file that gives each id its class."""
    members: dict[str, list[str]] = {}
    for item, name in classes.items():
        members.setdefault(name.replace(" ", "_"), []).append(item)
    yield from ("PSB 1", f"{len(members)} {len(classes)}")
    for name, items in members.items():
        yield from ("", f"{name} 0 {len(items)}", *items)
