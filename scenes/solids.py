"""Building scenes in code from boxes, cones and balls. Y is up, and lengths are metres."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import trimesh

from .formats.mesh import GAMMA, Material, Mesh

Vector = Sequence[float] | np.ndarray
Colour = Sequence[float]
STANDING = trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0])  # trimesh's Z to Y
STOREY, WALL = 2.6, 0.1


class Model:
    """Solids go into the latest `part`, in its coordinates. Each is placed by its base's middle."""

    def __init__(self) -> None:
        self.meshes: list[Mesh] = []
        self._node, self._pose = "", np.eye(4)

    def part(self, name: str, at: Vector = (0, 0, 0), turn: float = 0) -> Self:
        """Begin a node, turned about the vertical by `turn` degrees."""
        self._node = f"{name} {len(self.meshes)}"
        self._pose = trimesh.transformations.rotation_matrix(np.radians(turn), [0, 1, 0])
        self._pose[:3, 3] = at
        return self

    def box(self, size: Vector, at: Vector, colour: Colour, roll: float = 0) -> Self:
        solid = trimesh.creation.box(size).apply_translation([0, size[1] / 2, 0])
        solid.apply_transform(trimesh.transformations.rotation_matrix(np.radians(roll), [0, 0, 1]))
        return self._add(solid, at, colour)

    def cone(
        self, radii: Vector, height: float, at: Vector, colour: Colour, sides: int = 20
    ) -> Self:
        """`radii` are those of its base and its top."""
        outline = [[0, 0], [radii[0], 0], [radii[1], height], [0, height]]
        solid = trimesh.creation.revolve(outline, sections=sides)
        return self._add(solid.apply_transform(STANDING), at, colour)

    def ball(self, size: Vector, at: Vector, colour: Colour) -> Self:
        solid = trimesh.creation.icosphere(2, 0.5).apply_translation([0, 0.5, 0])
        return self._add(solid.apply_scale(size), at, colour)

    def walls(self, width: float, depth: float, colour: Colour) -> Self:
        for side in (-0.5, 0.5):
            self.box((WALL, STOREY, depth), (side * (width + WALL), 0, 0), colour)
            self.box((width + 2 * WALL, STOREY, WALL), (0, 0, side * (depth + WALL)), colour)
        return self

    def _add(self, solid: Any, at: Vector, colour: Colour) -> Self:
        vertices = trimesh.transform_points(solid.vertices + at, self._pose)
        material = Material((*colour, 1.0))
        self.meshes.append(Mesh(vertices, np.array(solid.faces), material, (self._node,)))
        return self

    def glb(self) -> bytes:
        """With a node per part, and in it a primitive per solid."""
        scene = trimesh.Scene()
        for number, mesh in enumerate(self.meshes):
            linear = [*np.power(mesh.material.colour[:3], GAMMA), 1.0]
            material = trimesh.visual.material.PBRMaterial(baseColorFactor=linear, metallicFactor=0)
            visual = trimesh.visual.TextureVisuals(material=material)
            solid = trimesh.Trimesh(mesh.vertices, mesh.faces, visual=visual, process=False)
            if mesh.nodes[0] not in scene.graph:
                scene.graph.update(mesh.nodes[0])
            scene.add_geometry(solid, str(number), str(number), mesh.nodes[0])
        return scene.export(file_type="glb")

    def save(self, path: Path) -> None:
        """A file that is already right is left alone, so that it need not be indexed again."""
        data = self.glb()
        if not path.is_file() or path.read_bytes() != data:
            path.write_bytes(data)
