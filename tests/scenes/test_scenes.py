import numpy as np
import pytest
import trimesh
from PIL import Image, ImageOps

from sceneseek import SceneSeekError
from sceneseek.scenes.camera import Camera
from sceneseek.scenes.formats.mesh import Contents
from sceneseek.scenes.loading import load_scene
from sceneseek.scenes.pictures import read_picture
from sceneseek.scenes.planning import planned
from sceneseek.scenes.renderer import Renderer
from sceneseek.scenes.scene import assemble
from sceneseek.scenes.solids import Model

WALL = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
WALL += "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


@pytest.mark.parametrize("suffix", ["obj", "ply", "stl", "off"])
def test_each_format_gives_the_same_scene(demo, tmp_path, suffix):
    original = load_scene(demo / "scenes/windmill.glb")
    trimesh.load_scene(demo / "scenes/windmill.glb").to_mesh().export(tmp_path / f"a.{suffix}")
    copy = load_scene(tmp_path / f"a.{suffix}")
    assert len(copy.faces) == len(original.faces)
    assert np.allclose(copy.in_file(copy.box), original.in_file(original.box), atol=1e-4)


def test_a_texture_is_found_upright_and_cut_out(tmp_path):
    texture = np.zeros((8, 8, 4), np.uint8)
    texture[:4, :4], texture[4:] = (255, 0, 0, 255), (0, 255, 0, 255)
    (tmp_path / "textures").mkdir()
    Image.fromarray(texture).save(tmp_path / "textures/Wall.png")
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd C:\\work\\wall.PNG\n")
    (tmp_path / "a.obj").write_text(WALL)
    scene = load_scene(tmp_path / "a.obj")
    upright = scene.from_file(np.array([[0.5, 0.5, 1.4]]))[0]
    camera = Camera(upright, 0, 0) if upright[2] > 1 else Camera(upright, 0, 90)
    view = Renderer(scene).view(camera, 16)
    assert (view.pixels[4, 4].argmax(), view.pixels[12, 8].argmax()) == (0, 1)
    assert view.face[4, 12] == -1


def test_closed_rooms_are_seen_from_inside_and_the_rest_from_outside(demo):
    def inside(name):
        return sum(
            c.inside for c in planned(Renderer(load_scene(demo / f"scenes/{name}.glb"))).cameras
        )

    assert [inside(name) for name in ("bedroom", "classroom", "forest", "windmill")] == [3, 3, 0, 0]


def test_a_speck_a_ground_plane_and_a_far_origin_do_not_ruin_the_view():
    model = Model().part("hut", (1e7, 0, 1e7)).box((4, 3, 4), (0, 0, 0), (1, 0, 0))
    model.cone((3, 0), 2, (0, 3, 0), (1, 0, 0)).box((0.01,) * 3, (1e4, 0, 0), (1, 0, 0))
    scene = assemble(Contents(model.box((500, 0.01, 500), (0, -0.01, 0), (0, 1, 0)).meshes))
    assert np.ptp(scene.in_file(scene.box), axis=0).max() < 7


@pytest.mark.parametrize("content", [b"", b"glTF" + bytes(40), b"{}"])
def test_a_damaged_scene_is_named(tmp_path, content):
    (tmp_path / "a.glb").write_bytes(content)
    with pytest.raises(SceneSeekError, match=r"a\.glb"):
        load_scene(tmp_path / "a.glb")


@pytest.mark.parametrize("variant", ["rotated", "transparent", "inverted", "16-bit", "cmyk"])
def test_a_picture_as_people_save_it(demo, tmp_path, variant):
    clean, exif = Image.open(demo / "sketch.png"), Image.Exif()
    exif[0x0112] = 6 if variant == "rotated" else 1
    ink = ImageOps.invert(clean.convert("L"))
    picture = {
        "rotated": clean.rotate(90),
        "transparent": Image.merge("LA", [Image.new("L", clean.size), ink]),
        "inverted": ink,
        "16-bit": Image.fromarray(np.asarray(clean.convert("L"), np.uint16) * 257),
        "cmyk": clean.convert("CMYK"),
    }[variant]
    picture.save(path := tmp_path / ("a.tif" if variant == "cmyk" else "a.png"), exif=exif)
    assert np.array_equal(read_picture(path), np.asarray(clean))
