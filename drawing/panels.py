"""Pictures with outlines and captions, laid out in rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..runtime.output import writing

SIDE, GAP, LINE = 320, 14, 17
INK, FAINT, PAPER = "#1c2330", "#5b6472", "white"
COLOURS = ("#d9480f", "#1971c2", "#2b8a3e", "#9c36b5", "#c2255c", "#0c8599", "#a16207", "#5f3dc4")


@dataclass(frozen=True)
class Outline:
    box: np.ndarray  # (2, 2), as shares of the picture
    label: str
    colour: str


@dataclass(frozen=True)
class Panel:
    picture: Image.Image
    title: str = ""
    text: str = ""


@cache
def font(size: int = 13, bold: bool = False) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu, which covers more scripts than Pillow's own font."""
    package = find_spec("matplotlib")
    assert package and package.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(package.origin).parent / "mpl-data/fonts/ttf" / name, size)


def colour_of(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def outlined(pixels: np.ndarray, outlines: Iterable[Outline] = (), side: int = SIDE) -> Image.Image:
    picture = ImageOps.contain(Image.fromarray(pixels), (side, side))
    pen, outlines = ImageDraw.Draw(picture), list(outlines)
    for outline in outlines:
        pen.rectangle((outline.box * picture.size).ravel().tolist(), None, outline.colour, 2)
    for outline in outlines:
        width = font(11).getlength(outline.label) + 4
        left, top = np.minimum(
            outline.box[0] * picture.size, np.subtract(picture.size, (width, 14))
        )
        pen.rectangle((left, top, left + width, top + 13), outline.colour)
        pen.text((left + 2, top), outline.label, "white", font(11))
    return picture


def card(text: str) -> Image.Image:
    """In place of a picture."""
    picture = Image.new("RGB", (SIDE, SIDE), "#eef1f6")
    lines = "\n".join(wrapped(text, font(22), SIDE - 40)[:9])
    ImageDraw.Draw(picture).text((SIDE / 2, SIDE / 2), lines, INK, font(22), "mm", 8, "center")
    return picture


def wrapped(text: str, face: ImageFont.FreeTypeFont, width: int) -> list[str]:
    lines: list[str] = []
    for word in text.encode(errors="replace").decode().split():
        if lines and face.getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        while face.getlength(word) > width:
            word = f"…{word[2:]}"
        lines.append(word)
    return lines


def sheet(rows: Sequence[Sequence[Panel]], side: int = SIDE) -> Image.Image:
    captions = [[caption(panel, side) for panel in row] for row in rows]
    heights = [side + GAP + LINE * max(map(len, row)) for row in captions]
    size = (GAP + max(map(len, rows)) * (side + GAP), GAP + sum(heights))
    page = Image.new("RGB", size, PAPER)
    pen, top = ImageDraw.Draw(page), GAP
    for row, texts, height in zip(rows, captions, heights, strict=True):
        for column, (panel, lines) in enumerate(zip(row, texts, strict=True)):
            left = GAP + column * (side + GAP)
            page.paste(ImageOps.pad(panel.picture, (side, side), color="#eef1f6"), (left, top))
            for number, (line, bold) in enumerate(lines):
                at = (left, top + side + 3 + number * LINE)
                pen.text(at, line, INK if bold else FAINT, font(bold=bold))
        top += height
    return page


def caption(panel: Panel, width: int) -> list[tuple[str, bool]]:
    parts = ((panel.title, True), (panel.text, False))
    return [
        (line, bold) for text, bold in parts for line in wrapped(text, font(bold=bold), width)[:7]
    ]


def save(picture: Image.Image, path: Path) -> None:
    with writing(path):
        picture.save(path)
