"""Ray casting with Embree and shading with NumPy: no display, GPU or system library."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from .camera import Camera
from .geometry import by_face, in_blocks, lengths
from .scene import Scene

VIEW_SIDE = 320  # four views fill one YOLO input, and shrinking to 224 smooths the edges
LAYERS = 10  # of glass and foliage that a ray passes
STEP = np.float32(2e-5)  # past a surface, in scene widths
CREASE = np.cos(np.radians(22))  # faces that meet more sharply keep their edge
SKY_HEIGHTS = [-0.5, -0.02, 0.02, 0.5]
SKY = np.array([[0.80, 0.80, 0.79], [0.90, 0.91, 0.92], [0.88, 0.93, 0.98], [0.55, 0.72, 0.95]])


@dataclass(frozen=True)
class View:
    camera: Camera
    pixels: np.ndarray  # (side, side, 3) uint8
    face: np.ndarray  # (side, side): the scene's face at each pixel, or -1
    depth: np.ndarray  # (side, side), along the camera's axis


class Caster:
    """Finds where rays meet a scene, or the chosen faces of it."""

    def __init__(self, scene: Scene, chosen: np.ndarray | None = None) -> None:
        vertices, faces = scene.vertices, scene.faces
        if chosen is not None:
            vertices = vertices[faces[chosen].ravel()]
            faces = np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)
        self._chosen = None if chosen is None else np.append(chosen, -1)
        self._embree = EmbreeScene()
        TriangleMesh(self._embree, vertices, faces)

    def cast(self, origins: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, ...]:
        """The face (-1 for none), the distance in ray lengths, and two barycentric weights."""
        directions = np.ascontiguousarray(directions, np.float32)
        origins = np.ascontiguousarray(np.broadcast_to(origins, directions.shape), np.float32)
        hits = self._embree.run(origins, directions, output=1)
        face = np.where(hits["geomID"] < 0, -1, hits["primID"])
        if self._chosen is not None:
            face = self._chosen[face]
        return face, hits["tfar"], hits["u"], hits["v"]


class Renderer:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.caster = Caster(scene)

    def view(self, camera: Camera, side: int = VIEW_SIDE, only: Caster | None = None) -> View:
        """What the camera sees of the scene, or of `only` some faces against white."""
        rays = camera.rays(side)
        colour = np.zeros((len(rays), 3), np.float32)
        clear = np.ones(len(rays), np.float32)  # how much of what lies behind still shows
        seen, depth = np.full(len(rays), -1, np.int32), np.full(len(rays), np.inf, np.float32)
        active, travelled = np.arange(len(rays)), camera.start(rays)
        origin = camera.position.astype(np.float32)
        for _ in range(LAYERS):
            directions = rays.take(active, axis=0)
            origins = origin + directions * travelled[:, None]
            face, distance, u, v = (only or self.caster).cast(origins, directions)
            hit = np.flatnonzero(face >= 0)
            active, face, travelled = active[hit], face[hit], (travelled + distance)[hit]
            pixel = travelled * np.float32(2 * camera.spread / side)
            rgba = self._shade(camera, directions.take(hit, axis=0), face, u[hit], v[hit], pixel)
            share = clear[active] * rgba[:, 3]
            colour[active] = colour.take(active, axis=0) + rgba[:, :3] * share[:, None]
            clear[active] -= share
            first = (rgba[:, 3] >= 0.5) & (seen[active] < 0)
            seen[active[first]], depth[active[first]] = face[first], travelled[first]
            through = clear[active] > 0.05
            active, travelled = active[through], travelled[through] + STEP
            if not len(active):
                break
        depths = depth.reshape(side, side)
        colour *= (crevices(depths) * exposure(colour[::37][seen[::37] >= 0])).reshape(-1, 1)
        colour += clear[:, None] * (np.float32(1) if only else sky(rays))
        pixels = cv2.convertScaleAbs(colour.reshape(side, side, 3), alpha=255)
        return View(camera, pixels, seen.reshape(side, side), depths)

    def _shade(
        self,
        camera: Camera,
        rays: np.ndarray,
        face: np.ndarray,
        u: np.ndarray,
        v: np.ndarray,
        pixel: np.ndarray,
    ) -> np.ndarray:
        scene = self.scene
        weights = np.stack([1 - u - v, u, v], axis=1)
        corners = scene.faces.take(face, axis=0)
        facing = np.einsum("ij,ij->i", scene.normals.take(face, axis=0), rays)
        material = scene.face_material.take(face)
        uv, footprint = np.empty((len(face), 2), np.float32), pixel
        if scene.surfaces.textured.any():
            uv = blend(scene.uv.take(corners, axis=0), weights)
            footprint = pixel * self._texture_scale.take(face) / np.sqrt(abs(facing) + 0.02)
        rgba = scene.surfaces.colour(material, uv, footprint)
        if scene.colours is not None:
            rgba[:, :3] *= blend(scene.colours.take(corners, axis=0), weights)

        normal = self.normals_at(face, weights)
        normal *= (np.copysign(1, -facing) / np.maximum(lengths(normal), 1e-9))[:, None]
        right, _, back = camera.axes
        key = np.array([0, 0.75, 0]) + 0.55 * back - 0.5 * right
        lights = np.stack([key / lengths(key), back, [0, 1, 0]], axis=1).astype(np.float32)
        lit, head_on, upward = (normal @ lights).T
        light = 0.56 + 0.33 * np.maximum(lit, 0) + 0.14 * abs(head_on) + 0.08 * abs(upward)
        rgba[:, :3] *= light[:, None]
        return rgba

    def normals_at(self, face: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Smoothed, of about unit length, and to either side."""
        return blend(self._corner_normals.take(face, axis=0), weights)

    @cached_property
    def _texture_scale(self) -> np.ndarray:
        """Texture widths per unit of length, on each face."""

        def twice(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
            return abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0])

        scene = self.scene
        return np.sqrt(by_face(twice, scene.uv, scene.faces) / 2 / scene.areas).astype(np.float32)

    @cached_property
    def _corner_normals(self) -> np.ndarray:
        """(faces, 3, 3): smooth across gentle edges, whatever normals the file has or lacks."""
        scene = self.scene
        points = scene.points[scene.faces]
        weighted = ((column * scene.areas).repeat(3) for column in scene.normals.T)
        summed = np.stack([np.bincount(points.ravel(), column) for column in weighted], axis=1)
        units = (summed / np.maximum(lengths(summed), 1e-300)[:, None]).astype(np.float32)

        def at_corners(points: np.ndarray, normals: np.ndarray) -> np.ndarray:
            smooth = units.take(points, axis=0)
            gentle = np.einsum("fcx,fx->fc", smooth, normals) > CREASE
            return np.where(gentle[..., None], smooth, normals[:, None])

        return in_blocks(at_corners, points, scene.normals)


def blend(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Interpolate (points, 3 corners, channels) with (points, 3) weights."""
    return np.einsum("pcx,pc->px", values, weights)


def sky(rays: np.ndarray) -> np.ndarray:
    steps = np.linspace(-1, 1, 256)
    table = np.stack([np.interp(steps, SKY_HEIGHTS, channel) for channel in SKY.T], axis=1)
    height = ((rays[:, 1] / lengths(rays) + 1) * 127.5).astype(np.uint8)
    return table.astype(np.float32).take(height, axis=0)


def exposure(colours: np.ndarray) -> np.float32:
    """Brighten a dark view, as a camera would."""
    bright = np.quantile(colours.max(axis=1), 0.9) if len(colours) else 1
    return np.float32(np.clip(0.6 / max(bright, 1e-3), 1, 2.5))


def crevices(depth: np.ndarray) -> np.ndarray:
    """Darken what lies behind its surroundings: a cheap stand-in for ambient occlusion.

    Inverse depth is linear across a plane, so a blur changes it only at corners and edges.
    """
    nearness, solid = 1 / np.maximum(depth, 1e-6), np.isfinite(depth).astype(np.float32)
    shade = np.ones_like(nearness)
    for width, gain in ((len(depth) // 80, 30), (len(depth) // 14, 7)):
        window = (width | 1, width | 1)
        cover = cv2.blur(solid, window)
        behind = cv2.blur(nearness, window) / np.maximum(nearness * cover, 1e-9) - 1
        shade -= 0.16 * np.clip(behind * gain, 0, 1) * (cover > 0.9)
    return shade
