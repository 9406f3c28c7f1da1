import os
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import sceneseek
from sceneseek.indexing.library import opened

TRIANGLES = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n"


def counts(report):
    return report.indexed, report.unchanged, report.removed


def stems(library):
    return [Path(path).stem for path in sceneseek.open_library(library).paths]


def test_the_library_follows_new_changed_and_deleted_files(scenes, tmp_path):
    folder, library = scenes({"a.glb": "castle", "deep/b.GLB": "pyramids"}), tmp_path / "lib"
    assert counts(sceneseek.index(folder, library=library)) == (2, 0, 0)
    assert counts(sceneseek.index(folder, library=library)) == (0, 2, 0)
    scenes({"a.glb": "windmill", "c.glb": "castle"})
    (folder / "deep/b.GLB").unlink()
    assert counts(sceneseek.index(folder, library=library)) == (2, 0, 1)
    gallery = sceneseek.open_library(library)
    assert [gallery.class_of(0), gallery.class_of(1)] == ["windmill", "castle"]
    assert {path.name for path in folder.rglob("*")} == {"a.glb", "c.glb", "deep"}


def test_one_folder_never_drops_anothers_scenes(scenes, tmp_path):
    folder, library = scenes({"one/a.glb": "castle", "two/b.glb": "pyramids"}), tmp_path / "lib"
    sceneseek.index(folder / "one", library=library)
    (folder / "one/a.glb").unlink()
    sceneseek.index(folder / "two", library=library)
    with pytest.raises(sceneseek.SceneSeekError, match="no scenes"):  # like an unplugged drive
        sceneseek.index(folder / "one", library=library)
    assert stems(library) == ["a", "b"]


def test_bad_files_are_reported_and_the_rest_indexed(cli, scenes, tmp_path):
    odd = os.fsdecode(b"caf\xe9 \x1b[31m.glb")
    folder = scenes({odd: "castle", "._junk.glb": "castle"})
    (folder / "cut.glb").write_bytes((folder / odd).read_bytes()[:999])
    (folder / "lfs.glb").write_text("version https://git-lfs.github.com/spec/v1\n")
    (folder / "old.max").write_text("?")
    ran = cli("index", folder, "--library", tmp_path / "lib", "--json")
    (line,) = ran.lines
    assert (ran.status, line["indexed"]) == (1, 1)
    assert [Path(problem["path"]).name for problem in line["failed"] + line["skipped"]] == [
        "cut.glb",
        "lfs.glb",
        "old.max",
    ]
    assert "git lfs pull" in ran.err
    out = cli(
        "search", "--text", "castle", "--library", tmp_path / "lib", "--out", tmp_path / "a.png"
    ).out
    assert "\x1b" not in out
    assert "[31m.glb" in out


def test_a_side_file_is_part_of_its_scene(tmp_path):
    (tmp_path / "a.obj").write_text(TRIANGLES)
    report = sceneseek.index(tmp_path, library=tmp_path / "lib")
    assert "a.mtl" in report.warnings[0].reason
    (tmp_path / "a.mtl").write_text("newmtl m\nKd 1 0 0\n")
    assert counts(sceneseek.index(tmp_path, library=tmp_path / "lib")) == (1, 0, 0)
    assert counts(sceneseek.index(tmp_path, library=tmp_path / "lib")) == (0, 1, 0)


def test_options_stay_with_the_library_and_new_ones_apply_to_all(scenes, tmp_path):
    folder, library = scenes({"one/a.glb": "pyramids", "two/zoo.glb": "pyramids"}), tmp_path / "lib"
    sceneseek.index(folder, library=library, ignore_names=True)
    assert counts(sceneseek.index(folder, library=library)) == (0, 2, 0)
    assert sceneseek.open_library(library).votes.shares[1].max() > 0.9
    assert counts(sceneseek.index(folder / "one", library=library, ignore_names=False)) == (2, 0, 0)
    gallery = sceneseek.open_library(library)
    assert gallery.votes.shares[1, gallery.vocabulary.place_numbers["zoo"]] > 0.3


def test_a_second_writer_is_refused_but_a_reader_is_not(demo, library_copy):
    with opened(library_copy, write=True):
        with pytest.raises(sceneseek.SceneSeekError, match="being indexed"):
            sceneseek.index(demo / "scenes", library=library_copy)
        assert "castle" in stems(library_copy)


def test_a_newer_or_damaged_library_is_refused_by_name(library_copy):
    sqlite3.connect(library_copy / "library.sqlite").execute(
        "PRAGMA user_version = 99"
    ).connection.close()
    with pytest.raises(sceneseek.SceneSeekError, match="format 99"):
        sceneseek.open_library(library_copy)
    (library_copy / "library.sqlite").write_text("nonsense" * 99)
    with pytest.raises(sceneseek.SceneSeekError, match="not a database"):
        sceneseek.open_library(library_copy)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_to_the_same_library(command, demo, gallery, tmp_path, how):
    library = tmp_path / "lib"
    arguments = [command, "index", demo / "scenes", "--library", library, "--ignore-names"]
    child = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True)
    while child.poll() is None:
        try:
            stems(library)
            child.send_signal(how)
            break
        except sceneseek.SceneSeekError:
            time.sleep(0.02)
    assert "Traceback" not in child.communicate()[1]
    assert child.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[how]
    assert sceneseek.index(demo / "scenes", library=library).unchanged
    resumed = sceneseek.open_library(library)
    assert np.allclose(resumed.embeddings, gallery.embeddings, atol=2e-3)
    assert np.array_equal(resumed.object_kind, gallery.object_kind)
