import shutil

import pytest

import sceneseek

MARKUP = "<img src=x onerror=alert(1)>.glb"


@pytest.fixture(scope="session")
def site_library(demo, tmp_path_factory):
    """The demo's scenes, with markup for the windmill's name."""
    folder = tmp_path_factory.mktemp("site").resolve()
    shutil.copytree(demo, folder, dirs_exist_ok=True)
    sceneseek.index(folder / "scenes", library=folder / "library")
    (folder / "scenes/windmill.glb").rename(folder / "scenes" / MARKUP)
    sceneseek.index(folder / "scenes", library=folder / "library")
    return folder / "library"


@pytest.fixture(scope="session")
def site(serving, site_library):
    with serving(site_library) as address:
        yield address
