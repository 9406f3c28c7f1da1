"""Progress on standard error."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress_bar(items: Iterable[Item], total: int, unit: str) -> Iterable[Item]:
    """Shown only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    return tqdm(items, total=total, unit=unit, disable=None, delay=1, leave=False)
