"""A large library, searched through its catalogue, answers as it would from memory."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import numpy as np
import pytest
from varied import vary

import sceneseek
from sceneseek.app.querying import queries
from sceneseek.indexing import catalogue
from sceneseek.indexing.gallery import Gallery
from sceneseek.indexing.library import FILE, opened
from sceneseek.retrieval import shortlist
from sceneseek.retrieval.estimate import Estimate
from sceneseek.retrieval.ranking import scores_of

SCENES = 6000
MODEL = Path(__file__).parent / "model_format_1.safetensors"
SENTENCES = [
    "a castle",
    "a room with red walls",
    "a bedroom with a lamp on a desk",
    "two beds and no television",
    "at least three seats",
    "not a kitchen, without furniture next to a table",
]
FILTERS = [{"class_": "bedroom", "without": "desk"}, {"with_": "seating"}, {"under": "/varied/0a"}]


@pytest.fixture(scope="module")
def large(demo, tmp_path_factory):
    """Tests must not change it."""
    folder = vary(demo / "library", tmp_path_factory.mktemp("large").resolve() / "lib", SCENES)
    assert isinstance(sceneseek.open_library(folder), catalogue.Catalogue)
    return folder


@pytest.fixture
def copy(large, tmp_path):
    return shutil.copytree(large, tmp_path / "lib")


@pytest.fixture
def few_are_examined(monkeypatch):
    for name, value in {"FIRST": 300, "MOST": 1500, "PER_RESULT": 0, "SAMPLED": 4}.items():
        monkeypatch.setattr(shortlist, name, value)


def snapshots(library):
    return sorted(library.glob("catalogue/*.tables"))


def assert_same(library, *images, **keywords):
    in_memory = sceneseek.search(*images, library=Gallery.open(library), **keywords)[0]
    (found,) = sceneseek.search(*images, library=library, **keywords)
    assert found.results and found.weak == in_memory.weak
    for ours, theirs in zip(found.results, in_memory.results, strict=True):
        assert (ours.paths, ours.class_) == (theirs.paths, theirs.class_)
        assert ours.score == pytest.approx(theirs.score, abs=1e-4)
        assert ours.explanation.text == theirs.explanation.text
    return found.results


def assert_same_counts(library):
    both = sceneseek.open_library(library), Gallery.open(library)
    assert list(both[0].paths) == both[1].paths
    assert sceneseek.tree(library=both[0]).nodes == sceneseek.tree(library=both[1]).nodes
    for words in {"class_": "bedroom"}, {"object": "seat"}, {"object": "bed", "class_": "bedroom"}:
        ours, theirs = (sceneseek.relate(library=one, **words) for one in both)
        assert ours == theirs and ours.associations


@pytest.mark.parametrize("keywords", [{"text": text} for text in SENTENCES] + FILTERS)
def test_sentences_and_filters(large, keywords):
    assert_same(large, **{"text": "a cosy room"} | keywords)


@pytest.mark.parametrize("keywords", [{}, {"method": "cosine"}, {"exact": True}, {"top": 2000}])
def test_a_picture(large, demo, keywords):
    if "top" in keywords:
        assert (
            len(sceneseek.search(demo / "sketch.png", library=large, top=2000)[0].results) == 2000
        )
    else:
        assert_same(large, demo / "sketch.png", **keywords)


def test_a_scene_the_counts_and_a_filter_that_nothing_passes(large, demo):
    assert_same(large, scene=demo / "scenes/bedroom.glb")
    assert_same_counts(large)
    assert not sceneseek.search(text="a bed", with_="bed", without="bed", library=large)[0].results


@pytest.mark.parametrize("text", SENTENCES)
def test_close_estimates_are_the_scores(large, text):
    scenes, method, gallery = (
        sceneseek.open_library(large),
        sceneseek.Semantic(),
        Gallery.open(large),
    )
    (query,) = queries([], None, text, gallery)
    close = Estimate(query, scenes, method).close(np.arange(SCENES))
    assert close == pytest.approx(scores_of(method.terms(query, gallery), gallery), abs=0.01)


def test_a_quarter_of_the_scenes_hold_most_of_the_best(large, few_are_examined):
    both = sceneseek.open_library(large), Gallery.open(large)
    found = [
        {
            (text, r.path)
            for text in SENTENCES
            for r in sceneseek.search(text, library=one)[0].results
        }
        for one in both
    ]
    assert len(found[0] & found[1]) >= 0.9 * len(found[1]) > 0


def test_a_few_changes_show_at_once_without_a_new_catalogue(copy, scenes):
    before, random = snapshots(copy), np.random.default_rng(0)
    held = sceneseek.open_library(copy)
    best = assert_same(copy, text="a castle")
    with opened(copy, write=True) as library:
        library.remove(map(Path, [best[0].path, *random.choice(list(held.paths), 40)]))
        library.annotate("given", dict.fromkeys(random.choice(list(held.paths), 40), "bedroom"))
    sceneseek.correct(best[1].path, class_="kitchen", library=copy)
    folder = scenes({"a.glb": "castle", "b.glb": "castle", "c.glb": "bedroom"})
    sceneseek.index(folder, library=copy)
    assert {r.path for r in best[:2]}.isdisjoint(r.path for r in assert_same(copy, text="a castle"))
    assert best[0].path != sceneseek.search(text="a castle", library=held)[0].results[0].path
    found = assert_same(copy, scene=folder / "a.glb")[0]
    assert found.paths == [str(folder / "a.glb"), str(folder / "b.glb")]
    for keywords in [*FILTERS, {"under": folder}]:
        assert_same(copy, text="a bedroom with a lamp on a desk", **keywords)
    assert_same_counts(copy)
    assert snapshots(copy) == before


def test_copies_of_one_scene_leave_room_for_others(copy, few_are_examined):
    with closing(sqlite3.connect(copy / FILE)) as database, database:
        best = sceneseek.search(text="a castle", library=copy)[0].results[0].path
        same = "fingerprint, embeddings, objects, relations, cameras"
        database.execute(
            f"UPDATE scenes SET ({same}) = (SELECT {same} FROM scenes WHERE path = ?)"
            " WHERE rowid % 2",
            [best.encode()],
        )
    assert len(assert_same(copy, text="a castle")[0].paths) >= SCENES // 2


@pytest.mark.parametrize("what", ["cut short", "vacuumed", "restored"])
def test_a_catalogue_that_does_not_fit_is_made_again(copy, tmp_path, what):
    def execute(script):
        with closing(sqlite3.connect(copy / FILE)) as database:
            database.executescript(script)

    if what == "cut short":
        (snapshots(copy)[0] / "views.codes").write_bytes(b"x" * 999)
    elif what == "vacuumed":
        execute("DELETE FROM scenes WHERE rowid % 50 = 0; VACUUM")
    else:  # the copy then has as many changes as the original had, but others
        shutil.copy(copy / FILE, tmp_path)
        execute("UPDATE scenes SET given = 'zoo' WHERE rowid % 2")
        sceneseek.open_library(copy)
        shutil.copy(tmp_path / FILE, copy)
        execute("UPDATE scenes SET given = 'castle' WHERE rowid % 2")
    assert_same(copy, text="a castle")
    assert_same_counts(copy)
    assert len(snapshots(copy)) == 1


def test_where_no_catalogue_can_be_written_it_is_still_searched(copy):
    shutil.rmtree(copy / "catalogue")
    (copy / "catalogue").write_text("the user's own")
    assert_same(copy, text="two beds")
    assert (copy / "catalogue").read_text() == "the user's own"


def test_a_trained_model_has_a_first_stage_too(copy, demo, monkeypatch):
    sceneseek.index(demo / "scenes", library=copy, model=MODEL)
    monkeypatch.setattr(catalogue, "free_memory", lambda: 10**8)
    assert assert_same(copy, demo / "sketch.png")[0].class_ == "stronghold"
    assert_same(copy, text="a bathroom with a sink")
    with pytest.raises(sceneseek.SceneSeekError, match="GB are not free"):
        sceneseek.search(demo / "sketch.png", library=copy, method="vgg")


def test_the_web_api_serves_it(copy, demo, serving):
    sceneseek.index(demo / "scenes", library=copy)
    with serving(copy) as site, httpx.Client(base_url=site, trust_env=False, timeout=60) as client:
        assert client.get("/api/library").json()["scenes"] == SCENES + 9
        scene = client.get("/api/scenes?class=castle&top=1").json()["scenes"][0]
        assert scene["path"] == str(demo / "scenes/castle.glb")
        best = client.get(f"/api/search?scene={scene['id']}").json()["results"][0]
        assert best["id"] == scene["id"]
        address = f"/api/scenes/{scene['id']}"
        assert client.get(f"{address}/view").headers["content-type"] == "image/jpeg"
        assert client.put(f"{address}/class", json={"name": "zoo"}).is_success
        assert client.get(address).json()["class"] == "zoo"
