"""From one of trimesh's meshes to ours."""

from typing import Any

import numpy as np

from .mesh import WHITE, Material, Mesh, unshared


def mesh_of(geometry: Any, material: Material) -> list[Mesh]:
    """None for points and lines. Colours of vertices or faces take the place of the material."""
    if not len(getattr(geometry, "faces", ())):
        return []
    vertices, faces, visual = (
        np.asarray(geometry.vertices),
        np.asarray(geometry.faces),
        geometry.visual,
    )
    if visual.kind == "face":
        colours = np.repeat(visual.face_colors[:, None, :3] / 255, 3, axis=1)
        return [unshared(vertices, faces, Material(WHITE), None, colours)]
    if visual.kind == "vertex":
        return [Mesh(vertices, faces, Material(WHITE), colours=visual.vertex_colors[:, :3] / 255)]
    uv: Any = getattr(visual, "uv", None)
    return [
        Mesh(vertices, faces, material, uv=uv if np.shape(uv)[:1] == (len(vertices),) else None)
    ]
