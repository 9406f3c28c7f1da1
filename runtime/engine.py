"""Where a job's networks run."""

from dataclasses import dataclass

from .gpu import gpu
from .parallel import threads_for

GPU_PICTURES = 200  # fewer are done on the CPU by the time that torch has started
SCENE_PICTURES = 6  # what a scene's views and portraits amount to


@dataclass(frozen=True)
class Engine:
    streams: int = 1  # threads that call the networks at once
    device: str | None = None  # torch's; None is OpenVINO on the CPU


ALONE = Engine()


def engine_for(inputs: int, pictures_each: int = 1) -> Engine:
    return Engine(threads_for(inputs), gpu(inputs * pictures_each >= GPU_PICTURES))
