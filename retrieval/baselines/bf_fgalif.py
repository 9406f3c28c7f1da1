"""BF-fGALIF: bags of dense Gabor features, on sketches and on suggestive-contour views.

Furuya and Ohbuchi; section 5.1 of "SHREC'14 Track: Extended Large Scale Sketch-Based 3D Shape
Retrieval", which gives no parameters. Ours follow Eitz et al.'s GALIF at half its resolution: four
orientations, 4 × 4 tiles, and TF-IDF with the cosine. The contours are found in the image, and a
sketch is tried in four turns and mirrored, which rotation normalisation cannot tell apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np
from scipy import fft

from ...encoding.encoder import unit
from ...indexing.examples import Examples, Extractor
from ...indexing.gallery import Gallery
from ..learning.codebook import Codebook
from ..lines.bags import Bags, as_bytes, vocabulary_of, words_in
from ..lines.ink import framed, ink_of, thinned
from ..lines.method import LineMethod, sample_of
from ..method import Terms, Training, Weights, view_term
from ..options import Words
from ..query import Query

SIDE, GRID, TILES, ORIENTATIONS = 128, 16, 4, 4
TILE = 14  # pixels: a patch then covers a fifth of the picture
FREQUENCY, BANDWIDTH = 0.13, 0.06  # cycles per pixel
TURNS = 12  # orientations tried in normalising
EMPTY = 0.08  # of the strongest patch: a patch with less has no line in it


@cache
def gabor_bank(orientations: int) -> np.ndarray:
    """In the frequency domain. The first answers to upright lines."""
    across, down = np.meshgrid(fft.fftfreq(SIDE), fft.fftfreq(SIDE))
    angles = np.arange(orientations)[:, None, None] * np.pi / orientations
    along = across * np.cos(angles) + down * np.sin(angles)
    aside = down * np.cos(angles) - across * np.sin(angles)
    spread = ((along - FREQUENCY) / BANDWIDTH) ** 2 + (aside / BANDWIDTH * orientations / 3) ** 2
    return np.exp(-spread / 2).astype(np.float32)


def spectrum(ink: np.ndarray) -> np.ndarray:
    lines = thinned(ink, 2 * SIDE).astype(np.float32)
    return fft.fft2(cv2.resize(lines, (SIDE, SIDE), interpolation=cv2.INTER_AREA))


def normalised(ink: np.ndarray) -> np.ndarray:
    """Turned so that its Gabor energy lies along the two axes, as far as it can."""
    energy = (gabor_bank(TURNS) ** 2 * abs(spectrum(ink)) ** 2).sum(axis=(1, 2))
    mean = energy**2 @ np.exp(4j * np.pi * np.arange(TURNS) / TURNS)
    turn = cv2.getRotationMatrix2D((SIDE, SIDE), np.degrees(np.angle(mean)) / 4, 1)
    turn[:, 2] += SIDE / 2
    return cv2.warpAffine(framed(ink, 2 * SIDE).astype(np.float32), turn, (3 * SIDE,) * 2) > 0.3


def galif(ink: np.ndarray) -> np.ndarray:
    """(256, 64): for each patch of a grid, each orientation's response in each of its tiles."""
    responses = abs(fft.ifft2(gabor_bank(ORIENTATIONS) * spectrum(ink))).transpose(1, 2, 0)
    reach = TILE * TILES // 2
    means = cv2.blur(np.pad(responses, ((reach, reach), (reach, reach), (0, 0))), (TILE, TILE))
    at = ((np.arange(GRID)[:, None] + 0.5) * SIDE / GRID + (np.arange(TILES) + 0.5) * TILE).astype(
        int
    )
    patches = means[at[:, None, :, None], at[None, :, None, :]].reshape(GRID**2, -1)
    strength = np.linalg.norm(patches, axis=1, keepdims=True)
    return unit(patches) * (strength > EMPTY * strength.max())


@dataclass(frozen=True)
class Galif(Extractor):
    """(pictures, 256, 64) bytes. A sketch gives eight pictures, or two if it is not `turned`."""

    turned: bool = True

    def __call__(self, pictures: list[np.ndarray]) -> np.ndarray:
        inks = [normalised(ink) if self.turned else ink for ink in map(ink_of, pictures)]
        if len(inks) == 1:
            inks.append(inks[0][:, ::-1])
            inks += [np.rot90(ink, n) for n in (1, 2, 3) for ink in inks] if self.turned else []
        return as_bytes(np.array([galif(ink) for ink in inks]))


@dataclass(frozen=True)
class BFfGALIF(LineMethod):
    rig: str = "geodesic/contour"
    words: Words = 1000
    turned: bool = True  # rotation normalisation

    def train(self, training: Training) -> Weights:
        features = sample_of(training.scenes, training.seed).features(Galif(self.turned), self.rig)
        return {"words": vocabulary_of(features, self.words, training.seed)}

    def bags(self, examples: Examples, weights: Weights, turned: bool) -> list[np.ndarray]:
        quantised = partial(words_in, codebook=Codebook.of(weights["words"]))
        return list(map(quantised, examples.each_features(Galif(turned), self.rig)))

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.bags(scenes, weights, self.turned)

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return self.bags(queries, weights, self.turned)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        bags = gallery.derived(
            Bags, lambda: Bags(gallery.descriptors, len(gallery.weights["words"]))
        )
        return view_term("shared line features", bags.cosines(query.descriptor))
