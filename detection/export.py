"""Export YOLO weights to OpenVINO: `python -m sceneseek.detection.export FOLDER WEIGHTS`."""

import os
import shutil
import sys
from pathlib import Path

from ..runtime.privacy import silence_telemetry


def export(folder: Path, weights: str) -> None:
    silence_telemetry()
    # "Offline" stops ultralytics' usage reports and DNS probes, but not a download that we ask for.
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(Path.cwd()))
    from ultralytics import YOLO
    from ultralytics.utils.downloads import attempt_download_asset

    if Path(weights).is_absolute():
        weights = shutil.copyfile(weights, f"model{Path(weights).suffix}")  # it exports beside them
    else:
        try:
            weights = attempt_download_asset(weights, retry=0, progress=False)
        except OSError:
            sys.exit(f"{weights} cannot be downloaded")
    model = YOLO(weights)
    if model.task != "detect":
        sys.exit(f"the weights are for {model.task}, not for detection")
    shutil.copytree(model.export(format="openvino", imgsz=640), folder, dirs_exist_ok=True)


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
