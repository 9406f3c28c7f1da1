"""A Ray cluster of two nodes on this machine's loopback, which contacts nothing else.

Some of Ray's servers listen on every interface, so each cluster has a token of its own.
"""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from sceneseek.runtime.cache import cache_folder

RAY = str(Path(sys.executable).with_name("ray"))
QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",  # or the head reports that reports are off
}
STARTED = "Ray runtime started"


@contextmanager
def cluster():
    """Gives its address, the environment for a command that joins it, and the nodes' processes."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address, nodes = f"127.0.0.2:{port}", []
    with tempfile.TemporaryDirectory(prefix="ray") as home:
        # Without this file the head asks cloud providers' metadata addresses where it is running.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        own = {"HOME": home, "RAY_TMPDIR": home, "SCENESEEK_CACHE": str(cache_folder())}
        own |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
        environment = os.environ | QUIET | own | {"PYTHONUNBUFFERED": "1"}
        head = ["--head", f"--port={port}", "--include-dashboard=false"]
        common = ["--block", "--num-cpus=1", "--disable-usage-stats"]
        try:
            for number, role in enumerate((head, [f"--address={address}"])):
                log = Path(home, f"{number}.log")
                command = [RAY, "start", *role, *common, "--object-store-memory=200000000"]
                # Ray would replace 127.0.0.1 by the machine's outward address.
                command.append(f"--node-ip-address=127.0.0.{2 + number}")
                with log.open("w") as file:
                    node = psutil.Popen(command, stdout=file, stderr=file, env=environment)
                nodes.append(node)
                wait_until(lambda: STARTED in log.read_text() or node.poll() is not None)  # noqa: B023
                assert node.poll() is None, log.read_text()
            yield address, environment, nodes
        finally:
            for node in nodes:
                with suppress(psutil.NoSuchProcess):
                    for process in [*node.children(recursive=True), node]:
                        with suppress(psutil.NoSuchProcess):
                            process.kill()
                node.wait()


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "waited too long"
        time.sleep(0.05)
    return value


def busy_worker(node):
    for process in node.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "".join(process.cmdline()).startswith("ray::answer"):
                return process
    return None


def index_with_a_kill(command, library, after):
    """Runs `command --ray`, and kills the second node's worker once `after` scenes are saved."""
    with cluster() as (address, environment, nodes):
        command = [*map(str, command), "--library", str(library), "--ray", address, "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as run:
            wait_until(lambda: run.poll() is not None or len(contents(library)) >= after, 600)
            wait_until(lambda: busy_worker(nodes[1]), 10).send_signal(signal.SIGKILL)
            return run.communicate()[0], run.returncode


def contents(library):
    """Every scene's row, byte for byte, and the words that the rows refer to."""
    from sceneseek import SceneSeekError
    from sceneseek.indexing.library import opened

    with suppress(SceneSeekError), opened(library) as store:
        labels = store.labels()
        return [(row, labels) for row in store.rows("*")]
    return []
