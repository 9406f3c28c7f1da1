"""Finding a CUDA device, and running exported networks on it with torch."""

import ctypes
import logging
import os
import warnings
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from .errors import UsageError, cause

SETTING = "SCENESEEK_DEVICE"
DRIVER = "nvcuda.dll" if os.name == "nt" else "libcuda.so.1"
LEAST_MEMORY = 2 * 10**9  # for a process, with its CUDA context and both networks
log = logging.getLogger(__name__)


def gpu(worthwhile: bool = True) -> str | None:
    """A torch device. Unless the user names one, only for a job that repays importing torch."""
    chosen = os.environ.get(SETTING) or "auto"
    if chosen == "auto":
        return found_gpu() if worthwhile else None
    if chosen != "cpu" and (fault := fault_of(chosen)):
        raise UsageError(f"{SETTING} is {chosen!r}, which cannot be used: {fault}.")
    return None if chosen == "cpu" else chosen


@cache
def found_gpu() -> str | None:
    try:
        if ctypes.CDLL(DRIVER).cuInit(0):
            return None
    except OSError:
        return None
    if fault := fault_of("cuda") or (not room_on("cuda") and "too little of its memory is free"):
        log.warning("Going on without the GPU: %s.", fault)
        return None
    return "cuda"


@cache
def fault_of(device: str) -> str | None:
    """Tries it, for torch may be built without CUDA, or for other cards."""
    import torch

    try:
        ones = torch.ones(1, 1, 2, 2, device=device)
        torch.conv2d(ones @ ones, ones).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        return cause(error)
    return None


def room_on(device: str) -> int | None:
    """How many more processes can use it. None if it does not tell."""
    import torch

    return torch.cuda.mem_get_info(device)[0] // LEAST_MEMORY if "cuda" in device else None


def torch_device() -> str:
    """For code that has imported torch anyway: training, and the baselines' backbones."""
    return gpu() or "cpu"


def on_device(array: Any) -> Any:
    import torch

    return torch.as_tensor(array).to(torch_device())


def torch_form() -> str:
    """For the names of exports, which other releases of torch need not read."""
    return f"torch{version('torch')}"


class TorchNetwork:
    """A program from `torch.export`, called as a `Network` is."""

    def __init__(self, file: Path, device: str) -> None:
        import torch
        from torch.export.passes import move_to_device_pass

        with warnings.catch_warnings(action="ignore"):
            self.module = move_to_device_pass(torch.export.load(file), device).module()
        self._device = device

    def __call__(self, *inputs: np.ndarray) -> np.ndarray:
        import torch

        with torch.no_grad():
            tensors = (torch.tensor(array, device=self._device).contiguous() for array in inputs)
            return self.module(*tensors).cpu().numpy()
