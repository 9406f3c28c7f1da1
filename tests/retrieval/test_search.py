import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import sceneseek
from sceneseek.app.demo_scenes import bedroom, kitchen, living_room
from sceneseek.drawing.panels import COLOURS
from sceneseek.indexing.library import Origin, opened
from sceneseek.ontology.english import with_article


def names(found):
    return [Path(result.path).stem for result in found.results]


@pytest.mark.parametrize(
    ("text", "first", "says"),
    [
        ("a kitchen", "kitchen", "matches the query"),
        ("woods", "forest", "A forest"),
        ("a lamp on a desk", "bedroom", "a lamp on a desk"),
        ("a lamp on a nightstand", "twin_bedroom", "a lamp on a nightstand"),
        ("two beds", "twin_bedroom", "has 2 beds"),
        ("one bed", "bedroom", "has 1 bed"),
        ("a bed without a wardrobe", "twin_bedroom", "no wardrobe"),
        ("a couch facing a tv", "living_room", "has a sofa, a television and a sofa facing a"),
        ("a room with an appliance", "kitchen", "has an appliance"),
        ("a red blanket on white sheets", "twin_bedroom", ""),
    ],
)
def test_a_sentence_finds_its_scene_and_says_why(gallery, text, first, says):
    (found,) = sceneseek.search(text=text, library=gallery)
    assert names(found)[0] == first
    assert says in found.results[0].explanation.text


def test_the_explanation_names_what_is_missing(gallery):
    (found,) = sceneseek.search(
        text="a kitchen with a stove and a piano, without chairs", library=gallery
    )
    why = next(result for result in found.results if result.class_ == "kitchen").explanation
    assert (why.matched, why.missing) == (["stove"], ["piano", "no chair"])
    assert "lacks a piano; has a chair, which the query rules out" in why.text


def test_pictures_scenes_and_python_images_are_queries(gallery, demo):
    sketch = demo / "sketch.png"
    found = sceneseek.search(
        sketch, Image.open(sketch), scene=demo / "scenes/windmill.glb", library=gallery
    )
    assert [names(one)[0] for one in found] == ["castle", "castle", "windmill"]
    assert found[0].classes[0].label == "castle"


def test_a_view_from_a_new_camera_finds_its_own_scene(gallery, demo, tmp_path):
    views = [sceneseek.render(path, out=tmp_path, seed=5).views[0].path for path in gallery.paths]
    found = sceneseek.search(*views, library=gallery, top=1)
    assert (
        sum(one.results[0].path == path for one, path in zip(found, gallery.paths, strict=True))
        >= 8
    )


def test_text_refines_a_picture(gallery, tmp_path):
    Image.new("RGB", (64, 64), "grey").save(blank := tmp_path / "blank.png")
    for text, first in (("with a sofa", "living_room"), ("with a stove", "kitchen")):
        assert names(sceneseek.search(blank, text=text, library=gallery)[0])[0] == first


def test_filters(gallery):
    def passing(**filters):
        return set(names(sceneseek.search(library=gallery, **filters)[0]))

    assert passing(with_="bed") == {"bedroom", "twin_bedroom"}
    assert passing(with_=["bed"], without=["desk"]) == {"twin_bedroom"}
    assert passing(class_=["kitchen", "castle"]) == {"kitchen", "castle"}
    assert passing(with_="zebra") == set()


def test_an_apartment_matches_each_room_that_it_holds(library_copy, tmp_path):
    home = bedroom()
    for shift, room in ((4.8, kitchen()), (9.8, living_room())):
        home.meshes += [
            replace(
                mesh,
                vertices=mesh.vertices + np.array([shift, 0, 0]),
                nodes=(f"{shift} {mesh.nodes[0]}",),
            )
            for mesh in room.meshes
        ]
    home.save(tmp_path / "home.glb")
    sceneseek.index(tmp_path / "home.glb", library=library_copy)
    for room in ("kitchen", "living room"):
        (found,) = sceneseek.search(text=room, library=library_copy)
        assert names(found)[:2] == [room.replace(" ", "_"), "home"]
        assert (
            f"An apartment (the objects of 4 rooms) that holds a {room}"
            in found.results[1].explanation.text
        )
        assert "home" in names(sceneseek.search(class_=room, library=library_copy)[0])


def test_json_has_the_documented_fields_and_matches_python(cli, demo, gallery):
    (line,) = cli("search", demo / "sketch.png", "--library", demo / "library", "--json").lines
    assert line["query"] == str(demo / "sketch.png")
    assert set(line["classes"][0]) == {"label", "probability"}
    assert list(line["results"][0]) == ["rank", "path", "score", "class", "explanation", "paths"]
    (found,) = sceneseek.search(demo / "sketch.png", library=gallery)
    assert [(r["path"], r["score"]) for r in line["results"]] == [
        (r.path, r.score) for r in found.results
    ]


def test_the_reading_is_shown(cli, demo):
    out = cli(
        "search",
        "--text",
        "a loft kitchen with an island and a sofaa",
        "--library",
        demo / "library",
    ).out
    assert "island = kitchen island (kitchen_island.n.01); sofaa is unknown (nearest: sofa" in out


def test_the_sheet_outlines_what_matched(gallery, tmp_path):
    def outlined(text):
        sceneseek.search(text=text, library=gallery, top=1, out=tmp_path / "a.png")
        colours = Image.open(tmp_path / "a.png").getcolors(1 << 24)
        return any(
            count > 100 and "#{:02x}{:02x}{:02x}".format(*rgb) in COLOURS for count, rgb in colours
        )

    assert outlined("a bed")
    assert not outlined("a bedroom")


WORDS = ["a", "no", "two", "without", "with", "on", "in", "and", "or", ",", "bed", "lamp", "desk"]
WORDS += ["kitchen", "room", "island", "orange", "castle", "3", "é", "<b>", "\udcff"]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=8),
    st.sampled_from(["semantic", "cosine"]),
)
def test_terms_sum_to_the_score_for_any_sentence(gallery, words, method):
    (found,) = sceneseek.search(text=" ".join(words), library=gallery, method=method)
    scores = [result.score for result in found.results]
    assert scores == sorted(scores, reverse=True)
    for result in found.results:
        assert sum(term.value for term in result.explanation.terms) == pytest.approx(result.score)
        assert {term.kind for term in result.explanation.terms} <= {
            "class",
            "objects",
            "view",
            "relations",
        }


@settings(max_examples=20)
@given(st.data())
def test_taking_an_object_out_changes_its_term_and_the_score_alike(demo, gallery, data):
    scene = data.draw(
        st.sampled_from([n for n in range(len(gallery)) if gallery.record(n).graph.objects])
    )
    record, path = gallery.record(scene), gallery.paths[scene]
    number = data.draw(st.integers(0, len(record.graph.objects) - 1))
    label = record.graph.objects[number].label
    text = f"a room with {with_article(label)}"
    copy = shutil.copytree(demo / "library", demo.parent / "changed", dirs_exist_ok=True)
    with opened(copy, write=True) as library:
        library.put(Path(path), replace(record, graph=record.graph.without(number)), Origin())

    def term_and_score(library):
        (found,) = sceneseek.search(text=text, library=library)
        result = next(result for result in found.results if result.path == path)
        (term,) = [
            t.value for t in result.explanation.terms if (t.kind, t.name) == ("objects", label)
        ]
        return np.array([term, result.score])

    term, score = term_and_score(gallery) - term_and_score(copy)
    assert score == pytest.approx(term, abs=1e-6)
    family = [gallery.vocabulary.family_of(found.label) for found in record.graph.objects]
    assert term > 0 or family.count(family[number]) > 1


def test_a_bare_sentence_or_scene_needs_no_option(gallery, demo):
    for query in ("a windmill", demo / "scenes/windmill.glb"):
        assert names(sceneseek.search(query, library=gallery)[0])[0] == "windmill"
