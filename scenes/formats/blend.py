"""Blender's files, through the user's own Blender, with the file's scripts turned off."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from . import NotRead, limits
from .mesh import CERTAIN, PLAIN, WHITE, Contents, Material, Mesh, from_linear, unshared
from .nodes import Node, flattened
from .side_files import SideFiles

SCRIPT = Path(__file__).with_name("blend_dump.py")
SAFELY = ("--background", "--factory-startup", "--disable-autoexec", "--threads", "1")


def read(path: Path, side_files: SideFiles) -> Contents:
    if not (blender := shutil.which(os.environ.get("SCENESEEK_BLENDER") or "blender")):
        raise NotRead("it needs Blender. Install that, or set SCENESEEK_BLENDER to its program")
    scratch = side_files.scratch
    # With a virtual environment on the path, Debian's Blender takes that for its own Python.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
    environment |= {"PATH": os.defpath, "TMPDIR": str(scratch)}
    most = map(str, (limits.TRIANGLES, limits.PLACEMENTS))
    command = [
        blender,
        *SAFELY,
        str(path.absolute()),
        "--python",
        str(SCRIPT),
        "--",
        str(scratch),
        *most,
    ]
    try:
        ran = subprocess.run(
            command, env=environment, capture_output=True, timeout=limits.allowance.seconds - 1
        )
    except subprocess.TimeoutExpired:
        raise ValueError("Blender took too long over it") from None
    if not (scratch / "scene.json").exists():
        said = (ran.stdout + ran.stderr).decode(errors="replace").splitlines()
        raise ValueError(next((s for s in said if "Error" in s), "Blender cannot open it"))
    dump = json.loads((scratch / "scene.json").read_text("utf-8"))
    limits.check(dump["triangles"], limits.TRIANGLES, "triangles, counting instances")
    limits.check(len(dump["placed"]), limits.PLACEMENTS, "placed nodes and meshes")
    side_files.remarks += [f"links to {name}, which was left out" for name in dump["left_out"]]
    side_files.found |= set(map(Path, dump["linked"]))
    materials = {name: material_of(own, side_files) for name, own in dump["materials"].items()}
    shapes = [
        meshes_of(scratch / str(n), slots, materials) for n, slots in enumerate(dump["shapes"])
    ]
    nodes = [Node(name, np.array(matrix), shapes[n]) for name, matrix, n in dump["placed"]]
    return Contents(flattened(Node(children=nodes)), "z", CERTAIN)


def material_of(source: dict[str, Any], side_files: SideFiles) -> Material:
    packed = (side_files.scratch / source["packed"]).read_bytes() if "packed" in source else None
    texture = side_files.picture(source["image"], packed) if "image" in source else None
    colour = WHITE if texture else PLAIN if "image" in source else source["colour"]
    return Material(from_linear(colour[:3], source["alpha"]), texture)


def meshes_of(stem: Path, slots: list[str], materials: dict[str, Material]) -> list[Mesh]:
    vertices, faces, loops, uv, slot = (
        np.fromfile(f"{stem}.{name}", kind).reshape(-1, width)
        for name, kind, width in (
            ("co", "f4", 3),
            ("vertices", "i4", 3),
            ("loops", "i4", 3),
            ("uv", "f4", 2),
            ("material_index", "i4", 1),
        )
    )
    limits.allowance.add(faces.nbytes)
    meshes = []
    for number in np.unique(slot):
        chosen, name = slot[:, 0] == number, slots[number] if number < len(slots) else ""
        mapped = uv[loops[chosen]] if len(uv) else None
        meshes.append(unshared(vertices, faces[chosen], materials.get(name) or Material(), mapped))
    return meshes
