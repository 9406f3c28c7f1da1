"""PLY, STL and OFF: one mesh, with at most a colour per vertex or face, or one texture."""

from io import BytesIO
from pathlib import Path

import trimesh

from . import obj
from .mesh import Material, Mesh, meshes_of
from .side_files import SideFiles


def read(path: Path, side_files: SideFiles) -> list[Mesh]:
    data, suffix = BytesIO(path.read_bytes()), path.suffix.lower()[1:]
    scene = trimesh.load_scene(data, suffix, resolver=side_files, process=False)
    if not side_files.found:
        return meshes_of(scene, obj.material_of)
    return meshes_of(scene, lambda source: Material((1.0, 1.0, 1.0, 1.0), source.image))
