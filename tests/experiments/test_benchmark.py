import csv
import json
import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import sceneseek
from sceneseek.experiments.cla import cla_text, read_cla

DOCS = Path(__file__).parents[2] / "docs"
FIELDS = {"method", "NN", "FT", "ST", "E", "DCG", "AP", "AP_toolkit", "precision", "recall"}
FIELDS |= {"queries", "targets", "chance_AP", "train_seconds", "query_seconds"}


@pytest.fixture(scope="module")
def finished(labelled, tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    methods = "drf,cosine,soft=drf"
    return out, sceneseek.benchmark(
        **labelled.keywords, methods=methods, set=["soft.vote=mean"], out=out
    )


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_each_query_ranks_every_target_and_the_files_agree(finished):
    out, (drf, cosine, _) = finished
    assert (drf.queries, drf.targets) == (24, 9)
    assert drf.AP > 0.9 and drf.AP > cosine.AP and "random" in drf.beats
    assert drf.AP_interval[0] <= drf.AP <= drf.AP_interval[1]
    lists = {side: out / f"{side}.cla" for side in ("queries", "targets")}
    assert (
        pytest.approx(cosine.AP) == sceneseek.evaluate(ranks=out / "ranks/cosine.zip", **lists).AP
    )
    assert float(rows_of(out / "table.csv")[1]["AP"]) == pytest.approx(cosine.AP, abs=1e-6)
    by_class = [float(row["cosine"]) for row in rows_of(out / "classes.csv")]
    assert np.mean(by_class) == pytest.approx(cosine.AP, abs=1e-5)
    right = sum(int(row[row["query class"]]) for row in rows_of(out / "confusion/cosine.csv"))
    assert right == round(24 * cosine.NN)
    assert f"{cosine.AP:.3f}" in (out / "table.tex").read_text()
    assert (out / "precision-recall.png").is_file()


def test_the_record_repeats_the_table(finished, labelled, cli, tmp_path):
    out, _ = finished
    ran = cli(
        "benchmark",
        "--repeat",
        out / "record.json",
        "--cache",
        labelled.cache,
        "--out",
        tmp_path,
        "--json",
    )
    assert [line["method"] for line in ran.lines] == ["drf", "cosine", "soft"]
    assert ran.lines[0].keys() >= FIELDS and "Not the same" not in ran.err
    for name in ("table.txt", "table.csv", "ranks/drf.zip", "ranks/soft.zip"):
        assert (tmp_path / name).read_bytes() == (out / name).read_bytes()
    assert (out / "ranks/drf.zip").read_bytes() != (out / "ranks/soft.zip").read_bytes()


def test_another_labs_lists_join_the_table_and_old_results_go(finished, labelled, tmp_path):
    out = shutil.copytree(finished[0], tmp_path / "out")
    (out / "ranks/notes.txt").write_text("mine")
    theirs = {"their_lab": finished[0] / "ranks/cosine.zip"}
    ours, other = sceneseek.benchmark(**labelled.keywords, methods="cosine", ranks=theirs, out=out)
    assert (other.method, other.AP, other.backbone) == ("their_lab", ours.AP, "unknown")
    assert r"their\_lab" in (out / "table.tex").read_text()
    assert sorted(p.name for p in (out / "ranks").iterdir()) == [
        "cosine.zip",
        "notes.txt",
        "their_lab.zip",
    ]


@dataclass(frozen=True)
class Spy(sceneseek.Classifier):
    """Notes what it learns from, and what it is then asked about."""

    calls = []  # noqa: RUF012
    fails_after = None

    def train(self, training):
        if len(self.calls) == self.fails_after:
            raise KeyboardInterrupt
        self.calls.append([[*training.queries, *training.scenes], []])
        return {"classes": np.array(len(training.classes))}

    def describe_scenes(self, scenes, weights):
        self.calls[-1][1].extend(scenes)
        return [np.ones(weights["classes"]) / weights["classes"] for _ in scenes]

    describe_queries = describe_scenes


@pytest.fixture
def spy():
    Spy.calls.clear()
    return Spy()


def test_nothing_is_described_by_a_model_that_saw_its_group(labelled, spy, cli, tmp_path):
    targets, queries = tmp_path / "targets", tmp_path / "queries"
    shutil.copytree(labelled.targets, targets)
    shutil.copytree(labelled.queries, queries)
    (queries / "castle").rename(queries / "harbour")
    scenes = sorted(targets.glob("*/*"))
    rows = [
        f"{s.relative_to(targets)},{'mills' if 'windmill' in s.parts else n % 3}"
        for n, s in enumerate(scenes)
    ]
    (targets / "SOURCES.csv").write_text("\n".join(["file,group", *rows]))
    folders = {
        "queries": queries,
        "targets": targets,
        "cache": labelled.cache,
        "out": tmp_path / "out",
    }
    (result,) = sceneseek.benchmark(**folders, methods=[spy], shots=2)
    assert (result.queries, result.targets) == (16, 9)
    assert sum(len(tested) for _, tested in spy.calls) == 16 + 9
    for trained, tested in spy.calls:
        assert {e.group for e in trained}.isdisjoint(e.group for e in tested)
        assert all(example.label == -1 for example in tested)
        assert max(np.bincount([e.label for e in trained if e.label >= 0 and not e.is_scene])) == 2
    ran = cli("benchmark", *(f"--{key}={value}" for key, value in folders.items()))
    assert ran.status == 0
    assert "No targets for" in ran.err and "Only one group for windmill" in ran.err


def test_a_killed_run_goes_on_from_its_last_fold(labelled, spy, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Spy, "fails_after", 3)
        sceneseek.benchmark(**labelled.keywords, methods=[spy], out=tmp_path)
    sceneseek.benchmark(**labelled.keywords, methods=[spy], out=tmp_path)
    assert len(spy.calls) == 5
    sceneseek.benchmark(**labelled.keywords, methods=[spy], out=tmp_path)
    assert len(spy.calls) == 10


def test_with_shuffled_labels_nothing_beats_chance(labelled, tmp_path):
    options = {"lambda": 1, "text_init": False, "class_only": True}
    runs = [
        sceneseek.benchmark(
            **labelled.keywords, set=options, shuffle_labels=shuffle, seed=seed, out=tmp_path
        )[0]
        for seed, shuffle in enumerate([False, True, True, True])
    ]
    assert runs[0].chance_AP + 0.3 < runs[0].AP
    assert np.mean([run.AP for run in runs[1:]]) < runs[0].chance_AP + 0.1


def test_the_method_in_the_docs_runs_fold_by_fold(labelled, labelled_library, cli, tmp_path):
    code = re.search(r"```python\n(.*?)```", (DOCS / "methods.md").read_text(), re.S)[1]
    assert len(code.splitlines()) <= 30
    (tmp_path / "mine.py").write_text(code)
    mine, out = f"{tmp_path}/mine.py:Centred", tmp_path / "out"
    ran = cli(
        "benchmark",
        *labelled.arguments,
        "--methods",
        f"{mine},cosine",
        "--folds",
        3,
        "--out",
        out,
        "--json",
    )
    own, cosine = ran.lines
    assert (own["gallery"], own["targets"], cosine["targets"]) == ("fold by fold", 3, 9)
    assert cosine["by_fold"]["chance_AP"] == own["chance_AP"] < own["AP"]
    assert [row["method"] for row in rows_of(out / "table.csv")] == ["cosine"]
    assert "runs code of its own" in cli("benchmark", "--repeat", out, "--out", out).err

    model = tmp_path / "mine.model"
    assert cli("train", *labelled.arguments, "--method", mine, "--out", model).status == 0
    search = [
        "search",
        next(labelled.queries.glob("*/*")),
        "--library",
        labelled_library,
        "--model",
        model,
    ]
    assert "add --method FILE.py:Centred" in cli(*search).err
    assert len(cli(*search, "--method", mine, "--json").lines[0]["results"]) == 9


@pytest.mark.parametrize("as_views", [False, True])
def test_shrec19_test_queries_rank_test_targets_only(data, labelled, cli, tmp_path, as_views):
    """The real lists, cut down to three classes and their first ids."""
    root, listed = tmp_path / "SceneIBR2019", {}
    (root / "cla").mkdir(parents=True)
    for side, source, counts in (
        ("Image", labelled.queries, (5, 3)),
        ("Model", labelled.targets, (2, 1)),
    ):
        files = {folder.name: sorted(folder.iterdir()) for folder in source.iterdir()}
        for part, count in zip(("Training", "Testing"), counts, strict=True):
            real = read_cla(data / f"shrec/scene2019/SceneIBR_{side}_{part}.cla")
            kept = {n: c for c in files for n in [i for i in real if real[i] == c][:count]}
            (root / f"cla/SceneIBR_{side}_{part}.cla").write_text("\r\n".join(cla_text(kept)))
            listed[side, part] = kept
            (folder := root / f"{side}s_{part}").mkdir()
            for name, label in kept.items():
                file = files[label].pop()
                if side == "Model" and as_views:
                    sceneseek.render(file, out=folder / name)
                else:
                    shutil.copy(file, folder / f"{name}{'.jpeg' if side == 'Image' else '.GLB'}")
    arguments = [
        "benchmark",
        "--queries",
        root,
        "--targets",
        root,
        "--out",
        tmp_path / "out",
        "--json",
    ]
    (line,) = cli(*arguments).lines
    assert (line["queries"], line["targets"], line["rig"]) == (
        9,
        3,
        "given" if as_views else "planned",
    )
    assert line["AP"] > 0.8
    with zipfile.ZipFile(tmp_path / "out/ranks/drf.zip") as lists:
        assert {*lists.namelist()} == {*listed["Image", "Testing"]}
        for name in lists.namelist():
            assert {*lists.read(name).decode().split()[1::2]} == {*listed["Model", "Testing"]}
    assert json.loads((tmp_path / "out/record.json").read_text())["plan"]["seed"] == 0
    (gone := next((root / "Images_Testing").iterdir())).unlink()
    ran = cli(*arguments)
    assert ran.status == 1 and f"SceneIBR_Image_Testing.cla lists {gone.stem}," in ran.err


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ("--methods best", 2, "Unknown method 'best'"),
        ("--methods drf,drf", 2, "is taken"),
        ("--methods ../x=drf", 2, "only letters"),
        ("--methods {tmp}/absent.py:Mine", 1, "does not exist"),
        ("--set drf.lambda=2", 2, "from 0 to 1"),
        ("--set drf.epochs=many", 2, "whole number"),
        ("--set drf.vote=loud", 2, "majority, mean, none"),
        ("--set drf.lamda=1", 2, "no option 'lamda'"),
        ("--set tcl.rate=1", 2, "names none of the methods"),
        ("--set lambda", 2, "method.option=value"),
        ("--folds 1", 2, "--folds"),
        ("--budget huge", 2, "quick or paper"),
        ("--repeat {tmp}/table.csv", 1, "not a benchmark's record"),
        ("--out {tmp}", 2, "in the way"),
    ],
)
def test_a_mistake_gives_one_clear_line(labelled, cli, tmp_path, arguments, status, says):
    (tmp_path / "table.csv").write_text("mine")
    ran = cli(
        "benchmark",
        *labelled.arguments,
        "--out",
        tmp_path / "out",
        *arguments.format(tmp=tmp_path).split(),
    )
    assert (ran.status, ran.err.count("\n")) == (status, 1) and says in ran.err
    assert (tmp_path / "table.csv").read_text() == "mine"
