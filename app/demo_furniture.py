"""Furniture for the demo's rooms. Each piece faces +Z and is added to the model's latest part."""

from itertools import product

from ..scenes.solids import Colour, Model

WOOD, DARK, WHITE, STEEL = (
    (0.6, 0.42, 0.25),
    (0.12, 0.12, 0.14),
    (0.95, 0.95, 0.93),
    (0.7, 0.72, 0.75),
)
LEAF, GLASS = (0.2, 0.5, 0.22), (0.65, 0.82, 0.95)
SPINES = [(0.7, 0.2, 0.2), (0.2, 0.35, 0.6), (0.85, 0.7, 0.3), (0.25, 0.5, 0.35), (0.9, 0.88, 0.8)]


def table(part: Model, width: float, depth: float, height: float = 0.75) -> None:
    part.box((width, 0.04, depth), (0, height - 0.04, 0), WOOD)
    for x, z in product((-0.5, 0.5), repeat=2):
        part.box((0.05, height - 0.04, 0.05), (x * (width - 0.08), 0, z * (depth - 0.08)), WOOD)


def chair(part: Model) -> None:
    table(part, 0.44, 0.44, 0.46)
    for x in (-0.18, 0.18):
        part.box((0.04, 0.46, 0.04), (x, 0.46, -0.2), WOOD)
    for y in (0.62, 0.8):
        part.box((0.36, 0.1, 0.03), (0, y, -0.2), WOOD)


def bed(part: Model, cover: Colour, width: float = 1.6) -> None:
    part.box((width, 0.3, 2), (0, 0, 0), WOOD).box((width, 1, 0.06), (0, 0, -1.03), WOOD)
    part.box((width - 0.06, 0.2, 1.96), (0, 0.3, 0), WHITE)
    part.box((width, 0.2, 1.4), (0, 0.33, 0.3), cover)
    for x in (-0.4, 0.4) if width > 1.2 else (0,):
        part.ball((0.65, 0.18, 0.42), (x, 0.46, -0.72), WHITE)


def sofa(part: Model, cloth: Colour) -> None:
    part.box((2.1, 0.3, 0.9), (0, 0, 0), cloth).box((2.1, 0.55, 0.2), (0, 0.3, -0.35), cloth)
    for x in (-0.96, 0.96):
        part.box((0.18, 0.32, 0.7), (x, 0.3, 0.1), cloth)
    for x in (-0.58, 0, 0.58):
        part.box((0.55, 0.14, 0.68), (x, 0.3, 0.1), cloth)
        part.box((0.55, 0.38, 0.12), (x, 0.44, -0.2), cloth)


def cabinet(part: Model, width: float, height: float, doors: int, colour: Colour) -> None:
    part.box((width, height, 0.55), (0, 0, 0), colour)
    for door in range(doors):
        x = width * ((door + 0.5) / doors - 0.5)
        part.box((width / doors - 0.03, height - 0.1, 0.02), (x, 0.06, 0.285), colour)
        part.box(
            (0.02, 0.14, 0.03), (x + (-1) ** door * width / doors / 3, height * 0.55, 0.3), DARK
        )


def lamp(part: Model) -> None:
    part.cone((0.08, 0.06), 0.03, (0, 0, 0), DARK).cone((0.015, 0.015), 0.25, (0, 0.03, 0), DARK)
    part.cone((0.16, 0.09), 0.2, (0, 0.26, 0), (1, 0.92, 0.7))


def television(part: Model) -> None:
    part.box((0.4, 0.02, 0.2), (0, 0, 0), DARK).box((0.08, 0.1, 0.04), (0, 0.02, 0), DARK)
    part.box((1.1, 0.65, 0.05), (0, 0.1, 0), DARK).box(
        (1.04, 0.59, 0.01), (0, 0.13, 0.025), (0.2, 0.3, 0.42)
    )


def bookcase(part: Model) -> None:
    for x in (-0.44, 0.44):
        part.box((0.03, 1.9, 0.3), (x, 0, 0), WOOD)
    part.box((0.88, 1.9, 0.02), (0, 0, -0.14), WOOD)
    for shelf in range(6):
        part.box((0.88, 0.03, 0.3), (0, shelf * 0.374, 0), WOOD)
        for book in range(11 if shelf < 5 else 0):
            size = (0.06, 0.22 + 0.03 * (book * 7 % 3), 0.2)
            part.box(
                size,
                (book * 0.07 - 0.37, shelf * 0.374 + 0.03, 0.02),
                SPINES[(book * 2 + shelf) % 5],
            )


def plant(part: Model) -> None:
    part.cone((0.12, 0.17), 0.3, (0, 0, 0), (0.72, 0.38, 0.25))
    for roll in range(-30, 31, 12):
        part.box((0.07, 0.75, 0.02), (0, 0.15, 0), LEAF, roll)


def window(part: Model) -> None:
    part.box((1.3, 1.2, 0.06), (0, 0, 0), WHITE).box((1.44, 0.04, 0.14), (0, -0.04, 0.04), WHITE)
    for x, y in product((-0.31, 0.31), (0.06, 0.63)):
        part.box((0.56, 0.51, 0.01), (x, y, 0.03), GLASS)


def refrigerator(part: Model) -> None:
    part.box((0.7, 1.8, 0.62), (0, 0, 0), STEEL)
    for y, height in ((0.04, 1.15), (1.22, 0.56)):
        part.box((0.68, height, 0.04), (0, y, 0.33), STEEL)
    for y in (0.8, 1.27):
        part.box((0.03, 0.32, 0.04), (-0.27, y, 0.37), DARK)


def stove(part: Model) -> None:
    part.box((0.62, 0.88, 0.58), (0, 0, 0), WHITE).box((0.5, 0.4, 0.02), (0, 0.22, 0.29), DARK)
    part.box((0.46, 0.025, 0.04), (0, 0.66, 0.31), STEEL)
    for x, z in product((-0.15, 0.15), repeat=2):
        part.cone((0.1, 0.1), 0.015, (x, 0.88, z * 0.9), DARK)
        part.ball((0.05, 0.05, 0.04), (x + z / 2, 0.76, 0.29), DARK)
