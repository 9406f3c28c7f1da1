"""Query pictures: a file as people save it, to upright RGB pixels."""

import warnings
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ..runtime.errors import InputError, cause
from .sketches import as_sketch

LONGEST_SIDE = 640  # no network here looks at more
MAX_PIXELS = 250_000_000  # above a 200-megapixel phone camera
SUFFIXES = frozenset(
    {
        ".avif",
        ".bmp",
        ".gif",
        ".heic",
        ".heif",
        ".jfif",
        ".jpeg",
        ".jpg",
        ".png",
        ".tif",
        ".tiff",
        ".webp",
    }
)
# Not all that Pillow knows: it would hand an EPS file to Ghostscript.
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF", "DDS", "PSD", "PPM", "TGA")

Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns from here, and refuses from twice that
warnings.filterwarnings("ignore", module=r"PIL\.")


def open_picture(source: Path | BytesIO) -> Image.Image:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False)
    if isinstance(source, Path) and source.exists() and not source.is_file():
        raise ValueError("it is not a file")
    return Image.open(source, formats=FORMATS)


def read_picture(source: Path | BytesIO) -> np.ndarray:
    """(height, width, 3) uint8, at most 640 pixels long."""
    path = source if isinstance(source, Path) else "that was sent"
    try:
        with open_picture(source) as image:
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            return picture_of(image)
    except UnidentifiedImageError:
        name = source if isinstance(source, Path) else "What was sent"
        raise InputError(f"{name} is not a picture that can be read. Use JPEG or PNG.") from None
    except Exception as error:  # decoders raise anything at all on a damaged file
        raise InputError(f"Cannot read the picture {path}: {cause(error)}.") from None


def view_files(folder: Path) -> list[Path]:
    """The pictures in a folder of views, but for the contact sheet that `render` adds."""
    files = [file for file in sorted(folder.iterdir()) if file.suffix.lower() in SUFFIXES]
    return [f for f in files if not f.name.startswith(".") and not f.stem.endswith("_views")]


def upright_size(path: Path) -> tuple[int, int]:
    """The width and height, as a viewer shows it, of a picture that can be read."""
    with open_picture(path) as image:
        on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if on_its_side else image.size


def picture_of(image: Image.Image) -> np.ndarray:
    """An opened image as the networks should see it: upright, opaque, a sketch dark on white."""
    image = eight_bits(ImageOps.exif_transpose(image)).convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    layers = np.asarray(image)
    ink = layers[layers[..., 3] > 127]
    white_strokes = 0 < len(ink) < image.width * image.height / 2 and ink[:, :3].mean() > 230
    paper = Image.new("RGBA", image.size, "black" if white_strokes else "white")
    return as_sketch(np.asarray(Image.alpha_composite(paper, image).convert("RGB")))


def eight_bits(image: Image.Image) -> Image.Image:
    """Converting a grey picture of 16 bits, or of floats, would clip it."""
    if not image.mode.startswith(("I", "F")):
        return image
    values = np.nan_to_num(np.asarray(image))
    full = next((top for top in (1, 255, 4095) if values.max() <= top), max(65535, values.max()))
    return Image.fromarray((values * np.float32(255 / full) + 0.5).clip(0, 255).astype(np.uint8))
