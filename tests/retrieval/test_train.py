import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import sceneseek
from sceneseek.retrieval.learning import loop, supervision

FORMAT_1 = Path(__file__).parent / "model_format_1.safetensors"


@pytest.fixture(scope="module")
def model(labelled, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "drf.safetensors"
    sceneseek.train(**labelled.keywords, out=path)
    return path


def test_a_library_ranks_by_its_model_without_rendering_again(
    labelled, labelled_library, model, tmp_path
):
    library = shutil.copytree(labelled_library, tmp_path / "library")
    sketches = sorted(labelled.queries.glob("*/*"))[::8]
    before = sceneseek.search(*sketches, library=library)
    report = sceneseek.index(labelled.targets, library=library, model=model)
    assert (report.indexed, report.unchanged) == (0, 9)
    found = sceneseek.search(*sketches, library=library)
    assert found == sceneseek.search(*sketches, library=labelled_library, model=model) != before
    for sketch, one in zip(sketches, found, strict=True):
        assert one.classes[0].label == one.results[0].class_ == sketch.parent.name
        assert {result.class_ for result in one.results} == {"castle", "skyscraper", "windmill"}
        assert sum(t.value for t in one.results[0].explanation.terms) == pytest.approx(
            one.results[0].score
        )
    assert sceneseek.search(*sketches, library=library, method="semantic") == before
    sceneseek.index(labelled.targets, library=library, model="none")
    assert sceneseek.search(*sketches, library=library) == before


def test_sentences_still_find_what_the_model_has_no_class_for(demo, library_copy, model):
    sceneseek.index(demo / "scenes", library=library_copy, model=model)
    for text in ("a kitchen", "a castle"):
        assert text[2:] in sceneseek.search(text=text, library=library_copy)[0].results[0].path
    scene = demo / "scenes/castle.glb"
    assert sceneseek.search(scene=scene, library=library_copy)[0].results[0].path == str(scene)


def test_searching_with_drf_does_without_torch(labelled_library, model):
    code = f"import sys, sceneseek as s; s.search('a castle', library={str(labelled_library)!r}, model={str(model)!r}); sys.exit('torch' in sys.modules)"  # noqa: E501
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_run_that_resumes_gives_the_same_model(labelled, tmp_path, monkeypatch):
    options = {**labelled.keywords, "set": {"batch": 4, "epochs": 3}, "seed": 3}
    steps, joint_loss = [], supervision.joint_loss

    def counted(*arguments):
        steps.append(None)
        if len(steps) == 40:
            raise KeyboardInterrupt
        return joint_loss(*arguments)

    sceneseek.train(**options, out=tmp_path / "whole")
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(supervision, "joint_loss", counted)
    with pytest.raises(KeyboardInterrupt):
        sceneseek.train(**options, out=tmp_path / "resumed")
    assert not (tmp_path / "resumed").exists()
    sceneseek.train(**options, out=tmp_path / "resumed")
    assert len(steps) == 2 * 3 * (6 + 3) + 1
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "whole").read_bytes()


def test_unlabelled_scenes_teach_through_the_semantic_term_alone(demo, labelled, model, tmp_path):
    def views(**options):
        trained = sceneseek.train(**labelled.keywords, out=tmp_path / "model", **options)
        assert trained.unlabelled == (2 if "unlabelled" in options else 0)
        return load_file(trained.model)["weight/views.weight"]

    loose = [demo / "scenes/castle.glb", demo / "scenes/kitchen.glb"]
    assert not np.allclose(
        views(unlabelled=loose), views(unlabelled=loose, method="drf-ce"), atol=1e-3
    )
    assert np.array_equal(views(), load_file(model)["weight/views.weight"])


def test_a_new_class_finds_its_synset_which_the_user_can_correct(
    labelled, labelled_library, with_wordnet, cli, tmp_path
):
    for side in ("queries", "targets"):
        shutil.copytree(getattr(labelled, side), tmp_path / side)
        (tmp_path / side / "castle").rename(tmp_path / side / "Keep")
    model, words = tmp_path / "model", tmp_path / "words.txt"
    train = [
        "train",
        "--queries",
        tmp_path / "queries",
        "--targets",
        tmp_path / "targets",
        "--out",
        model,
    ]
    assert "New to the vocabulary: keep" in cli(*train).out
    words.write_text("place: keep = castle.n.02\n")
    keep = cli(*train, "--vocabulary", words, "--json").lines[0]["classes"][0]
    assert (keep["label"], keep["synset"], keep["scenes"]) == ("keep", "castle.n.02", 3)
    (found,) = sceneseek.search("a keep", library=labelled_library, model=model)
    assert [(r.class_, Path(r.path).parent.name) for r in found.results[:3]] == [
        ("keep", "castle")
    ] * 3


def test_a_model_of_format_1_still_ranks(demo):
    (found,) = sceneseek.search(demo / "sketch.png", library=demo / "library", model=FORMAT_1)
    assert found.classes[0].label == found.results[0].class_ == "stronghold"
    assert Path(found.results[0].path).stem == "castle"


def test_models_that_cannot_be_used_are_named(demo, labelled, model, cli, tmp_path):
    with safe_open(model, "numpy") as file:
        header = json.loads(file.metadata()["sceneseek"])
    save_file(
        load_file(model), tmp_path / "newer", {"sceneseek": json.dumps(header | {"format": 2})}
    )
    save_file(load_file(model), tmp_path / "foreign")
    (tmp_path / "cut").write_bytes(model.read_bytes()[:5000])
    search = ["search", demo / "sketch.png", "--library", demo / "library"]
    for name, says in {
        "newer": "newer sceneseek",
        "foreign": "not a whole",
        "cut": "not a whole",
        "absent": "no model at",
    }.items():
        ran = cli(*search, "--model", tmp_path / name)
        assert ran.status == 1 and says in ran.err and name in ran.err
    assert "trained for drf, not tcl" in cli(*search, "--model", model, "--method", "tcl").err
    assert "not a model" in cli("train", *labelled.arguments, "--out", tmp_path / "foreign").err
    assert (
        "needs no training"
        in cli("train", *labelled.arguments, "--method", "vgg", "--out", tmp_path / "x").err
    )
