"""What every command's result can do: become JSON, or a table for people."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from io import BytesIO
from typing import Any, Self, TypeVar

from ..runtime.errors import InputError

HIDDEN = {"json": False}  # the metadata of a field that only Python sees
BASES = {
    "wordnet": "From WordNet alone: every probability is the Lesk prior.",
    "voted": "Classes were voted by the views.",
    "given": "Classes were given.",
    "mixed": "Some classes were given, and the rest voted.",
}
Item = TypeVar("Item")
Output = TypeVar("Output")
OnError = Callable[[InputError], None] | None
log = logging.getLogger(__name__)


class Pictured:
    """A result that a notebook shows as a picture."""

    def pictured(self, draw: Callable[[], Any]) -> Self:
        vars(self)["_draw"] = draw
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_draw"}

    def _repr_png_(self) -> bytes | None:
        if "_draw" not in vars(self):
            return None
        vars(self)["_draw"]().save(png := BytesIO(), "PNG")
        return png.getvalue()


@cache
def keys_of(kind: type) -> list[tuple[str, str]]:
    return [(f.name, f.name.rstrip("_")) for f in fields(kind) if f.metadata.get("json", True)]


def plain(value: Any) -> Any:
    """For `json.dumps`: a result's fields, with `class_` as `class`."""
    return {key: getattr(value, name) for name, key in keys_of(value.__class__)}


def printable(text: str) -> str:
    """Control characters in a file's name must not reach the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        log.warning("%s", printable(message))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Aligned lines. Numbers stand to the right, fractions with two decimals."""
    body = list(rows)
    cells = [
        [f"{v:.2f}" if isinstance(v, float) else str(v) for v in row] for row in (header, *body)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = [">" if isinstance(value, int | float) else "<" for value in (body or [header])[0]]
    forms = [f"{side}{width}" for side, width in zip(sides, widths, strict=True)]
    return ["  ".join(map(format, row, forms)).rstrip() for row in cells]


def each(
    work: Callable[[Item], Output], items: Sequence[Item], threads: int, on_error: OnError
) -> Iterator[Output]:
    """`work` on every item. A bad input goes to `on_error`, or is raised if there is none."""
    from ..runtime.parallel import in_parallel

    def attempt(item: Item) -> Output | InputError:
        try:
            return work(item)
        except InputError as error:
            return error

    for outcome in in_parallel(attempt, items, threads):
        if not isinstance(outcome, InputError):
            yield outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)
