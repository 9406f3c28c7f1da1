"""Running an ultralytics export directly, which spares importing torch."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
import yaml

from ..runtime.device import Network, loaded_once, openvino_core
from ..runtime.engine import ALONE, Engine
from ..runtime.errors import ModelError, cause
from ..runtime.gpu import TorchNetwork
from .detections import Detections
from .weights import export_folder, is_export

CONFIDENCE, OVERLAP, PADDING = 0.25, 0.7, 114  # ultralytics' defaults


class Yolo:
    def __init__(self, detector: str, engine: Engine = ALONE) -> None:
        folder = export_folder(detector, engine.device)
        try:
            metadata = yaml.safe_load((folder / "metadata.yaml").read_text("utf-8"))
            self.names = np.array([str(name) for name in metadata["names"].values()])
            self._height, self._width = metadata["imgsz"]
            if metadata["task"] != "detect":
                raise ValueError(f"its task is {metadata['task']}")
            self._network: Callable[[np.ndarray], np.ndarray]
            if engine.device and not is_export(detector):
                network = TorchNetwork(folder / "model.pt2", engine.device)
                self._network = lambda pixels: network(
                    pixels.transpose(0, 3, 1, 2) / np.float32(255)
                )
            else:
                self._network = Network(
                    taking_pixels(str(next(folder.glob("*.xml")))), engine.streams
                )
        except Exception as error:
            raise ModelError(
                f"{folder} is not an ultralytics detector exported to OpenVINO: {cause(error)}."
            ) from error

    def detect(self, picture: np.ndarray) -> Detections:
        """In one picture, letterboxed."""
        canvas = np.full((self._height, self._width, 3), PADDING, np.uint8)
        scale = min(self._height / picture.shape[0], self._width / picture.shape[1])
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        top, left = (self._height - height) // 2, (self._width - width) // 2
        canvas[top : top + height, left : left + width] = cv2.resize(picture, (width, height))
        return within(self._run(canvas), left, top, width, height)

    def detect_views(self, views: Sequence[np.ndarray]) -> list[Detections]:
        """In square pictures, four to a pass: a view is no larger than a quarter of the input."""
        side = min(self._height, self._width) // 2
        corners = [(0, 0), (side, 0), (0, side), (side, side)]
        found = []
        for first in range(0, len(views), len(corners)):
            tiles = list(zip(views[first:], corners, strict=False))
            canvas = np.full((self._height, self._width, 3), PADDING, np.uint8)
            for view, (left, top) in tiles:
                canvas[top : top + side, left : left + side] = cv2.resize(view, (side, side))
            every = self._run(canvas)
            found += [within(every, left, top, side, side) for _, (left, top) in tiles]
        return found

    def _run(self, canvas: np.ndarray) -> Detections:
        """Boxes in pixels."""
        output = self._network(canvas[None])[0]
        if output.shape[1] == 6:  # a model that needs no suppression: box, score, class
            output = output[output[:, 4] > CONFIDENCE]
            return Detections(output[:, :4], output[:, 4], self.names[output[:, 5].astype(int)])
        output = output[:, output[4:].max(axis=0) > CONFIDENCE].T
        corner, size = output[:, :2] - output[:, 2:4] / 2, output[:, 2:4]
        scores, classes = output[:, 4:].max(axis=1), output[:, 4:].argmax(axis=1)
        kept = cv2.dnn.NMSBoxesBatched(np.hstack([corner, size]), scores, classes, 0, OVERLAP)
        found = Detections(np.hstack([corner, corner + size]), scores, self.names[classes])
        return found[np.asarray(kept, int)]


def within(found: Detections, left: int, top: int, width: int, height: int) -> Detections:
    """The detections that lie mostly in one rectangle of the canvas, relative to it."""
    boxes = (found.boxes - [left, top, left, top]) / [width, height, width, height]
    clipped = boxes.clip(0, 1)
    whole, inner = ((box[:, 2:] - box[:, :2]).prod(axis=1) for box in (boxes, clipped))
    return Detections(clipped, found.scores, found.labels)[inner > 0.7 * whole]


def taking_pixels(model: str) -> object:
    """The model with the conversion from uint8 RGB pictures built in."""
    core = openvino_core()
    import openvino

    steps = openvino.preprocess.PrePostProcessor(core.read_model(model))
    steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
    steps.input().model().set_layout(openvino.Layout("NCHW"))
    steps.input().preprocess().convert_element_type(openvino.Type.f32).scale(255.0)
    return steps.build()


yolo = loaded_once(Yolo)
