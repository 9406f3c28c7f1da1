"""A thread per core, so that one input's rendering or decoding overlaps another's networks."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from .device import cores

MAX_THREADS = 8  # a good part of the work holds Python's lock, so more would only wait
AHEAD = 8  # results per thread that may wait behind a slow one
Input = TypeVar("Input")
Output = TypeVar("Output")


def threads_for(inputs: int) -> int:
    return max(1, min(cores(), MAX_THREADS, inputs))


@cache
def blas_libraries(modules: int) -> Any:
    """Finding them takes milliseconds, so it is done again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[object]:
    """For small products: BLAS's other threads would spin afterwards, and take cores from ours."""
    return blas_libraries(len(sys.modules)).limit(limits=1)


@cache
def helpers(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS)


def at_once(first: Callable[[], Output], *others: Callable[[], Output]) -> list[Output]:
    """For jobs of a few milliseconds, which would not repay starting threads."""
    begun = [helpers(os.getpid()).submit(other) for other in others]
    return [first(), *(future.result() for future in begun)]


def in_parallel(
    work: Callable[[Input], Output],
    inputs: Iterable[Input],
    threads: int,
    spare: int = 1,
    ahead: int = AHEAD,
) -> Iterator[Output]:
    """`map`, in order. Closing it early abandons the inputs not yet begun.

    A `spare` thread fills the gaps while others wait their turn at a network.
    """
    if threads == 1:
        yield from map(work, inputs)
        return
    pool = ThreadPoolExecutor(threads + spare)
    begun: deque[Future[Output]] = deque()
    try:
        with one_blas_thread():
            for item in inputs:
                begun.append(pool.submit(work, item))
                if len(begun) >= ahead * threads or begun[0].done():
                    yield begun.popleft().result()
            while begun:
                yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
