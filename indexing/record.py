"""What is kept of one scene, and the settings that it depends on."""

from dataclasses import dataclass, field

import numpy as np

from ..encoding.prototypes import Prototypes
from ..scenes.camera import Camera
from ..semantic.graph import SceneGraph
from ..semantic.homes import rooms_held
from ..semantic.occurrence import presence_in
from ..semantic.vote import Votes, classify_views, other_ballots, vote


@dataclass(frozen=True)
class Settings:
    views: str = "planned"
    detector: str = "none"
    use_names: bool = True
    textures: list[str] = field(default_factory=list)  # more folders to look in


@dataclass(frozen=True)
class Record:
    triangles: int
    cameras: list[Camera]  # in the scene's own upright, unit-sized coordinates
    embeddings: np.ndarray  # (views, 768)
    graph: SceneGraph  # boxes in the file's world coordinates

    def votes(self, prototypes: Prototypes, named: str | None = None) -> Votes:
        """Of this scene alone. `named` is the place that its file's name mentions."""
        vocabulary = prototypes.vocabulary
        rooms = rooms_held(presence_in(self.graph.objects, vocabulary), vocabulary)
        place = np.array([vocabulary.place_numbers.get(named or "", -1)])
        views = classify_views(self.embeddings, prototypes)
        return vote(views, np.array([0]), other_ballots(place, rooms, vocabulary))
