"""A file's hierarchy of nodes, in which one node may be placed many times; and flattening it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from . import limits
from .mesh import Material, Mesh

BACKS = np.array([[128, 128, 200], [164, 178, 187]]) / 255  # SketchUp's defaults, old and new


@dataclass(eq=False)
class Node:
    name: str = ""
    matrix: np.ndarray = field(default_factory=lambda: np.eye(4))  # within its parent
    meshes: Sequence[Mesh] = ()  # in its own coordinates
    children: Sequence["Node"] = ()


def flattened(root: Node) -> list[Mesh]:
    """Counted first, for a few kilobytes can place a mesh a billion times."""
    triangles, placements, depth = sizes_below(root, {})
    limits.check(depth, limits.NESTING, "levels of nested nodes")
    limits.check(triangles, limits.TRIANGLES, "triangles, counting instances")
    limits.check(placements, limits.PLACEMENTS, "placed nodes and meshes")
    return list(placed(root, (), np.eye(4)))


def sizes_below(node: Node, known: dict[Node, tuple[int, int, int]]) -> tuple[int, int, int]:
    if node not in known:
        triangles, placements, depths = zip(
            (sum(len(mesh.faces) for mesh in node.meshes), 1 + len(node.meshes), -1),
            *[sizes_below(child, known) for child in node.children],
            strict=True,
        )
        known[node] = sum(triangles), sum(placements), max(depths) + 1
    return known[node]


def placed(root: Node, chain: tuple[str, ...], outer: np.ndarray) -> Iterator[Mesh]:
    """Siblings of one name get numbers, so that a chain of names stands for one node."""
    stack = [(root, chain, outer)]
    while stack:
        node, chain, outer = stack.pop()
        matrix, seen = outer @ node.matrix, Counter[str]()
        for mesh in node.meshes:
            if len(mesh.faces):
                vertices = mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3]
                yield replace(mesh, vertices=vertices, nodes=chain, origin=tuple(matrix[:3, 3]))
        below = []
        for child in node.children:
            name = f"{child.name}#{seen[child.name]}" if seen[child.name] else child.name
            seen[child.name] += 1
            below.append((child, (*chain, name), matrix))
        stack += below  # the last child comes first


def transform(translation: np.ndarray, rotation: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The rotation is a quaternion, with its real part last."""
    *axis, real = rotation / (np.linalg.norm(rotation) or 1)
    cross, matrix = np.cross(np.eye(3), axis), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * real * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


def single_sided(meshes: Sequence[Mesh]) -> list[Mesh]:
    """SketchUp writes each face twice, and a ray may meet either. Keeps the first painted one."""

    def paint(material: Material) -> tuple[bool, bool]:
        colour = material.colour[:3]
        is_back = abs(BACKS - colour).max(axis=1).min() < 0.01
        return not is_back, material.texture is not None or min(colour) < 0.99

    if not meshes:
        return []
    order = sorted(range(len(meshes)), key=lambda n: paint(meshes[n].material), reverse=True)
    corners = np.concatenate([meshes[n].vertices[meshes[n].faces] for n in order])
    keys = np.sort(corners @ [1, np.e, np.pi], axis=1)
    first = np.zeros(len(keys), bool)
    first[np.unique(keys, axis=0, return_index=True)[1]] = True
    kept = dict(
        zip(order, np.split(first, np.cumsum([len(meshes[n].faces) for n in order])), strict=False)
    )
    return [replace(mesh, faces=mesh.faces[kept[n]]) for n, mesh in enumerate(meshes)]
