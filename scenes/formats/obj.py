"""Wavefront OBJ through trimesh, with its MTL."""

import re
from io import StringIO
from pathlib import Path

import trimesh

from . import NoScene, limits
from .mesh import PLAIN, WHITE, Contents, Material
from .nodes import Node, flattened
from .side_files import SideFiles
from .triangles import mesh_of

LIBRARY = re.compile(r"^[ \t]*mtllib[ \t]+(.*\S)", re.M)
MAP_OPTIONS = re.compile(r"^(-\w+(\s+(-?[\d.]+|on|off)(?=\s))*\s+)*")


def read(path: Path, side_files: SideFiles) -> Contents:
    data = path.read_bytes()
    limits.check(data.count(b"\nf "), limits.TRIANGLES, "faces")
    text = data.decode("utf-8-sig", "replace")
    materials: dict[str | None, Material] = {}
    if not re.search(r"^\s*v\s", text, re.M) and b"\0" in data:
        raise NoScene("it is a compiler's object file")
    for name in dict.fromkeys(LIBRARY.findall(text)):
        if file := side_files.locate(name):
            materials.update(
                materials_in(file.read_text("utf-8-sig", "replace"), side_files).items()
            )
    # trimesh gets an MTL of bare names, and so opens no file.
    names = "".join(f"newmtl {name}\nKd 1 1 1\n" for name in materials).encode()
    scene = trimesh.load_scene(
        StringIO("mtllib names\n" + LIBRARY.sub("", text)),
        "obj",
        resolver={"names": names},
        process=False,
        split_objects=True,
        split_groups=True,
    )
    nodes, plain = [], Material()
    for name, part in scene.geometry.items():
        used = getattr(getattr(part.visual, "material", None), "name", None)
        nodes.append(Node(name, meshes=mesh_of(part, materials.get(used, plain))))
    return Contents(flattened(Node(children=nodes)))


def materials_in(text: str, side_files: SideFiles) -> dict[str, Material]:
    materials = {}
    for block in re.split(r"^\s*newmtl[ \t]+", text, flags=re.M)[1:]:
        name, *lines = block.splitlines() or [""]
        pairs = (line.split(None, 1) for line in lines)
        stated = {pair[0].lower(): pair[1].strip() for pair in pairs if len(pair) == 2}
        file = MAP_OPTIONS.sub("", stated.get("map_kd", ""))
        texture = side_files.picture(file) if file else None
        # Beside a texture, exporters write its mean colour or black: multiplying would darken it.
        colour = numbers(stated.get("kd", "")) * 3
        colour = list(
            WHITE if texture else PLAIN if not colour or (file and not any(colour)) else colour
        )
        alpha = numbers(stated.get("d", "")) or [1.0]
        materials[" ".join(name.split())] = Material((*colour[:3], alpha[-1]), texture)
    return materials


def numbers(text: str) -> list[float]:
    found = re.findall(r"-?\d*[.,]?\d+(?:e[-+]?\d+)?", text, re.I)
    return [min(max(float(number.replace(",", ".")), 0), 1) for number in found]
