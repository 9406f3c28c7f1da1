"""Pictures as people have them."""

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageFilter, ImageOps

import sceneseek
from sceneseek.scenes.pictures import read_picture
from sceneseek.scenes.sketches import as_sketch, is_sketch


def photographed(sketch, table):
    """In grey pencil on tinted paper, unevenly lit, a little askew, and perhaps on a table."""
    random, side = np.random.default_rng(0), 1500
    strokes = (
        np.asarray(sketch.convert("L").resize((side, side)).filter(ImageFilter.GaussianBlur(1)))
        / 255
    )
    paper = (1 - (1 - strokes) * random.uniform(0.4, 0.7, strokes.shape))[..., None] * [
        214,
        202,
        178,
    ]
    picture = Image.fromarray(paper.astype(np.uint8))
    if table:
        picture = ImageOps.expand(picture, 120, (214, 202, 178))
        picture = ImageOps.expand(
            picture.rotate(3, expand=True, fillcolor=(96, 58, 30)), 120, (96, 58, 30)
        )
    light = np.add.outer(np.linspace(0, 0.15, picture.height), np.linspace(0.65, 1, picture.width))
    lit = np.asarray(picture) * light[..., None] + random.normal(0, 4, (*light.shape, 3))
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def variants(clean, folder):
    pillow_heif.register_heif_opener()
    exif, sideways = Image.Exif(), clean.rotate(90, expand=True)
    exif[0x0112] = 6
    forms = {"phone.JPG": sideways, "phone.HEIC": sideways, "a.webp": clean, "a.avif": clean}
    forms["cmyk.jpg"] = clean.convert("CMYK")
    if is_sketch(np.asarray(clean)):
        ink = ImageOps.invert(clean.convert("L"))
        forms |= {
            "16-bit.png": Image.fromarray(np.asarray(clean.convert("L"), np.uint16) * 257),
            "transparent.png": Image.merge("LA", [Image.new("L", clean.size), ink]),
            "inverted.jpg": ink,
            "dark mode.png": ImageOps.colorize(ink, (30, 30, 34), "white"),
            "pencil.jpg": photographed(clean, table=False),
            "pencil on a table.jpg": photographed(clean, table=True),
        }
    for name, picture in forms.items():
        picture.save(folder / name, quality=90, exif=exif.tobytes() if picture is sideways else b"")
    return [folder / name for name in forms]


@pytest.mark.parametrize("kind", ["sketch", "photo"])
def test_each_variant_finds_what_the_clean_picture_does(kind, data, demo, gallery, tmp_path):
    clean = demo / "sketch.png" if kind == "sketch" else min((data / "photos/windmill").iterdir())
    files = [clean, *variants(Image.open(clean).convert("RGB"), tmp_path)]
    assert len({found.results[0].path for found in sceneseek.search(*files, library=gallery)}) == 1
    assert all(is_sketch(read_picture(file)) == (kind == "sketch") for file in files)
    assert all(read_picture(file).shape == read_picture(clean).shape for file in files[:6])


def test_photos_are_not_taken_for_drawings(data):
    photos = sorted((data / "photos").glob("*/*"))
    pixels = [np.asarray(Image.open(photo).convert("RGB")) for photo in photos]
    assert all(as_sketch(own) is own for own in pixels)
