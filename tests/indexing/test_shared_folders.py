"""A library over folders that people reorganise, copy, share and unplug."""

import resource
import shutil
import sqlite3
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sceneseek
from sceneseek.indexing import updating

WALL = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n"
WALL += "f 1/1 2/1 3/1\nf 1/1 2/1 4/1\n"


def paths(library):
    return sceneseek.open_library(library).paths


def wall(folder, colour=None):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "a.obj").write_text(WALL)
    (folder / "a.mtl").write_text("newmtl m\nmap_Kd paint.png\n")
    if colour:
        Image.new("RGB", (4, 4), colour).save(folder / "paint.png")


def test_moved_and_copied_files_are_not_rendered_and_copies_fold(scenes, cli, tmp_path):
    folder, library = (
        scenes({"forts/a.glb": "castle", "b.glb": "pyramids", "c.glb": "pyramids"}),
        tmp_path / "lib",
    )
    assert sceneseek.index(folder, library=library, labels="folders").reused == 1
    (folder / "forts").rename(folder / "old forts")
    shutil.copy(folder / "b.glb", folder / "old forts/d.glb")
    report = sceneseek.index(folder, library=library)
    assert (report.indexed, report.reused, report.removed) == (2, 2, 1)
    first, second = sceneseek.search("a pyramid", library=library)[0].results
    assert first.paths == [str(folder / name) for name in ("b.glb", "c.glb", "old forts/d.glb")]
    assert "as labelled" in second.explanation.text
    ran = cli(
        "search", "a pyramid", "--library", library, "--under", folder / "old forts", "--paths"
    )
    assert ran.out.splitlines() == [str(folder / "old forts" / name) for name in ("d.glb", "a.glb")]
    assert (
        "no scene under"
        in cli("search", "a fort", "--library", library, "--under", folder / "old").err
    )


def test_the_same_file_with_another_texture_is_no_copy(tmp_path):
    for name, colour in (("one", "red"), ("two", "blue"), ("three", "red")):
        wall(tmp_path / name, colour)
    assert sceneseek.index(tmp_path, library=tmp_path / "lib").indexed == 3
    assert len(sceneseek.search("a wall", library=tmp_path / "lib")[0].results) == 2
    wall(tmp_path / "three", "green")
    sceneseek.index(tmp_path, library=tmp_path / "lib")
    assert len(sceneseek.search("a wall", library=tmp_path / "lib")[0].results) == 3


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_library_moves_with_its_scenes_or_alone(scenes, tmp_path, how):
    folder = scenes({"rooms/a.glb": "castle"})
    wall(folder / "rooms/wall", "red")
    sceneseek.index(folder / "rooms", library=folder / "lib")
    how(folder, there := tmp_path.resolve() / "elsewhere")
    expected = [str(there / "rooms/a.glb"), str(there / "rooms/wall/a.obj")]
    before = (there / "lib/library.sqlite").read_bytes()
    assert paths(there / "lib") == expected
    assert (there / "lib/library.sqlite").read_bytes() == before
    assert sceneseek.index(there / "rooms", library=there / "lib").unchanged == 2
    assert paths(shutil.move(there / "lib", tmp_path / "alone")) == expected


def test_a_drive_that_is_unplugged_drops_nothing(scenes, tmp_path, monkeypatch):
    folder = scenes(
        {
            "here/a.glb": "castle",
            "here/usb/b.glb": "castle",
            "share/c.glb": "castle",
            "disk/d.glb": "castle",
        }
    )
    (folder / "here/link").symlink_to(folder / "disk")
    monkeypatch.setattr(updating, "mount_of", lambda f: f if f.name == "usb" else Path(f.anchor))
    roots, library = (folder / "here", folder / "share"), tmp_path / "lib"
    sceneseek.index(*roots, library=library)
    for gone in ("here/usb/b.glb", "share/c.glb", "disk/d.glb"):
        (folder / gone).unlink()
    (folder / "disk").rmdir()
    assert sceneseek.index(*roots, library=library).removed == 0 and len(paths(library)) == 4


def test_exclusions_are_remembered_and_other_zips_are_opened_once(scenes, tmp_path, monkeypatch):
    names = ("a.glb", "Old/b.glb", "c_LOD1.glb", "bold/d.glb", "@eaDir/e.glb", "#Recycle/f.glb")
    folder, library = scenes(dict.fromkeys(names, "castle")), tmp_path / "lib"
    with zipfile.ZipFile(folder / "holiday.zip", "w") as archive:
        archive.writestr("beach.jpg", "")
    report = sceneseek.index(folder, library=library)
    assert (report.indexed, report.failed, report.skipped) == (4, [], [])
    monkeypatch.setattr(updating, "content_of", None)
    assert sceneseek.index(folder, library=library, exclude=["old/", "*_lod?.*"]).removed == 2
    assert sceneseek.index(folder, library=library).unchanged == 2
    monkeypatch.undo()
    assert sceneseek.index(folder, library=library, exclude="none").reused == 2


def test_up_stays_with_its_scene_and_textures_with_the_library(scenes, tmp_path):
    folder, library = scenes({"a.glb": "windmill"}), tmp_path / "lib"
    wall(folder / "wall")
    wall(tmp_path / "paints", "red")
    assert (
        "paint.png, which is missing" in sceneseek.index(folder, library=library).warnings[0].reason
    )
    upright = sceneseek.open_library(library).record(0).embeddings
    assert sceneseek.index(folder / "a.glb", library=library, up="z").indexed == 1
    report = sceneseek.index(folder, library=library, textures=tmp_path / "paints")
    assert (report.indexed, report.unchanged, report.warnings) == (1, 1, [])
    gallery = sceneseek.open_library(library)
    assert gallery.load(0).to_file[2, 1] > 0 and gallery.load(1).surfaces.textured.any()
    sceneseek.index(folder, library=library, up="auto")
    assert np.allclose(sceneseek.open_library(library).record(0).embeddings, upright, atol=2e-3)


def test_a_weak_match_is_called_so(gallery, cli, demo):
    def is_weak(text):
        return sceneseek.search(text, library=gallery)[0].weak

    assert not any(map(is_weak, ["a castle", "a bedroom with a lamp", "red walls"]))
    assert all(map(is_weak, ["a swimming pool", "a kitchen with a piano", "quarterly tax returns"]))
    assert "is weak" in cli("search", "a harbour", "--library", demo / "library").out


def test_after_a_full_disk_indexing_goes_on(command, demo, gallery, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    arguments = [command, "index", demo / "scenes", "--library", tmp_path, "--ignore-names"]
    full = subprocess.run(arguments, preexec_fn=small_disk, capture_output=True, text=True)
    assert full.returncode == 1 and full.stderr.count("\n") == 1 and "library" in full.stderr
    assert sceneseek.index(demo / "scenes", library=tmp_path).indexed
    assert np.allclose(sceneseek.open_library(tmp_path).embeddings, gallery.embeddings, atol=2e-3)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_released_library_opens_whole_and_takes_more(scenes, tmp_path, version):
    """Made from three demo scenes, with labels and with own words."""
    library = shutil.copytree(Path(__file__).parent / f"format_{version}", tmp_path / "lib")
    for stored in (version, 3):
        assert sqlite3.connect(library / "library.sqlite").execute(
            "PRAGMA user_version"
        ).fetchone() == (stored,)
        gallery = sceneseek.open_library(library)
        old = [n for n, path in enumerate(gallery.paths) if not path.endswith("new.glb")]
        assert [gallery.class_of(n) for n in old] == ["bedroom", "castle", "galley"]
        assert [len(gallery.record(n).cameras) for n in old] == [4, 3, 4]
        (found,) = sceneseek.search(text="a lamp on a desk, with no samovar", library=gallery)
        assert found.results[0].explanation.matched == [
            "lamp",
            "desk",
            "no samovar",
            "lamp on desk",
        ]
        sceneseek.index(scenes({"new.glb": "pyramids"}), library=library)
    assert len(paths(library)) == 4
