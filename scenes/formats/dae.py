"""COLLADA, through pycollada."""

from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import collada
import numpy as np

from .mesh import LIKELY, PLAIN, STATED, WHITE, Contents, Material, Mesh, unshared
from .nodes import Node, flattened, single_sided
from .side_files import SideFiles

# A broken light or animation must not cost the geometry.
OVERLOOKED = [collada.common.DaeUnsupportedError, collada.common.DaeBrokenRefError]


def read(path: Path, side_files: SideFiles) -> Contents:
    data = path.read_bytes()
    if b"<!ENTITY" in data or b"<COLLADA" not in data:
        raise ValueError("it is not plain COLLADA")
    document = collada.Collada(BytesIO(data), OVERLOOKED, aux_file_loader=lambda _: None)
    if not (scene := document.scene or next(iter(document.scenes), None)):
        raise ValueError(str(document.errors[0]) if document.errors else "it holds no scene")
    if document.errors:
        side_files.remarks.append(f"has a part that was left out: {document.errors[0]}")
    up = document.assetInfo.upaxis[0].lower()
    reader = Reader(side_files)
    root = Node(children=[reader.node(top) for top in scene.nodes])
    return Contents(flattened(root), up, LIKELY if up == "y" else STATED)


class Reader:
    def __init__(self, side_files: SideFiles) -> None:
        self.side_files = side_files
        self.node = cache(self._node)
        self.meshes = cache(self._meshes)
        self.material = cache(self._material)

    def _node(self, source: Any) -> Node:
        if isinstance(source, collada.scene.NodeNode):
            return self.node(source.node)
        meshes, children = [], []
        for child in source.children:
            if isinstance(child, collada.scene.Node):
                children.append(self.node(child))
            elif isinstance(child, collada.scene.GeometryNode | collada.scene.ControllerNode):
                bound = tuple((own.symbol, own.target) for own in child.materials)
                meshes += self.meshes(geometry_of(child), bound)
        name = source.xmlnode.get("name") or source.id or ""
        return Node(name, np.asarray(source.matrix, float), single_sided(meshes), children)

    def _meshes(self, geometry: Any, bound: tuple[tuple[str, Any], ...]) -> list[Mesh]:
        meshes = []
        for primitive in geometry.primitives:
            if isinstance(primitive, collada.lineset.LineSet) or not len(primitive):
                continue
            own = primitive.triangleset() if hasattr(primitive, "triangleset") else primitive
            material = self.material(dict(bound).get(primitive.material))
            uv = own.texcoordset[0][own.texcoord_indexset[0]] if own.texcoordset else None
            meshes.append(unshared(own.vertex, own.vertex_index, material, uv))
        return meshes

    def _material(self, source: Any) -> Material:
        if source is None:
            return Material()
        effect, alpha = source.effect, 1.0
        if isinstance(effect.transparency, float) and isinstance(effect.transparent, tuple):
            inverted = effect.opaque_mode == collada.material.OPAQUE_MODE.RGB_ZERO
            amount = effect.transparency * effect.transparent[0 if inverted else -1]
            alpha = (1 - amount if inverted else amount) or 1.0  # old SketchUp's 0 means opaque
        if not isinstance(effect.diffuse, collada.material.Map):
            stated = effect.diffuse if any((effect.diffuse or (0,))[:3]) else effect.emission
            return Material((*(stated if isinstance(stated, tuple) else PLAIN)[:3], alpha))
        texture = self.side_files.picture(effect.diffuse.sampler.surface.image.path or "")
        return Material((*(WHITE if texture else PLAIN)[:3], alpha), texture)


def geometry_of(node: Any) -> Any:
    """A skinned or morphed mesh stands as it was modelled."""
    if isinstance(node, collada.scene.GeometryNode):
        return node.geometry
    return getattr(node.controller, "geometry", None) or node.controller.source_geometry
