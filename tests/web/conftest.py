import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest

import sceneseek

MARKUP = "<img src=x onerror=alert(1)>.glb"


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
def site_library(demo, tmp_path_factory):
    """The demo's scenes, with markup for the windmill's name."""
    folder = tmp_path_factory.mktemp("site").resolve()
    shutil.copytree(demo, folder, dirs_exist_ok=True)
    sceneseek.index(folder / "scenes", library=folder / "library")
    (folder / "scenes/windmill.glb").rename(folder / "scenes" / MARKUP)
    sceneseek.index(folder / "scenes", library=folder / "library")
    return folder / "library"


@pytest.fixture(scope="session")
def site(serving, site_library):
    with serving(site_library) as address:
        yield address
