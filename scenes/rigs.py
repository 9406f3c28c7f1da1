"""The camera rigs by name. Importing this table loads no renderer."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..runtime.errors import UsageError
from .camera import ring

if TYPE_CHECKING:
    from .planning import Plan
    from .renderer import Renderer

# The elevation of a ring of twelve cameras, which has one more overhead.
RIGS = {"planned": None, "paper": 20.0}


def rig_named(name: str) -> Callable[["Renderer", int], "Plan"]:
    """The rig takes a renderer and a seed."""
    if name not in RIGS:
        raise UsageError(f"Unknown camera rig {name!r}. Use one of: {', '.join(RIGS)}.")

    def rig(renderer: "Renderer", seed: int) -> "Plan":
        from .planning import planned

        plan, elevation = planned(renderer, seed), RIGS[name]
        return (
            plan
            if elevation is None
            else replace(plan, cameras=ring(renderer.scene.box, elevation))
        )

    return rig
