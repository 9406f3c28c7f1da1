"""The library on disk: one folder with one SQLite file."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ..encoding.prototypes import Prototypes
from ..ontology.concepts import Concept
from ..ontology.vocabulary import Entry, Vocabulary
from ..runtime.errors import LibraryError, cause
from .packing import EMBEDDING, Label, pack, unpack
from .record import Record, Settings

FORMAT = 1
FILE = "library.sqlite"
SCHEMA = Path(__file__).parent / "schema.sql"
RECORD = "triangles, cameras, embeddings, objects, relations"
BUSY_SECONDS = 60  # a reader holds the file only while it loads, and a writer for one record


@contextmanager
def opened(
    folder: str | os.PathLike[str], write: bool = False, wait: bool = False
) -> Iterator["Library"]:
    """A reader sees one consistent state. A writer makes the library, and is the only one."""
    folder = Path(folder).expanduser().absolute()
    if not write and not (folder / FILE).is_file():
        raise LibraryError(f'There is no library at {folder}. Make one with "sceneseek index".')
    with ExitStack() as stack:
        try:
            if write:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "writer.lock", timeout=-1 if wait else 0))
        except Timeout:
            raise LibraryError(f"{folder} is being indexed. Wait for that run to end.") from None
        except OSError as error:
            raise LibraryError(f"Cannot make a library at {folder}: {cause(error)}.") from None
        try:
            database = stack.enter_context(closing(sqlite3.connect(folder / FILE, BUSY_SECONDS)))
            if not write:
                database.execute("BEGIN")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise LibraryError(
                    f"{folder} has format {version}, from a newer sceneseek; "
                    f"this one reads format {FORMAT}. Upgrade sceneseek."
                )
            if write and not version:
                schema = SCHEMA.read_text("utf-8")
                database.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
            yield Library(folder, database)
        except sqlite3.DatabaseError as error:
            raise LibraryError(f"Cannot use the library {folder}: {cause(error)}.") from error


class Library:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database

    def setting(self, name: str, default: Any = None) -> Any:
        row = self._database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: object) -> None:
        with self._database as database:
            database.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def settings(self) -> Settings | None:
        return Settings(**stored) if (stored := self.setting("indexing")) else None

    def prototypes(self) -> Prototypes:
        vocabulary = Vocabulary(
            [Entry.of(row) for row in self.setting("entries", [])],
            [Concept(**row) for row in self.setting("concepts", [])],
        )
        rows = self._database.execute("SELECT key, vector FROM prototypes")
        return Prototypes(vocabulary, {key: np.frombuffer(v, EMBEDDING)[0] for key, v in rows})

    def configure(self, settings: Settings, prototypes: Prototypes) -> None:
        values = {
            "indexing": asdict(settings),
            "entries": [asdict(entry) for entry in prototypes.vocabulary.own],
            "concepts": [asdict(concept) for concept in prototypes.vocabulary.own_concepts],
        }
        vectors = [(key, v.astype(EMBEDDING.base).tobytes()) for key, v in prototypes.own.items()]
        with self._database as database:
            texts = [(name, json.dumps(value)) for name, value in values.items()]
            database.executemany("REPLACE INTO settings VALUES (?, ?)", texts)
            database.executemany("REPLACE INTO prototypes VALUES (?, ?)", vectors)

    def rows(self, columns: str) -> list[tuple]:
        """Of every scene, by path: the order of indexing leaves no trace."""
        return self._database.execute(f"SELECT {columns} FROM scenes ORDER BY path").fetchall()

    def labels(self) -> dict[int, Label]:
        return {row[0]: row[1:] for row in self._database.execute("SELECT * FROM labels")}

    def record(self, path: str | os.PathLike[str]) -> Record:
        query = f"SELECT {RECORD} FROM scenes WHERE path = ?"
        if not (row := self._database.execute(query, [os.fsencode(path)]).fetchone()):
            raise LibraryError(f"{self.folder} has no scene {path}.")
        return unpack(row, self.labels())

    def put(self, path: Path, record: Record, stamp: str = "[]", recipe: str = "") -> None:
        """Commits at once. A scene that was here before keeps its given class."""
        columns = f"stamp, recipe, {RECORD}"
        with self._database as database:
            values = (stamp, recipe, *pack(record, self._label_number))
            database.execute(
                f"INSERT INTO scenes (path, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
                f"ON CONFLICT (path) DO UPDATE SET ({columns}) = (?, ?, ?, ?, ?, ?, ?)",
                (os.fsencode(path), *values, *values),
            )

    def _label_number(self, label: Label) -> int:
        self._database.execute("INSERT OR IGNORE INTO labels VALUES (NULL, ?, ?, ?)", label)
        query = "SELECT id FROM labels WHERE (label, synset, source) = (?, ?, ?)"
        return self._database.execute(query, label).fetchone()[0]

    def annotate(self, column: str, classes: Mapping[Path, str | None]) -> None:
        """Set the `given` or the `named` class of scenes."""
        rows = [(name, os.fsencode(path), name) for path, name in classes.items()]
        with self._database as database:
            update = f"UPDATE scenes SET {column} = ? WHERE path = ? AND {column} IS NOT ?"
            database.executemany(update, rows)

    def remove(self, paths: Iterable[Path]) -> None:
        with self._database as database:
            database.executemany(
                "DELETE FROM scenes WHERE path = ?", [[os.fsencode(p)] for p in paths]
            )
