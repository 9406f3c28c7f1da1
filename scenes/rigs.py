"""The camera rigs by name. Importing this table loads no renderer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..runtime.errors import UsageError
from .camera import Camera, ring

if TYPE_CHECKING:
    from .planning import Plan
    from .renderer import Renderer

# A fixed rig needs only the scene's box.
RIGS: dict[str, Callable[[np.ndarray], list[Camera]] | None] = {
    "planned": None,
    "paper": partial(ring, elevation=20.0),
    "equator": partial(ring, elevation=0.0),
}


def rig_named(name: str) -> Callable[["Renderer", int], "Plan"]:
    """The rig takes a renderer and a seed."""
    if name not in RIGS:
        raise UsageError(f"Unknown camera rig {name!r}. Use one of: {', '.join(RIGS)}.")

    def rig(renderer: "Renderer", seed: int) -> "Plan":
        from .planning import planned

        plan, fixed = planned(renderer, seed), RIGS[name]
        return replace(plan, cameras=fixed(renderer.scene.box)) if fixed else plan

    return rig


def cameras_of(name: str, renderer: "Renderer") -> list[Camera]:
    """Without measuring the scene's rooms, unless the rig needs that."""
    fixed = RIGS.get(name)
    return fixed(renderer.scene.box) if fixed else rig_named(name)(renderer, 0).cameras
