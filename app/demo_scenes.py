"""The demo's scenes and its sketch, built in code."""

from collections.abc import Callable
from itertools import product

import numpy as np
from PIL import Image, ImageDraw

from ..scenes.solids import STOREY, Colour, Model
from . import demo_furniture as furniture
from .demo_furniture import DARK, LEAF, WHITE, WOOD

STONE, GRASS, SAND, ROOF = (
    (0.66, 0.64, 0.6),
    (0.42, 0.6, 0.3),
    (0.88, 0.76, 0.52),
    (0.6, 0.22, 0.18),
)


def room(width: float, depth: float, paint: Colour) -> Model:
    model = Model()
    model.part("floor").box((width + 0.2, 0.1, depth + 0.2), (0, -0.1, 0), (0.78, 0.66, 0.5))
    model.part("ceiling").box((width + 0.2, 0.1, depth + 0.2), (0, STOREY, 0), WHITE)
    model.part("walls").walls(width, depth, paint)
    furniture.window(model.part("window", (-width / 2 + 0.03, 1, 0), 90))
    return model


def bedroom() -> Model:
    model = room(4.6, 4.2, (0.75, 0.82, 0.88))
    furniture.bed(model.part("bed", (-0.6, 0, -1.02)), (0.25, 0.4, 0.65))
    furniture.cabinet(model.part("wardrobe", (1.5, 0, -1.8)), 1.3, 2, 2, WOOD)
    furniture.table(model.part("desk", (1.95, 0, 0.8), -90), 1.3, 0.65)
    furniture.lamp(model.part("lamp", (2, 0.75, 0.4)))
    furniture.chair(model.part("chair", (1.3, 0, 0.9), 90))
    return model


def twin_bedroom() -> Model:
    model = room(4.4, 4, (0.93, 0.85, 0.72))
    for x in (-1.1, 1.1):
        furniture.bed(model.part("bed", (x, 0, -0.92)), (0.7, 0.25, 0.25), width=1)
    furniture.cabinet(model.part("nightstand", (0, 0, -1.7)), 0.5, 0.55, 1, WOOD)
    furniture.lamp(model.part("lamp", (0, 0.55, -1.7)))
    return model


def living_room() -> Model:
    model = room(5, 4.4, (0.9, 0.88, 0.8))
    furniture.sofa(model.part("sofa", (0, 0, -1.7)), (0.3, 0.5, 0.45))
    furniture.table(model.part("coffee table", (0, 0, -0.3)), 1.1, 0.6, 0.42)
    furniture.cabinet(model.part("sideboard", (0, 0, 1.9), 180), 1.6, 0.5, 4, WOOD)
    furniture.television(model.part("television", (0, 0.5, 1.9), 180))
    furniture.plant(model.part("plant", (-1.8, 0, -1.7)))
    return model


def kitchen() -> Model:
    model = room(4.4, 4, (0.92, 0.92, 0.86))
    furniture.refrigerator(model.part("refrigerator", (1.8, 0, -1.66)))
    furniture.stove(model.part("stove", (-0.2, 0, -1.7)))
    for x, width in ((-1.33, 1.6), (0.78, 1.3)):
        furniture.cabinet(
            model.part("kitchen cabinet", (x, 0, -1.7)), width, 0.85, 3, (0.45, 0.6, 0.7)
        )
        model.box((width, 0.04, 0.6), (0, 0.85, 0.02), DARK)
        furniture.cabinet(model.part("kitchen cabinet", (x, 1.5, -1.72)), width, 0.7, 3, WHITE)
    furniture.table(model.part("table", (0.3, 0, 0.7)), 1.2, 0.8)
    for x, turn in ((-0.6, 90), (1.2, -90)):
        furniture.chair(model.part("chair", (x, 0, 0.7), turn))
    return model


def classroom() -> Model:
    model = room(6.5, 7, (0.88, 0.9, 0.78))
    model.part("blackboard", (0, 0.95, -3.47)).box((3.2, 1.25, 0.04), (0, 0, 0), WOOD)
    model.box((3.08, 1.13, 0.02), (0, 0.06, 0.02), (0.13, 0.28, 0.2))
    furniture.bookcase(model.part("bookcase", (3.08, 0, -2.6), -90))
    for x, z in product((-2, 0, 2), (-1.4, 0.3, 2)):
        furniture.table(model.part("desk", (x, 0, z)), 0.9, 0.55)
        furniture.chair(model.part("chair", (x, 0, z + 0.6), 180))
    return model


def pine(part: Model, height: float) -> None:
    part.cone((0.03 * height,) * 2, 0.25 * height, (0, 0, 0), (0.4, 0.28, 0.17), 8)
    for tier in range(3):
        radius, base = (0.24 - 0.05 * tier) * height, (0.2 + 0.22 * tier) * height
        part.cone((radius, 0), 0.36 * height, (0, base, 0), LEAF, 9)


def castle() -> Model:
    model = Model()
    model.part("ground").box((46, 0.5, 46), (0, -0.5, 0), GRASS)
    model.part("castle").box((10, 16, 10), (0, 0, 0), STONE).cone((7.5, 0), 6, (0, 16, 0), ROOF, 8)
    for turn in range(0, 360, 90):
        model.part("castle", turn=turn).box((28, 8, 2), (0, 0, 14), STONE)
        model.cone((3, 3), 14, (14, 0, 14), STONE).cone((3.7, 0), 6, (14, 14, 14), ROOF)
        model.box((3.5, 5, 0.2), (0, 0, 15), DARK).box((1, 2.2, 0.2), (0, 11.5, 5), DARK)
        for x in range(-10, 11, 2):
            model.box((1.1, 1.2, 2), (x, 8, 14), STONE)
    return model


def forest() -> Model:
    model, random = Model(), np.random.default_rng(0)
    model.part("ground").box((50, 0.5, 50), (0, -0.5, 0), GRASS)
    for x, z in product(range(-21, 22, 6), repeat=2):
        at = (x + random.uniform(-2, 2), 0, z + random.uniform(-2, 2))
        pine(model.part("tree", at), random.uniform(8, 14))
    return model


def pyramids() -> Model:
    model = Model()
    model.part("sand").box((420, 2, 320), (0, -2, 0), SAND)
    for at, size in (((-70, 0, -20), 110), ((90, 0, -30), 75), ((40, 0, 90), 45)):
        model.part("pyramid", at)
        for step in range(24):
            side, rise = size * 1.4 * (1 - step / 24), size / 24
            model.box((side, rise, side), (0, step * rise, 0), (0.82, 0.66, 0.4))
    return model


def windmill() -> Model:
    model = Model()
    model.part("ground").box((26, 0.5, 26), (0, -0.5, 0), GRASS)
    model.part("windmill").cone((4, 2.4), 12, (0, 0, 0), WHITE).cone(
        (2.9, 0), 3.2, (0, 12, 0), ROOF
    )
    model.box((1.3, 2.4, 0.4), (0, 0, 3.75), WOOD).box((0.5, 0.5, 2), (0, 11.25, 3.2), WOOD)
    for roll in range(45, 360, 90):
        along = np.array([-np.sin(np.radians(roll)), np.cos(np.radians(roll)), 0])
        model.box((0.3, 9, 0.3), (0, 11.5, 4.2), WOOD, roll)
        model.box((1.8, 6.5, 0.1), along * 2.3 + (0, 11.5, 4.1), (0.9, 0.84, 0.7), roll)
    for at in ((-9, 0, -8), (9, 0, -6)):
        pine(model.part("tree", at), 7)
    return model


SCENES: dict[str, Callable[[], Model]] = {
    build.__name__: build
    for build in (
        bedroom,
        twin_bedroom,
        living_room,
        kitchen,
        classroom,
        castle,
        forest,
        pyramids,
        windmill,
    )
}


def castle_sketch() -> Image.Image:
    """Two towers with flags, battlements and a gate, in a slightly shaky hand."""
    battlements = [(130 + 20 * (n // 2), 200 if (n + 1) // 2 % 2 else 180) for n in range(16)]
    strokes = [
        [(30, 340), (370, 340)],
        battlements,
        [(175, 340), (175, 280), (200, 255), (225, 280), (225, 340)],
    ]
    for x in (60, 270):
        strokes.append(
            [
                (x, 340),
                (x, 140),
                (x + 35, 70),
                (x + 70, 140),
                (x, 140),
                (x + 70, 140),
                (x + 70, 340),
            ]
        )
        strokes.append([(x + 35, 70), (x + 35, 30), (x + 62, 40), (x + 35, 50)])
        strokes.append([(x + 25, 215), (x + 25, 180), (x + 45, 180), (x + 45, 215), (x + 25, 215)])
    picture, random = Image.new("RGB", (400, 400), "white"), np.random.default_rng(0)
    for stroke in strokes:
        shaky = np.add(stroke, random.normal(0, 1.2, (len(stroke), 2)))
        ImageDraw.Draw(picture).line(shaky.ravel().tolist(), "black", 3, "curve")
    return picture
