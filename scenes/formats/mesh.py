"""What every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

PLAIN = (0.78, 0.77, 0.75, 1.0)  # for surfaces without a colour: light enough to show shading
WHITE = (1.0, 1.0, 1.0, 1.0)
GAMMA = 2.2
# The evidence it takes to overrule a file's up axis: one that exporters may get wrong, one that an
# exporter chose to state, and that of a program in which nobody models sideways.
LIKELY, STATED, CERTAIN = 0.35, 0.9, np.inf


@dataclass(frozen=True, eq=False)
class Material:
    colour: tuple[float, ...] = PLAIN  # sRGB and alpha, 0 to 1; multiplies the texture
    texture: Image.Image | None = None
    opaque: bool = False  # the format says to ignore alpha
    cutoff: float | None = None  # alpha is all or nothing, split here


@dataclass(frozen=True)
class Mesh:
    """Triangles of one material."""

    vertices: np.ndarray  # (vertices, 3); in world coordinates they are float64
    faces: np.ndarray  # (faces, 3)
    material: Material
    nodes: tuple[str, ...] = ()  # from the root of the file's hierarchy down to this mesh
    uv: np.ndarray | None = None  # (vertices, 2), v upwards
    colours: np.ndarray | None = None  # (vertices, 3) sRGB, 0 to 1
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)  # of its node


@dataclass(frozen=True)
class Contents:
    meshes: Sequence[Mesh]  # in the file's world coordinates
    up: str = "y"
    sureness: float = 0.0


def from_linear(colour: Sequence[float], alpha: float) -> tuple[float, ...]:
    return (*(max(float(channel), 0) ** (1 / GAMMA) for channel in colour), float(alpha))


def unshared(
    vertices: np.ndarray,
    faces: np.ndarray,
    material: Material,
    uv: np.ndarray | None,
    colours: np.ndarray | None = None,
) -> Mesh:
    """For `uv` and `colours` that are given at each face's corners, as (faces, 3, width)."""
    uv, colours = (None if v is None else v.reshape(-1, v.shape[-1]) for v in (uv, colours))
    if colours is None and (uv is None or material.texture is None):
        used, corners = np.unique(faces, return_inverse=True)
        return Mesh(vertices[used], corners.reshape(-1, 3), material)
    corners = np.arange(faces.size).reshape(-1, 3)
    return Mesh(vertices[faces.ravel()], corners, material, (), uv, colours)
