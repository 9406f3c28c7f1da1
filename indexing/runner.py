"""Describing many scenes on this machine, with every core busy.

Threads overlap one scene's loading and rendering with another's networks. Part of the work holds
Python's lock, so beyond a few cores each gets a process instead.
"""

import signal
from collections.abc import Callable, Sequence
from functools import partial

from ..encoding.prototypes import Prototypes
from ..runtime.children import Children, CrashError
from ..runtime.device import cores
from ..runtime.engine import SCENE_PICTURES, engine_for
from ..runtime.gpu import room_on
from ..runtime.memory import Budget, free_memory
from ..runtime.parallel import in_parallel
from .describing import Describer
from .jobs import Job, Outcome, Outcomes, failure
from .record import Settings
from .worker import brief_of, outcome_of, raised

THREADS_SUFFICE = 2  # cores
WORTH_A_PROCESS = 3  # scenes
PROCESS_BYTES = 10**9  # with its loader
MEMORY_PER_BYTE = 25  # that a scene takes, for each of its file
AHEAD = 32  # scenes per core that may be finished behind a slow one
WORKERS = Children(f"{__package__}.worker")


def describe_here(jobs: Sequence[Job], settings: Settings, prototypes: Prototypes) -> Outcomes:
    engine, memory = engine_for(len(jobs), SCENE_PICTURES), free_memory()
    describer = Describer(settings, prototypes, engine)
    room = room_on(engine.device) if engine.device else None
    processes = min(cores(), len(jobs) // WORTH_A_PROCESS, memory // (2 * PROCESS_BYTES))
    processes = processes if room is None else min(processes, room)
    work: Callable[[Job], Outcome] = partial(outcome_of, describer=describer)
    threads, spare = engine.streams, 1
    if processes > THREADS_SUFFICE:
        describer.prepare()
        brief = brief_of(settings, prototypes, engine.device or "cpu")
        work, threads, spare = partial(in_process, brief=brief), processes, 0
    budget = Budget(memory // 2)

    def within_budget(job: Job) -> Outcome:
        with budget.share(MEMORY_PER_BYTE * (job.size or 0)):
            return work(job)

    try:
        yield from in_parallel(within_budget, jobs, threads, spare, AHEAD)
    finally:
        WORKERS.end_all()


def in_process(job: Job, brief: bytes) -> Outcome:
    try:
        return raised(WORKERS.ask(job, brief))
    except CrashError as crash:
        if crash.status == -signal.SIGINT:
            raise KeyboardInterrupt from None
        return failure(job, "its process crashed or ran out of memory")
