"""Damaged files of every kind. SCENESEEK_MUTATIONS sets how many are made of each sample."""

import os
import re
import shutil
import sqlite3
import zipfile
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import sceneseek

COUNT = int(os.environ.get("SCENESEEK_MUTATIONS", 1))
SCENES = """3ds/jeep1.3ds fbx_ascii/jeep1.fbx fbx_binary/spider.fbx glb_meshopt/pirate.glb
    gltf_bin/CesiumMilkTruck.gltf kmz/smart.kmz kmz/Box.kmz obj_backslash/spider.obj off/Wuson.off
    ply/reference.ply ply/dolphins_colored.ply skp/capilla_quiroz_v17.skp skp/Untitled.skp
    stl/Spider_binary.stl stl/sphereWithHole.stl usdz/CesiumMan.usdz usdz/CapturedRoom.usdz
    glb_webp/room-transformed.glb""".split()  # noqa: SIM905
NUMBERS = [b"0", b"-1", b"1e308", b"nan", b"99999999999", b"", b"7"]


def mutated(data, random):
    """In a zip it is mostly a member that is damaged, or the checksum would catch everything."""
    if data.startswith(b"PK") and random.random() < 0.7:
        source, copy = zipfile.ZipFile(BytesIO(data)), BytesIO()
        chosen = random.choice(
            [n for n in source.namelist() if re.search(r"\.(dae|usd.)$", n)] or source.namelist()
        )
        with zipfile.ZipFile(copy, "w") as archive:
            for name in source.namelist():
                archive.writestr(
                    name,
                    mutated(source.read(name), random) if name == chosen else source.read(name),
                )
        return copy.getvalue()
    data = bytearray(data)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(min(len(data), random.choice([100, 3000, len(data)])) or 1)
        how, number = random.randrange(8), re.compile(rb"-?\d+(\.\d+)?").search(bytes(data), at)
        if how < 3 and number:
            data[number.start() : number.end()] = random.choice(NUMBERS)
        elif how < 6:
            data[at : at + how] = random.choice([random.randbytes(how), b"\xff" * how])
        else:
            data[at:] = data[at + 40 :] if how == 6 else b""
    return bytes(data)


def test_damaged_scenes_cost_only_themselves(data, blender, cli, tmp_path):
    blender(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'cube.blend')!r})")
    (tmp_path / "scenes").mkdir()
    with zipfile.ZipFile(tmp_path / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in (data / "formats/gltf_bin").iterdir():
            archive.write(file, file.name)
    samples = [data / "formats" / name for name in SCENES] + sorted(tmp_path.glob("*.*"))
    for number, sample in enumerate(samples):
        (folder := tmp_path / f"scenes/{number}").mkdir()
        for companion in (f for f in sample.parent.iterdir() if f.suffix in (".bin", ".mtl")):
            shutil.copy(companion, folder)
        for seed in range(COUNT):
            content = mutated(sample.read_bytes(), Random(f"{sample.name} {seed}"))
            (folder / f"{seed}{sample.suffix}").write_bytes(content)
    ran = cli(
        "index", tmp_path / "scenes", "--library", tmp_path / "lib", "--detector", "none", "--json"
    )
    (line,) = ran.lines
    assert line["indexed"] and line["failed"]
    assert all(problem["path"] in problem["reason"] for problem in line["failed"])
    assert all(
        row.startswith("sceneseek: ") for row in ran.err.splitlines() if "will take" not in row
    )
    database = sqlite3.connect(tmp_path / "lib/library.sqlite")
    assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    (found,) = cli("search", "a car", "--library", tmp_path / "lib", "--top", 9999, "--json").lines
    assert sum(len(result["paths"]) for result in found["results"]) == line["indexed"]


def picture(kind):
    Image.effect_mandelbrot((96, 96), (-2, -1, 1, 1), 30).convert("RGB").save(
        data := BytesIO(), kind
    )
    return data.getvalue()


CLA = b"PSB 1\n2 3\n\ncastle 0 2\n0\n1\n\nbedroom 0 1\n2\n"
SCORING = "evaluate --queries {tmp}/good.cla --targets"
INDEXING = "index {demo}/scenes --library {library}"
MODEL = Path(__file__).parents[1] / "retrieval/model_format_1.safetensors"
OTHERS = {
    "a.cla": (CLA, SCORING + " {file} --distances {tmp}/good.txt --order id"),
    "matrix.txt": (b"1 2 3\n4 5 6\n9 8 7\n", SCORING + " {tmp}/good.cla --distances {file}"),
    "lists/0": (b"0.5 1\n0.7 0\n0.9 2\n", SCORING + " {tmp}/good.cla --ranks {tmp}/lists"),
    "labels.csv": (
        b"file,class\ncastle.glb,castle\nkitchen,kitchen\n",
        INDEXING + " --labels {file}",
    ),
    "words.txt": (
        b"# mine\nplace: keep, donjon = castle.n.02\n",
        INDEXING + " --vocabulary {file}",
    ),
    "model": (MODEL.read_bytes(), "search {demo}/sketch.png --library {library} --model {file}"),
    "a.jpg": (picture("JPEG"), "search {file} --library {library}"),
    "a.png": (picture("PNG"), "search {file} --library {library}"),
    "a.tif": (picture("TIFF"), "search {file} --library {library}"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_damaged_files_get_an_answer_or_one_line(
    name, cli, demo, library_copy, with_wordnet, tmp_path
):
    (tmp_path / "lists").mkdir()
    for good, content in {"good.cla": CLA, "good.txt": OTHERS["matrix.txt"][0]}.items():
        (tmp_path / good).write_bytes(content)
    for query in "12":
        (tmp_path / "lists" / query).write_bytes(OTHERS["lists/0"][0])
    (content, command), file = OTHERS[name], tmp_path / name
    arguments = command.format(tmp=tmp_path, demo=demo, library=library_copy, file=file).split()
    file.write_bytes(content)
    assert cli(*arguments).status == 0
    for seed in range(COUNT):
        file.write_bytes(mutated(content, Random(f"{name} {seed}")))
        ran = cli(*arguments, "--json")
        assert ran.lines if ran.status == 0 else ran.err.count("sceneseek: ") == 1
    assert len(sceneseek.open_library(library_copy)) == 9
