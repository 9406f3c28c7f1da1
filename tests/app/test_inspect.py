from dataclasses import replace

import networkx
import numpy as np
import pytest
import trimesh
from PIL import Image

import sceneseek
from sceneseek.app.demo_scenes import bedroom as build_bedroom

Z_UP_CENTIMETRES = np.array([[100, 0, 0, 5000], [0, 0, -100, 0], [0, 100, 0, 0], [0, 0, 0, 1]])


def triples(found):
    labels = [one.label for one in found.objects]
    return {(labels[r.subject], r.predicate, labels[r.object]) for r in found.relations}


@pytest.fixture(scope="module")
def bedroom(demo):
    return sceneseek.inspect(demo / "scenes/bedroom.glb", ignore_names=True)[0]


def test_a_room_has_one_object_per_thing_in_the_files_coordinates(bedroom):
    assert bedroom.class_ == "bedroom"
    boxes = {one.label: one.box for one in bedroom.objects}
    assert len(bedroom.objects) == 6
    assert set(boxes) == {"bed", "wardrobe", "window", "desk", "chair", "lamp"}
    assert np.allclose(boxes["bed"], [[-1.4, 0, -2.08], [0.2, 1, -0.02]], atol=0.01)
    assert {("lamp", "on", "desk"), ("chair", "facing", "desk")} <= triples(bedroom)


def test_unit_and_up_axis_change_nothing_but_the_boxes(bedroom, demo, tmp_path):
    scene = trimesh.load_scene(demo / "scenes/bedroom.glb").apply_transform(Z_UP_CENTIMETRES)
    scene.export(tmp_path / "a.glb")
    (turned,) = sceneseek.inspect(tmp_path / "a.glb", ignore_names=True)
    assert triples(turned) == triples(bedroom)
    moved = np.sort(trimesh.transform_points(bedroom.objects[0].box, Z_UP_CENTIMETRES), axis=0)
    assert np.allclose(turned.objects[0].box, moved, atol=0.5)


def test_one_merged_mesh_is_still_cut_into_objects(demo, tmp_path):
    trimesh.load_scene(demo / "scenes/bedroom.glb").to_mesh().export(tmp_path / "a.stl")
    (merged,) = sceneseek.inspect(tmp_path / "a.stl", ignore_names=True)
    assert {"bed", "chair", "lamp"} <= {one.label for one in merged.objects}


def test_names_are_evidence_unless_ignored(demo, bedroom):
    (named,) = sceneseek.inspect(demo / "scenes/bedroom.glb")
    assert all("name" in one.source for one in named.objects)
    assert not any("name" in one.source for one in bedroom.objects)


def test_a_building_of_many_parts_is_one_object(demo):
    (castle,) = sceneseek.inspect(demo / "scenes/castle.glb", ignore_names=True)
    assert [one.label for one in castle.objects].count("castle") == 1


def test_json_graphml_and_picture_agree(cli, demo, tmp_path):
    files = demo / "scenes/kitchen.glb", demo / "sketch.png"
    outputs = ["--out", tmp_path / "{name}.graphml", "--out", tmp_path / "{name}.png"]
    kitchen, sketch = cli("inspect", *files, *outputs, "--json").lines
    assert list(kitchen) == ["path", "triangles", "class", "votes", "objects", "relations"]
    graph = networkx.read_graphml(tmp_path / "kitchen.graphml", int)
    assert dict(graph.nodes(data="synset")) == {o["id"]: o["synset"] for o in kitchen["objects"]}
    assert sorted(graph.edges(data="predicate")) == sorted(
        (r["subject"], r["object"], r["predicate"]) for r in kitchen["relations"]
    )
    assert sketch["class"] == "castle"
    assert "flag" in {one["label"] for one in sketch["objects"]}
    assert Image.open(tmp_path / "kitchen.png").width > Image.open(tmp_path / "sketch.png").width


def test_a_bad_file_does_not_cost_the_others(cli, demo, tmp_path):
    ran = cli("inspect", tmp_path / "absent.glb", demo / "scenes/pyramids.glb")
    assert ran.status == 1
    assert "absent.glb" in ran.err
    assert "pyramid.n.03" in ran.out


@pytest.mark.parametrize("rename", ["Box{:03}", "piano"])
def test_default_names_and_the_whole_rooms_name_are_no_evidence(tmp_path, rename):
    model = build_bedroom()
    numbers = {nodes: n for n, nodes in enumerate(dict.fromkeys(m.nodes for m in model.meshes))}
    model.meshes = [replace(m, nodes=(rename.format(numbers[m.nodes]),)) for m in model.meshes]
    model.save(tmp_path / "a.glb")
    (found,) = sceneseek.inspect(tmp_path / "a.glb")
    assert "bed" in {one.label for one in found.objects}
    assert not {"box", "piano"} & {one.label for one in found.objects}
