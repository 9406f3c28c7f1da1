"""JESC: the key points of a line drawing, and the extended shape context of each."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...indexing.examples import Extractor
from .bags import as_bytes
from .ink import ink_of, thinned

SIDE, MAX_POINTS, BINS = 200, 128, 40
RADII = np.array([0.075, 0.15, 0.25, 0.35])  # of √(width · height)
TANGENT_POINTS, SHORTEST = 10, 4  # pixels of an edge
BEND = 4.0  # an edge that strays so many pixels from a straight line has a corner


def key_points(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Junctions, corners, ends and the middles of edges, as complex numbers, with directions.

    A direction is toward the ten nearest points of its longest edge. A middle has two, and takes
    the one that has the drawing's centre on its left.
    """
    ink = lines.astype(np.uint8)
    neighbours = cv2.boxFilter(ink, -1, (3, 3), normalize=False) * ink - ink
    edges, _ = cv2.findContours(ink * (neighbours < 3), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    for across, down in (cv2.approxPolyDP(edge, BEND, True)[:, 0].T for edge in edges):
        neighbours[down, across] = 3  # a corner is a junction of two edges, and an end of one
    _, edge_map, stats, _ = cv2.connectedComponentsWithStats(
        (lines & (neighbours < 3)).astype(np.uint8)
    )
    length = stats[:, cv2.CC_STAT_AREA] * (np.arange(len(stats)) > 0)
    rows, columns = np.nonzero(length[edge_map] >= SHORTEST)
    pixels, edge = columns + 1j * rows, edge_map[rows, columns]
    if not len(pixels):
        return pixels, pixels
    nodes = (neighbours > 2).astype(np.uint8)
    joints = cv2.connectedComponentsWithStats(nodes)[3][1:] @ [1, 1j]
    near = abs(joints[:, None] - pixels) < 3.5
    joints, near = joints[near.any(axis=1)], near[near.any(axis=1)]
    numbers = np.unique(edge)
    members = edge == numbers[:, None]
    centres = members @ pixels / length[numbers]
    middles = pixels[np.where(members, abs(centres[:, None] - pixels), np.inf).argmin(axis=1)]
    own = np.append(edge[(near * length[edge]).argmax(axis=1)], numbers)
    chosen = np.argsort(-length[own], kind="stable")[:MAX_POINTS]
    points, own = np.append(joints, middles)[chosen], own[chosen]
    gaps = np.where(edge == own[:, None], abs(pixels - points[:, None]), np.inf)
    nearest = np.argpartition(gaps, min(TANGENT_POINTS, len(pixels) - 1))[:, :TANGENT_POINTS]
    offsets = (pixels[nearest] - points[:, None]) * np.isfinite(
        np.take_along_axis(gaps, nearest, 1)
    )
    tangents = np.sqrt((offsets**2).sum(axis=1))
    tangents *= np.where(((pixels.mean() - points) * tangents.conj()).imag < 0, -1, 1)
    return points, np.where(chosen < len(joints), offsets.sum(axis=1), tangents)


def extended_contexts(lines: np.ndarray) -> np.ndarray:
    """(key points, 40), each summing to 1: the innermost ring has four bins, the rest twelve."""
    points, axes = key_points(lines)
    if not len(points):
        return np.empty((0, BINS))
    rows, columns = np.nonzero(lines)
    size = np.sqrt((np.ptp(rows) + 1) * (np.ptp(columns) + 1))
    offsets = (columns + 1j * rows - points[:, None]).astype(np.complex64)
    point, pixel = np.nonzero(abs(offsets) < RADII[-1] * size)
    offsets = offsets[point, pixel]
    ring = np.searchsorted(RADII * size, abs(offsets)).clip(max=len(RADII) - 1)
    turns = np.angle(offsets * axes.conj()[point]) / (2 * np.pi) + 1
    bins = np.where(
        ring, 12 * ring - 8 + (turns * 12).astype(int) % 12, (turns * 4).astype(int) % 4
    )
    counts = np.bincount(point * BINS + bins, minlength=len(points) * BINS).reshape(-1, BINS)
    return counts / counts.sum(axis=1, keepdims=True).clip(1)


@dataclass(frozen=True)
class Jesc(Extractor):
    """(pictures, 128, 40) bytes: square roots, with zeros for points that a picture lacks."""

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        found = np.zeros((len(pictures), MAX_POINTS, BINS), np.uint8)
        for own, picture in zip(found, pictures, strict=True):
            contexts = extended_contexts(thinned(ink_of(picture), SIDE))
            own[: len(contexts)] = as_bytes(np.sqrt(contexts))
        return found
