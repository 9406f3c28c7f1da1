"""The SHREC'14 methods: their AP on the object data, and a query's time among 8,987 models."""

import argparse
import json
import os
import sys
import time
from dataclasses import replace

import numpy as np
from harness import CACHE, DATA, OURS, WORK, corpus, run, show
from threadpoolctl import threadpool_limits

from sceneseek.experiments.running import unlabelled
from sceneseek.retrieval.method import Training
from sceneseek.retrieval.methods import METHODS, method_named
from sceneseek.retrieval.ranker import Ranker
from sceneseek.retrieval.ranking import scores_of
from sceneseek.semantic.rows import Rows

SIDES = "objects/sketches", "objects/models"
NAMES = [name for name in list(METHODS)[list(METHODS).index("bf-fgalif") :] if name != "cdmr3"]
UNCUT = {"ophog-whole": "ophog", "bof-jesc-fv-whole": "bof-jesc-fv"}
DENSE = {"cdmr-dense.edges": 1000}
MODELS, QUERIES, CHANGED = 8987, 3, 0.1
# Table 2's seconds per query, and the cores of the machine where it does not say "single thread".
PAPER = {
    "bf-fgalif": (1.82, 1),
    "cdmr": (3742.15, 1),
    "sbr-vc": (27.49, 12),
    "sbr-vc-half": (15.16, 12),
    "ophog": (23.85, 12),
    "scmr-ophog": (25.67, 12),
    "bof-jesc": (6.10, 1),
    "bof-jesc-fv": (6.10, 1),
}


def quality():
    methods = ["drf", "semantic", *NAMES, "cdmr-dense=cdmr", *map("=".join, UNCUT.items())]
    options = DENSE | {f"{name}.dimensions": 0 for name in UNCUT}
    changes = [f"--set={key}={value}" for key, value in options.items()]
    sides = ["--queries", DATA / SIDES[0], "--targets", DATA / SIDES[1], "--cache", CACHE]
    print(
        run(
            *OURS,
            "benchmark",
            *sides,
            "--methods",
            ",".join(methods),
            *changes,
            "--out",
            WORK / "out",
        ).output
    )


def perturbed(rows, random):
    """Numbers get noise. Of words and counts, a tenth take another value of the same view's."""
    if rows.dtype.kind == "f":
        return rows * (1 + CHANGED * random.standard_normal(rows.shape, np.float32))
    return np.where(random.random(rows.shape) < CHANGED, random.permuted(rows, axis=1), rows)


def query_time(name):
    """From a sketch's file to its ranking, on one core, with nothing of the sketch cached."""
    data, method, random = corpus(*SIDES), method_named(name), np.random.default_rng(0)
    gallery, examples = data.gallery, map(unlabelled, (data.queries, data.targets))
    weights = method.train(Training(*examples, data.classes, gallery.prototypes, gallery.settings))
    real, copies = method.describe_scenes(data.targets, weights), np.arange(MODELS) % len(gallery)
    descriptors = Rows.of([perturbed(real[n], random) for n in copies])
    ranker, seconds = Ranker.of(name, method, gallery.subset(copies), (), weights, descriptors), []
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with threadpool_limits(1):
        for number in random.choice(len(data.asked), 1 + QUERIES):
            start, query = time.perf_counter(), replace(data.asked[number], stamp="")
            np.argsort(-scores_of(method.terms(ranker.seen(query), ranker.gallery), ranker.gallery))
            seconds.append(time.perf_counter() - start)
    print(json.dumps([seconds[0], np.mean(seconds[1:])]))


def speed():
    rows = []
    for name, (seconds, cores) in PAPER.items():
        child = run(sys.executable, __file__, "--child", name)
        first, ours = child.lines[0]
        rows.append(
            [name, first, ours, seconds / ours, cores * seconds / ours, round(child.megabytes)]
        )
    show(["method", "first query, s", "query, s", "x paper", "x paper, per core", "MB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["quality", "speed"], help="default: both")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.child:
        query_time(asked.child)
    for part in [] if asked.child else [quality, speed]:
        if asked.part in (None, part.__name__):
            part()
