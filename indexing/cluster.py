"""Describing many scenes on a Ray cluster. This process stays the library's only writer."""

import logging
import os
import socket
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any
from urllib.parse import urlsplit

from ..encoding.prototypes import Prototypes
from ..runtime.errors import SceneSeekError, UsageError, cause
from .jobs import Job, Outcome, Outcomes, Runner, failure
from .record import Settings

RETRIES = 3  # of a scene whose worker or node died
AHEAD = 16  # scenes per core that may be under way, or finished behind a slow one
CONNECT_SECONDS = 10


class ClusterError(SceneSeekError):
    """The cluster cannot be reached, or its nodes cannot run sceneseek."""


@contextmanager
def cluster_at(address: str) -> Iterator[Runner]:
    """It never starts a cluster. A connection that the caller has made is used, and left open."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError:
        raise UsageError("--ray needs Ray. In a clone, run: pip install '.[ray]'") from None
    if ray.is_initialized():
        yield describe_on_cluster
        return
    try:
        if address != "auto":  # Ray itself would go on trying for minutes
            socket.create_connection(host_and_port(address), CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise ClusterError(f"Cannot join the Ray cluster at {address}: {cause(error)}.") from None
    try:
        with redirect_stdout(sys.stderr):  # where Ray tells of a worker that died
            yield describe_on_cluster
    finally:
        ray.shutdown()


def host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(f"//{address}")
    if not (parts.hostname and address.rpartition(":")[2].isdigit() and parts.port):
        raise UsageError(f'--ray is {address!r}. Give the head node as HOST:PORT, or "auto".')
    return parts.hostname, parts.port


def describe_on_cluster(
    jobs: Sequence[Job], settings: Settings, prototypes: Prototypes
) -> Outcomes:
    """In order, so that the library is the one that a single process would write."""
    import ray

    from .worker import answer, brief_of, raised

    task = ray.remote(num_cpus=1, max_retries=RETRIES)(answer)
    brief: Any = ray.put(brief_of(settings, prototypes, None))
    begun: deque[tuple[Job, Any]] = deque()

    def finished() -> Outcome:
        job, promise = begun.popleft()
        try:
            return raised(ray.get(promise))
        except ray.exceptions.RayTaskError as error:
            raise ClusterError(f"A node cannot run sceneseek: {last_line(error.cause)}") from None
        except (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError):
            return failure(job, f"its worker crashed or ran out of memory {RETRIES + 1} times")
        except ray.exceptions.RayError as error:
            raise ClusterError(f"The cluster failed: {cause(error)}.") from None

    window = 0
    try:
        for number, job in enumerate(jobs):
            if number % 100 == 0:  # nodes may come and go
                window = AHEAD * int(ray.cluster_resources().get("CPU", 0) + 1)
            begun.append((job, task.remote(job, brief)))
            while len(begun) >= window:
                yield finished()
        while begun:
            yield finished()
    finally:
        for _, promise in begun:
            ray.cancel(promise)


def last_line(error: BaseException) -> str:
    return (str(error).strip() or repr(error)).splitlines()[-1][:300]
