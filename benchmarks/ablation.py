"""DRF with one part changed at a time, at 1, 5 and all labels per class, over 5 seeds."""

import logging
import multiprocessing
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import torch
from harness import corpus, show
from threadpoolctl import threadpool_limits

from sceneseek.experiments.comparison import ranked
from sceneseek.experiments.measures import average_precisions
from sceneseek.experiments.protocol import protocol_for
from sceneseek.experiments.running import run
from sceneseek.experiments.significance import LEVEL, paired_p
from sceneseek.retrieval.methods import method_named
from sceneseek.runtime.device import cores

KINDS, SHOTS, SEEDS = ("photos", "sketches"), (1, 5, None), range(5)
DEAF = {"tau": 1e12}  # the target is then the classifier's own belief, sharpened
# A method, its options, the detector and the cameras. Each is tested against the last "λ = 1".
VARIANTS = {
    "drf, λ = 1": ("drf-ce", {}, None, None),
    "drf": ("drf", {}, None, None),
    "belief without objects": ("drf", DEAF, None, None),
    "objects without belief": ("drf", {"beta": 0, "tau": 0.1}, None, None),
    "shuffled relatedness": ("drf", {"relatedness": "shuffled"}, None, None),
    "YOLO alone": ("drf", {"objects": "yolo"}, None, None),
    "region labels alone": ("drf", {}, "none", None),
    "no vote": ("drf", {"vote": "none"}, None, None),
    "paper cameras": ("drf", {}, None, "paper"),
    "drf-vgg16, λ = 1": ("drf-vgg16-ce", {}, None, None),
    "drf-vgg16": ("drf-vgg16", {}, None, None),
    "drf-vgg16, belief without objects": ("drf-vgg16", DEAF, None, None),
}
loaded = cache(corpus)


def on_one_core():
    threadpool_limits(1)
    torch.set_num_threads(1)
    logging.getLogger("sceneseek").setLevel(logging.ERROR)


def precisions(job):
    """(seeds, queries), and the queries' classes."""
    variant, kind, shots = job
    name, options, *settings = VARIANTS[variant]
    data, rows = loaded(kind, "scenes", *settings), []
    for seed in SEEDS:
        protocol = protocol_for(data, 5, seed, shots)
        with tempfile.TemporaryDirectory() as progress:
            scores = run(name, method_named(name, options), data, protocol, Path(progress)).whole
        order = ranked(scores, protocol.queries, protocol.targets, protocol).targets
        labels = protocol.query_labels[protocol.queries]
        rows.append(average_precisions(protocol.target_labels[order] == labels[:, None]))
    return np.array(rows), labels


if __name__ == "__main__":
    for kind, (_, _, *settings) in product(KINDS, VARIANTS.values()):
        loaded(kind, "scenes", *settings)
    jobs = list(product(VARIANTS, KINDS, SHOTS))
    with multiprocessing.get_context("spawn").Pool(cores(), on_one_core) as pool:
        found = dict(zip(jobs, pool.map(precisions, jobs, chunksize=1), strict=True))
    rows = []
    for variant in VARIANTS:
        if variant.endswith("λ = 1"):
            twin = variant
        rows.append([variant])
        for setting in product(KINDS, SHOTS):
            (own, labels), (base, _) = found[variant, *setting], found[twin, *setting]
            gains = (own - base).mean(axis=0)
            marks = "*" * sum(paired_p(gains, clusters) < LEVEL for clusters in (None, labels))
            rows[-1].append(f"{own.mean():.3f} ±{own.mean(axis=1).std(ddof=1):.3f}{marks}")
    show(
        ["AP ± deviation over seeds", *(f"{k} {n or 'all'}" for k, n in product(KINDS, SHOTS))],
        rows,
    )
    print("Against λ = 1, p < 0.05: * over queries or over classes, ** over both.")
