"""Progress on standard error."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
SAMPLE_SECONDS, LONG_SECONDS = 3, 60
log = logging.getLogger(__name__)


def announced(items: Iterable[Item], total: int, what: str, repeats: int = 1) -> Iterator[Item]:
    """A bar on a terminal; and anywhere, an estimate if the job and its `repeats` will be long.

    The estimate leaves out the first step, which may load a network.
    """
    from tqdm import tqdm

    bar = tqdm(items, what[:40], total, disable=None, delay=1, leave=False)
    start, told = 0.0, False
    for done, item in enumerate(bar):
        start = start or time.perf_counter()
        if not told and (spent := time.perf_counter() - start) > SAMPLE_SECONDS:
            told, seconds = True, spent / done * total * repeats
            if seconds > LONG_SECONDS:
                log.info("%s will take about %s.", what, duration(seconds))
        yield item


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds"
