"""The colours of a scene's surfaces: every material and mipmap in one flat array."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from .formats.mesh import Material
from .pictures import eight_bits

MAX_LEVEL = 9  # 512 texels a side, more than a view has pixels


def squared_texture(image: Image.Image) -> Image.Image:
    """RGBA, with a power of two for its side."""
    side = 1 << min(MAX_LEVEL, (max(image.size) - 1).bit_length())
    image.draft(None, (side, side))
    return eight_bits(image).convert("RGBA").resize((side, side), Image.Resampling.BILINEAR)


def mipmaps(texture: Image.Image | None) -> list[np.ndarray]:
    """Levels of 1, 2, 4... texels a side, bottom row first, of a `squared_texture`."""
    if texture is None:
        return [np.full((1, 4), 255, np.uint8)]
    levels = [texture.transpose(Image.Transpose.FLIP_TOP_BOTTOM)]
    while levels[0].width > 1:
        levels.insert(0, levels[0].reduce(2))
    return [np.asarray(level).reshape(-1, 4) for level in levels]


class Surfaces:
    def __init__(self, materials: Sequence[Material]) -> None:
        stored: dict[int, tuple[int, int, bool]] = {}
        texels: list[np.ndarray] = []
        end = 0
        for material in materials:
            if id(material.texture) not in stored:
                levels = mipmaps(material.texture)
                stored[id(material.texture)] = (end, len(levels) - 1, levels[-1][:, 3].min() < 255)
                texels += levels
                end += sum(map(len, levels))
        self._texels = np.concatenate(texels)
        self._start, self._top, holed = np.array([stored[id(m.texture)] for m in materials]).T
        self._colour = np.array([m.colour for m in materials], np.float32)
        self._cutoff = np.array([m.cutoff or 0 for m in materials], np.float32)
        opaque = np.array([m.opaque for m in materials])
        self.textured = self._top > 0
        self.holed = ~opaque & holed.astype(bool)  # cut-outs, such as foliage
        self.see_through = self.holed | ~opaque & (self._colour[:, 3] < 1)
        self._flat = self._colour * self._texels[self._start] / np.float32(255)

    def colour(self, material: np.ndarray, uv: np.ndarray, footprint: np.ndarray) -> np.ndarray:
        """RGBA at surface points. `footprint` is how much of the texture's width a pixel covers."""
        rgba = self._flat.take(material, axis=0)
        at = np.flatnonzero(self.textured[material])
        if len(at):
            used = material[at]
            wanted = (0.75 - np.log2(np.maximum(footprint[at], 1e-9))).astype(np.int32)
            texel = self._bilinear(used, uv[at], np.clip(wanted, 0, self._top[used]))
            rgba[at] = texel * self._colour.take(used, axis=0)
        cutoff = self._cutoff[material]
        # Half the stated cutoff: averaging thins foliage, which would vanish in the distance.
        alpha = np.where(cutoff > 0, rgba[:, 3] >= cutoff / 2, rgba[:, 3])
        rgba[:, 3] = np.where(self.see_through[material], alpha, 1)
        return rgba

    def _bilinear(self, material: np.ndarray, uv: np.ndarray, level: np.ndarray) -> np.ndarray:
        side = 1 << level
        start = self._start[material] + (side * side - 1) // 3
        at = (uv - np.floor(uv)) * side.astype(np.float32)[:, None] - np.float32(0.5)
        corner = np.floor(at)
        (x, y), weight = corner.astype(np.int32).T, at - corner
        rows = []
        for row in (y, y + 1):
            first = start + (row & (side - 1)) * side
            left, right = (
                self._texels.take(first + (column & (side - 1)), axis=0).astype(np.float32)
                for column in (x, x + 1)
            )
            rows.append(left + (right - left) * weight[:, :1])
        return (rows[0] + (rows[1] - rows[0]) * weight[:, 1:]) * np.float32(1 / 255)
