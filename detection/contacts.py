"""Which shells of a scene touch."""

import numpy as np

from ..scenes.scene import Scene

MAX_SAMPLES = 150_000
PER_CELL = 2  # samples per cell of surface


def surface_points(scene: Scene, faces: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """About `count` points spread evenly over the faces, and the face of each."""
    total = np.cumsum(scene.areas[faces])
    steps = np.arange(count) + 0.5
    face = faces[np.searchsorted(total, steps * total[-1] / count)]
    weights = (steps[:, None] * [0.7548776662, 0.5698402910] % 1).astype(np.float32)  # R2 sequence
    weights = np.where(weights.sum(axis=1, keepdims=True) > 1, 1 - weights, weights)
    a, b, c = (scene.vertices.take(corner, axis=0) for corner in scene.faces[face].T)
    return a + (b - a) * weights[:, :1] + (c - a) * weights[:, 1:], face


def touching(scene: Scene, faces: np.ndarray, cell: float) -> np.ndarray:
    """(pairs, 2) shells among `faces` that come within about one `cell` of each other."""
    count = int(np.clip(PER_CELL * scene.areas[faces].sum() / cell**2, 1, MAX_SAMPLES))
    points, face = surface_points(scene, faces, count)
    corners = faces[:: 1 + len(faces) // MAX_SAMPLES]  # small parts have few samples, many corners
    points = np.vstack([points, scene.vertices[scene.faces[corners, 0]]]).clip(-2, 2) + 2
    shell = scene.face_shell[np.append(face, corners)]
    shells, side = len(scene.shell_boxes), int(4 / cell) + 2
    pairs = []
    for shift in (0.0, 0.5):  # two grids, so that a cell's border parts no neighbours
        cells = (points / cell + shift).astype(np.int64) @ [1, side, side**2]
        order = np.argsort(cells)
        cells, owner = cells[order], shell[order]
        first = np.flatnonzero(np.diff(cells, prepend=-1))
        for pick in (np.minimum, np.maximum):
            other = pick.reduceat(owner, first).repeat(np.diff(first, append=len(cells)))
            pairs.append(
                (np.minimum(owner, other) * shells + np.maximum(owner, other))[owner != other]
            )
    return np.stack(np.divmod(np.unique(np.concatenate(pairs)), shells), axis=1)
