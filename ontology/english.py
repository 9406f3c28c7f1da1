"""Articles, plurals and lists, for prompts and explanations."""

from collections.abc import Sequence

UNCOUNTED = frozenset({"grass", "sand", "snow", "water", "bread", "clothes", "toilet paper"})
IRREGULAR = {"person": "people", "mouse": "mice", "shelf": "shelves", "knife": "knives"}


def is_plural(noun: str) -> bool:
    return noun in UNCOUNTED or (noun.endswith("s") and not noun.endswith(("ss", "us", "is")))


def with_article(noun: str) -> str:
    return noun if is_plural(noun) else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def counted(noun: str, count: int) -> str:
    """As in "2 beds"."""
    ending = "es" if noun.endswith(("s", "x", "ch", "sh")) else "s"
    plural = noun if is_plural(noun) else IRREGULAR.get(noun, noun + ending)
    return f"{count} {noun if count == 1 else plural}"


def series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
