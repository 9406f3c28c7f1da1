"""A thread per core, so that one input's rendering or decoding overlaps another's networks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from .device import cores

MAX_THREADS = 8  # a good part of the work holds Python's lock, so more would only wait
AHEAD = 8  # results per thread that may wait behind a slow one
Input = TypeVar("Input")
Output = TypeVar("Output")


def threads_for(inputs: int) -> int:
    return max(1, min(cores(), MAX_THREADS, inputs))


def in_parallel(
    work: Callable[[Input], Output], inputs: Iterable[Input], threads: int
) -> Iterator[Output]:
    """`map`, in order. Closing it early abandons the inputs not yet begun."""
    if threads == 1:
        yield from map(work, inputs)
        return
    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(threads + 1)  # one more fills the gaps while others wait their turn
    begun: deque[Future[Output]] = deque()
    try:
        with threadpool_limits(1, "blas"):
            for item in inputs:
                begun.append(pool.submit(work, item))
                if len(begun) >= AHEAD * threads:
                    yield begun.popleft().result()
            while begun:
                yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
