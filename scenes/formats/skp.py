"""SketchUp, through openskp."""

from pathlib import Path
from typing import Any

import numpy as np
from openskp import SkpFile

from .mesh import CERTAIN, WHITE, Contents, Material, Mesh
from .nodes import Node, flattened, single_sided
from .side_files import SideFiles

# From openskp's metres with Y up, back to the file's inches with Z up.
TO_FILE = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 0.0254]]) / 0.0254


def read(path: Path, side_files: SideFiles) -> Contents:
    scene = SkpFile(path).build_instanced_scene(original_textures=True, include_curve_sets=False)

    def material_of(source: dict[str, Any]) -> Material:
        paint, texture = source["pbrMetallicRoughness"], None
        if use := paint.get("baseColorTexture"):
            own = scene.textures[use["index"]]
            texture = side_files.picture(f"{own.filename} ({use['index']})", own.data)
        *colour, alpha = paint["baseColorFactor"]  # beside a texture, only its mean colour
        return Material((*(WHITE if texture else colour)[:3], alpha), texture)

    def side_of(part: Any, back: bool) -> Mesh:
        vertices, faces = (np.array(v).reshape(-1, 3) for v in (part.positions, part.indices))
        uv = np.array(part.uvs).reshape(-1, 2) * [1, -1] + [0, 1] if part.uvs else None
        chosen = faces[np.isin(np.arange(len(faces)), part.back_triangles) == back]
        return Mesh(
            vertices, chosen[:, ::-1] if back else chosen, materials[part.material_index], (), uv
        )

    def meshes_of(shape: Any) -> list[Mesh]:
        parts = [part for part in shape.primitives if not part.unpainted_back]
        return single_sided([side_of(part, back) for back in (False, True) for part in parts])

    def is_shown(source: Any) -> bool:
        return not source.hidden and not scene.layer_hidden.get(source.layer)

    def node_of(source: Any) -> Node:
        name = source.definition_name if source.name_is_generated else source.name
        children = [node_of(child) for child in source.children if is_shown(child)]
        matrix = np.reshape(source.matrix, (4, 4)).T
        return Node(name, matrix, shapes.get(source.mesh_resource_id, ()), children)

    materials = [material_of(source) for source in scene.gltf_materials]
    shapes = {shape.id: meshes_of(shape) for shape in scene.mesh_resources}
    if scene.unread_root_entities:
        side_files.remarks.append(f"has {scene.unread_root_entities} parts that could not be read")
    root = node_of(scene.scene_hierarchy)
    root.matrix = TO_FILE
    return Contents(flattened(root), "z", CERTAIN)
