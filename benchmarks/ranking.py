"""Ranking quality through the command, beside the peer's; then with each part of the score off."""

import argparse
import tempfile
import zlib
from pathlib import Path

import numpy as np
from harness import DATA, OURS, PEER, SCENES, WORK, run, score, show

import sceneseek
from sceneseek import Semantic
from sceneseek.app.querying import queries
from sceneseek.retrieval.baselines.cosine import Cosine
from sceneseek.retrieval.ranking import scores_of

PICTURES = {kind: sorted(p for p in DATA.glob(f"{kind}/*/*")) for kind in ("photos", "sketches")}
CLASS_NAMES = sorted({scene.parent.name.replace("_", " ") for scene in SCENES})
PEER_LIBRARY = Path(tempfile.gettempdir(), "sceneseek-peer.npz")  # kept: it takes 15 minutes
VARIANTS = {
    "default": Semantic(),
    "class term off": Semantic(classes=0),
    "objects term off": Semantic(typical=0, shared=0, asked=0),
    "view term off": Semantic(view=0, sentence=0),
    "relations term off": Semantic(relations=0),
    "flat tree": Semantic(tree=0),
    "cosine": Cosine(),
}


def quality(lines):
    return score("ranking", DATA / "scenes", lines)


def held_out(lines):
    """Weights were chosen on the pictures whose names have an even checksum; these are the rest."""
    return [line for line in lines if zlib.crc32(Path(line["query"]).name.encode()) % 2]


def paths_only(lines):
    return [{**line, "results": [{"path": r["path"]} for r in line["results"]]} for line in lines]


def through_commands(folder, with_peer):
    everything = ["--library", folder, "--top", 9999, "--json"]
    found = {
        kind: run(*OURS, "search", *files, *everything).lines for kind, files in PICTURES.items()
    }
    found["class names"] = [
        run(*OURS, "search", "--text", n, *everything).lines[0] for n in CLASS_NAMES
    ]
    if with_peer and not PEER_LIBRARY.exists():
        run(*PEER, "index", *SCENES, "--library", PEER_LIBRARY)
    rows = []
    for kind, lines in found.items():
        ours = quality(lines := paths_only(lines))
        row = [kind, ours["queries"], ours["NN"], ours["AP"], "", "", ""]
        if kind in PICTURES:
            row[4] = quality(held_out(lines))["AP"]
        if kind in PICTURES and with_peer:
            peer = run(*PEER, "search", *PICTURES[kind], "--library", PEER_LIBRARY, "--top", 9999)
            row[5:] = map(quality(peer.lines).get, ("NN", "AP"))
        rows.append(row)
    show(["queries", "count", "NN", "AP", "AP, held-out half", "peer NN", "peer AP"], rows)


def with_parts_off(gallery):
    asked = {kind: list(queries(files, None, None, gallery)) for kind, files in PICTURES.items()}
    asked["class names"] = [q for name in CLASS_NAMES for q in queries([], None, name, gallery)]
    random, views = np.random.default_rng(0), []
    for number, scene in enumerate(gallery.paths):
        rendered = sceneseek.render(scene, out=WORK / "views" / str(number), seed=7)
        views.append(rendered.views[random.integers(len(rendered.views))].path)
    new_views = list(queries(views, None, None, gallery))
    rows = []
    for name, method in VARIANTS.items():

        def order(query, method=method):
            return np.argsort(-scores_of(method.terms(query, gallery), gallery), kind="stable")

        def line(query):
            return {
                "query": query.name,
                "results": [{"path": gallery.paths[n]} for n in order(query)],
            }

        own_first = np.mean([order(query)[0] == n for n, query in enumerate(new_views)])
        rows.append([name, *(quality(map(line, some))["AP"] for some in asked.values()), own_first])
    show(["AP", *asked, "new camera: own scene first"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true", help="the peer takes about 20 minutes")
    with_peer = not parser.parse_args().no_peer
    run(*OURS, "index", DATA / "scenes", "--library", WORK / "library", "--ignore-names")
    through_commands(WORK / "library", with_peer)
    with_parts_off(sceneseek.open_library(WORK / "library"))
