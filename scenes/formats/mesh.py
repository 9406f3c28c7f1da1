"""What every format is read into, and the conversion from trimesh's scenes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

PLAIN = (0.78, 0.77, 0.75, 1.0)  # for surfaces without a colour: light enough to show shading


@dataclass(frozen=True, eq=False)
class Material:
    colour: tuple[float, ...] = PLAIN  # sRGB and alpha, 0 to 1; multiplies the texture
    texture: Image.Image | None = None
    opaque: bool = False  # the format says to ignore alpha
    cutoff: float | None = None  # alpha is all or nothing, split here


@dataclass(frozen=True)
class Mesh:
    """Triangles of one material, in the file's world coordinates."""

    vertices: np.ndarray  # (vertices, 3) float64
    faces: np.ndarray  # (faces, 3)
    material: Material
    nodes: tuple[str, ...] = ()  # from the root of the file's hierarchy down to this mesh
    uv: np.ndarray | None = None  # (vertices, 2), v upwards
    colours: np.ndarray | None = None  # (vertices, 3) sRGB, 0 to 1


def placed(scene: Any) -> Iterator[tuple[tuple[str, ...], np.ndarray, Any]]:
    """Each triangle mesh of a trimesh scene, with its chain of nodes and its world transform."""
    tree = scene.graph.transforms
    children = tree.children
    stack: list[tuple[str, tuple[str, ...], np.ndarray]] = [(scene.graph.base_frame, (), np.eye(4))]
    while stack:
        node, chain, transform = stack.pop()
        geometry = scene.geometry.get(tree.node_data[node].get("geometry"))
        if len(getattr(geometry, "faces", ())):
            # trimesh makes a node of each material of a glTF mesh; they are one node of the file.
            part = geometry.metadata.get("from_gltf_primitive")
            yield chain[:-1] if part else chain, transform, geometry
        for child in reversed(children.get(node, [])):
            step = tree.edge_data[node, child].get("matrix", np.eye(4))
            stack.append((child, (*chain, str(child)), transform @ step))


def meshes_of(scene: Any, convert: Callable[[Any], Material], gamma: float = 1.0) -> list[Mesh]:
    """`convert` reads the format's materials; `gamma` is that of its vertex colours."""
    materials: dict[int, Material] = {}
    plain, white = Material(), Material((1.0, 1.0, 1.0, 1.0))
    meshes = []
    for chain, transform, geometry in placed(scene):
        vertices = np.asarray(geometry.vertices) @ transform[:3, :3].T + transform[:3, 3]
        faces, visual = np.asarray(geometry.faces), geometry.visual
        material, uv, colours = plain, None, None
        if visual.kind == "texture":
            if id(visual.material) not in materials:
                materials[id(visual.material)] = convert(visual.material)
            material, uv = materials[id(visual.material)], visual.uv
            colours = visual.vertex_attributes.get("color")
        elif visual.kind == "vertex":
            material, colours = white, visual.vertex_colors
        elif visual.kind == "face":
            material, colours = white, np.repeat(visual.face_colors, 3, axis=0)
            vertices, faces = vertices[faces.ravel()], np.arange(faces.size).reshape(-1, 3)
        if colours is not None:
            full = np.iinfo(colours.dtype).max if colours.dtype.kind in "iu" else 1
            colours = (np.asarray(colours)[:, :3] / full).clip(0, 1) ** (1 / gamma)
        if uv is not None and len(uv) != len(vertices):
            uv = None
        meshes.append(Mesh(vertices, faces, material, chain, uv, colours))
    return meshes
