"""Opening a library for reading: into memory, or if it is large, through its catalogue."""

import os

from .collection import Collection
from .gallery import Gallery
from .library import LOGGED, Library, opened

LARGE = 5000  # scenes


def is_large(library: Library) -> bool:
    return library.version >= LOGGED and library.holds_more(LARGE)


def collection_at(folder: str | os.PathLike[str]) -> Collection:
    with opened(folder) as library:
        if not is_large(library):
            return Gallery(library)
    from .catalogue import Catalogue  # faiss is slow to import

    return Catalogue(folder)
