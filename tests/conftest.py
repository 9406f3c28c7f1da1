"""The models are real. Tests that need the data beside the checkout skip without it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import sceneseek
from sceneseek.app.cli import main
from sceneseek.ontology.wordnet import wordnet
from sceneseek.runtime.errors import ModelError

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
WEIGHTS = SHARED / "weights" / "yolo11n_int8_openvino_model"

os.environ["SCENESEEK_DETECTOR"] = str(WEIGHTS) if WEIGHTS.exists() else "none"
sys.path.append(str(ROOT / "benchmarks"))  # for its synthetic libraries and its Ray cluster
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def lacking(what):
    (pytest.fail if os.environ.get("SCENESEEK_SKIP_NOTHING") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def data():
    if not SHARED.exists():
        lacking("../shared")
    return SHARED / "data"


@pytest.fixture(scope="session")
def with_wordnet():
    try:
        wordnet()
    except ModelError:
        lacking("WordNet")


@pytest.fixture(scope="session")
def blender():
    """Runs Python in Blender."""
    if not (program := shutil.which("blender")):
        lacking("Blender")

    def run(code):
        command = [program, "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
        subprocess.run([*command, f"import bpy\n{code}"], env={"PATH": os.defpath}, check=True)

    return run


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or shutil.which("google-chrome") or lacking("Chromium")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's folder: scenes/, library/ and sketch.png. Tests must not change it."""
    folder = tmp_path_factory.mktemp("demo").resolve()
    sceneseek.demo(out=folder)
    return folder


@pytest.fixture(scope="session")
def gallery(demo):
    return sceneseek.open_library(demo / "library")


@pytest.fixture
def library_copy(demo, tmp_path):
    return shutil.copytree(demo / "library", tmp_path / "copy")


@pytest.fixture
def scenes(demo, tmp_path):
    """Copies demo scenes to paths below a fresh folder, and returns that."""

    def copy(names):
        for path, name in names.items():
            (tmp_path / "scenes" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(demo / "scenes" / f"{name}.glb", tmp_path / "scenes" / path)
        return (tmp_path / "scenes").resolve()

    return copy


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def serving(command):
    """Runs the real command on a free port, and gives its address."""

    @contextmanager
    def start(library, *options):
        arguments = [command, "serve", "--library", library, "--port", "0", *options]
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http://[^/]*", server.stderr.readline())[0]
            finally:
                server.send_signal(signal.SIGINT)
                assert "Traceback" not in server.communicate(timeout=30)[1]

    return start


@pytest.fixture(scope="session")
def command():
    """The installed command, for what only a fresh process can show."""
    return Path(sys.executable).with_name("sceneseek")


@pytest.fixture(scope="session")
def with_ultralytics():
    """Runs code in a process of its own, for ultralytics patches other libraries."""
    prelude = "import json, sys, sceneseek.runtime.privacy as p; p.silence_telemetry()\n"

    def run(code, folder, *arguments):
        quiet = {"YOLO_OFFLINE": "1", "YOLO_CONFIG_DIR": str(folder), "YOLO_VERBOSE": "false"}
        command = [sys.executable, "-c", f"{prelude}from ultralytics import YOLO\n{code}"]
        return subprocess.check_output(
            [*command, *map(str, arguments)], cwd=folder, env=os.environ | quiet, text=True
        ).splitlines()

    return run


@pytest.fixture(scope="session")
def yolo_folder(with_ultralytics, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("yolo")).joinpath("own").mkdir()
    with_ultralytics('YOLO("yolo11n.yaml").save("own/untrained.pt")', folder)
    return folder


@pytest.fixture
def untrained_yolo(yolo_folder, monkeypatch):
    """Weights of the user's own, and a model cache for their exports."""
    monkeypatch.setenv("SCENESEEK_CACHE", str(yolo_folder / "cache"))
    return str(yolo_folder / "own/untrained.pt")


@dataclass
class Labelled:
    queries: Path
    targets: Path
    cache: Path

    @property
    def keywords(self):
        return vars(self)

    @property
    def arguments(self):
        return [part for key, path in vars(self).items() for part in (f"--{key}", path)]


@pytest.fixture(scope="session")
def labelled(data, tmp_path_factory):
    """Three classes, each with 3 scenes and 8 sketches, and a cache that all tests share."""
    folder = tmp_path_factory.mktemp("labelled").resolve()
    for kind, count in (("scenes", 3), ("sketches", 8)):
        for name in ("castle", "skyscraper", "windmill"):
            (folder / kind / name).mkdir(parents=True)
            for file in sorted((data / kind / name).iterdir(), reverse=True)[:count]:
                shutil.copy(file, folder / kind / name)
    return Labelled(folder / "sketches", folder / "scenes", folder / "cache")


@pytest.fixture(scope="session")
def labelled_library(labelled):
    """Tests must not give it a model."""
    library = labelled.cache.with_name("library")
    sceneseek.index(labelled.targets, library=library, ignore_names=True)
    return library
