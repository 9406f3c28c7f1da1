"""The process that reads scene files: `python -m sceneseek.scenes.loader`.

It answers one request after another, so a parser that crashes, hangs or runs out of memory costs
one file.
"""

import os
import sys
from pathlib import Path

from ..runtime.children import serve
from ..runtime.errors import cause
from .formats import limits
from .formats.reading import read_file
from .formats.side_files import SideFiles
from .scene import assemble

BYTES_PER_TRIANGLE = 12  # what assembling is allowed, in terms of a file's size


def answer(path: Path, side_files: SideFiles, up: str | None) -> tuple[object, ...]:
    scene, problem = None, None
    limits.allowance.begin()
    try:
        contents = read_file(path, side_files)
        limits.allowance.add(BYTES_PER_TRIANGLE * sum(len(m.faces) for m in contents.meshes))
        scene = assemble(contents, up)
    except RecursionError:
        problem = "", f"its nodes form a loop, or nest deeper than the limit of {limits.NESTING:,}"
    except MemoryError:
        problem = "", "reading it takes more memory than a file of its size can need"
    except LookupError as error:
        problem = "", f"it is damaged, for a part that it refers to is not there ({cause(error)})"
    except Exception as error:  # parsers raise anything at all on a damaged file
        problem = type(error).__name__, cause(error)
    limits.allowance.end()
    return scene, problem, side_files.found, side_files.missing, side_files.remarks


if __name__ == "__main__":
    sys.excepthook = lambda *_: os._exit(limits.TOO_SLOW + 1)
    sys.setrecursionlimit(4 * limits.NESTING)
    serve(answer)
