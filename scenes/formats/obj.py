"""Wavefront OBJ with its MTL."""

from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

import trimesh

from .mesh import Material, Mesh, meshes_of
from .side_files import SideFiles


def read(path: Path, side_files: SideFiles) -> list[Mesh]:
    text = StringIO(path.read_text(encoding="utf-8-sig", errors="replace"))
    scene = trimesh.load_scene(
        text, "obj", resolver=side_files, process=False, split_objects=True, split_groups=True
    )
    return meshes_of(scene, material_of)


def material_of(source: Any) -> Material:
    stated = source.kwargs
    if "kd" not in stated and "file_path" not in getattr(source.image, "info", {}):
        return Material()  # trimesh's stand-in for a missing material is nearly black
    alpha = float(stated["d"][-1]) if "d" in stated else 1.0
    material = Material((*(source.diffuse[:3] / 255), alpha))
    if source.image is None:
        return material
    # Exporters write the texture's mean colour, or black, as Kd: multiplying would darken it.
    return replace(material, colour=(1.0, 1.0, 1.0, alpha), texture=source.image)
