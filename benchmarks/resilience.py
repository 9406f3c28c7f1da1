"""Scenes saved in other ways, an index run that is killed again and again, and 5,000 files."""

import contextlib
import random
import shutil
import subprocess

import numpy as np
import trimesh
from harness import OURS, SCENES, WORK, run, show

import sceneseek
from sceneseek.indexing.library import opened

KILLS, FILES = 20, 5000
Z_UP = trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0])


def with_speck(scene):
    scene.add_geometry(trimesh.creation.box([0.01] * 3).apply_translation([10_000, 0, 0]))
    return scene


def far_away(scene):
    return scene.apply_translation([4e6, 300, -5e6])


CHANGES = {
    "obj.obj": lambda scene: scene,
    "ply.ply": lambda scene: trimesh.util.concatenate([coloured(m) for m in scene.dump()]),
    "z up.glb": lambda scene: scene.apply_transform(Z_UP),
    "millimetres.glb": lambda scene: scene.apply_scale(1000),
    "far away.glb": far_away,
    "speck.glb": with_speck,
    "all at once.glb": lambda s: far_away(with_speck(s).apply_transform(Z_UP).apply_scale(1000)),
}
BLENDER = """import bpy
for source, stem in {}:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    import numpy; numpy.bool = bool  # Blender 3.4's importer is older than Debian's NumPy
    bpy.ops.import_scene.gltf(filepath=source)
    bpy.ops.export_scene.fbx(filepath=stem + "/fbx.fbx", path_mode="COPY", embed_textures=True)
    bpy.ops.wm.save_as_mainfile(filepath=stem + "/blend.blend")
"""


def coloured(mesh):
    """A colour at each vertex: its texture's there, or its material's, from linear to sRGB."""
    if mesh.visual.kind == "texture":
        material, uv = mesh.visual.material, mesh.visual.uv
        colours = 255 * (material.main_color / 255) ** (1 / 2.2)
        if uv is not None and getattr(material, "baseColorTexture", None):
            colours = trimesh.visual.uv_to_color(uv, material.baseColorTexture)
        colours = np.broadcast_to(colours, (len(mesh.vertices), 4)).astype(np.uint8)
        mesh.visual = trimesh.visual.ColorVisuals(mesh, vertex_colors=colours)
    return mesh


def saved_otherwise(library):
    chosen = random.Random(1).sample(SCENES, 10)
    folders = [WORK / "saved" / str(n) for n in range(len(chosen))]
    for source, folder in zip(chosen, folders, strict=True):
        folder.mkdir(parents=True)
        for name, change in CHANGES.items():
            change(trimesh.load_scene(source)).export(folder / name)
    if blender := shutil.which("blender"):
        pairs = [(str(s), str(f)) for s, f in zip(chosen, folders, strict=True)]
        command = [blender, "-b", "--python-expr", BLENDER.format(pairs)]
        subprocess.run(command, env={"PATH": "/usr/bin"}, stdout=subprocess.DEVNULL, check=True)
    gallery, rows = sceneseek.open_library(library), []
    classes = [gallery.class_of(gallery.paths.index(str(source))) for source in chosen]
    for name in [*CHANGES, *["fbx.fbx", "blend.blend"] * bool(blender)]:
        files = [folder / name for folder in folders]
        found = sceneseek.search(*files, library=gallery, top=1)
        own = sum(f.results[0].path == str(s) for f, s in zip(found, chosen, strict=True))
        seen = sceneseek.inspect(*files, library=library)
        rows.append(
            [
                name.partition(".")[0],
                sum(i.class_ == c for i, c in zip(seen, classes, strict=True)),
                own,
            ]
        )
    show(["of ten scenes, saved as", "keep their class", "find their original first"], rows)


def records(library):
    with opened(library) as store:
        records = [(path, store.record(path)) for (path,) in store.rows("path")]
    return [
        (p, r.embeddings.tobytes(), [(o.label, o.box.tobytes()) for o in r.graph.objects])
        for p, r in records
    ]


def killed():
    index, moments, ended = [*OURS, "index", *SCENES[::6], "--library"], random.Random(0), 0
    whole = run(*index, WORK / "whole").seconds
    for _ in range(KILLS):
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [*index, WORK / "killed"],
                capture_output=True,
                timeout=moments.uniform(0, whole / 5),
            )
            ended += 1
            shutil.rmtree(WORK / "killed")
    run(*index, WORK / "killed")
    show(
        ["kills", "the same library"],
        [[KILLS - ended, str(records(WORK / "whole") == records(WORK / "killed"))]],
    )


def many_files():
    for number in range(FILES):
        (folder := WORK / "many" / str(number // 50)).mkdir(parents=True, exist_ok=True)
        shutil.copy(
            min(SCENES[:20], key=lambda path: path.stat().st_size), folder / f"scene {number}.glb"
        )
    runs = [
        run(*OURS, "index", WORK / "many", "--library", WORK / "many-library") for _ in range(2)
    ]
    show(
        [f"{FILES} copies of a scene", "seconds"],
        [["new", runs[0].seconds], ["unchanged", runs[1].seconds]],
    )


if __name__ == "__main__":
    run(*OURS, "index", *SCENES, "--library", WORK / "library", "--ignore-names")
    saved_otherwise(WORK / "library")
    killed()
    many_files()
