"""Opening WordNet 3.0. The built-in vocabulary ships its own tables; only new words need this."""

import io
import threading
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from ..runtime.cache import cache_folder
from ..runtime.errors import ModelError

DEBIAN_FOLDER = Path("/usr/share/wordnet")
LEXICOGRAPHER_FILES = 45
LOCK = threading.RLock()  # NLTK's reader seeks in shared files: hold this while using it


@cache
def wordnet() -> Any:
    """NLTK's reader over NLTK's own copy or Debian's, downloading the former if neither is here."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, file: str) -> Any:
            if file == "lexnames":  # Debian leaves this table out, and nothing here uses it
                return io.StringIO("".join(f"{n} {n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "wordnet") -> None:
            """Only translations need the mapping between versions, which takes seconds."""

    def find() -> Any:
        for name in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
            try:
                return nltk.data.find(name)
            except LookupError:
                continue
        return str(DEBIAN_FOLDER) if (DEBIAN_FOLDER / "data.noun").exists() else None

    ours = str(cache_folder() / "nltk_data")
    nltk.data.path += [ours, str(DEBIAN_FOLDER)]  # NLTK opens nothing outside these folders
    if find() is None:
        nltk.download("wordnet", download_dir=ours, quiet=True, print_error_to=io.StringIO())
    if (root := find()) is None:
        raise ModelError(
            'New words need WordNet. Run "python -m nltk.downloader wordnet", '
            "or install Debian's wordnet-base."
        )
    with warnings.catch_warnings(action="ignore"):  # about the missing translations
        return Reader(root, None)
