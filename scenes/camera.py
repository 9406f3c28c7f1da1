"""A pinhole camera with a square picture, and the fixed rigs of the papers."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from .geometry import lengths, sizes

OUTSIDE_FIELD = 40.0  # degrees


@dataclass(frozen=True)
class Camera:
    position: np.ndarray
    azimuth: float  # degrees; the direction from what it looks at to the camera
    elevation: float
    field: float = OUTSIDE_FIELD
    inside: bool = False
    cut: float | None = None  # looking down, it sees nothing above this height

    @property
    def axes(self) -> np.ndarray:
        return axes_of(self.azimuth, self.elevation)

    @property
    def spread(self) -> float:
        """Half the picture's width at distance one."""
        return float(np.tan(np.radians(self.field) / 2))

    def rays(self, side: int) -> np.ndarray:
        """(side², 3) directions, row by row from the top, each one unit deep."""
        scaled = self.axes * np.array([[self.spread], [self.spread], [1]])
        return _picture_plane(side) @ scaled.astype(np.float32)

    def start(self, rays: np.ndarray) -> np.ndarray:
        """The depth at which each ray begins."""
        if self.cut is None:
            return np.zeros(len(rays), np.float32)
        return np.maximum(np.float32(self.cut - self.position[1]) / rays[:, 1], 0)


def axes_of(azimuth: float, elevation: float) -> np.ndarray:
    """The camera's right, up and backward directions, as rows."""
    turn, tilt = np.radians([azimuth, elevation])
    right = [np.cos(turn), 0, -np.sin(turn)]
    up = [-np.sin(tilt) * np.sin(turn), np.cos(tilt), -np.sin(tilt) * np.cos(turn)]
    back = [np.cos(tilt) * np.sin(turn), np.sin(tilt), np.cos(tilt) * np.cos(turn)]
    return np.array([right, up, back])


@cache
def _picture_plane(side: int) -> np.ndarray:
    steps = (np.arange(side, dtype=np.float32) + 0.5) / side * 2 - 1
    across, down = np.meshgrid(steps, steps)
    return np.stack([across, -down, -np.ones_like(down)], axis=-1).reshape(-1, 3)


def fitted(
    points: np.ndarray, azimuth: float, elevation: float, field: float = OUTSIDE_FIELD
) -> Camera:
    """The nearest camera from this direction that still sees every point."""
    axes, spread = axes_of(azimuth, elevation), np.tan(np.radians(field) / 2) / 1.04
    seen = axes @ points.T
    high = (seen[:2] + spread * seen[2]).max(axis=1)
    low = (seen[:2] - spread * seen[2]).min(axis=1)
    position = np.append((high + low) / 2, (high - low).max() / (2 * spread))
    return Camera(position @ axes, azimuth, elevation, field)


def ring(box: np.ndarray, elevation: float) -> list[Camera]:
    """Twelve cameras round the bounding sphere, and one overhead."""
    distance = lengths(sizes(box)) / 2 / np.sin(np.radians(OUTSIDE_FIELD) / 2)
    angles = [(azimuth, elevation) for azimuth in range(0, 360, 30)] + [(0, 90)]
    return [Camera(box.mean(axis=0) + axes_of(*pair)[2] * distance, *pair) for pair in angles]
