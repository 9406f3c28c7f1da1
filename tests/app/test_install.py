import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
NOT_SHIPPED = (
    "tests",
    "benchmarks",
    "docs",
    "build",
    "dist",
    "demo-output",
    "*.egg-info",
    "__pycache__",
    ".*",
)


def test_the_wheel_is_whole_and_runs_the_demo_without_yolo(demo, tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(*NOT_SHIPPED))
    wanted = {path.relative_to(source) for path in source.glob("*/**/*") if path.is_file()}
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source],
        check=True,
    )
    installed = {path.relative_to(site / "sceneseek") for path in (site / "sceneseek").rglob("*")}
    assert wanted | {Path("py.typed")} <= installed

    with socket.socket() as closed:  # a proxy that refuses, so the weights cannot be had anywhere
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        changes = {"PYTHONPATH": str(site), "SCENESEEK_DETECTOR": "yolo11x.pt", "no_proxy": ""}
        environment = os.environ | changes | {"https_proxy": proxy, "HTTPS_PROXY": proxy}
        ran = subprocess.run(
            [site / "bin/sceneseek", "demo"],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
    assert ran.returncode == 0, ran.stderr
    assert ran.stderr.count("without YOLO") == 1
    assert (tmp_path / "demo-output/results.png").is_file()
