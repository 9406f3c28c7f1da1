"""The camera rigs by name. Importing this table loads no renderer."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..runtime.errors import UsageError
from .camera import Camera, ring
from .geodesic import geodesic

if TYPE_CHECKING:
    from .planning import Plan
    from .renderer import Renderer


def salient(renderer: "Renderer") -> list[Camera]:
    from .salient import salient

    return salient(renderer)


RIGS: dict[str, Callable[["Renderer"], list[Camera]] | None] = {
    "planned": None,
    "paper": lambda renderer: ring(renderer.scene.box, 20.0),
    "equator": lambda renderer: ring(renderer.scene.box, 0.0),
    "salient": salient,
    "geodesic": lambda renderer: geodesic(renderer, 42),
    "geodesic81": lambda renderer: geodesic(renderer, 81),
    "geodesic102": lambda renderer: geodesic(renderer, 102),
}


def rig_named(name: str) -> Callable[["Renderer", int], "Plan"]:
    """The rig takes a renderer and a seed."""
    if name not in RIGS:
        raise UsageError(f"Unknown camera rig {name!r}. Use one of: {', '.join(RIGS)}.")

    def rig(renderer: "Renderer", seed: int) -> "Plan":
        from .planning import planned

        plan, fixed = planned(renderer, seed), RIGS[name]
        return replace(plan, cameras=fixed(renderer)) if fixed else plan

    return rig


def cameras_of(name: str, renderer: "Renderer") -> list[Camera]:
    """Without measuring the scene's rooms, unless the rig needs that."""
    fixed = RIGS.get(name)
    return fixed(renderer) if fixed else rig_named(name)(renderer, 0).cameras
