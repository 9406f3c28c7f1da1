"""Guessing whether Y or Z is up. Files seldom say, and glTF files do not always obey."""

import numpy as np

from ..runtime.errors import UsageError
from .geometry import sizes

Y, Z = 1, 2
TURNS = {  # each brings that axis to Y
    "x": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "y": np.eye(3),
    "z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
}
TURNS |= {f"-{axis}": turn * [[1], [-1], [-1]] for axis, turn in TURNS.items()}


def checked_up(up: str | None) -> str | None:
    """None leaves it to be guessed."""
    if up is None or up.lower() == "auto":
        return None
    if up.lower() not in TURNS:
        raise UsageError(f"--up is {up!r}. Use auto, or one of: {', '.join(TURNS)}.")
    return up.lower()


def up_axis(stated: str, sureness: float, *geometry: np.ndarray) -> str:
    """The stated one, unless the evidence for the other of Y and Z is more than `sureness`."""
    if stated not in ("y", "z") or sureness == np.inf:
        return stated
    y, z = (sum(signs_of_gravity(axis, *geometry)) for axis in (Y, Z))
    return "z" if z - y > (sureness if stated == "y" else -sureness) else "y"


def signs_of_gravity(
    axis: int, normals: np.ndarray, areas: np.ndarray, shell_boxes: np.ndarray, box: np.ndarray
) -> tuple[float, ...]:
    """Each is larger the more `axis` behaves like the vertical."""
    size = np.maximum(sizes(box), 1e-6 * sizes(box).max())
    along = normals[:, axis]
    # Terrain and buildings are modelled without an underside.
    open_below = float(np.clip(5 * (along @ areas) / areas.sum(), 0, 1))
    # Many things start at the floor, and end at heights of their own.
    ends = (shell_boxes[:, :, axis] - box[0, axis]) / size[axis]
    reach = ends[:, 1] - ends[:, 0]
    weight = np.sqrt(sizes(shell_boxes).max(axis=1)) * ((reach > 0.02) & (reach < 0.8))
    bottoms, tops = (
        np.convolve(np.histogram(end, 200, (-0.01, 1.01), weights=weight)[0], [1, 1]).max()
        for end in ends.T
    )
    grounded = max(3 * (bottoms - tops) / (weight.sum() + 3 * np.sqrt(size.max())), -0.15)
    # Things are turned about the vertical. A pitched roof looks so too, but faces one way only.
    across = normals[:, Y + Z - axis]
    turned = np.sqrt(areas) * ((abs(along) < 0.02) & (abs(across) > 0.05) & (abs(across) < 0.995))
    plumb = 2 * min(turned @ (across > 0), turned @ (across < 0)) / np.sqrt(areas).sum()
    # Modellers put the ground at zero, and the middle of the plan near the origin.
    # A model that was moved to start at the same value on every axis says nothing.
    moved = np.ptp(box[0]) < 1e-4 * size.max()
    at_zero = float(abs(box[0, axis]) < 0.07 * size[axis] and not moved)
    # The two level directions are more like each other than like the vertical.
    unlike = -min(abs(float(np.log(size[0] / size[Y + Z - axis]))), 1)
    return 0.6 * open_below, 1.3 * grounded, 1.5 * plumb, 0.4 * at_zero, 0.4 * unlike
