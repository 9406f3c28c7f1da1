"""A benchmark's charts: precision against recall, and confusion between classes."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from .panels import INK
from .plots import DPI, PLAIN, count_map, picture_of

DASHES = ("-", "--", ":", "-.")
COLOURS = 10  # in Matplotlib's cycle


def precision_recall_picture(
    recall: Sequence[float], curves: Mapping[str, Sequence[float]], title: str
) -> Image.Image:
    """Levels that no class is large enough to resolve are left out."""
    figure = Figure((9, 5.5), DPI, layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1.02), xlabel="recall", ylabel="precision")
    for number, name in enumerate(sorted(curves, key=lambda name: -sum(curves[name]))):
        precision = np.where(np.array(curves[name]) > 0, curves[name], np.nan)
        dashes = DASHES[number // COLOURS % len(DASHES)]
        axes.plot(recall, precision, dashes, marker=".", label=name)
    axes.grid(color="#e9ecef")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    figure.suptitle(title, size=10, color=INK, **PLAIN)
    return picture_of(figure)


def confusion_picture(
    counts: np.ndarray, rows: Sequence[str], columns: Sequence[str], method: str
) -> Image.Image:
    shares = counts / counts.sum(axis=1, keepdims=True)
    title = f"{method}: queries by their class (rows) and their first result's (columns)"
    return count_map(shares, counts, rows, columns, "share of the row", title)
