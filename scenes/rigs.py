"""The camera rigs by name."""

from collections.abc import Callable
from dataclasses import replace

from ..runtime.errors import UsageError
from .camera import ring
from .planning import Plan, planned
from .renderer import Renderer

Rig = Callable[[Renderer, int], Plan]  # the second argument is a seed


def paper(renderer: Renderer, seed: int = 0) -> Plan:
    """DRF's twelve cameras at 20 degrees, and one overhead."""
    return replace(planned(renderer, seed), cameras=ring(renderer.scene.box, 20))


RIGS: dict[str, Rig] = {"planned": planned, "paper": paper}


def rig_named(name: str) -> Rig:
    if name not in RIGS:
        raise UsageError(f"Unknown camera rig {name!r}. Use {' or '.join(RIGS)}.")
    return RIGS[name]
