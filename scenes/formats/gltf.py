"""glTF and GLB, with Draco geometry and WebP textures."""

import json
from io import BytesIO
from pathlib import Path
from typing import Any

import trimesh

from .mesh import Material, Mesh, meshes_of
from .side_files import SideFiles

GAMMA = 2.2  # glTF's colour factors and vertex colours are linear
UNREAD = ("EXT_meshopt_compression", "KHR_meshopt_compression", "EXT_mesh_gpu_instancing")


def read(path: Path, side_files: SideFiles) -> list[Mesh]:
    data = path.read_bytes()
    binary = data.startswith(b"glTF")
    header = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")] if binary else data)
    for extension in header.get("extensionsUsed", []):
        if extension in UNREAD:  # trimesh would return the scene with parts missing
            raise ValueError(f"it uses {extension}; export it again without that extension")
    scene = trimesh.load_scene(BytesIO(data), "glb" if binary else "gltf", resolver=side_files)
    return meshes_of(scene, material_of, GAMMA)


def material_of(source: Any) -> Material:
    factor = (1.0, 1.0, 1.0, 1.0)
    if source.baseColorFactor is not None:
        factor = tuple(source.baseColorFactor / 255)
    masked = source.alphaMode == "MASK"
    return Material(
        colour=(*(channel ** (1 / GAMMA) for channel in factor[:3]), factor[3]),
        texture=source.baseColorTexture,
        opaque=source.alphaMode in (None, "OPAQUE"),
        cutoff=(0.5 if source.alphaCutoff is None else source.alphaCutoff) if masked else None,
    )
