"""What the benchmarks share: the data, running commands, and the outside scorer."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from sceneseek.app.experimenting import corpus_of
from sceneseek.app.reports import table
from sceneseek.experiments.datasets import QUERIES, TARGETS, read_dataset
from sceneseek.runtime.device import cores, cpu_name, precision

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"
SCENES = sorted((DATA / "scenes").glob("*/*.glb"))
OURS = [str(Path(sys.executable).with_name("sceneseek"))]
PEER = [sys.executable, str(SHARED / "peer" / "stock_pipeline.py")]
SCRATCH = tempfile.TemporaryDirectory()
WORK = Path(SCRATCH.name).resolve()
CACHE = Path(tempfile.gettempdir(), "sceneseek-cache")  # kept: views and features take long

os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")  # the peer's loading reports
os.environ.setdefault("SCENESEEK_DETECTOR", str(SHARED / "weights" / "yolo11n_int8_openvino_model"))


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float  # peak resident memory, with that of its children
    busy: float  # the share of all cores

    @property
    def lines(self):
        return [json.loads(line) for line in self.output.splitlines()]


def run(*command):
    start, peak, ended = time.perf_counter(), 0, threading.Event()
    child = psutil.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)

    def watch():
        nonlocal peak
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                family = [child, *child.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))

    threading.Thread(target=watch, daemon=True).start()
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    ended.set()
    if status:
        sys.exit(f"{command[0]} {command[1]} failed")
    return Run(output, seconds, max(usage.ru_maxrss / 1024, peak / 2**20), cpu / seconds / cores())


def best(*command, repeats=3):
    return min((run(*command) for _ in range(repeats)), key=lambda one: one.seconds)


def real_library():
    """Of all the scenes. It is kept, for it takes two minutes."""
    run(*OURS, "index", DATA / "scenes", "--library", CACHE / "library", "--ignore-names")
    return CACHE / "library"


def corpus(queries, targets, detector=None, views=None):
    sides = read_dataset(DATA / queries, QUERIES), read_dataset(DATA / targets, TARGETS)
    return corpus_of(*sides, CACHE, detector, views, None, None)


def score(kind, truth, lines):
    text = "\n".join(map(json.dumps, lines))
    command = [sys.executable, SHARED / "score.py", kind, truth]
    return json.loads(
        subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def show(header, rows):
    print(f"\n{cpu_name()}, {cores()} cores, {precision()}")
    cells = [
        [f"{value:.3f}" if isinstance(value, float) else value for value in row] for row in rows
    ]
    print(*table(header, cells), sep="\n", flush=True)
