"""What a runner is given for each scene, and what it gives back."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..encoding.prototypes import Prototypes
from .record import Record, Settings

DESCRIBED, FAILED, SKIPPED, NOT_A_SCENE = range(4)


@dataclass(frozen=True)
class Job:
    path: Path
    up: str | None  # if the user gave one
    size: int | None  # of its file, as the writer sees it


@dataclass(frozen=True)
class Outcome:
    path: Path
    record: Record | None
    stamp: str
    kind: int = DESCRIBED
    reasons: Sequence[str] = ()


Outcomes = Generator[Outcome, None, None]  # in the order of the jobs
Runner = Callable[[Sequence[Job], Settings, Prototypes], Outcomes]


def failure(job: Job, reason: str) -> Outcome:
    return Outcome(job.path, None, "", FAILED, [f"Cannot describe the scene {job.path}: {reason}."])
