"""What is kept of one scene, and the settings that it depends on."""

from dataclasses import dataclass

import numpy as np

from ..scenes.camera import Camera
from ..semantic.graph import SceneGraph


@dataclass(frozen=True)
class Settings:
    views: str = "planned"
    detector: str = "none"
    use_names: bool = True


@dataclass(frozen=True)
class Record:
    triangles: int
    cameras: list[Camera]  # in the scene's own upright, unit-sized coordinates
    embeddings: np.ndarray  # (views, 768)
    graph: SceneGraph  # boxes in the file's world coordinates
