"""A scene in the one form that everything downstream uses: Y up, centred, about one unit wide."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from .formats.mesh import Contents, Mesh
from .framing import subject_box
from .geometry import area_vectors, face_boxes, in_blocks, lengths, linked, renumbered, sizes
from .surfaces import Surfaces
from .upright import TURNS, up_axis

# How Unreal, Godot and others name the meshes that are never drawn.
COLLISION = re.compile(
    r"^U(CX|BX|SP|CP)_|-(conv)?colonly|(?<![a-z])colli(der|sion)s?(?![a-z])", re.I
)
INVISIBLE = 0.02  # the alpha of collision meshes and other helpers
FAR = 20  # scene widths
WELD = 2.0**-16  # vertices closer than this share of their mesh's size are one point


@dataclass(frozen=True)
class Scene:
    vertices: np.ndarray  # (vertices, 3) float32
    uv: np.ndarray  # (vertices, 2)
    colours: np.ndarray | None  # (vertices, 3), multiplying the material's
    points: np.ndarray  # (vertices,): coinciding vertices of one mesh have one number
    faces: np.ndarray  # (faces, 3)
    normals: np.ndarray  # (faces, 3)
    areas: np.ndarray  # (faces,)
    face_material: np.ndarray
    face_mesh: np.ndarray
    face_shell: np.ndarray  # a shell is a connected surface within one mesh
    shell_boxes: np.ndarray  # (shells, 2, 3)
    nodes: tuple[tuple[str, ...], ...]  # for each mesh, its chain of node names
    surfaces: Surfaces
    box: np.ndarray  # (2, 3): the subject, without specks and backdrops
    to_file: np.ndarray  # (4, 4), back to the file's world coordinates

    def in_file(self, boxes: np.ndarray) -> np.ndarray:
        """Boxes in the file's own coordinates."""
        return np.sort(boxes @ self.to_file[:3, :3].T + self.to_file[:3, 3], axis=-2)

    def from_file(self, boxes: np.ndarray) -> np.ndarray:
        """The reverse of `in_file`."""
        return np.sort(
            (boxes - self.to_file[:3, 3]) @ np.linalg.inv(self.to_file[:3, :3]).T, axis=-2
        )


def is_visible(mesh: Mesh) -> bool:
    return mesh.material.opaque or mesh.material.colour[3] > INVISIBLE


def assemble(contents: Contents, up: str | None = None) -> Scene:
    """Join meshes into a scene. `up` overrules the guess."""
    meshes = list(filter(is_visible, contents.meshes))
    meshes = [m for m in meshes if not any(map(COLLISION.search, m.nodes[-2:]))] or meshes
    if not meshes:
        raise ValueError("it holds no visible triangles")
    if any(mesh.faces.min() < 0 or mesh.faces.max() >= len(mesh.vertices) for mesh in meshes):
        raise ValueError("a face names a vertex that does not exist")
    if any(len(v) != len(m.vertices) for m in meshes for v in (m.uv, m.colours) if v is not None):
        raise ValueError("a mesh's texture coordinates or colours do not match its vertices")
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    faces = np.concatenate(
        [m.faces.astype(np.int32) + np.int32(n) for m, n in zip(meshes, starts, strict=False)]
    )
    face_mesh = np.repeat(
        np.arange(len(meshes), dtype=np.int32), [len(mesh.faces) for mesh in meshes]
    )
    with np.errstate(all="ignore"):
        normals = area_vectors(vertices, faces)
        areas = lengths(normals)
    real = np.isfinite(areas) & (areas > 0)
    if not real.any():
        raise ValueError("none of its triangles has an area")
    faces, face_mesh, areas = faces[real], face_mesh[real], areas[real]
    normals = normals[real]
    normals /= areas[:, None]
    vertices = in_blocks(partial(np.nan_to_num, posinf=0, neginf=0), vertices)

    points = welded(vertices, starts)
    face_shell = shells(points[faces])
    boxes = face_boxes(vertices, faces, face_shell)
    box = subject_box(boxes, np.bincount(face_shell, areas))

    # Where a node has carried the scene far away, its maker's zero went along.
    far = abs(box).max() > FAR * sizes(box).max()
    zero = np.median([mesh.origin for mesh in meshes], axis=0) * far
    geometry = normals, areas, boxes - zero, box - zero
    turn = TURNS[up or up_axis(contents.up, contents.sureness, *geometry)]
    centre, scale = box.mean(axis=0), sizes(box).max()
    to_file = np.eye(4)
    to_file[:3, :3], to_file[:3, 3] = turn.T * scale, centre

    def moved(places: np.ndarray) -> np.ndarray:
        return (places - centre) @ turn.T / scale  # in float64: Embree's float32 comes after

    materials = {mesh.material: None for mesh in meshes}
    numbers = {material: number for number, material in enumerate(materials)}
    uv = [
        np.zeros((len(m.vertices), 2), np.float32) if m.uv is None else m.uv[:, :2] for m in meshes
    ]
    colours = None
    if any(mesh.colours is not None for mesh in meshes):
        tints = [np.ones_like(m.vertices) if m.colours is None else m.colours for m in meshes]
        colours = np.concatenate(tints, dtype=np.float32)
    return Scene(
        vertices=in_blocks(lambda some: moved(some).astype(np.float32), vertices),
        uv=np.nan_to_num(np.concatenate(uv, dtype=np.float32), posinf=0, neginf=0),
        colours=colours,
        points=points,
        faces=faces,
        normals=in_blocks(lambda some: (some @ turn.T).astype(np.float32), normals),
        areas=areas / scale**2,
        face_material=np.array([numbers[mesh.material] for mesh in meshes], np.int32)[face_mesh],
        face_mesh=face_mesh,
        face_shell=face_shell,
        shell_boxes=np.sort(moved(boxes), axis=1),
        nodes=tuple(mesh.nodes for mesh in meshes),
        surfaces=Surfaces(list(materials)),
        box=np.sort(moved(box), axis=0),
        to_file=to_file,
    )


def welded(vertices: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Number the distinct points of each mesh, whose vertices begin at `starts`."""
    mesh = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
    low = np.minimum.reduceat(vertices, starts[:-1])
    size = (np.maximum.reduceat(vertices, starts[:-1]) - low).max(axis=1)
    cell = np.maximum(size * WELD, np.finfo(float).tiny)

    def keys(places: np.ndarray, mesh: np.ndarray) -> np.ndarray:
        grid = np.rint((places - low[mesh]) / cell[mesh, None]).astype(np.int64)
        # 51 bits hold the cell; the mesh's number wraps into all 64 without colliding in practice.
        return grid @ [1, 1 << 17, 1 << 34] + mesh * np.int64(0x61C8864680B583EB)

    return renumbered(in_blocks(keys, vertices, mesh)).astype(np.int32)


def shells(corners: np.ndarray) -> np.ndarray:
    """Number the connected surfaces, in the order of their first faces.

    An edge where more than two sheets meet joins nothing: there two objects merely abut.
    """
    order, first = by_edge(corners)
    counts, opposite = (
        np.diff(first, append=len(order)),
        np.roll(corners, -2, axis=1).ravel()[order],
    )
    low, high = (pick.reduceat(opposite, first).repeat(counts) for pick in (np.minimum, np.maximum))
    plain = np.logical_and.reduceat((opposite == low) | (opposite == high), first).repeat(counts)
    del opposite, low, high
    plain[first] = False  # it would only link a face with itself
    return linked(len(corners), order[plain] // 3, order[first].repeat(counts)[plain] // 3)


def by_edge(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The faces' sides in the order of their edges, and where each edge's begin."""

    def keys(start: np.ndarray) -> np.ndarray:
        end = np.roll(start, -1, axis=1)
        return np.minimum(start, end).astype(np.int64) << 32 | np.maximum(start, end)

    edges = in_blocks(keys, corners).ravel()
    order = np.argsort(edges).astype(np.int32)
    edges = edges[order]
    return order, np.flatnonzero(np.append(True, edges[1:] != edges[:-1]))
