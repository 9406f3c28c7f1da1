"""The cached features that several methods share."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from ...detection.weights import NONE, identity, recorded
from ...indexing.examples import Examples, Extractor
from ...indexing.finding import absolute
from ...indexing.fingerprints import state_of
from ...runtime.engine import GPU_PICTURES, engine_for
from ...semantic.occurrence import counts_in


@dataclass(frozen=True)
class Deep(Extractor):
    """(pictures, width): a backbone's last hidden layer. Copies from 1 on are augmented."""

    backbone: str = "vgg16"
    copy: int = 0
    style: str = field(default="", repr=False)  # "sketched" or "matted", before any other change
    uses_all_cores = True

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        from ...encoding.backbones import frozen
        from .augmenting import matted, moved, sketched

        random = np.random.default_rng([self.copy, zlib.crc32(pictures[0].tobytes())])
        if self.style:
            pictures = [
                sketched(p) if self.style == "sketched" else matted(p, random) for p in pictures
            ]
        if self.copy:
            pictures = [moved(picture, random) for picture in pictures]
        return frozen(self.backbone).features(pictures).astype(np.float16)

    def kind(self) -> str:
        file = self.backbone.partition(":")[2]
        return super().kind() + self.style + (f" {state_of(absolute(file))}" if file else "")


@dataclass(frozen=True)
class Detected(Extractor):
    """(pictures, most detections): the names that YOLO gives, padded with empty ones."""

    detector: str

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        from ...detection.yolo import yolo

        model = yolo(self.detector, engine_for(GPU_PICTURES))
        found = model.detect_views(pictures) if pictures[1:] else [model.detect(pictures[0])]
        width = max(map(len, found))
        return np.array([[*one.labels, *[""] * (width - len(one))] for one in found], str)

    def kind(self) -> str:
        return f"yolo {identity(self.detector)} {self.version}"


def detected_counts(examples: Examples, rig: str) -> np.ndarray:
    """(examples, objects), by YOLO alone. Of a scene, the highest count in any one view."""
    if (detector := recorded(examples.detector)) == NONE:
        return np.zeros_like(examples.counts)
    found, words = examples.features(Detected(detector), rig), examples.vocabulary
    return np.array([np.max([counts_in(v, words) for v in views], axis=0) for views in found])
