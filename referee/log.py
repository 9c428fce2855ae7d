"""The SQLite log. It is only ever appended to, and a game is a replay of its entries."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.errors import InputError

VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE games (id INTEGER PRIMARY KEY, began TEXT NOT NULL, setup TEXT NOT NULL);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    picture BLOB
);
CREATE INDEX entries_by_game ON entries (game);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Entry:
    id: int
    kind: str
    body: dict[str, Any]
    has_picture: bool


class Log:
    """Not thread-safe: its owner lets one caller in at a time. With no path it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        with self._explaining():
            self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                self._db.close()
                raise InputError(
                    f"{path} was written by a newer Mothguard. Update, or pick another --data folder."
                )
            if not version:
                self._db.executescript(SCHEMA)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(
                f"Cannot use the game log {self._path}: {error}. "
                "Free some disk space, or pick another --data folder."
            ) from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explaining(), self._db:
            return self._db.execute(query, values).fetchall()

    def _insert(self, query: str, *values: object) -> int:
        with self._explaining(), self._db:
            return self._db.execute(query, values).lastrowid or 0

    def add_game(self, setup: str, began: str) -> int:
        """`setup` is game text."""
        return self._insert("INSERT INTO games (began, setup) VALUES (?, ?)", began, setup)

    def games(self) -> list[tuple[int, str]]:
        """The number and starting time of each game in which a move was made, the newest first."""
        return self._rows(
            "SELECT id, began FROM games WHERE id IN (SELECT game FROM entries WHERE kind = 'move') "
            "ORDER BY id DESC"
        )

    def setup(self, game: int) -> str:
        for (setup,) in self._rows("SELECT setup FROM games WHERE id = ?", game):
            return str(setup)
        raise InputError(f"There is no game {game} in the log. Pick one from the list.")

    def append(self, game: int, kind: str, body: dict[str, Any], picture: bytes | None = None) -> Entry:
        query = "INSERT INTO entries (game, kind, body, picture) VALUES (?, ?, ?, ?)"
        return Entry(
            self._insert(query, game, kind, json.dumps(body), picture), kind, body, picture is not None
        )

    def entries(self, game: int) -> list[Entry]:
        query = "SELECT id, kind, body, picture IS NOT NULL FROM entries WHERE game = ? ORDER BY id"
        return [
            Entry(n, kind, json.loads(body), bool(shot)) for n, kind, body, shot in self._rows(query, game)
        ]

    def picture(self, entry: int) -> bytes | None:
        return next((row[0] for row in self._rows("SELECT picture FROM entries WHERE id = ?", entry)), None)
