"""The `demo` command."""

from dataclasses import dataclass
from pathlib import Path

from ..drawing.panels import save
from ..indexing.finding import absolute
from ..indexing.updating import IndexReport
from ..retrieval.methods import method_named
from ..retrieval.ranking import rank
from ..runtime.output import PathLike, writing
from .demo_scenes import SCENES, castle_sketch
from .index import index
from .querying import filtered, queries
from .search import SearchResult, draw, open_library, reported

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
    sentences = (
        SENTENCES
        if scenes is None
        else list(dict.fromkeys(map(gallery.class_of, range(len(gallery)))))
    )
    asked = [
        query for text in sentences[: len(SENTENCES)] for query in queries([], None, text, gallery)
    ]
    asked += queries([picture], None, None, gallery)
    everything = filtered(gallery, [], [], [])
    rankings = [rank(query, gallery, method_named("semantic"), everything, TOP) for query in asked]
    draw(rankings, gallery, sheet := folder / "results.png")
    return Demo(
        report, [reported(ranking, gallery) for ranking in rankings], str(library), str(sheet)
    )


def build_scenes(folder: Path) -> Path:
    for name, build in SCENES.items():
        with writing(folder / f"{name}.glb") as path:
            build().save(path)
    return folder
