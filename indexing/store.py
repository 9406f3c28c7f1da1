"""Cached views and features: arrays by kind and file, in one SQLite file that may be deleted."""

import io
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..runtime.errors import LibraryError, cause
from .library import BUSY_SECONDS

FILE = "features.sqlite"
SCHEMA = """CREATE TABLE IF NOT EXISTS arrays (
    kind TEXT, path BLOB, stamp TEXT NOT NULL, npy BLOB NOT NULL, PRIMARY KEY (kind, path))"""


class Store:
    """Threads may share it. Its file is made on first use."""

    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / FILE, threading.Lock()
        self._database: sqlite3.Connection | None = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if self._database is None:
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    database = sqlite3.connect(self.path, BUSY_SECONDS, check_same_thread=False)
                    database.executescript(f"PRAGMA page_size = 16384; {SCHEMA}")
                    self._database = database
                with self._database:
                    yield self._database
        except (OSError, sqlite3.DatabaseError) as error:
            raise LibraryError(f"Cannot use the cache {self.path}: {cause(error)}.") from error

    def _column(self, column: str, kind: str, path: str, stamp: str) -> tuple | None:
        with self._transaction() as database:
            query = f"SELECT {column} FROM arrays WHERE (kind, path, stamp) = (?, ?, ?)"
            return database.execute(query, (kind, os.fsencode(path), stamp)).fetchone()

    def has(self, kind: str, path: str, stamp: str) -> bool:
        return self._column("1", kind, path, stamp) is not None

    def get(self, kind: str, path: str, stamp: str) -> np.ndarray | None:
        """None if it was never stored, or for another state of the file."""
        row = self._column("npy", kind, path, stamp)
        with (
            self._lock
        ):  # NumPy parses its header with `ast`, which Python 3.11's threads can upset
            return np.load(io.BytesIO(row[0])) if row else None

    def put(self, kind: str, path: str, stamp: str, array: np.ndarray) -> None:
        np.save(npy := io.BytesIO(), array, allow_pickle=False)
        with self._transaction() as database:
            row = (kind, os.fsencode(path), stamp, npy.getbuffer())
            database.execute("REPLACE INTO arrays VALUES (?, ?, ?, ?)", row)
