"""The rows of a run that is under way, kept so that it can be killed and resumed."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from .inputs import Entry

JOURNAL_FORMAT = 1


class Result(NamedTuple):
    entry_key: bytes
    row: dict[str, Any]
    doc: bytes | None = None


def entry_key(entry: Entry) -> bytes:
    return hashlib.sha256(json.dumps(entry).encode()).digest()


class Journal:
    """An SQLite file: a batch is either all there or not at all, and only one run can hold it."""

    def __init__(self, path: Path, settings: str) -> None:
        self.path = path
        self.settings = f"{JOURNAL_FORMAT} {settings}"
        self.n_resumed = 0
        try:
            self.database = sqlite3.connect(path, timeout=0)
            self.database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS results"
                "(position INTEGER PRIMARY KEY, settings TEXT, entry BLOB, row TEXT, doc BLOB);"
                "COMMIT;"
            )
        except sqlite3.Error as error:
            raise ValueError(
                f"Cannot keep the run's progress in {path}: {error}. If another run is writing "
                "the same output, wait for it."
            ) from error

    def remaining(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Skip the entries already done, and forget all rows from the first that has changed."""
        stream = iter(entries)
        pending: list[Entry] = []
        stored = self.database.execute("SELECT settings, entry FROM results ORDER BY position")
        for (settings, key), entry in zip(stored, stream):
            if (settings, key) != (self.settings, entry_key(entry)):
                pending = [entry]
                break
            self.n_resumed += 1
        stored.close()
        with self.database:
            self.database.execute("DELETE FROM results WHERE position > ?", [self.n_resumed])
        return chain(pending, stream)

    def append(self, results: Iterable[Result]) -> None:
        with self.database:
            self.database.executemany(
                "INSERT INTO results VALUES (NULL, ?, ?, ?, ?)",
                ((self.settings, key, json.dumps(row), doc) for key, row, doc in results),
            )

    def __iter__(self) -> Iterator[Result]:
        stored = self.database.execute("SELECT entry, row, doc FROM results ORDER BY position")
        return (Result(key, json.loads(row), doc) for key, row, doc in stored)

    def close(self) -> None:
        """An empty journal is not worth keeping."""
        empty = self.database.execute("SELECT 1 FROM results LIMIT 1").fetchone() is None
        self.database.close()
        if empty:
            self.path.unlink()

    def clear(self) -> None:
        with self.database:
            self.database.execute("DELETE FROM results")
