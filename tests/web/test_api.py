import pickle
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import httpx
import pytest
from PIL import Image

import sceneseek

TOKEN = "a-token-for-this-test"


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as own:
        yield own


def scene_named(client, name):
    return next(
        s for s in client.get("/api/scenes?top=99").json()["scenes"] if s["path"].endswith(name)
    )


@pytest.mark.parametrize("kind", ["text", "picture", "scene", "filters"])
def test_the_api_the_command_and_python_agree(kind, client, cli, demo, site_library):
    sketch, scene = demo / "sketch.png", scene_named(client, "/bedroom.glb")
    query, arguments, keywords = {
        "text": (
            {"text": "a lamp on a desk"},
            ["--text", "a lamp on a desk"],
            {"text": "a lamp on a desk"},
        ),
        "picture": ({}, [sketch], {}),
        "scene": ({"scene": scene["id"]}, ["--scene", scene["path"]], {"scene": scene["path"]}),
        "filters": ({"with": "bed"}, ["--with", "bed"], {"with_": "bed"}),
    }[kind]
    method, body = ("POST", sketch.read_bytes()) if kind == "picture" else ("GET", None)
    web = client.request(method, "/api/search", params=query, content=body).json()
    (line,) = cli("search", *arguments, "--library", site_library, "--json").lines
    (found,) = sceneseek.search(*[sketch] * bool(body), library=site_library, **keywords)
    assert web.keys() == line.keys() and web["classes"] == line["classes"]
    assert [{key: r[key] for key in line["results"][0]} for r in web["results"]] == line["results"]
    assert [r["path"] for r in web["results"]] == [result.path for result in found.results]


def test_clients_at_once_get_their_own_answers(client):
    texts = ["a castle", "two beds", "a forest", "a kitchen"] * 10
    alone = {text: client.get("/api/search", params={"text": text}).json() for text in texts[:4]}
    with ThreadPoolExecutor(20) as pool:
        together = list(
            pool.map(lambda t: client.get("/api/search", params={"text": t}).json(), texts)
        )
    assert together == [alone[text] for text in texts]


def test_only_this_machines_pages_may_ask(client, site):
    assert site.startswith("http://127.0.0.1:")
    assert client.get("/api/library", headers={"Origin": site}).status_code == 200
    for name, value in [
        ("Host", "elsewhere.example"),
        ("Host", "localhost.elsewhere.example:80"),
        ("Origin", "http://elsewhere.example"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
    ]:
        assert client.get("/api/library", headers={name: value}).status_code == 403


def test_no_address_names_another_file_or_code(client, demo, tmp_path):
    (tmp_path / "code.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert (
        client.get(
            "/api/search", params={"text": "a", "method": f"{tmp_path}/code.py:A"}
        ).status_code
        == 400
    )
    assert not (tmp_path / "ran").exists()
    assert (
        client.get("/api/search", params={"scene": demo / "scenes/castle.glb"}).status_code == 404
    )
    for path in ("/%2e%2e/routes.py", "/api/scenes/%2Fetc%2Fpasswd/view", "/api/pictures/0"):
        assert client.get(path).status_code == 404
    assert client.get("/api/search", params={"text": demo / "sketch.png"}).json()["objects"] == []


def test_bad_requests_get_a_reason(client, site):
    assert "not a picture" in client.post("/api/search", content=b"junk").json()["error"]
    assert client.get("/api/search?text=a&top=0").json()["error"].startswith("top:")
    assert "The nearest: sofa" in client.get("/api/search?with=sofaa").json()["error"]
    view = f"/api/scenes/{scene_named(client, 'castle.glb')['id']}/view"
    assert [client.get(f"{view}?{q}").status_code for q in ("view=9", "zoom=nan")] == [404, 400]
    assert "/api/search" in client.get("/api/openapi.json").json()["paths"]
    with socket.create_connection(("127.0.0.1", httpx.URL(site).port), timeout=10) as raw:
        raw.sendall(
            b"POST /api/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert b" 413 " in raw.recv(99)  # before any of the body was sent


def test_other_addresses_need_a_token_which_is_then_required(cli, serving, site, site_library):
    ran = cli("serve", "--library", site_library, "--host", "0.0.0.0")
    assert ran.status == 2 and "--token" in ran.err
    assert (
        "Cannot serve"
        in cli("serve", "--library", site_library, "--port", httpx.URL(site).port).err
    )
    with (
        serving(site_library, "--token", TOKEN) as address,
        httpx.Client(base_url=address, trust_env=False) as own,
    ):
        assert [own.get(path).status_code for path in ("/", "/api/library", "/?token=wrong")] == [
            401
        ] * 3
        assert (
            own.get("/api/library", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
        )
        assert own.get(f"/?text=bed&token={TOKEN}").headers["location"] == "/?text=bed"
        assert own.get("/api/library").status_code == 200


def test_a_correction_outlasts_indexing_and_feeds_training(
    labelled, labelled_library, cli, tmp_path
):
    library, scene = (
        shutil.copytree(labelled_library, tmp_path / "lib"),
        min(labelled.targets.glob("castle/*")),
    )
    assert cli("correct", scene, "--class", "Windmills", "--library", library).out.endswith(
        ": windmill\n"
    )
    sceneseek.index(labelled.targets, library=library, labels="folders", up="y")
    gallery = sceneseek.open_library(library)
    assert (gallery.paths[0], gallery.class_of(0), gallery.basis_of(0)) == (
        str(scene),
        "windmill",
        "as corrected",
    )
    for targets in (labelled.targets, None):
        trained = sceneseek.train(
            **labelled.keywords | {"targets": targets}, library=library, out=tmp_path / "m"
        )
        assert [one.scenes for one in trained.classes] == [2, 3, 4]
    sceneseek.correct(scene, class_=None, library=library)
    assert sceneseek.open_library(library).class_of(0) == "castle"


def test_a_notebook_shows_rankings_and_graphs_as_pictures(demo, gallery):
    (found,) = sceneseek.search(demo / "sketch.png", library=gallery, top=2)
    (seen,) = sceneseek.inspect(demo / "scenes/bedroom.glb")
    assert [Image.open(BytesIO(one._repr_png_())).width for one in (found, seen)] == [1016, 760]
    assert pickle.loads(pickle.dumps(found)) == found
