"""From what the user calls a detector to a folder with its export."""

import hashlib
import logging
import os
import re
from pathlib import Path

from ..runtime.cache import exported
from ..runtime.errors import ModelError
from ..runtime.gpu import torch_form

DEFAULT = "yolo11n.pt"
NONE = "none"
RELEASED_NAME = re.compile(r"yolo[\w-]+(\.pt)?")


log = logging.getLogger(__name__)


def chosen(detector: str | os.PathLike[str] | None, otherwise: str = DEFAULT) -> str:
    """`none`, the name of weights that ultralytics publishes, or an absolute path."""
    detector = os.fspath(detector or os.environ.get("SCENESEEK_DETECTOR") or otherwise)
    path = Path(detector).expanduser()
    if detector.lower() == NONE:
        return NONE
    if path.exists():
        return str(path.resolve().parent if path.suffix == ".xml" else path.resolve())
    if RELEASED_NAME.fullmatch(detector):
        return detector.removesuffix(".pt") + ".pt"
    raise ModelError(f"There are no detector weights at {detector}. Check --detector.")


def usable(detector: str) -> str:
    """The detector, exported if need be; or `none`, if it is published but cannot be fetched."""
    try:
        if detector != NONE:
            export_folder(detector)
    except ModelError as error:
        if Path(detector).is_absolute():
            raise
        log.warning("Going on without YOLO; region labels still name objects. %s.", error)
        return NONE
    return detector


def recorded(detector: str) -> str:
    """For queries: the detector that a library was built with, if it can still be had."""
    if Path(detector).is_absolute() and not Path(detector).exists():
        log.warning("Going on without YOLO: the library's weights are gone from %s.", detector)
        return NONE
    return usable(detector)


def identity(detector: str) -> str:
    """Changes with the weights, but not when they move."""
    path = Path(detector)
    if not path.is_absolute():
        return detector
    digest = hashlib.sha256()
    for file in sorted(path.glob("*.bin")) if path.is_dir() else [path]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def is_export(detector: str) -> bool:
    """Then it is OpenVINO's, and runs on the CPU alone."""
    return Path(detector).is_absolute() and Path(detector).is_dir()


def export_folder(detector: str, device: str | None = None) -> Path:
    if is_export(detector):
        return Path(detector)
    name, form = (f"detector-{torch_form()}", "torch") if device else ("detector", "openvino")
    return exported(f"{name}-{identity(detector)}-1", "sceneseek.detection.export", detector, form)
