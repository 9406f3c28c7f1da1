"""Generated pictures that span the activations of photos, renders and sketches, for int8."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from .encoder import SIDE

PICTURES = 48


def calibration_pictures() -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)
    for number in range(PICTURES):
        sketch, photo = number % 4 == 0, number % 4 == 1
        backdrop = random.integers(0, 256, (3, 2, 3), dtype=np.uint8)
        image = Image.fromarray(np.full_like(backdrop, 255) if number % 2 == 0 else backdrop)
        image = image.resize((SIDE, SIDE), Image.Resampling.BICUBIC)
        pen = ImageDraw.Draw(image)
        for _ in range(random.integers(4, 50)):
            corners = random.uniform(0, SIDE, 2) + random.normal(0, random.uniform(5, 60), (4, 2))
            if sketch:
                pen.line(corners.ravel().tolist(), fill="black", width=int(random.integers(1, 3)))
            else:
                colour = random.integers(0, 200) + random.integers(0, 56, 3)
                pen.polygon(corners.ravel().tolist(), fill=tuple(colour.tolist()))
        pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5)), dtype=float)
        if photo:
            pixels = pixels + random.normal(0, 12, (SIDE, SIDE, 1))
        yield pixels.clip(0, 255).astype(np.uint8)
