"""The `demo` command."""

from dataclasses import dataclass
from pathlib import Path

from ..drawing.panels import save
from ..indexing.finding import absolute
from ..indexing.updating import IndexReport
from ..retrieval.ranker import DEFAULT
from ..runtime.output import PathLike, writing
from .demo_scenes import SCENES, castle_sketch
from .index import index
from .querying import rankings
from .search import SearchResult, open_library, reported_all

SENTENCES = ("a bedroom with a lamp on a desk", "two beds", "a couch facing a television")
TOP = 3


@dataclass(frozen=True)
class Demo:
    index: IndexReport
    searches: list[SearchResult]
    library: str
    sheet: str


def demo(*, out: PathLike = "demo-output", scenes: PathLike | None = None) -> Demo:
    """Index some scenes, search them by text and by picture, and draw the results under `out`.

    The scenes are built in code, unless `scenes` names a folder of the user's own.
    """
    folder = absolute(out)
    library = folder / ("library" if scenes is None else "own-library")
    # The built scenes' names would give the answers away.
    report = index(
        scenes or build_scenes(folder / "scenes"), library=library, ignore_names=scenes is None
    )
    gallery = open_library(library)
    picture = folder / "sketch.png"
    save(castle_sketch(), picture)
    sentences = SENTENCES if scenes is None else map(gallery.class_of, range(len(gallery)))
    asked: list[tuple[list[Path], str | None]] = [([], text) for text in dict.fromkeys(sentences)]
    found = (
        rank
        for images, text in [*asked[: len(SENTENCES)], ([picture], None)]
        for rank in rankings(images, None, text, gallery, ([], [], []), TOP, DEFAULT)
    )
    sheet = folder / "results.png"
    return Demo(report, reported_all(found, sheet), str(library), str(sheet))


def build_scenes(folder: Path) -> Path:
    for name, build in SCENES.items():
        with writing(folder / f"{name}.glb") as path:
            build().save(path)
    return folder
