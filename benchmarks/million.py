"""A million scenes beside a hundred: time, memory, and how much of the exact top 10 is found.

The records are varied from the real scenes' (see varied.py). It needs 13 GB of disk and 11 GB of
memory.
"""

import argparse
import random
import resource
import shutil
import time
from pathlib import Path

import httpx
import numpy as np
from harness import DATA, OURS, SCENES, WORK, best, real_library, run, show
from varied import vary
from web import serving

import sceneseek
from sceneseek.app.querying import queries
from sceneseek.indexing.catalogue import FOLDER
from sceneseek.retrieval.ranking import rank
from sceneseek.retrieval.shortlist import exact_shortlists

TOP = 10
SENTENCES = {
    "place names": [f"a {name}" for name in ("bathroom", "forest", "street", "barn", "classroom")]
    + ["an office", "a mountain", "a harbour", "a dining room", "a church"],
    "objects and relations": [
        "a living room with a sofa and a television",
        "a bedroom without a wardrobe",
        "a plant on a table",
        "six chairs",
        "a kitchen with a refrigerator next to a stove",
        "a room with a mirror above a sink",
        "an appliance",
        "a street with a car and no tree",
        "a fireplace",
        "a bookcase and two lamps",
    ],
    "free text": [
        "dark and gloomy",
        "bright yellow paint",
        "a place to relax by the sea",
        "medieval ruins on a hill",
        "minimalist white interior",
        "autumn colours",
        "a crowded modern city at noon",
        "somewhere to park a plane",
        "checkered floor tiles",
        "low poly cartoon landscape",
    ],
}


def asked():
    """By kind, each query as `search` takes it."""
    draw, found = random.Random(11), {k: [{"text": t} for t in v] for k, v in SENTENCES.items()}
    for kind in ("photos", "sketches"):
        found[kind] = [
            {"image": file} for file in draw.sample(sorted(DATA.glob(f"{kind}/*/*")), 15)
        ]
    views = (sceneseek.render(s, out=WORK / s.stem, seed=9).views for s in draw.sample(SCENES, 10))
    return found | {"new views": [{"image": Path(draw.choice(own).path)} for own in views]}


def images(query):
    return [query["image"]] if "image" in query else []


def timed(search, libraries, query):
    """Once, so that nothing is cached for this very query. Each library goes first in turn."""
    found = {}
    for name in sorted(libraries, reverse=bool(len(str(query)) % 2)):
        start = time.perf_counter()
        paths = search(libraries[name], query)
        found[name] = paths, 1000 * (time.perf_counter() - start)
    return found["large"][0], found["small"][1], found["large"][1]


def in_python(library, query):
    (found,) = sceneseek.search(*images(query), text=query.get("text"), library=library, top=TOP)
    return {result.path for result in found.results}


def by_web(client, query):
    body = query["image"].read_bytes() if "image" in query else None
    answer = client.request(
        "POST" if body else "GET", "/api/search", content=body, params={} if body else query
    )
    return {result["path"] for result in answer.json()["results"]}


def exact_tops(library, everything):
    method, allowed = sceneseek.Semantic(), np.ones(len(library), bool)
    seen = [next(queries(images(q), None, q.get("text"), library)) for q in everything]
    parts = map(library.part, exact_shortlists(seen, library, method, allowed, TOP))
    for query, part in zip(seen, parts, strict=True):
        yield {
            result.path for result in rank(query, part, method, allowed[: len(part)], TOP).results
        }


def warm(interface, search, libraries, kinds):
    for library in libraries.values():
        for query in {"text": "a castle"}, {"image": min(DATA.glob("coco/*.jpg"))}:
            search(library, query)
    return {(interface, kind): [timed(search, libraries, q) for q in kinds[kind]] for kind in kinds}


def summary(timings, exact):
    paths, small, large = zip(*timings, strict=True)
    recall = np.mean([len(ours & best) / TOP for ours, best in zip(paths, exact, strict=True)])
    times = [f"{np.mean(milliseconds):.0f}" for milliseconds in (small, large)]
    return [*times, f"{sum(large) / sum(small):.2f}", f"{recall:.1%}"]


def main(count, blend, noise, folder):
    real, kinds = real_library(), asked()
    folders = {
        "small": vary(real, WORK / "small", 100, blend, noise),
        "large": folder or WORK / "large",
    }
    if not folders["large"].exists():
        vary(real, folders["large"], count, blend, noise, seed=1)
    shutil.rmtree(folders["large"] / FOLDER, ignore_errors=True)
    photo, rows = kinds["photos"][0]["image"], []
    jobs = {
        "search, writing the catalogue": (run, "search", "a zoo"),
        "search a sentence": (best, "search", "a bedroom with a desk"),
        "search a photo": (best, "search", photo),
        "tree": (best, "tree"),
        "relate --class kitchen": (best, "relate", "--class", "kitchen"),
    }
    for name, (how, *job) in jobs.items():
        runs = [how(*OURS, *job, "--library", at) for at in folders.values()]
        rows.append([name, *(f"{one.seconds:.2f}" for one in runs), f"{runs[1].megabytes:.0f}"])
    show(["cold command", "seconds: 100", f"{count:,}", "MB"], rows)

    libraries = {name: sceneseek.open_library(at) for name, at in folders.items()}
    timings = warm("Python", in_python, libraries, kinds)
    with serving(folders["small"]) as (_, small), serving(folders["large"]) as (server, large):
        sites = {"small": small, "large": large}
        clients = {
            n: httpx.Client(base_url=at, trust_env=False, timeout=60) for n, at in sites.items()
        }
        timings |= warm("web", by_web, clients, kinds)
        served = server.memory_info().rss / 2**20
    tops = exact_tops(libraries["large"], [query for own in kinds.values() for query in own])
    exact = {kind: [next(tops) for _ in own] for kind, own in kinds.items()}
    rows = [[*key, *summary(own, exact[key[1]])] for key, own in timings.items()]
    show(["warm", "queries", "ms: 100", f"{count:,}", "ratio", "of the exact top 10"], rows)
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nPeak MB: {own:.0f} for Python, the exact pass included; {served:.0f} for the server.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--blend", type=float, default=0.5, help="see varied.py")
    parser.add_argument("--noise", type=float, default=0.2)
    parser.add_argument("--folder", type=Path, help="keep the large library here, or use it again")
    main(**vars(parser.parse_args()))
