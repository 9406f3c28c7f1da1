"""PLY, STL and OFF, through trimesh: at most a colour per vertex or face, or one texture."""

import re
from pathlib import Path

import trimesh

from . import limits
from .mesh import LIKELY, WHITE, Contents, Material
from .nodes import Node, flattened
from .side_files import SideFiles
from .triangles import mesh_of

FACES = re.compile(rb"element\s+face\s+(\d+)|\A\w*OFF\s*\d+\s+(\d+)")
TEXTURE = re.compile(rb"comment\s+TextureFile\s+(.*\S)", re.I)
STL_HEADER, STL_FACE = 84, 50  # bytes


def read(path: Path, side_files: SideFiles) -> Contents:
    kind = path.suffix.lower()[1:]
    with path.open("rb") as file:
        header, size = file.read(4096).partition(b"end_header")[0], path.stat().st_size
        faces = int(found[1] or found[2]) if (found := FACES.search(header)) else 0
        if STL_HEADER + STL_FACE * int.from_bytes(header[80:84], "little") == size:
            faces = size // STL_FACE - 1
        limits.check(faces, limits.TRIANGLES, "faces")
        file.seek(0)
        scene = trimesh.load_scene(file, kind, resolver={}, process=False)
    named = TEXTURE.search(header)
    texture = side_files.picture(named[1].decode(errors="replace")) if named else None
    material = Material(WHITE, texture) if texture else Material()
    meshes = [mesh for part in scene.geometry.values() for mesh in mesh_of(part, material)]
    return Contents(flattened(Node(meshes=meshes)), "y", LIKELY * (kind == "off"))  # by custom
