"""Ten times the triangles, the files or the queries: what each costs, through the command."""

import argparse
import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import trimesh
from harness import DATA, OURS, SCENES, WORK, real_library, run, show

FORMATS = ("glb", "ply", "stl", "obj")


def town(triangles):
    """Real scenes' meshes, side by side on a grid, with no instancing."""
    draw, meshes, total = random.Random(2), [], 0
    parts = [trimesh.load(scene).to_mesh() for scene in draw.sample(SCENES, 12)]
    while total < triangles:
        part = parts[len(meshes) % len(parts)]
        place = np.array([len(meshes) % 16, 0, len(meshes) // 16]) * 1.1
        vertices = (part.vertices - part.bounds[0]) / part.extents.max() + place
        meshes.append(trimesh.Trimesh(vertices, part.faces[: triangles - total], process=False))
        total += len(meshes[-1].faces)
    return trimesh.Scene(meshes)


def terrain(triangles):
    """One connected surface, as a scan is."""
    side = round((triangles / 2) ** 0.5) + 1
    x, z = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j]
    y = 0.1 * np.sin(7 * x) * np.cos(5 * z) + 0.01 * np.sin(60 * x + 45 * z)
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, 1, side, 1, side + 1, side])).reshape(-1, 3)
    return trimesh.Trimesh(np.stack([x, y, z], axis=-1).reshape(-1, 3), faces, process=False)


def write(build, triangles, file):
    build(triangles).export(file)


def pair(name, runs):
    small, large = runs
    times = [f"{one.seconds:.1f}" for one in runs]
    return [
        name,
        *times,
        f"{large.seconds / small.seconds:.1f}x",
        *(f"{r.megabytes:.0f}" for r in runs),
    ]


def indexed(*paths):
    library = WORK / f"library{random.getrandbits(32)}"
    return run(*OURS, "index", *paths, "--library", library, "--ignore-names")


def by_triangles():
    for build, suffix in [(town, "glb"), *((terrain, suffix) for suffix in FORMATS)]:
        runs = []
        for triangles in (10**6, 10**7):
            with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts at its parent's
                apart.submit(write, build, triangles, file := WORK / f"large.{suffix}").result()
            runs.append(indexed(file))
            file.unlink()
        yield pair(f"index 1 and 10 million triangles: {build.__name__}, {suffix}", runs)


def by_files():
    yield pair("index 19 and 190 scenes", [indexed(*SCENES[::10]), indexed(*SCENES)])
    first, again = [], []
    for count in (5000, 50_000):
        folder = WORK / f"copies{count}"
        for number in range(count):
            (folder / str(number // 500)).mkdir(parents=True, exist_ok=True)
            file = folder / str(number // 500) / f"{number}.off"
            file.write_text("OFF\n4 2 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 1 2\n3 0 1 3\n")
        for runs in (first, again):
            runs.append(run(*OURS, "index", folder, "--library", WORK / f"of{count}"))
    yield pair("index 5,000 and 50,000 copies", first)
    yield pair("index them again, unchanged", again)


def by_queries():
    photos, library = random.Random(4).sample(sorted(DATA.glob("photos/*/*")), 1000), real_library()
    runs = [run(*OURS, "search", *photos[:count], "--library", library) for count in (100, 1000)]
    yield pair("search 100 and 1,000 photos", runs)


if __name__ == "__main__":
    parts = {"triangles": by_triangles, "files": by_files, "queries": by_queries}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    rows = [row for name, part in parts.items() if only in (None, name) for row in part()]
    show(["job", "seconds", "at 10x", "ratio", "MB", "at 10x"], rows)
