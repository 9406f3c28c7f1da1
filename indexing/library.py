"""The library on disk: one folder with one SQLite file."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ..encoding.prototypes import Prototypes
from ..ontology.concepts import Concept
from ..ontology.vocabulary import Entry, Vocabulary
from ..runtime.errors import LibraryError, cause
from .fingerprints import relocated
from .packing import EMBEDDING, Label, pack, unpack
from .record import Record, Settings

FORMAT = 3
FILE = "library.sqlite"
SCHEMA, SCHEMA_3 = (Path(__file__).with_name(name) for name in ("schema.sql", "schema_3.sql"))
LOGGED = 3  # the first format with a log of changes
RECORD = "triangles, cameras, embeddings, objects, relations"
ORIGIN = "stamp, recipe, fingerprint, up, mount"
# The columns that each format added to `scenes`.
ADDED = {2: ("fingerprint TEXT", "up TEXT", "mount BLOB", "corrected TEXT")}
NO_CLASS = None, None  # given, and corrected
BUSY_SECONDS = 60  # a reader holds the file only while it loads, and a writer for one record


@contextmanager
def opened(
    folder: str | os.PathLike[str], write: bool = False, wait: bool = False
) -> Iterator["Library"]:
    """A reader sees one consistent state. A writer makes the library, and is the only one."""
    folder = Path(folder).expanduser().absolute()
    missing = f'There is no library at {folder}. Make one with "sceneseek index".'
    if not write and not (folder / FILE).is_file():
        raise LibraryError(missing)
    with ExitStack() as stack:
        try:
            if write:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "writer.lock", timeout=-1 if wait else 0))
        except Timeout:
            raise LibraryError(f"{folder} is being indexed. Wait for that run to end.") from None
        except OSError as error:
            raise LibraryError(f"Cannot make a library at {folder}: {cause(error)}.") from None
        with reporting(folder):
            database = sqlite3.connect(folder / FILE, BUSY_SECONDS, check_same_thread=False)
            stack.enter_context(closing(database))
            if not write:
                database.execute("BEGIN")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise LibraryError(
                    f"{folder} has format {version}, from a newer sceneseek; "
                    f"this one reads format {FORMAT}. Upgrade sceneseek."
                )
            if not (version or write):
                raise LibraryError(missing)
            library = Library(folder, database)
            if write:
                migrate(database, version)
                library.settle()
            else:
                library.view_as_current(version)
            yield library


@contextmanager
def reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise LibraryError(f"Cannot use the library {folder}: {cause(error)}.") from error


def lacking(version: int) -> list[str]:
    return [column for since, columns in ADDED.items() if since > version for column in columns]


def migrate(database: sqlite3.Connection, version: int) -> None:
    steps = "".join(f"ALTER TABLE scenes ADD COLUMN {column};" for column in lacking(version))
    steps = steps if version else SCHEMA.read_text("utf-8")
    if version < LOGGED:
        steps += SCHEMA_3.read_text("utf-8")
    if steps:
        database.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")


@dataclass(frozen=True)
class Origin:
    """What a record was made from. `schema.sql` describes the fields."""

    stamp: str = "[]"
    recipe: str = ""
    fingerprint: str | None = None
    up: str | None = None
    mount: Path | None = None

    def row(self) -> tuple[object, ...]:
        return self.stamp, self.recipe, self.fingerprint, self.up, self.mount and bytes(self.mount)


class Library:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database
        self.version, self._turn = FORMAT, threading.Lock()  # a server's threads share a reader
        self.moved = False  # along with its scenes, since it was last written

    def _moves(self) -> list[tuple[bytes, str, bytes]]:
        """New path, new stamp and old path of the scenes that have moved along with the library."""
        here = self.folder.resolve()
        if (home := Path(self.setting("home", here))) == here:
            return []
        rows = self._database.execute("SELECT path, stamp FROM main.scenes").fetchall()
        taken = {path for path, _ in rows}
        moves = ((*relocated(os.fsdecode(old), stamp, home, here), old) for old, stamp in rows)
        return [(new, s, old) for path, s, old in moves if (new := os.fsencode(path)) not in taken]

    def settle(self) -> None:
        """For a writer: where the library and its scenes are now."""
        with self._database as database:
            move = "UPDATE scenes SET path = ?, stamp = ?, mount = NULL WHERE path = ?"
            database.executemany(move, self._moves())
            self.set("home", str(self.folder.resolve()))

    def view_as_current(self, version: int) -> None:
        """For a reader, who may be unable to write: what `migrate` and `settle` would give."""
        self.version, self.moved = version, bool(moves := self._moves())
        if not (moves or lacking(version)):
            return
        database, absent = self._database, [column.split()[0] for column in lacking(version)]
        database.execute("CREATE TEMP TABLE moves (new BLOB, moved TEXT, old BLOB PRIMARY KEY)")
        database.executemany("INSERT INTO moves VALUES (?, ?, ?)", moves)
        others = f"given, corrected, named, {RECORD}, {ORIGIN}".replace("stamp, ", "").split(", ")
        database.execute(
            "CREATE TEMP VIEW scenes AS SELECT ifnull(new, path) path, ifnull(moved, stamp) stamp, "
            "main.scenes.rowid rowid, "
            + ", ".join(f"NULL {name}" if name in absent else name for name in others)
            + " FROM main.scenes LEFT JOIN moves ON old = path"
        )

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

    def release(self) -> None:
        """For a reader who stays: lets writers in, and from now on sees what they write."""
        self._database.commit()

    def _all(self, query: str, *values: object) -> list[tuple]:
        with self._turn, reporting(self.folder):
            return self._database.execute(query, values).fetchall()

    def rows(self, columns: str, limit: int = -1) -> list[tuple]:
        """Of every scene, by path: the order of indexing leaves no trace."""
        return self._all(f"SELECT {columns} FROM scenes ORDER BY path LIMIT ?", limit)

    def rows_at(self, columns: str, rowids: Sequence[int]) -> list[tuple]:
        """In no order."""
        query = f"SELECT {columns} FROM scenes WHERE rowid IN (SELECT value FROM json_each(?))"
        return self._all(query, json.dumps(rowids))

    def holds_more(self, count: int) -> bool:
        return bool(self._all("SELECT 1 FROM main.scenes LIMIT 1 OFFSET ?", count))

    def layout(self) -> tuple[object, ...]:
        """Changes when rowids or paths may have, with no entry in the log: as by a VACUUM."""
        return self._all("PRAGMA schema_version"), self.moved and str(self.folder.resolve())

    def revision(self) -> str:
        return self._all("SELECT id || '_' || mark FROM changes ORDER BY id DESC LIMIT 1")[0][0]

    def changed_since(self, revision: str, limit: int = -1) -> list[int] | None:
        """The rowids of the scenes. None if the revision is not of this library's past."""
        number, mark = revision.split("_")
        if not self._all("SELECT 1 FROM changes WHERE (id, mark) = (?, ?)", int(number), int(mark)):
            return None
        query = "SELECT DISTINCT scene FROM changes WHERE id > ? LIMIT ?"
        return [scene for (scene,) in self._all(query, int(number), limit)]

    def labels(self) -> dict[int, Label]:
        return {row[0]: row[1:] for row in self._all("SELECT * FROM labels")}

    def record(self, path: str | os.PathLike[str]) -> Record:
        query = f"SELECT {RECORD} FROM scenes WHERE path = ?"
        if not (row := self._database.execute(query, [os.fsencode(path)]).fetchone()):
            raise LibraryError(f"{self.folder} has no scene {path}.")
        return unpack(row, self.labels())

    def origins(self) -> dict[Path, Origin]:
        mounts = cache(lambda mount: Path(os.fsdecode(mount)) if mount else None)
        return {
            Path(os.fsdecode(path)): Origin(stamp, recipe, fingerprint, up, mounts(mount))
            for path, stamp, recipe, fingerprint, up, mount in self.rows(f"path, {ORIGIN}")
        }

    def put(self, path: Path, record: Record, origin: Origin) -> None:
        """Commits at once."""
        with self._database:
            self._write(path, origin, pack(record, self._label_number), NO_CLASS)

    def copy(self, copies: Sequence[tuple[Path, Path, Origin]]) -> None:
        """From each first path's record to the second path. A scene that moved keeps its class."""
        query = f"SELECT {RECORD}, given, corrected FROM scenes WHERE path = ?"
        with self._database as database:
            sources = {
                path: database.execute(query, [bytes(path)]).fetchone() for path, _, _ in copies
            }
            for source, path, origin in copies:
                *packed, given, corrected = sources[source]
                self._write(
                    path, origin, packed, NO_CLASS if source.exists() else (given, corrected)
                )

    def _write(
        self, path: Path, origin: Origin, packed: Sequence[object], classes: tuple[str | None, ...]
    ) -> None:
        """A scene that was here before keeps its given class."""
        columns, values = f"{ORIGIN}, {RECORD}", (*origin.row(), *packed)
        marks = ", ".join("?" * len(values))
        self._database.execute(
            f"INSERT INTO scenes (path, given, corrected, {columns}) VALUES (?, ?, ?, {marks}) "
            f"ON CONFLICT (path) DO UPDATE SET ({columns}) = ({marks})",
            (bytes(path), *classes, *values, *values),
        )

    def outdate(self, paths: Iterable[Path]) -> None:
        with self._database as database:
            rows = [[bytes(path)] for path in paths]
            database.executemany("UPDATE scenes SET recipe = '' WHERE path = ?", rows)

    def _label_number(self, label: Label) -> int:
        self._database.execute("INSERT OR IGNORE INTO labels VALUES (NULL, ?, ?, ?)", label)
        query = "SELECT id FROM labels WHERE (label, synset, source) = (?, ?, ?)"
        return self._database.execute(query, label).fetchone()[0]

    def annotate(self, column: str, classes: Mapping[Path, str | None]) -> None:
        """Set the `given`, `corrected` or `named` class of scenes."""
        rows = [(name, os.fsencode(path), name) for path, name in classes.items()]
        with self._database as database:
            update = f"UPDATE scenes SET {column} = ? WHERE path = ? AND {column} IS NOT ?"
            database.executemany(update, rows)

    def remove(self, paths: Iterable[Path]) -> None:
        with self._database as database:
            database.executemany(
                "DELETE FROM scenes WHERE path = ?", [[os.fsencode(p)] for p in paths]
            )
