"""The cached features that several methods share."""

import zlib
from dataclasses import dataclass

import numpy as np

from ...detection.weights import identity
from ...indexing.examples import Extractor
from ...indexing.finding import absolute, state_of
from ...runtime.parallel import MAX_THREADS, threads_for


@dataclass(frozen=True)
class Deep(Extractor):
    """(pictures, width): a backbone's last hidden layer. Copies from 1 on are augmented."""

    backbone: str = "vgg16"
    copy: int = 0
    uses_all_cores = True

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        from ...encoding.backbones import frozen
        from .augmenting import moved

        if self.copy:
            random = np.random.default_rng([self.copy, zlib.crc32(pictures[0].tobytes())])
            pictures = [moved(picture, random) for picture in pictures]
        return frozen(self.backbone).features(pictures).astype(np.float16)

    def kind(self) -> str:
        file = self.backbone.partition(":")[2]
        return super().kind() + (f" {state_of(absolute(file))}" if file else "")


@dataclass(frozen=True)
class Detected(Extractor):
    """(pictures, most detections): the names that YOLO gives, padded with empty ones."""

    detector: str

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        from ...detection.yolo import yolo

        model = yolo(self.detector, threads_for(MAX_THREADS))
        found = model.detect_views(pictures) if pictures[1:] else [model.detect(pictures[0])]
        width = max(map(len, found))
        return np.array([[*one.labels, *[""] * (width - len(one))] for one in found], str)

    def kind(self) -> str:
        return f"yolo {identity(self.detector)} {self.version}"
