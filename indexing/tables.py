"""A catalogue's tables, mapped from disk. `cataloguing.py` writes them."""

from pathlib import Path

import cv2
import numpy as np

from .codes import Codes
from .columns import Columns, mapped
from .paths import Paths


class Votes:
    def __init__(self, folder: Path) -> None:
        self.classes, tables = mapped(folder / "classes"), (folder / "profiles", folder / "shares")
        self.profiles, self.shares = (Codes(table, len(self.classes)) for table in tables)
        self.notable_profiles, self.notable_shares = (Columns(t, len(self.classes)) for t in tables)


class Snapshot:
    """Its tables have a row for each slot."""

    def __init__(self, folder: Path) -> None:
        self.paths, self.votes = Paths.read(folder), Votes(folder)
        self.ids = mapped(folder / "ids")  # the records' rowids
        self.given, self.copy_keys = mapped(folder / "given"), mapped(folder / "copies")
        self.view_counts = mapped(folder / "views")
        self.view_ends, count = np.cumsum(self.view_counts), len(self.ids)
        self.views = Codes(folder / "views", self.view_ends[-1])
        self.presence = Codes(folder / "presence", count)
        self.rooms = Columns(folder / "rooms", count)  # by place
        self.objects = Columns(folder / "objects", count)  # scores, by kind and rank
        self.links = Columns(folder / "links", count)  # scores, by `link_key`
        self.cells = Columns(folder / "cells", count)  # of a slot's first view, its second...
        # For each cell: the mean of its views, and of their scenes' objects.
        self.cell_views, self.cell_presence = mapped(folder / "looks"), mapped(folder / "holdings")

    def best_cell(self, of_cells: np.ndarray) -> np.ndarray:
        """For each slot, the highest value among the cells of its views."""
        table = np.zeros(2**16, np.float32)
        table[: len(of_cells)] = of_cells
        best = cv2.LUT(self.cells[0][1][None], table)[0]  # faster than NumPy's `take`
        values = np.empty_like(best)
        for slots, cells in map(self.cells.__getitem__, self.cells.keys[1:]):
            own = cv2.LUT(cells[None], table, values[None, : len(cells)])[0]
            if len(slots) == len(best):
                np.maximum(best, own, out=best)
            else:
                np.maximum.at(best, slots, own)
        return best
