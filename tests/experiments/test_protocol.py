import shutil
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sceneseek import SceneSeekError
from sceneseek.experiments.cla import cla_text, read_cla
from sceneseek.experiments.datasets import QUERIES, TARGETS, read_dataset
from sceneseek.experiments.measures import average_precisions, chance_precisions
from sceneseek.experiments.protocol import fold_numbers
from sceneseek.experiments.significance import holm, interval, paired_p


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def write_cla(path, classes):
    path.write_text("\n".join(cla_text(classes)))


@given(st.integers(0, 10**6))
def test_a_group_is_never_split_and_classes_are_spread(seed):
    random = np.random.default_rng(seed)
    labels, groups = random.integers(4, size=60), random.integers(20, size=60)
    folds = fold_numbers(labels, groups, 5, random)
    assert all(len({*folds[groups == group]}) == 1 for group in groups)
    alone = fold_numbers(labels, np.arange(60), 5, random)
    assert all(np.ptp(np.bincount(alone[labels == n], minlength=5)) <= 1 for n in range(4))


def test_chance_is_the_mean_over_every_ranking():
    every = np.array(list(permutations([True, True, False, False, False])))
    assert chance_precisions(np.array([2]), np.array([5])) == pytest.approx(
        average_precisions(every).mean()
    )


def test_significance_agrees_with_the_textbook():
    values = np.random.default_rng(0).normal(size=400)
    low, high = interval(values)
    assert (high - low) / 2 == pytest.approx(1.96 * values.std() / 20, rel=0.05)
    assert paired_p(np.ones(6)) == pytest.approx(2 / 64, abs=0.006)
    assert paired_p(np.ones(60), np.arange(60) % 3) == pytest.approx(2 / 8, abs=0.015)
    assert holm(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])


def test_textures_are_not_targets_but_folders_of_views_are(tmp_path):
    touch(tmp_path, "a/barn/x.glb", "a/barn/textures/wood.png", "a/loose.obj", "a/unlabelled/y.glb")
    found = {item.id: item.label for item in read_dataset(tmp_path / "a", TARGETS)}
    assert found == {"x": "barn", "loose": None, "y": None}
    touch(tmp_path, "b/barn/x/1.png", "b/barn/x/2.png", "b/dam/y/1.jpg")
    found = {item.path.name: item.label for item in read_dataset(tmp_path / "b", TARGETS)}
    assert found == {"x": "barn", "y": "dam"}


def test_train_and_test_folders_are_a_split_but_a_train_alone_is_a_class(tmp_path):
    def found():
        return [(item.label, item.part) for item in read_dataset(tmp_path, QUERIES)]

    touch(tmp_path, "car/a.png", "train/b.png")
    assert found() == [("car", None), ("train", None)]
    shutil.rmtree(tmp_path)
    touch(tmp_path, "Test/car/a.png", "dog/train/b.png")
    assert found() == [("car", "test"), ("dog", "train")]


def test_groups_come_from_the_sources_table(tmp_path):
    touch(tmp_path, "barn/x.glb", "barn/y.glb", "dam/x.glb")
    (tmp_path / "SOURCES.csv").write_text(
        "My scenes\nFile;Group\nbarn/x.glb;Ann\ndam\\x.glb;ann\nbarn/y.glb;Bo\n"
    )
    assert [item.group for item in read_dataset(tmp_path, TARGETS)] == ["ann", "bo", "ann"]


def test_one_root_serves_both_sides_though_ids_overlap(tmp_path):
    touch(tmp_path, "Images/1.JPEG", "Images/2.jpeg", "Models/1.skp", "OBJ/1/1.obj", "OBJ/2/2.OBJ")
    touch(tmp_path, "OBJ/1/2.jpg", "OBJ/1/textures/1.jpeg")
    for side in ("Image", "Model"):
        write_cla(tmp_path / f"IBR_{side}_Training.cla", {"1": "barn"})
        write_cla(tmp_path / f"IBR_{side}_ALL.cla", {"1": "barn", "2": "barn"})
    for side, folder, names in (
        (QUERIES, tmp_path, ["Images/1.JPEG", "Images/2.jpeg"]),
        (QUERIES, tmp_path / "Images", ["Images/1.JPEG", "Images/2.jpeg"]),
        (TARGETS, tmp_path, ["OBJ/1/1.obj", "OBJ/2/2.OBJ"]),
    ):
        items = read_dataset(folder, side)
        assert [str(item.path.relative_to(tmp_path)) for item in items] == names
        assert [item.part for item in items] == ["train", "test"]
    (tmp_path / "OBJ/1/1.obj").unlink()
    assert read_dataset(tmp_path, TARGETS)[0].path.name == "1.skp"
    (tmp_path / "Models/1.skp").rename(tmp_path / "Models/1.max")
    with pytest.raises(SceneSeekError, match=r"1\.max cannot be read"):
        read_dataset(tmp_path, TARGETS)


def test_two_benchmarks_in_one_folder_must_be_told_apart(tmp_path):
    touch(tmp_path, "1.png")
    for name in ("SBR_Sketch", "IBR_Image"):
        write_cla(tmp_path / f"{name}.cla", {"1": name})
    with pytest.raises(SceneSeekError, match="Give one of them"):
        read_dataset(tmp_path, QUERIES)
    assert read_dataset(tmp_path / "SBR_Sketch.cla", QUERIES)[0].label == "SBR_Sketch"


def test_shrec14_is_read_from_its_own_lists(data, tmp_path):
    models, sketches = (
        shutil.copy(data / f"shrec/cla/SHREC14_SBR_{n}.cla", tmp_path)
        for n in ("Model", "Sketch_Test")
    )
    touch(tmp_path, *(f"TARGET_MODELS/M{n}.off" for n in read_cla(tmp_path / models)))
    touch(
        tmp_path, *(f"SKETCHES/{c}/test/{n}.png" for n, c in read_cla(tmp_path / sketches).items())
    )
    targets, queries = read_dataset(tmp_path, TARGETS), read_dataset(tmp_path, QUERIES)
    assert (len(targets), len(queries)) == (8987, 5130)
    assert (targets[0].id, targets[0].path.name) == ("000003", "M000003.off")
    assert all(item.path.parts[-3] == item.label for item in queries)
