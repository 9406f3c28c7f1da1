"""USD, through Pixar's library: meshes, plain solids and instances, with preview materials."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from pxr import Sdf, Usd, UsdGeom, UsdShade

from . import limits
from .mesh import GAMMA, LIKELY, STATED, WHITE, Contents, Material, Mesh, from_linear, unshared
from .nodes import Node, flattened
from .side_files import SideFiles

START = Usd.TimeCode.EarliestTime()
LEFT_OUT = (UsdGeom.Tokens.guide, UsdGeom.Tokens.proxy)


def read(path: Path, side_files: SideFiles) -> Contents:
    layers: dict[Path, Any] = {}
    stage = Usd.Stage.Open(confined(path.resolve(), side_files, layers))
    up = UsdGeom.GetStageUpAxis(stage).lower()
    root = Reader(side_files).node(stage.GetPseudoRoot())
    return Contents(flattened(root), up, LIKELY if up == "y" else STATED)


def confined(path: Path, side_files: SideFiles, layers: dict[Path, Any]) -> Any:
    """A copy of the layer in memory, naming only copies of the layers that the scene may read."""
    if path not in layers:
        limits.check(len(layers), limits.ARCHIVE_FILES, "layers")
        layer = layers[path] = Sdf.Layer.OpenAsAnonymous(str(path))
        if not layer:
            raise ValueError(f"{path.name} is not USD")
        for name in filter(None, layer.GetCompositionAssetDependencies()):
            beside = path.parent / name
            near = beside.is_relative_to(side_files.folder)
            found = side_files.locate(str(beside.relative_to(side_files.folder)) if near else name)
            if found and found.suffix.lower() == ".usdz":
                side_files.remarks.append(f"refers to the package {name}, which was left out")
                found = None
            copy = confined(found, side_files, layers).identifier if found else ""
            layer.UpdateCompositionAssetDependency(name, copy)
        prims: list[Any] = []
        layer.Traverse("/", lambda place: prims.append(layer.GetPrimAtPath(place)))
        for prim in prims:
            if prim and prim.HasInfo("clips"):  # animation, from yet more files
                prim.ClearInfo("clips")
    return layers[path]


def is_shown(prim: Any) -> bool:
    shape = UsdGeom.Imageable(prim)
    return not shape or (
        shape.GetVisibilityAttr().Get(START) != UsdGeom.Tokens.invisible
        and shape.GetPurposeAttr().Get() not in LEFT_OUT
    )


class Reader:
    def __init__(self, side_files: SideFiles) -> None:
        self.side_files, self.plain, self.white = side_files, Material(), Material(WHITE)
        self.node, self.material = cache(self._node), cache(self._material)

    def _node(self, prim: Any) -> Node:
        movable = UsdGeom.Xformable(prim)
        matrix = np.array(movable.GetLocalTransformation(START)).T if movable else np.eye(4)
        if instancer := UsdGeom.PointInstancer(prim):
            return Node(prim.GetName(), matrix, (), self.instances(instancer))
        below = (prim.GetPrototype() if prim.IsInstance() else prim).GetChildren()
        children = [self.node(child) for child in below if is_shown(child)]
        return Node(prim.GetName(), matrix, self.meshes(prim), children)

    def instances(self, instancer: Any) -> list[Node]:
        stage, targets = instancer.GetPrim().GetStage(), instancer.GetPrototypesRel().GetTargets()
        models = [self.node(stage.GetPrimAtPath(target)) for target in targets]
        kinds = instancer.GetProtoIndicesAttr().Get(START) or []
        limits.check(len(kinds), limits.PLACEMENTS, "placed nodes and meshes")
        options = instancer.ExcludeProtoXform, instancer.IgnoreMask
        poses = np.array(instancer.ComputeInstanceTransformsAtTime(START, START, *options))
        return [
            Node("", pose.T, (), [models[kind]]) for pose, kind in zip(poses, kinds, strict=True)
        ]

    def meshes(self, prim: Any) -> list[Mesh]:
        if not (surface := surface_of(prim)):
            return []
        vertices, counts, corners = surface
        polygon = np.repeat(np.arange(len(counts)), (counts - 2).clip(0))
        first = (np.cumsum(counts) - counts)[polygon]
        second = first + 1 + np.arange(len(polygon)) - np.searchsorted(polygon, polygon)
        fans = np.stack([first, second, second + 1], axis=1)

        def at_corners(variable: Any) -> np.ndarray | None:
            if not (values := variable and variable.ComputeFlattened(START)):
                return None
            ways = {
                "constant": 0 * fans,
                "uniform": 0 * fans + polygon[:, None],
                "faceVarying": fans,
            }
            return np.array(values)[ways.get(variable.GetInterpolation(), corners[fans])]

        variables = UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues()
        pairs = [v for v in variables if v.GetTypeName().cppTypeName == "VtArray<GfVec2f>"]
        uv = at_corners(min(pairs, key=lambda v: v.GetPrimvarName() != "st", default=None))
        tint = at_corners(UsdGeom.Gprim(prim).GetDisplayColorPrimvar())
        owners, owner = [prim], np.zeros(len(counts), int)
        for subset in UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets():
            owner[np.array(subset.GetIndicesAttr().Get(START) or [], int)] = len(owners)
            owners.append(subset.GetPrim())
        meshes = []
        for number, own in enumerate(owners):
            chosen = owner[polygon] == number
            material = self.material(
                UsdShade.MaterialBindingAPI(own).ComputeBoundMaterial()[0].GetPrim()
            )
            colours = None if material or tint is None else tint[chosen].clip(0, 1) ** (1 / GAMMA)
            material = material or (self.plain if colours is None else self.white)
            mapped = None if uv is None else uv[chosen]
            meshes.append(unshared(vertices, corners[fans[chosen]], material, mapped, colours))
        return meshes

    def _material(self, prim: Any) -> Material | None:
        if not (shader := prim and UsdShade.Material(prim).ComputeSurfaceSource()[0]):
            return None
        (colour, file), (alpha, _) = (setting(shader, name) for name in ("diffuseColor", "opacity"))
        texture = self.side_files.picture(file) if file else None
        alpha = alpha if isinstance(alpha, float) else 1.0
        if texture or colour is None:
            return Material((*(WHITE if texture else self.plain.colour)[:3], alpha), texture)
        return Material(from_linear(colour, alpha))


def setting(shader: Any, name: str) -> tuple[Any, str]:
    """An input's value, or else the file of the texture that feeds it."""
    given = shader.GetInput(name)
    for source in given.GetValueProducingAttributes() if given else []:
        if UsdShade.Input.IsInput(source):
            return source.Get(START), ""
        if file := setting(UsdShade.Shader(source.GetPrim()), "file")[0]:
            return None, file.path
    return None, ""


def surface_of(prim: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Its vertices, each polygon's number of corners, and those corners."""

    def value(name: str) -> Any:
        return prim.GetAttribute(name).Get(START)

    if (kind := prim.GetTypeName()) == "Mesh":
        points, counts, corners = map(value, ("points", "faceVertexCounts", "faceVertexIndices"))
        return (
            (np.array(points), np.array(counts), np.array(corners)) if points and counts else None
        )
    if kind == "Cube":
        solid = trimesh.creation.box([value("size")] * 3)
    elif kind == "Sphere":
        solid = trimesh.creation.icosphere(2, value("radius"))
    elif kind in ("Capsule", "Cone", "Cylinder"):
        solid = getattr(trimesh.creation, kind.lower())(
            radius=value("radius"), height=value("height")
        )
        solid.vertices = np.roll(
            solid.vertices - solid.bounds.mean(0), "ZXY".index(value("axis")), 1
        )
    else:
        return None
    return np.array(solid.vertices), np.full(len(solid.faces), 3), np.ravel(solid.faces)
