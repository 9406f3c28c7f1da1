"""Run by Blender: writes what the open file shows into a folder, for `blend.py` to read.

Its own exporters would pull in any picture that the file names, and need add-ons that differ from
version to version.
"""

import json
import sys
from array import array
from pathlib import Path
from typing import Any

import bpy


def write(stem: Path, items: Any, name: str, kind: str, width: int) -> None:
    values = array(kind, bytes(4 * width * len(items)))
    if len(items):
        items.foreach_get(name, values)
    Path(f"{stem}.{name}").write_bytes(values.tobytes())


def image_behind(socket: Any, depth: int = 8) -> Any:
    for node in (link.from_node for link in socket.links if depth):
        if node.type == "TEX_IMAGE":
            return node.image
        if image := next(filter(None, (image_behind(s, depth - 1) for s in node.inputs)), None):
            return image
    return None


def described(material: Any, packed: Path) -> dict[str, Any]:
    own = {"colour": list(material.diffuse_color), "alpha": material.diffuse_color[3]}
    nodes = material.node_tree.nodes if material.use_nodes and material.node_tree else []
    if shader := next((n for n in nodes if n.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE")), None):
        colour, alpha = shader.inputs[0], shader.inputs.get("Alpha")
        own = {"colour": list(colour.default_value), "alpha": alpha.default_value if alpha else 1}
        if image := image_behind(colour):
            own["image"] = image.name if image.packed_file else image.filepath.removeprefix("//")
            if image.packed_file:
                packed.write_bytes(image.packed_file.data)
                own["packed"] = packed.name
    return own


def dump(folder: Path, most_triangles: int, most_placed: int) -> dict[str, Any]:
    home, linked, left_out = Path(bpy.data.filepath).parent.resolve(), [], []
    for library in list(bpy.data.libraries):
        file = Path(bpy.path.abspath(library.filepath)).resolve()
        if file.is_relative_to(home) and file.is_file():
            linked.append(str(file))
        else:
            left_out.append(library.filepath)
            bpy.data.libraries.remove(library)
    shapes: list[list[str]] = []
    placed: list[list[object]] = []
    known, triangles = {}, 0
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing = instance.object
        if thing.type != "MESH" or thing.hide_render:
            continue
        if triangles > most_triangles or len(placed) > most_placed:
            break
        slots = [slot.material.name_full if slot.material else "" for slot in thing.material_slots]
        if (key := (thing.data.as_pointer(), *slots)) not in known:
            mesh, stem = thing.data, folder / str(len(shapes))
            mesh.calc_loop_triangles()
            write(stem, mesh.vertices, "co", "f", 3)
            write(stem, mesh.uv_layers.active.data if mesh.uv_layers else [], "uv", "f", 2)
            for name, width in (("vertices", 3), ("loops", 3), ("material_index", 1)):
                write(stem, mesh.loop_triangles, name, "i", width)
            known[key] = len(shapes), len(mesh.loop_triangles)
            shapes.append(slots)
        placed.append([thing.name, [list(row) for row in instance.matrix_world], known[key][0]])
        triangles += known[key][1]
    materials = {
        material.name_full: described(material, folder / f"{number}.packed")
        for number, material in enumerate(bpy.data.materials)
        if any(material.name_full in slots for slots in shapes)
    }
    parts = {"shapes": shapes, "placed": placed, "materials": materials, "triangles": triangles}
    return parts | {"linked": linked, "left_out": left_out}


if __name__ == "__main__" and bpy.data.filepath:  # else the file did not open, and this is the cube
    where, *most = sys.argv[sys.argv.index("--") + 1 :]
    text = json.dumps(dump(Path(where), *map(int, most)))
    Path(where, "scene.json").write_text(text, "utf-8")
