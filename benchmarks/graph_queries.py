"""Queries about objects and relations, and characteristic objects, against the labelled boxes."""

from itertools import permutations

import numpy as np
from furniture import PIECES, ROOMS
from harness import OURS, WORK, run, show

import sceneseek
from sceneseek.experiments.measures import measure
from sceneseek.ontology.english import with_article
from sceneseek.ontology.vocabulary import OBJECT

HELD = {room: {label for label, _ in PIECES[room]} for room in ROOMS}
LABELS = sorted(set().union(*HELD.values()))
TOP = 5


def stands_on(upper, lower):
    """Its bottom is within 5 cm of the other's top, and its middle is over it."""
    middle = upper.mean(axis=0)[::2]
    over = (lower[0, ::2] <= middle).all() and (middle <= lower[1, ::2]).all()
    return over and abs(upper[0, 1] - lower[1, 1]) < 0.05


def questions():
    """By kind, each sentence with the rooms that satisfy it."""
    a = with_article
    kinds = {"with X": {}, "with X and without Y": {}, "X on Y": {}}
    for x in LABELS:
        kinds["with X"][f"a room with {a(x)}"] = {room for room in ROOMS if x in HELD[room]}
    for x, y in permutations(LABELS, 2):
        both = [room for room in ROOMS if {x, y} <= HELD[room]]
        only = {room for room in ROOMS if x in HELD[room] and y not in HELD[room]}
        if len(both) >= 2 and len(only) >= 2:
            kinds["with X and without Y"][f"a room with {a(x)} and without {a(y)}"] = only
    for room in ROOMS:
        for (x, upper), (y, lower) in permutations(PIECES[room], 2):
            if stands_on(upper, lower):
                kinds["X on Y"].setdefault(f"{a(x)} on {a(y)}", set()).add(room)
    return {
        kind: {t: r for t, r in asked.items() if 0 < len(r) < len(ROOMS)}
        for kind, asked in kinds.items()
    }


def average_precision(asked, gallery, method):
    relevant = []
    for text, rooms in asked.items():
        (found,) = sceneseek.search(text=text, library=gallery, top=len(ROOMS), method=method)
        relevant.append([result.path in map(str, rooms) for result in found.results])
    return measure(np.array(relevant)).AP


def characteristic(gallery):
    """For each class, the labels of highest lift by the table and by what was found."""
    classes = np.array([room.parent.name for room in ROOMS])
    true = np.array([[label in HELD[room] for label in LABELS] for room in ROOMS])
    for name in sorted({name for name in classes if (classes == name).sum() >= 3}):
        share, everywhere = true[classes == name].mean(axis=0), true.mean(axis=0)
        rows = [
            sceneseek.relate(object=x, class_=name, library=gallery).associations[0] for x in LABELS
        ]
        lifts = share / everywhere * (true[classes == name].sum(axis=0) >= 2)
        theirs = {LABELS[n] for n in np.argsort(-lifts, kind="stable")[:TOP]}
        ours = {
            row.object for row in sorted(rows, key=lambda row: -row.lift * (row.count >= 2))[:TOP]
        }
        theirs = {gallery.lexicon.meaning(label, OBJECT).name for label in theirs}
        error = np.mean(
            [abs(row.count / row.scenes - part) for row, part in zip(rows, share, strict=True)]
        )
        yield (
            name,
            f"{len(ours & theirs)} of {TOP}",
            error,
            ", ".join(sorted(theirs)),
            ", ".join(sorted(ours)),
        )


def main():
    run(*OURS, "index", *ROOMS, "--library", WORK / "rooms", "--ignore-names")
    gallery, rows = sceneseek.open_library(WORK / "rooms"), []
    for kind, asked in questions().items():
        ours, view = (
            average_precision(asked, gallery, method) for method in ("semantic", "cosine")
        )
        rows.append([kind, len(asked), ours, view, ours / view])
    show(["queries", "count", "AP", "view term alone", "ratio"], rows)
    labelled = ["--library", WORK / "labelled-rooms", "--ignore-names", "--labels", "folders"]
    run(*OURS, "index", *ROOMS, *labelled)
    rows = characteristic(sceneseek.open_library(WORK / "labelled-rooms"))
    show(["class", "in common", "mean error of P", "by the table", "as found"], rows)


if __name__ == "__main__":
    main()
