"""Telling sketches from photos, and bringing them to dark strokes on white."""

import numpy as np
from PIL import Image, ImageFilter

COARSE = 64  # pixels: at this size the strokes vanish, and the lighting of the paper is left
CLEAN, PAPER, INK = 0.93, 0.86, 0.72  # shares of the light: paper is above, and a stroke below


def is_sketch(pixels: np.ndarray) -> bool:
    """Thin, colourless strokes on blank paper."""
    grey = pixels.min(axis=2)
    paper = grey > 225
    if paper.mean() < 0.6 or paper.all() or np.ptp(pixels, axis=2).mean() > 2:
        return False
    return solidity(~paper, max(2, max(grey.shape) // 75)) < 0.5


def solidity(ink: np.ndarray, reach: int) -> float:
    """The share of the ink that has more of it `reach` pixels away on all four sides."""
    solid = ink.copy()
    for axis in (0, 1):
        for shift in (-reach, reach):
            solid &= np.roll(ink, shift, axis)
    return float(solid.sum() / ink.sum())


def as_sketch(pixels: np.ndarray) -> np.ndarray:
    """Cleaned, if it is light strokes on a dark canvas or a photo of a drawing; else as it is."""
    if is_sketch(pixels) or min(pixels.shape[:2]) < COARSE:
        return pixels
    sample = pixels[::4, ::4].reshape(-1, 3)
    ground = np.median(sample, axis=0)
    if ground.max() < 80 and np.mean(abs(sample - ground).max(axis=1) < 4) > 0.6:
        lifted = ((255 - pixels) * (255 / (255 - ground))).clip(0, 255).astype(np.uint8)
        return lifted if is_sketch(lifted) else pixels
    drawing = off_paper(pixels) if ground.min() > 70 else None
    return pixels if drawing is None else drawing


def off_paper(pixels: np.ndarray) -> np.ndarray | None:
    """The strokes of a photographed drawing, without the paper's tint and shadows or the table."""
    image = Image.fromarray(pixels).filter(ImageFilter.BoxBlur(0.5))
    coarse = image.resize((COARSE, COARSE), Image.Resampling.BOX)
    closed = coarse.filter(ImageFilter.MaxFilter(7)).filter(ImageFilter.MinFilter(7))
    lighting = np.asarray(closed, np.float32) + 1
    tint = lighting / lighting.mean(axis=2, keepdims=True)
    middle = np.s_[COARSE // 4 : -COARSE // 4, COARSE // 4 : -COARSE // 4]
    sheet = abs(tint - np.median(tint[middle], axis=(0, 1))).max(axis=2) < 0.08
    sheet &= lighting.mean(axis=2) > 0.55 * np.median(lighting[middle])
    if sheet.mean() < 0.45 or sheet[middle].mean() < 0.97:
        return None
    inner = Image.fromarray(sheet.astype(np.uint8)).filter(ImageFilter.MinFilter(5))
    sheet = np.asarray(inner.resize(image.size, Image.Resampling.NEAREST)) > 0
    light = np.asarray(closed.resize(image.size, Image.Resampling.BILINEAR), np.float32) + 1
    shares = np.asarray(image) / light
    grey = np.where(sheet, shares.mean(axis=2), 1)
    blank, ink = grey[sheet] > PAPER, grey < INK
    if blank.mean() < 0.8 or ink.mean() < 0.002 or np.ptp(shares[ink], axis=1).mean() > 0.07:
        return None
    near = np.asarray(Image.fromarray(ink.astype(np.uint8)).filter(ImageFilter.MaxFilter(7))) > 0
    smudged = np.count_nonzero(sheet & ~near & (grey < CLEAN)) / (
        np.count_nonzero(sheet & ~near) or 1
    )
    if smudged > 0.08 or solidity(grey < PAPER, max(2, max(grey.shape) // 100)) > 0.15:
        return None  # a grey photo has shades and solid shapes
    rows, columns = (np.flatnonzero(sheet.any(axis=axis)) for axis in (1, 0))
    darkest = np.quantile(grey[ink], 0.2)
    clean = ((grey - darkest) / (PAPER - darkest)).clip(0, 1)[
        rows[0] : rows[-1], columns[0] : columns[-1]
    ]
    drawing = np.repeat((255 * clean).astype(np.uint8)[..., None], 3, axis=2)
    return drawing if is_sketch(drawing) else None
