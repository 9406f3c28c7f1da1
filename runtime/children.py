"""Child processes that answer one request after another, so that a crash costs one request.

`multiprocessing` would run the user's main script again in each, and cannot tell which request
killed one.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

THREAD_LIMITS = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"
ONE_CORE = dict.fromkeys((*THREAD_LIMITS, "PXR_WORK_THREAD_LIMIT", "SCENESEEK_CORES"), "1")
Child = subprocess.Popen[bytes]


class CrashError(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Children:
    """Each runs `python -m module`, which calls `serve`. There is one for each thread that asks."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: list[Child] = []
        atexit.register(self.end_all)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._idle.clear)

    def ask(self, *request: object) -> Any:
        child = self._take()
        assert child.stdin and child.stdout
        try:
            pickle.dump(request, child.stdin)
            child.stdin.flush()
            answer = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise CrashError(end(child, kill=False)) from None
        except BaseException:
            end(child)
            raise
        self._idle.append(child)
        return answer

    def _take(self) -> Child:
        with suppress(IndexError):
            while (child := self._idle.pop()).poll() is not None:
                end(child)
            return child
        # -P: a file in the working folder must not pass for a module.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", self._module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ONE_CORE,
        )

    def end_all(self) -> None:
        while self._idle:
            end(self._idle.pop())


def end(child: Child, kill: bool = True) -> int:
    if kill:
        child.kill()
    with suppress(BrokenPipeError), child:  # closes its pipes, and waits
        pass
    return child.wait()


def serve(answer: Callable[..., object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # some libraries print
    with suppress(EOFError):
        while True:
            pickle.dump(answer(*pickle.load(sys.stdin.buffer)), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
