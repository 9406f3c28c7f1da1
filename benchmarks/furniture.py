"""The labelled furniture boxes of the test data's homes."""

import csv
from collections import defaultdict

import numpy as np
from harness import DATA

TABLE = DATA / "scenes" / "OBJECTS.csv"
TUNED_ON = ("h1", "h4", "h7")  # the other homes were not looked at while choosing constants


def pieces():
    """Each file's (label, box) pairs."""
    found = defaultdict(list)
    for row in csv.DictReader(TABLE.read_text().splitlines()):
        box = np.array([[float(row[f"{end}_{axis}"]) for axis in "xyz"] for end in ("min", "max")])
        found[DATA / "scenes" / row["file"]] += [(row["label"], box)] if row["label"] else []
    return found


PIECES = pieces()
HOMES = [path for path in PIECES if path.parent.name == "apartment"]
ROOMS = [path for path in PIECES if path not in HOMES]
