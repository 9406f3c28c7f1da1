"""The model cache: networks are exported once, by a child process, and kept."""

import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from .errors import ModelError

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("SCENESEEK_CACHE") or user_cache_path("sceneseek")).absolute()


def exported(name: str, module: str, *arguments: str) -> Path:
    """The cache's folder `name`, first made by `python -m module FOLDER *arguments` if missing.

    A child process keeps torch's gigabytes and ultralytics' global patches out of ours, and the
    folder gets its name only once it is whole.
    """
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.is_dir():
            log.info("First use: fetching and preparing %s. This can take minutes.", folder)
            draft = Path(scratch, "export")
            draft.mkdir()
            command = [sys.executable, "-m", module, str(draft), *arguments]
            child = subprocess.run(
                command, cwd=scratch, capture_output=True, text=True, errors="replace"
            )
            if child.returncode:
                lines = child.stderr.strip().splitlines() or [f"exit status {child.returncode}"]
                raise ModelError(f"Cannot prepare {name}: {lines[-1][:300]}")
            draft.rename(folder)
    return folder
