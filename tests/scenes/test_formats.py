import base64
import json
import os
import shutil
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from sceneseek import SceneSeekError
from sceneseek.scenes import loading
from sceneseek.scenes.camera import Camera
from sceneseek.scenes.formats.side_files import SideFiles
from sceneseek.scenes.loading import load_scene
from sceneseek.scenes.planning import planned
from sceneseek.scenes.renderer import Renderer

# Triangles, whether it is textured, and the file's up axis.
SAMPLES = {
    "3ds/jeep1.3ds": (2032, True, 2),
    "dae_cafe/meshes/cafe.dae": (17089, True, 2),
    "dae_office/meshes/willowgarage_visual.dae": (6862, True, 2),
    "fbx_ascii/jeep1.fbx": (2032, True, 1),
    "glb_draco/scene-draco.glb": (175648, True, 1),
    "glb_meshopt/Duck-vp-12-vt-12-vn-12.glb": (4212, True, 1),
    "glb_meshopt/pirate.glb": (5010, False, 1),
    "glb_webp/room-transformed.glb": (47402, True, 1),
    "gltf_bin/CesiumMilkTruck.gltf": (3624, True, 1),
    "gltf_specgloss/CesiumMilkTruck.gltf": (3624, True, 1),
    "kmz/Box.kmz": (12, False, 2),
    "kmz/smart.kmz": (1712, False, 2),
    "obj_backslash/spider.obj": (1312, True, 1),
    "obj_textured/male02.obj": (5004, True, 1),
    "off/Wuson.off": (3732, False, 1),
    "ply/dolphins_colored.ply": (1689, False, 1),
    "skp/Untitled.skp": (18677, False, 2),
    "skp/capilla_quiroz_v17.skp": (591, True, 2),
    "stl/Spider_binary.stl": (1312, False, 2),
    "usdz/CapturedRoom.usdz": (542, False, 1),
    "usdz/CesiumMan.usdz": (4672, True, 1),
}
QUAD = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
USD_CUBE = '#usda 1.0\n(defaultPrim = "a")\ndef Cube "a" {}\n'


def gltf(nodes, values=(), **parts):
    """One triangle as mesh 0, and `values` as accessor 1."""
    data = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], *values], "<f4").tobytes()
    arrays = [{"count": 3}, {"count": len(values), "byteOffset": 36}]
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", **a} for a in arrays
            ],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"uri": f"data:;base64,{base64.b64encode(data).decode()}"}],
            **parts,
        }
    )


def loaded(path, textures=()):
    side_files = SideFiles(path, textures)
    return load_scene(path, side_files), side_files.warnings()


def paint(path, colour="red"):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (4, 4), colour).save(path)


@pytest.mark.parametrize("name", SAMPLES)
def test_files_from_real_tools(data, name):
    (scene, warnings), (triangles, textured, up) = loaded(data / "formats" / name), SAMPLES[name]
    assert (len(scene.faces), scene.surfaces.textured.any(), warnings) == (triangles, textured, [])
    assert scene.to_file[:3, 1].argmax() == up
    renderer = Renderer(scene)
    assert max((renderer.view(c, 32).face >= 0).mean() for c in planned(renderer).cameras) > 0.03


@pytest.mark.parametrize(
    "names",
    [
        ("gltf_bin/CesiumMilkTruck.gltf", "gltf_specgloss/CesiumMilkTruck.gltf"),
        ("3ds/jeep1.3ds", "fbx_ascii/jeep1.fbx"),
    ],
)
def test_one_model_looks_the_same_in_two_formats(data, names):
    camera = Camera(np.array([2.0, 0, 0]), 90, 0)
    first, second = (
        Renderer(load_scene(data / "formats" / n)).view(camera, 64).pixels for n in names
    )
    assert first.std() > 20 and abs(first.astype(int) - second).mean() < 2


def test_instances_are_placed_and_collision_meshes_are_not(tmp_path):
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}
    nodes = [{"children": [1, 2], "rotation": [0, 0, 0.5**0.5, 0.5**0.5]}]
    nodes += [{"mesh": 0, "extensions": instances}, {"mesh": 0, "name": "UCX_Wall"}]
    (tmp_path / "a.gltf").write_text(gltf(nodes, [[0, 0, 0], [1, 0, 1]]))
    scene = load_scene(tmp_path / "a.gltf", up="-z")
    assert len(scene.faces) == 2 and scene.to_file[2, 1] < 0
    assert np.allclose(scene.in_file(scene.box), [[-1, 0, 0], [0, 2, 1]])


@pytest.fixture(scope="module")
def from_blender(blender, tmp_path_factory):
    """A textured cube, a copy beside it, a loose edge, and a script that runs on loading."""
    folder = tmp_path_factory.mktemp("blender")
    paint(folder / "textures/red.png")
    blender(f"""
folder, cube = {str(folder)!r}, bpy.data.objects["Cube"]
tree = cube.active_material.node_tree
picture = tree.nodes.new("ShaderNodeTexImage")
picture.image = bpy.data.images.load(folder + "/textures/red.png")
tree.links.new(picture.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
bpy.context.collection.objects.link(copy := cube.copy())
copy.location.x = 3
wire = bpy.data.meshes.new("wire")
wire.from_pydata([(0, 0, 0), (0, 0, 1)], [(0, 1)], [])
bpy.context.collection.objects.link(bpy.data.objects.new("wire", wire))
script = bpy.data.texts.new("run.py")
script.write(f"open('{{folder}}/ran', 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=folder + "/beside.blend")
bpy.ops.export_scene.fbx(filepath=folder + "/inside.fbx", path_mode="COPY", embed_textures=True)
bpy.ops.export_scene.fbx(filepath=folder + "/wire.fbx", use_mesh_edges=True)
picture.image.pack()
bpy.ops.wm.save_as_mainfile(filepath=folder + "/inside.blend", compress=True)
""")
    return folder


@pytest.mark.parametrize("name", ["beside.blend", "inside.blend", "inside.fbx"])
def test_what_blender_saves(from_blender, tmp_path, name):
    file = (
        Path(shutil.copy(from_blender / name, tmp_path))
        if "inside" in name
        else from_blender / name
    )
    scene, warnings = loaded(file)
    assert (len(scene.faces), warnings) == (24, [])
    assert np.ptp(scene.box, axis=0) == pytest.approx([1, 0.4, 0.4], abs=1e-4)
    red, *others = Renderer(scene).view(Camera(np.array([0.3, 0, 2]), 0, 0), 9).pixels[4, 4]
    assert red > 100 > max(others)
    assert not (from_blender / "ran").exists()


def test_an_fbx_with_loose_edges_says_what_to_do(from_blender):
    with pytest.raises(SceneSeekError, match="Export it without them"):
        load_scene(from_blender / "wire.fbx")


def test_without_blender_its_files_are_skipped_by_name(cli, tmp_path, monkeypatch):
    (tmp_path / "a.blend").write_text("BLENDER")
    monkeypatch.setenv("SCENESEEK_BLENDER", str(tmp_path / "absent"))
    loading.LOADERS.end_all()
    (line,) = cli("index", tmp_path, "--library", tmp_path / "lib", "--json").lines
    loading.LOADERS.end_all()
    assert "needs Blender" in line["skipped"][0]["reason"] and not line["failed"]


def test_a_download_with_a_zip_inside(tmp_path):
    paint(tmp_path / "Wall.png")
    with zipfile.ZipFile(tmp_path / "inner.zip", "w") as inner:
        inner.writestr("room.obj", QUAD)
        inner.writestr("room.stl", "the same in another format")
        inner.writestr("shed.stl", "another scene")
        inner.writestr("a.mtl", "newmtl m\nmap_Kd -s 1 1 1 C:\\work\\wall.png\n")
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as outer:
        outer.write(tmp_path / "inner.zip", "source/inner.zip")
        outer.write(tmp_path / "Wall.png", "textures/Wall.png")
        outer.writestr("../../escaped.mtl", "")
    (tmp_path / "Wall.png").unlink()
    scene, (warning,) = loaded(tmp_path / "download.zip")
    assert scene.surfaces.textured.any() and "Unzip it to index shed.stl too" in warning
    assert sorted(file.name for file in tmp_path.iterdir()) == ["download.zip", "inner.zip"]


@pytest.mark.parametrize(
    ("where", "name", "found"),
    [
        ("model/scenes/Maps/a b.png", "maps\\A%20B.PNG", True),
        ("model/textures/a.png", "D:/old/a.png", True),
        ("model/materials/textures/a.png", "a.png", True),
        ("model/private/a.png", "../private/a.png", False),
        ("model/scenes/.hidden/a.png", ".hidden/a.png", False),
        ("far/textures/a.png", "../../far/textures/a.png", False),
        ("far/a.png", "{tmp}/far/a.png", False),
        ("far/a.png", "https://example.invalid/a.png", False),
    ],
)
def test_where_a_scene_may_find_a_texture(tmp_path, where, name, found):
    paint(tmp_path / where)
    (folder := tmp_path / "model/scenes").mkdir(parents=True, exist_ok=True)
    (folder / "a.obj").write_text(QUAD)
    (folder / "a.mtl").write_text(f"newmtl m\nmap_Kd {name.format(tmp=tmp_path)}\n")
    scene, warnings = loaded(folder / "a.obj")
    assert (scene.surfaces.textured.any(), not warnings) == (found, found)
    assert loaded(folder / "a.obj", [tmp_path])[0].surfaces.textured.any()


def test_a_scene_cannot_pull_in_other_files(tmp_path):
    (folder := tmp_path / "scenes").mkdir()
    for file in (tmp_path / "private.bin", folder / "diary.txt"):
        file.write_bytes(np.eye(3, dtype="<f4").tobytes())
    (folder / "link.bin").symlink_to(tmp_path / "private.bin")
    for uri in ("../private.bin", "diary.txt", "link.bin"):
        (folder / "a.gltf").write_text(gltf([{"mesh": 0}], buffers=[{"uri": uri}]))
        with pytest.raises(SceneSeekError, match=f"side file {uri} is missing"):
            load_scene(folder / "a.gltf")
    for file in (tmp_path / "private.usda", folder / "part.usda"):
        file.write_text(USD_CUBE)
    parts = [
        f'def "{n[-9:-5]}" (references = @{n}@) {{}}' for n in ("part.usda", "../private.usda")
    ]
    (folder / "a.usda").write_text("\n".join(["#usda 1.0", *parts]))
    scene, (warning,) = loaded(folder / "a.usda")
    assert len(scene.faces) == 12 and "private.usda" in warning


def test_a_damaged_texture_costs_only_itself(tmp_path):
    (tmp_path / "a.obj").write_text(QUAD)
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd a.png\n")
    (tmp_path / "a.png").write_text("%!PS-Adobe")
    scene, (warning,) = loaded(tmp_path / "a.obj")
    assert len(scene.faces) == 2 and "cannot be decoded: a.png" in warning


def test_usd_instances_and_hidden_parts(tmp_path):
    (tmp_path / "a.usda").write_text(
        """#usda 1.0
(upAxis = "Z")
class "Shape" { def Cube "c" {} }
def "one" (instanceable = true; inherits = </Shape>) {}
def Sphere "hidden" { token visibility = "invisible" }
def PointInstancer "many" {
    rel prototypes = </many/c>
    int[] protoIndices = [0, 0]
    point3f[] positions = [(3, 0, 0), (6, 0, 0)]
    def Cube "c" {}
}
""".replace("{ ", "{\n").replace(" }", "\n}")
    )
    scene = load_scene(tmp_path / "a.usda")
    assert len(scene.faces) == 36 and np.allclose(scene.in_file(scene.box), [[-1] * 3, [7, 1, 1]])


def bomb(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.obj", QUAD)
        archive.filelist[0].file_size = 3 * 10**9


def onion(path):
    path.write_text(QUAD)
    for name in ("a.obj", "a.zip", "a.zip", "a.zip"):
        inside = path.read_bytes()
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, inside)


def sparse_stl(path):
    path.write_bytes(bytes(80) + struct.pack("<I", 30_000_000))
    os.truncate(path, 84 + 50 * 30_000_000)


LAUGHS = [{"children": [n + 1] * 10} for n in range(9)] + [{"mesh": 0}]
CHAIN = [{"children": [n + 1]} for n in range(50_000)] + [{"mesh": 0}]
PLY = "ply\nformat ascii 1.0\nelement face 900000000\nend_header\n"


@pytest.mark.parametrize(
    ("name", "make", "says"),
    [
        ("a.gltf", lambda path: path.write_text(gltf(LAUGHS)), "1,000,000,000 triangles"),
        ("a.gltf", lambda path: path.write_text(gltf(CHAIN)), "nest deeper"),
        ("a.gltf", lambda path: path.write_text(gltf([{"children": [0]}])), "form a loop"),
        ("a.ply", lambda path: path.write_text(PLY), "the limit is 20,000,000"),
        ("a.stl", sparse_stl, "the limit is 20,000,000"),
        ("a.zip", bomb, "bytes when unpacked"),
        ("a.zip", onion, "levels of archives"),
        ("a.glb", os.mkfifo, "empty"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, name, make, says):
    make(tmp_path / name)
    with pytest.raises(SceneSeekError, match=says):
        load_scene(tmp_path / name)


def test_nesting_up_to_the_limit_is_read(tmp_path):
    (tmp_path / "a.gltf").write_text(gltf([*CHAIN[:999], {"mesh": 0}]))
    assert len(load_scene(tmp_path / "a.gltf").nodes[0]) == 1000


@pytest.mark.parametrize(
    ("fault", "says"), [("os.abort()", "crashed"), ("time.sleep(99)", "too long")]
)
def test_a_reader_that_crashes_or_hangs_costs_one_file(demo, tmp_path, monkeypatch, fault, says):
    (tmp_path / "assimp_py.py").write_text(
        "import os, time\nfrom sceneseek.scenes.formats import limits\n"
        f"limits.SECONDS = 0.2, 0\nlimits.allowance.add(0)\n{fault}"
    )
    (tmp_path / "a.fbx").write_text("FBX")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    loading.LOADERS.end_all()
    with pytest.raises(SceneSeekError, match=says):
        load_scene(tmp_path / "a.fbx")
    monkeypatch.undo()
    assert len(load_scene(demo / "scenes/castle.glb").faces)
