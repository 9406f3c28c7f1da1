import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import sceneseek
from sceneseek.app.arguments import parser

ROOT = Path(__file__).parents[2]
COMMANDS = [name for name in sceneseek.__all__ if name.islower() and "_" not in name]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_parses(name, capsys):
    with pytest.raises(SystemExit):
        parser().parse_args([name, "--help"])
    example = capsys.readouterr().out.partition("example:")[2]
    assert parser().parse_args(shlex.split(example)[1:]).command == name


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ("search --text bed --library {tmp}/nowhere", 1, "no library at"),
        ("search {tmp}/broken.jpg --library {library}", 1, "broken.jpg is not a picture"),
        ("search {tmp}/absent.jpg --library {library}", 1, "absent.jpg"),
        ("search --text bed --method best --library {library}", 2, "Unknown method 'best'"),
        ("search --library {library}", 2, "Give a query"),
        ("search --text ' ' --library {library}", 2, "empty"),
        ("search --text bed --top 0 --library {library}", 2, "--top"),
        ("search --text bed --with sofaa --library {library}", 2, "The nearest: sofa"),
        ("search --text bed --out {tmp}/sheet.txt --library {library}", 2, ".png"),
        ("search {tmp}/broken.jpg --out {tmp}/broken.jpg --library {library}", 2, "also an input"),
        ("index {tmp}/empty --library {tmp}/new", 1, "no scenes in"),
        ("index {tmp}/absent --library {tmp}/new", 1, "does not exist"),
        ("index {scenes} --library {tmp}/new --views spiral", 2, "Unknown camera rig"),
        ("index {scenes} --library {tmp}/new --detector {tmp}/x.pt", 1, "no detector weights"),
        ("index {scenes} --library {tmp}/broken.jpg", 1, "Cannot make a library"),
        ("inspect {tmp}/absent.glb", 1, "absent.glb"),
        ("render {scenes}/castle.glb --out {tmp}/broken.jpg", 1, "Cannot write"),
        ("relate --class kitchn", 2, "The nearest: kitchen"),
        ("evaluate --queries a.cla --targets b.cla", 2, "--distances or --ranks"),
        ("index", 2, "required"),
    ],
)
def test_a_mistake_gives_one_clear_line(cli, demo, tmp_path, arguments, status, says):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.jpg").write_text("not a picture")
    line = arguments.format(tmp=tmp_path, library=demo / "library", scenes=demo / "scenes")
    ran = cli(*shlex.split(line))
    assert (ran.status, ran.out, ran.err.count("\n")) == (status, "", 1)
    assert says in ran.err
    assert not (tmp_path / "new").exists()


def modules_after(*arguments):
    code = "import sys; from sceneseek.app.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        capture_output=True,
        text=True,
        check=True,
    )
    return set(ran.stdout.splitlines()[-1].split())


def test_indexing_again_loads_no_model(demo, library_copy):
    loaded = modules_after("index", demo / "scenes", "--library", library_copy)
    assert "sceneseek.indexing.library" in loaded
    assert loaded.isdisjoint({"openvino", "torch", "embreex"})


def test_searches_load_no_training_framework(demo):
    loaded = modules_after(
        "search", demo / "sketch.png", "--text", "a flag", "--library", demo / "library"
    )
    assert "openvino" in loaded
    assert loaded.isdisjoint({"torch", "transformers", "ultralytics", "nltk", "trimesh"})


def test_a_sentence_loads_nothing_for_pictures_scenes_or_large_libraries(demo, monkeypatch):
    monkeypatch.setenv("SCENESEEK_DEVICE", "cuda")
    loaded = modules_after("search", "a castle with a harpsichord", "--library", demo / "library")
    assert "sentencepiece" in loaded
    assert loaded.isdisjoint({"torch", "cv2", "embreex", "faiss", "scipy", "ray", "nltk"})


def test_no_command_opens_a_connection_once_models_are_cached(demo, tmp_path):
    code = """if True:
        import os, sys, sceneseek
        def refuse(event, _):
            if event in ("socket.connect", "socket.getaddrinfo"):
                os._exit(9)
        sys.addaudithook(refuse)
        sceneseek.demo(out=sys.argv[1])
    """
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == 0


def test_render_writes_each_view_and_a_sheet(cli, demo, tmp_path):
    (line,) = cli(
        "render",
        demo / "scenes/castle.glb",
        "--out",
        tmp_path,
        "--views",
        "paper",
        "--size",
        64,
        "--json",
    ).lines
    assert [Image.open(view["path"]).size for view in line["views"]] == [(64, 64)] * 13
    assert Path(line["sheet"]).is_file()


def test_demo_takes_the_users_own_scenes(cli, scenes, tmp_path):
    ran = cli("demo", "--scenes", scenes({"a.glb": "castle"}), "--out", tmp_path / "out")
    assert ran.status == 0
    assert "a.glb" in ran.out
    assert (tmp_path / "out/results.png").is_file()
