import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import sceneseek
from sceneseek.experiments.measures import measure


@pytest.fixture
def run(tmp_path):
    """One query of class a; targets x and z are a's, y is not. It ranks x, y, z."""
    (tmp_path / "q.cla").write_text("PSB 1\n1 1\na 0 1\nq\n")
    (tmp_path / "t.cla").write_text("PSB 1\n2 3\na 0 2\nx\nz\nb 0 1\ny\n")
    (tmp_path / "d.txt").write_text("0.1 0.3 0.2\n")
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/q").write_text("0.1 x\n0.2 y\n0.3 z\n")
    return {"queries": tmp_path / "q.cla", "targets": tmp_path / "t.cla"}


def test_an_example_worked_on_paper(run, tmp_path):
    found = sceneseek.evaluate(distances=tmp_path / "d.txt", **run)
    assert (found.NN, found.FT, found.ST) == (1, 0.5, 1)
    assert pytest.approx((5 / 6, 4 / 34, (1 + 1 / np.log2(3)) / 2)) == (
        found.AP,
        found.E,
        found.DCG,
    )
    archive = shutil.make_archive(tmp_path / "run", "zip", tmp_path, "lists")
    assert sceneseek.evaluate(ranks=tmp_path / "lists", **run) == found
    assert sceneseek.evaluate(ranks=archive, **run) == found


@pytest.mark.parametrize(
    ("matrix", "says"), [("1 2", "3 targets"), ("1 nan 2", "NaN"), ("1 b 2", "numbers")]
)
def test_a_wrong_matrix_is_refused(run, tmp_path, matrix, says):
    (tmp_path / "d.txt").write_text(matrix)
    with pytest.raises(sceneseek.SceneSeekError, match=says):
        sceneseek.evaluate(distances=tmp_path / "d.txt", **run)


@given(arrays(bool, st.tuples(st.integers(1, 5), st.integers(1, 50))))
def test_no_ranking_beats_the_perfect_one(relevant):
    relevant[:, -1] = True
    found, best = measure(relevant), measure(np.sort(relevant)[:, ::-1])
    assert pytest.approx(1) == best.AP
    for name in ("NN", "FT", "ST", "E", "DCG", "AP"):
        assert 0 <= getattr(found, name) <= getattr(best, name) + 1e-12


def files_in(folder):
    return "--queries", folder / "queries.cla", "--targets", folder / "targets.cla", "--json"


@pytest.mark.parametrize("case", ["balanced", "unbalanced", "ties"])
def test_agrees_with_the_official_script(cli, data, case):
    folder = data / "shrec/cases" / case
    (line,) = cli("evaluate", "--distances", folder / "distances.txt", *files_in(folder)).lines
    expected = json.loads((folder / "expected.json").read_text())
    for name in ("NN", "FT", "ST", "E", "DCG", "AP", "AP_toolkit", "precision", "recall"):
        assert line[name] == pytest.approx(expected[name], abs=1e-6)


@pytest.mark.parametrize("track", ["shrec21_culture", "shrec21_shape"])
def test_agrees_with_a_real_submission(cli, data, track):
    folder = data / "shrec/published" / track
    (line,) = cli("evaluate", "--distances", folder / "NPC.run1.txt", *files_in(folder)).lines
    published = json.loads((folder / "scores.json").read_text())["shrec21_official"]
    assert (line["NN"], line["AP"]) == pytest.approx((published["NN"], published["MAP"]), abs=1e-5)


def test_a_matrix_whose_order_cannot_be_told_needs_saying(run, tmp_path):
    run["queries"].write_text("PSB 1\n1 1\na 0 1\n0\n")
    run["targets"].write_text("PSB 1\n2 3\na 0 2\n0\n2\nb 0 1\n1\n")
    with pytest.raises(sceneseek.SceneSeekError, match="--order"):
        sceneseek.evaluate(distances=tmp_path / "d.txt", **run)
    assert sceneseek.evaluate(distances=tmp_path / "d.txt", order="id", **run).AP == 1
