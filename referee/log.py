"""The SQLite log. It is only ever appended to, and a game is a replay of its entries."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from referee.errors import InputError

VERSION = 1
NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN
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

    def __init__(self, path: Path | None = None, make_room: Callable[[], None] = lambda: None) -> None:
        """`make_room` is called when the disk is full."""
        self._path, self._make_room = path, make_room
        self.unsaved: list[tuple[int, Entry]] = []
        """Entries for which there was no room, each with its game. `save` tries them again."""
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

    def add_game(self, setup: str, began: str) -> int:
        """`setup` is game text."""
        with self._explaining(), self._db:
            return (
                self._db.execute("INSERT INTO games (began, setup) VALUES (?, ?)", (began, setup)).lastrowid
                or 0
            )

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

    def append(
        self, game: int, kind: str, body: dict[str, Any], picture: bytes | None = None, secret: bool = False
    ) -> Entry:
        """A `secret` entry is numbered below zero, so that no gap in the other numbers gives it away."""
        ends = self._rows("SELECT (SELECT min(id) FROM entries), (SELECT max(id) FROM entries)")[0]
        taken = [0, *filter(None, ends), *(entry.id for _, entry in self.unsaved)]
        entry = Entry(min(taken) - 1 if secret else max(taken) + 1, kind, body, picture is not None)
        if self.unsaved or not self._store(game, entry, picture):
            entry = replace(entry, has_picture=False)
            self.unsaved.append((game, entry))
            self._make_room()
            self.save()
        return entry

    def save(self) -> None:
        while self.unsaved and self._store(*self.unsaved[0], None):
            del self.unsaved[0]

    def _store(self, game: int, entry: Entry, picture: bytes | None) -> bool:
        """False if the disk is full."""
        row = entry.id, game, entry.kind, json.dumps(entry.body), picture
        with self._explaining():
            try:
                with self._db:
                    self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", row)
            except sqlite3.OperationalError as error:
                # With no room for its journal, SQLite may also say that it cannot open or write a file.
                if error.sqlite_errorcode & 0xFF in NO_ROOM:
                    return False
                raise
        return True

    def entries(self, game: int) -> list[Entry]:
        query = "SELECT id, kind, body, picture IS NOT NULL FROM entries WHERE game = ? ORDER BY id"
        return [
            Entry(n, kind, json.loads(body), bool(shot)) for n, kind, body, shot in self._rows(query, game)
        ] + [entry for its_game, entry in self.unsaved if its_game == game]

    def picture(self, entry: int) -> bytes | None:
        return next((row[0] for row in self._rows("SELECT picture FROM entries WHERE id = ?", entry)), None)
