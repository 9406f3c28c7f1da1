"""Sharing memory between jobs that run at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def free_memory() -> int:
    """In bytes."""
    import psutil

    limits = [psutil.virtual_memory().available]
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return min(limits)


class Budget:
    """A job waits until its share is free. One that needs more than there is runs alone."""

    def __init__(self, total: int) -> None:
        self._total, self._taken = total, 0
        self._turn, self._freed = threading.Lock(), threading.Condition()

    @contextmanager
    def share(self, size: int) -> Iterator[None]:
        with self._turn, self._freed:  # in turn, or small jobs would keep a large one waiting
            self._freed.wait_for(lambda: not self._taken or self._taken + size <= self._total)
            self._taken += size
        try:
            yield
        finally:
            with self._freed:
                self._taken -= size
                self._freed.notify_all()
