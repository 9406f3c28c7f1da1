"""However the work is shared out, the library is the same."""

import json
import socket
import subprocess
import threading
import time

import psutil
import pytest
from loopback import contents, index_with_a_kill, wait_until

import sceneseek
from sceneseek.runtime.memory import Budget


@pytest.fixture
def indexing(command, demo):
    return [command, "index", demo / "scenes", "--ignore-names"]


def test_a_ray_cluster_that_loses_a_worker_writes_the_same_library(indexing, demo, tmp_path):
    output, status = index_with_a_kill(indexing, tmp_path / "lib", after=2)
    assert (status, json.loads(output)["indexed"]) == (0, 9)
    assert contents(tmp_path / "lib") == contents(demo / "library")


def test_a_cluster_that_is_not_there_is_named_before_a_library_is_made(cli, demo, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refusing = f"127.0.0.1:{closed.getsockname()[1]}"
        for address, status, says in (refusing, 1, "Cannot join"), ("local", 2, "HOST:PORT"):
            ran = cli("index", demo / "scenes", "--library", tmp_path / "lib", "--ray", address)
            assert (ran.status, ran.err.count("\n")) == (status, 1) and says in ran.err
    assert not (tmp_path / "lib").exists()


def test_with_many_cores_a_killed_process_costs_one_scene(indexing, demo, tmp_path, monkeypatch):
    monkeypatch.setenv("SCENESEEK_CORES", "3")
    arguments = [*indexing, "--library", tmp_path / "lib", "--json"]
    with psutil.Popen(arguments, stdout=subprocess.PIPE) as run:
        wait_until(lambda: len(run.children()) == 3)
        run.children()[0].kill()
        report = json.loads(run.communicate()[0])
    assert (run.returncode, report["indexed"]) == (1, 8)
    assert "crashed" in report["failed"][0]["reason"]
    assert sceneseek.index(demo / "scenes", library=tmp_path / "lib").indexed == 1
    ours, theirs = (sceneseek.open_library(at) for at in (tmp_path / "lib", demo / "library"))
    assert (ours.embeddings == theirs.embeddings).all()
    assert (ours.object_kind == theirs.object_kind).all()


def test_jobs_at_once_stay_within_their_budget_unless_one_is_alone():
    budget, running, seen = Budget(10), [], []

    def job(size):
        with budget.share(size):
            running.append(size)
            time.sleep(0.02)
            seen.append(list(running))
            running.remove(size)

    threads = [threading.Thread(target=job, args=[size]) for size in (4, 4, 4, 25, 1, 9, 3, 3)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert len(seen) == 8 and max(map(len, seen)) > 1
    assert all(sum(sizes) <= 10 or len(sizes) == 1 for sizes in seen)
