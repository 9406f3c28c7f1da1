import pytest

import sceneseek
from sceneseek.experiments.labels import listed_labels
from sceneseek.ontology.own_words import read_vocabulary


def classes(library):
    gallery = sceneseek.open_library(library)
    return [gallery.class_of(scene) for scene in range(len(gallery))]


def test_given_classes_overrule_the_vote_without_rendering_again(scenes, tmp_path):
    folder = scenes({"Great_Pyramid/x/m1.glb": "pyramids", "Palaces/m2.glb": "castle"})
    library = tmp_path / "lib"
    sceneseek.index(folder, library=library)
    assert (classes(library), sceneseek.tree(library=library).basis) == (
        ["pyramid", "castle"],
        "voted",
    )
    assert sceneseek.index(folder, library=library, labels="folders").indexed == 0
    assert (classes(library), sceneseek.tree(library=library).basis) == (
        ["pyramid", "palace"],
        "given",
    )

    (tmp_path / "a.cla").write_text("PSB 1\n1 2\nzoo 0 2\n1\n7\n")
    report = sceneseek.index(folder, library=library, labels=tmp_path / "a.cla")
    assert classes(library) == ["zoo", "palace"]
    assert "7 among them" in report.warnings[0].reason
    (found,) = sceneseek.search(text="a zoo", library=library)
    assert found.results[0].explanation.text.startswith("A zoo (as labelled)")
    sceneseek.index(folder, library=library, labels="none")
    assert classes(library) == ["pyramid", "castle"]


@pytest.mark.parametrize(
    "table",
    [
        b"file,class\nsub/a.glb,caf\xc3\xa9\n",
        b"\xef\xbb\xbfClass;Notes;Path\r\ncaf\xc3\xa9;x;sub\\A.glb\r\n;;\r\n",
        b'"a", caf\xe9\n',
        "a.glb\tcafé\n".encode("utf-16"),
    ],
)
def test_a_label_table_as_people_save_it(tmp_path, table):
    (tmp_path / "labels.csv").write_bytes(table)
    assert listed_labels(tmp_path / "labels.csv", [tmp_path / "sub/a.glb"]) == (
        {tmp_path / "sub/a.glb": "café"},
        [],
    )


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ("a.glb,x", "could be"),
        ("p/a,x\np/a,y", "two classes"),
        ("b,x", "none of"),
        ("a,b,c", "header"),
    ],
)
def test_an_unclear_label_table_is_refused(tmp_path, table, says):
    (tmp_path / "labels.csv").write_text(table)
    with pytest.raises(sceneseek.SceneSeekError, match=says):
        listed_labels(tmp_path / "labels.csv", [tmp_path / "p/a.glb", tmp_path / "q/a.glb"])


def test_own_words_name_scenes_and_objects(with_wordnet, scenes, tmp_path):
    words, library = tmp_path / "words.txt", tmp_path / "lib"
    words.write_text(
        "# ours\nPlace: Giza necropolis, tomb field\nobject: step pyramid = ziggurat.n.01\n"
    )
    folder = scenes({"giza necropolis.glb": "pyramids", "b.glb": "castle"})
    sceneseek.index(folder, library=library, vocabulary=words)
    assert sceneseek.index(folder, library=library).unchanged == 2
    (found,) = sceneseek.search(text="a tomb field with a step pyramid", library=library)
    assert [(word.label, word.synset) for word in found.reading] == [
        ("giza necropolis", "cemetery.n.01"),
        ("step pyramid", "ziggurat.n.01"),
    ]
    assert found.results[0].explanation.terms[0].name == "giza necropolis"
    assert found.results[0].explanation.matched == ["step pyramid"]


def test_a_wrong_vocabulary_line_is_named(tmp_path):
    (tmp_path / "words.txt").write_text("place: attic\nsamovar\n")
    with pytest.raises(sceneseek.SceneSeekError, match="line 2"):
        read_vocabulary(tmp_path / "words.txt")
