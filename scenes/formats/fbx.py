"""FBX and 3DS, through Assimp."""

import base64
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

import assimp_py
import numpy as np

from . import NotRead
from .mesh import LIKELY, PLAIN, WHITE, Contents, Material, Mesh
from .nodes import Node, flattened
from .side_files import SideFiles

STEPS = assimp_py.Process_Triangulate | assimp_py.Process_ValidateDataStructure
# assimp-py does not pass on embedded textures. In the file, each follows its name.
BINARY = re.compile(rb"RelativeFilenameS.{4}([^\0]{1,1000}?).{12,24}\x07ContentR(.{4})", re.S)
TEXT = re.compile(rb'RelativeFilename: "([^"]*)"\s*Content: ,\s*((?:"[^"]*",?\s*)+)')


def read(path: Path, side_files: SideFiles) -> Contents:
    data, is_3ds = path.read_bytes(), path.suffix.lower() == ".3ds"
    # Assimp would try its other importers, and some of those open any file that they are told to.
    if not (data.startswith(b"MM") if is_3ds else b"FBX" in data[:4096]):
        raise ValueError(f"it is not {path.suffix[1:].upper()} inside")
    (copy := side_files.scratch / f"scene{path.suffix.lower()}").write_bytes(data)
    try:
        scene, pictures = assimp_py.import_file(str(copy), STEPS), dict(embedded(data))
    except (RuntimeError, ValueError) as error:
        if "assumes triangulated" not in str(error):
            raise
        raise NotRead("it has loose edges or points. Export it without them, or as GLB") from None
    materials = [material_of(own, pictures, side_files) for own in scene.materials]
    meshes = [mesh_of(own, materials[own.material_index]) for own in scene.meshes]

    def node_of(source: Any) -> Node:
        own, children = [meshes[n] for n in source.mesh_indices or []], source.children or []
        return Node(source.name, np.array(source.transformation), own, [*map(node_of, children)])

    root = node_of(scene.root_node)
    if is_3ds:  # Assimp has turned it from Z up
        root.matrix = np.eye(4)
    return Contents(flattened(root), "z" if is_3ds else "y", LIKELY)


def embedded(data: bytes) -> Iterator[tuple[str, bytes]]:
    for match in BINARY.finditer(data):
        length = int.from_bytes(match[0][17:21], "little")
        name, size = match[0][21 : 21 + length], int.from_bytes(match[2], "little")
        if size:
            yield last_part(name.decode(errors="replace")), data[match.end() : match.end() + size]
    for name, text in TEXT.findall(data):
        yield last_part(name.decode(errors="replace")), base64.b64decode(text)


def last_part(name: str) -> str:
    return PureWindowsPath(name).name


def material_of(
    source: dict[str, Any], pictures: dict[str, bytes], side_files: SideFiles
) -> Material:
    colour, alpha = source.get("COLOR_DIFFUSE", PLAIN), source.get("OPACITY", 1.0) or 1.0
    texture = None
    if name := next(iter(source.get("TEXTURES", {}).get(assimp_py.TextureType_DIFFUSE, [])), ""):
        numbered = {f"*{number}": data for number, data in enumerate(pictures.values())}
        texture = side_files.picture(name, (pictures | numbered).get(last_part(name)))
    return Material((*(WHITE if texture else colour)[:3], alpha), texture)


def mesh_of(source: Any, material: Material) -> Mesh:
    vertices = np.array(source.vertices).reshape(-1, 3)
    uv, colours = (
        np.array(sets[0]).reshape(len(vertices), -1) if sets else None
        for sets in (source.texcoords, source.colors)
    )
    faces = np.array(source.indices).reshape(-1, 3)
    return Mesh(vertices, faces, material, (), uv, None if colours is None else colours[:, :3])
