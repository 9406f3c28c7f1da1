"""glTF and GLB. trimesh would drop instances, texture transforms and quantised coordinates."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from . import limits
from .gltf_buffers import Buffers, embedded
from .mesh import GAMMA, LIKELY, WHITE, Contents, Material, Mesh, from_linear
from .nodes import Node, flattened, transform
from .side_files import SideFiles

TRIANGLES, STRIP, FAN = 4, 5, 6
POSE = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def read(path: Path, side_files: SideFiles) -> Contents:
    return Contents(flattened(Document(path, side_files).root()), "y", LIKELY)


def extension(item: dict[str, Any], name: str) -> dict[str, Any]:
    return item.get("extensions", {}).get(name, {})


class Document:
    def __init__(self, path: Path, side_files: SideFiles) -> None:
        self.buffers, self.side_files = Buffers(path.read_bytes(), side_files), side_files
        self.header, self.plain, self.white = self.buffers.header, Material(), Material(WHITE)
        self.node = cache(self._node)
        self.meshes = cache(self._meshes)
        self.material = cache(self._material)

    def root(self) -> Node:
        nodes, scenes = self.header.get("nodes", []), self.header.get("scenes")
        below = {child for node in nodes for child in node.get("children", [])}
        tops = scenes[self.header.get("scene", 0)].get("nodes", []) if scenes else []
        tops = tops or [number for number in range(len(nodes)) if number not in below]
        return Node(children=[self.node(number) for number in tops])

    def _node(self, number: int) -> Node:
        own = self.header["nodes"][number]
        matrix = transform(*(np.array(own.get(key, rest), float) for key, rest in POSE.items()))
        if "matrix" in own:
            matrix = np.array(own["matrix"], float).reshape(4, 4).T
        name, children = (
            str(own.get("name", number)),
            [self.node(n) for n in own.get("children", [])],
        )
        meshes = self.meshes(own["mesh"]) if "mesh" in own else []
        if not (instances := extension(own, "EXT_mesh_gpu_instancing").get("attributes")):
            return Node(name, matrix, meshes, children)
        given = {key.lower(): self.buffers.accessor(n) for key, n in instances.items()}
        count = max(map(len, given.values()))
        limits.check(count * sum(len(m.faces) for m in meshes), limits.TRIANGLES, "triangles")
        limits.check(count * (1 + len(meshes)), limits.PLACEMENTS, "placed nodes and meshes")
        poses = [
            given.get(key, np.tile(rest, (count, 1))).astype(float) for key, rest in POSE.items()
        ]
        copies = [Node(name, transform(*pose), meshes) for pose in zip(*poses, strict=True)]
        return Node(name, matrix, (), children + copies)

    def _meshes(self, number: int) -> list[Mesh]:
        primitives = self.header["meshes"][number]["primitives"]
        return [self.mesh(p) for p in primitives if p.get("mode", TRIANGLES) >= TRIANGLES]

    def mesh(self, primitive: dict[str, Any]) -> Mesh:
        material, mapping = self.material(primitive.get("material"))
        coordinates = f"TEXCOORD_{mapping.get('texCoord', 0)}"
        arrays = self.buffers.arrays(primitive, ["POSITION", "COLOR_0", coordinates])
        vertices, uv, colours = arrays["POSITION"], arrays.get(coordinates), arrays.get("COLOR_0")
        corners = arrays["indices"].ravel() if "indices" in arrays else np.arange(len(vertices))
        faces = triangles_of(corners, primitive.get("mode", TRIANGLES))
        if uv is not None:
            turn = float(mapping.get("rotation", 0))
            cos, sin = np.cos(turn), np.sin(turn)
            uv = uv * mapping.get("scale", 1) @ [[cos, -sin], [sin, cos]] + mapping.get("offset", 0)
            uv = uv * [1, -1] + [0, 1]
        if colours is not None:
            colours = colours[:, :3].clip(0, 1) ** (1 / GAMMA)
            material = self.white if material is self.plain else material
        return Mesh(vertices, faces, material, (), uv, colours)

    def _material(self, number: int | None) -> tuple[Material, dict[str, Any]]:
        """With how its texture is mapped."""
        if number is None:
            return self.plain, {}
        own = self.header["materials"][number]
        if glossy := extension(own, "KHR_materials_pbrSpecularGlossiness"):
            factor, use = glossy.get("diffuseFactor", WHITE), glossy.get("diffuseTexture", {})
        else:
            rough = own.get("pbrMetallicRoughness", {})
            factor, use = rough.get("baseColorFactor", WHITE), rough.get("baseColorTexture", {})
        mode = own.get("alphaMode", "OPAQUE")
        material = Material(
            from_linear(factor[:3], factor[3]),
            self.picture(self.header["textures"][use["index"]]) if use else None,
            opaque=mode == "OPAQUE",
            cutoff=float(own.get("alphaCutoff", 0.5)) if mode == "MASK" else None,
        )
        return material, use | extension(use, "KHR_texture_transform")

    def picture(self, texture: dict[str, Any]) -> Image.Image | None:
        """Its own image, or else that of an extension, such as WebP's."""
        choices = (texture, *texture.get("extensions", {}).values())
        if (number := next((c["source"] for c in choices if "source" in c), None)) is None:
            return None
        image = self.header["images"][number]
        if "uri" in image and not image["uri"].startswith("data:"):
            return self.side_files.picture(image["uri"])
        data = embedded(image["uri"]) if "uri" in image else self.buffers.view(image["bufferView"])
        return self.side_files.picture(f"image {number}", bytes(data or b""))


def triangles_of(corners: np.ndarray, mode: int) -> np.ndarray:
    if mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if mode == FAN:
        return corners[np.stack([0 * first, first + 1, first + 2], axis=1)]
    return corners[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], axis=1)]
