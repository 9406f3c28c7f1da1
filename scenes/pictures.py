"""Query pictures: a file as people save it, to upright RGB pixels."""

import warnings
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ..runtime.errors import InputError, cause

LONGEST_SIDE = 640  # no network here looks at more
MAX_PIXELS = 250_000_000  # above a 200-megapixel phone camera
SUFFIXES = frozenset({".bmp", ".gif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"})

Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns from here, and refuses from twice that
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_picture(path: Path) -> np.ndarray:
    """(height, width, 3) uint8, at most 640 pixels long."""
    try:
        with Image.open(path) as image:
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            return picture_of(image)
    except UnidentifiedImageError:
        raise InputError(f"{path} is not a picture that can be read. Use JPEG or PNG.") from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"Cannot read the picture {path}: {cause(error)}.") from None


def view_files(folder: Path) -> list[Path]:
    """The pictures in a folder of views, but for the contact sheet that `render` adds."""
    files = [file for file in sorted(folder.iterdir()) if file.suffix.lower() in SUFFIXES]
    return [f for f in files if not f.name.startswith(".") and not f.stem.endswith("_views")]


def upright_size(path: Path) -> tuple[int, int]:
    """The width and height, as a viewer shows it, of a picture that can be read."""
    with Image.open(path) as image:
        on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if on_its_side else image.size


def picture_of(image: Image.Image) -> np.ndarray:
    """An opened image as the networks should see it: upright, opaque, a sketch dark on white."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # converting 16 bits would clip them to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    layers = np.asarray(image)
    ink = layers[layers[..., 3] > 127]
    white_strokes = 0 < len(ink) < image.width * image.height / 2 and ink[:, :3].mean() > 230
    paper = Image.new("RGBA", image.size, "black" if white_strokes else "white")
    pixels = np.asarray(Image.alpha_composite(paper, image).convert("RGB"))
    return 255 - pixels if is_sketch(255 - pixels) and np.median(pixels) < 10 else pixels


def is_sketch(pixels: np.ndarray) -> bool:
    """Thin, colourless strokes on blank paper."""
    grey = pixels.min(axis=2)
    paper = grey > 225
    if paper.mean() < 0.6 or paper.all() or np.ptp(pixels, axis=2).mean() > 2:
        return False
    reach = max(2, max(grey.shape) // 75)
    solid = ~paper
    for axis in (0, 1):
        for shift in (-reach, reach):
            solid &= ~np.roll(paper, shift, axis)
    return bool(solid.sum() < 0.5 * (~paper).sum())
