"""Export YOLO weights: `python -m sceneseek.detection.export FOLDER WEIGHTS FORMAT`."""

import os
import shutil
import sys
from pathlib import Path

import yaml

from ..runtime.privacy import silence_telemetry

SIDE = 640


def export(folder: Path, weights: str, form: str) -> None:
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
    if form == "openvino":
        shutil.copytree(model.export(format=form, imgsz=SIDE), folder, dirs_exist_ok=True)
        return
    import torch

    network, example = model.model.float().fuse().eval(), torch.zeros(1, 3, SIDE, SIDE)
    head = network.model[-1]
    head.export, head.format = True, form  # as ultralytics' exporter does: the boxes alone
    with torch.no_grad():
        network(example)  # fixes its anchors
        torch.export.save(torch.export.export(network, (example,)), folder / "model.pt2")
    metadata = {"names": dict(model.names), "imgsz": [SIDE, SIDE], "task": model.task}
    (folder / "metadata.yaml").write_text(yaml.safe_dump(metadata), "utf-8")


if __name__ == "__main__":
    export(Path(sys.argv[1]), *sys.argv[2:])
