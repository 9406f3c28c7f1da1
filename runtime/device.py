"""Running exported networks on this CPU with OpenVINO."""

import os
import platform
import re
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .cache import cache_folder
from .errors import UsageError
from .privacy import silence_telemetry

PRECISIONS = ("float32", "int8")
# OpenVINO's bindings give up Python's lock while they set up a C++ static, so two threads that
# first touch a tensor at the same moment wait for each other for ever.
BINDINGS = threading.Lock()
Loaded = TypeVar("Loaded")


def cores() -> int:
    """The cores that this process may use."""
    if chosen := os.environ.get("SCENESEEK_CORES"):
        if not (chosen.isdecimal() and int(chosen)):
            raise UsageError(f"SCENESEEK_CORES is {chosen!r}. Give a number from 1 up.")
        return int(chosen)
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(visible or 1, container_quota())


@cache
def container_quota() -> int:
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return -(-quota // period)
    return sys.maxsize


def cpu_name() -> str:
    listing = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", listing.read_text() if listing.exists() else "")
    return found[1] if found else platform.processor()


def cpu_has(feature: str) -> bool:
    return bool(np._core._multiarray_umath.__cpu_features__.get(feature))  # type: ignore[attr-defined]


def has_bfloat16() -> bool:
    """Asking for float32 turns it off."""
    return cpu_has("AVX512BF16") and precision() != "float32"


def precision() -> str:
    """int8 where the CPU has VNNI instructions; without them it is no faster than float32."""
    chosen = os.environ.get("SCENESEEK_PRECISION")
    if not chosen:
        return "int8" if cpu_has("AVX512VNNI") else "float32"
    if chosen not in PRECISIONS:
        raise UsageError(f"SCENESEEK_PRECISION is {chosen!r}. Use {' or '.join(PRECISIONS)}.")
    return chosen


def loaded_once(load: Callable[..., Loaded]) -> Callable[..., Loaded]:
    """Like `cache`, but threads that ask at the same time wait for one load."""
    cached, lock = cache(load), threading.Lock()

    def get(*arguments: Hashable) -> Loaded:
        with lock:
            return cached(*arguments)

    return get


@loaded_once
def openvino_core() -> Any:
    silence_telemetry()
    import openvino

    core = openvino.Core()
    core.set_property({"CACHE_DIR": str(cache_folder() / "compiled")})
    return core


class Network:
    """A compiled model that `streams` threads can call at once, each on its share of the cores."""

    def __init__(self, model: Any, streams: int = 1) -> None:
        settings = {
            "NUM_STREAMS": streams,
            "INFERENCE_NUM_THREADS": cores(),
            "INFERENCE_PRECISION_HINT": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128,  # activations that share a scale, in int8
            "ENABLE_CPU_PINNING": False,
        }
        self._compiled = openvino_core().compile_model(model, "CPU", settings)
        self._local = threading.local()

    def __call__(self, *inputs: np.ndarray) -> np.ndarray:
        with BINDINGS:
            if not hasattr(self._local, "request"):
                self._local.request = self._compiled.create_infer_request()
            self._local.request.start_async(list(inputs))
        self._local.request.wait()
        with BINDINGS:
            return self._local.request.get_output_tensor(0).data.copy()
