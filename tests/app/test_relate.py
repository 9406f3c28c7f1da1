import csv

import networkx
import pytest
from PIL import Image

import sceneseek


def test_a_pair_from_wordnet_alone():
    found = sceneseek.relate(object="tub", class_="a bathroom")
    (row,) = found.associations
    assert (found.basis, row.scenes, row.probability) == ("wordnet", 0, row.prior)
    assert sum(found.overlap.values()) == pytest.approx(row.relatedness, abs=1e-5)
    assert "bathtub" in found.overlap
    assert (found.path[0], found.path[-1]) == ("bathtub.n.01", "bathroom.n.01")
    assert (
        row.relatedness
        > 10 * sceneseek.relate(object="tub", class_="desert").associations[0].relatedness
    )


def test_a_pair_shows_raw_counts_apart_from_the_prior(gallery, demo):
    found = sceneseek.relate(object="fridge", class_="kitchen", library=gallery)
    (row,) = found.associations
    assert (found.basis, row.count, row.scenes) == ("voted", 1, 1)
    assert row.probability == pytest.approx((1 + 2 * row.prior) / 3)
    assert found.examples == [str(demo / "scenes/kitchen.glb")]


def test_a_class_alone_lists_objects_and_relations_by_lift(gallery):
    found = sceneseek.relate(class_="bedroom", library=gallery, top=50)
    lifts = [row.lift for row in found.associations]
    assert lifts == sorted(lifts, reverse=True)
    assert "bed" in [row.object for row in found.associations]
    assert "lamp on table" in [row.object for row in found.relations]


def test_an_object_alone_lists_the_classes_that_hold_it(gallery):
    classes = {
        row.class_ for row in sceneseek.relate(object="seating", library=gallery).associations
    }
    assert classes == {"bedroom", "classroom", "kitchen", "living room"}


def test_the_class_chooses_the_sense_of_the_object():
    assert sceneseek.relate(object="island", class_="kitchen").object.label == "kitchen island"
    assert sceneseek.relate(object="island", class_="lake").object.label == "island"


@pytest.mark.parametrize(
    "options",
    [[], ["--object", "bed"], ["--class", "kitchen"], ["--class", "zoo"], ["--object", "zebra"]],
)
@pytest.mark.parametrize("with_library", [True, False])
def test_table_csv_and_heat_map_are_never_empty(cli, demo, tmp_path, options, with_library):
    options = [*options, *["--library", demo / "library"] * with_library]
    assert (
        "lift"
        in cli("relate", *options, "--out", tmp_path / "a.csv", "--out", tmp_path / "a.png").out
    )
    (line,) = cli("relate", *options, "--json").lines
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row["object"] for row in rows] == [
        r["object"] for r in line["associations"] + line["relations"]
    ]
    assert Image.open(tmp_path / "a.png").height > 200


def test_the_tree_has_a_leaf_for_each_class_of_the_library(cli, demo, gallery, tmp_path):
    outputs = ["--out", tmp_path / "a.graphml", "--out", tmp_path / "a.png"]
    (line,) = cli("tree", "--library", demo / "library", "--json", *outputs).lines
    nodes = {node["id"]: node for node in line["nodes"]}
    leaves = {name for name, node in nodes.items() if node["objects"] is not None}
    assert leaves == set(map(gallery.class_of, range(len(gallery))))
    assert nodes["kitchen"]["parent"] == nodes["classroom"]["parent"] == "room.n.01"
    assert line["nodes"][0]["scenes"] == len(gallery)
    assert "stove" in [row["object"] for row in nodes["kitchen"]["objects"]]
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert networkx.is_arborescence(graph)
    assert set(graph) == set(nodes)


def test_the_tree_without_a_library_has_every_place(cli, gallery):
    assert "WordNet alone" in cli("tree").out
    leaves = [node for node in sceneseek.tree().nodes if node.objects]
    assert len(leaves) == len(gallery.vocabulary.places)
