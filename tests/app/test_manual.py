"""The manual's examples run, page after page, in a folder with the files that they name."""

import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

import sceneseek
from sceneseek.app.arguments import parser

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [
    README,
    *(ROOT / page for page in re.findall(r"\| \[.*\]\((docs/.*)\)", README.read_text())),
]
SCENES = {
    "loft.glb": "living_room",
    "room.glb": "kitchen",
    "rooms/a.glb": "bedroom",
    "home/downloads/loft.glb": "living_room",
    "home/scenes/castle.glb": "castle",
    "home/scenes/2024/bedroom.glb": "bedroom",
}
CLA = "PSB 1\n2 3\n\ncastle 0 2\n0\n1\n\nbedroom 0 1\n2\n"
TEXTS = {"queries.cla": CLA, "targets.cla": CLA, "run.txt": "1 2 3\n2 1 3\n3 2 1\n"}
TEXTS |= {f"lists/{query}": "0.1 0\n0.2 1\n0.3 2\n" for query in range(3)}


@pytest.fixture(scope="module")
def folder(demo, labelled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual").resolve()
    for name in [*SCENES, *TEXTS]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, scene in SCENES.items():
        shutil.copy(demo / f"scenes/{scene}.glb", folder / name)
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    shutil.make_archive(folder / "run", "zip", folder / "lists")
    shutil.copy(demo / "sketch.png", folder)
    view = sceneseek.render(folder / "room.glb", out=folder / "drawn").views[0].path
    for name in ("photo.jpg", "kitchen.jpg"):
        shutil.copy(view, folder / name)
    labelled.cache.mkdir(exist_ok=True)
    links = {"photos": labelled.queries, "scenes": labelled.targets, "demo-output": demo}
    for name, target in (links | {"sceneseek-cache": labelled.cache}).items():
        (folder / name).symlink_to(target)
    sceneseek.index(folder / "loft.glb", folder / "home/scenes", library=folder / "lib")
    return folder


def test_the_readme_lists_every_page():
    assert set(PAGES) == {README, *ROOT.glob("docs/*.md")}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
            link
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, folder, cli, serving, with_wordnet, monkeypatch):
    monkeypatch.chdir(folder)
    text = page.read_text().replace("\\\n", " ").replace(" ~/", f" {folder}/home/")
    for before, kind, block in re.findall(r"(.*)\n\n```(\w+)\n((?s:.*?))```", text):
        if name := re.search(r"as `([\w.]+)`:$", before):
            Path(name[1]).write_text(block)
        elif kind == "python":
            exec(block, {"sceneseek": sceneseek})
        elif block.startswith("$ sceneseek"):  # with its output, whose figures depend on the CPU
            command, _, shown = block.partition("\n")
            ran = cli(*shlex.split(command)[2:])
            assert ran.out.splitlines()[:2] == shown.splitlines()[:2]
        elif kind == "sh":
            for line in block.splitlines():
                run(shlex.split(line, comments=True), cli, serving)


def run(words, cli, serving):
    """Setting up, and joining a cluster, have tests of their own."""
    if words[:1] == ["curl"]:
        address = urlsplit(f"//{words[-1]}")
        body = Path(words[2][1:]).read_bytes() if "--data-binary" in words else None
        with (
            serving("lib") as site,
            httpx.Client(base_url=site, trust_env=False, timeout=60) as web,
        ):
            answer = web.request(
                "POST" if body else "GET", f"{address.path}?{address.query}", content=body
            )
        assert answer.json()["results"]
    elif words[:2] == ["sceneseek", "serve"] or "--ray" in words:
        parser().parse_args(words[1:])
    elif words[:1] == ["sceneseek"]:
        ran = cli(*words[1:])
        assert (ran.status, bool(ran.out)) == (0, True), (words, ran.err)
