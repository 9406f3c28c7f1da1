"""What the benchmarks share: the data, running commands, and the outside scorer."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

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
    megabytes: float  # peak resident memory

    @property
    def lines(self):
        return [json.loads(line) for line in self.output.splitlines()]


def run(*command):
    start = time.perf_counter()
    child = subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} {command[1]} failed")
    return Run(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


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
