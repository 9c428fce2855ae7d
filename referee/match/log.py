"""The SQLite log. A game is only ever appended to, and is a replay of its entries."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from referee.errors import InputError, NewerFormat
from referee.match.entries import Entry, SecretlySuspected
from referee.messages import message

VERSION = 1
CHECKED_WHOLE = 20_000_000
"""Bytes."""
NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN
DAMAGE = InputError, ValueError, LookupError, TypeError, AttributeError
"""What a bad byte in an entry can raise, when it is read or replayed."""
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


class Log:
    """Not thread-safe: its owner lets one caller in at a time. With no path it lives in memory."""

    def __init__(self, path: Path | None = None, make_room: Callable[[], None] = lambda: None) -> None:
        """`make_room` is called when the disk is full."""
        self._path, self._make_room = path, make_room
        self.unsaved: list[tuple[int, Entry]] = []
        """Entries that could not be written, each with its game. `save` tries them again."""
        self._unsaved_games: dict[int, tuple[str, str]] = {}
        with self._explaining():
            self._db = sqlite3.connect(path or ":memory:", check_same_thread=False, timeout=0.5)
            self._db.text_factory = lambda raw: raw.decode(errors="replace")
            try:
                self._open()
            except (sqlite3.Error, InputError):
                self._db.close()
                raise

    def _open(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise NewerFormat(
                f"{self._path} was written by a newer Mothguard. Update, or pick another --data folder."
            )
        if not version:
            self._db.executescript(SCHEMA)
        # Checking reads every picture. In a large log, the queries below try the pages that a game adds to.
        large = self._path is not None and self._path.stat().st_size > CHECKED_WHOLE
        if self._db.execute(f"PRAGMA quick_check({'games' if large else 1})").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("it is damaged")
        self._db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        ends = "min(id) FROM entries", "max(id) FROM entries", "max(id) FROM games", "max(game) FROM entries"
        lowest, highest, games, _ = (self._db.execute(f"SELECT {it}").fetchone()[0] for it in ends)
        self._lowest, self._highest, self._games = min(lowest or 0, 0), max(highest or 0, 0), games or 0

    def pass_over(self, games: Iterable[int], entries: Iterable[int]) -> None:
        """Never gives out these numbers. Files can outlive the log that they were named after."""
        self._games, taken = max([self._games, *games]), [self._lowest, self._highest, *entries]
        self._lowest, self._highest = min(taken), max(taken)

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
        self._games += 1
        self._unsaved_games[self._games] = began, setup
        self.save()
        return int(self._games)

    def games(self) -> list[tuple[int, str]]:
        """The number and starting time of each game in which a move was made, the newest first."""
        moved = "SELECT 1 FROM entries WHERE game = games.id AND kind = 'move'"
        return self._rows(f"SELECT id, began FROM games WHERE EXISTS ({moved}) ORDER BY id DESC")

    def setup(self, game: int) -> str:
        if game in self._unsaved_games:
            return self._unsaved_games[game][1]
        for (setup,) in self._rows("SELECT setup FROM games WHERE id = ?", game):
            return str(setup)
        raise InputError(
            message("game.gone", "There is no game {n} in the log. Pick one from the list.", n=game)
        )

    def append(self, game: int, entry: Entry, picture: bytes | None = None) -> Entry:
        """Gives it its number: below zero for a secret, so that no gap in the other numbers gives it away."""
        if isinstance(entry.body, SecretlySuspected):
            number = self._lowest = self._lowest - 1
        else:
            number = self._highest = self._highest + 1
        entry = replace(entry, id=number, has_picture=picture is not None)
        if self.unsaved or self._unsaved_games or not self._store(game, entry, picture):
            entry = replace(entry, has_picture=False)
            self.unsaved.append((game, entry))
            self.save()
        return entry

    def save(self) -> None:
        for game, (began, setup) in list(self._unsaved_games.items()):
            if not self._insert("INSERT INTO games VALUES (?, ?, ?)", game, began, setup):
                return
            del self._unsaved_games[game]
        while self.unsaved and self._store(*self.unsaved[0], None):
            del self.unsaved[0]

    def _store(self, game: int, entry: Entry, picture: bytes | None) -> bool:
        row = entry.id, game, entry.kind, json.dumps(entry.as_json()), picture
        return self._insert("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", *row)

    def _insert(self, query: str, *values: object) -> bool:
        """False if the disk is full, or the file has become read-only or damaged."""
        try:
            with self._db:
                self._db.execute(query, values)
        except sqlite3.Error as error:
            if _is_no_room(error):
                self._make_room()
            return False
        return True

    def entry_numbers(self, game: int) -> list[int]:
        """Of damaged entries too."""
        rows = (
            [] if game in self._unsaved_games else self._rows("SELECT id FROM entries WHERE game = ?", game)
        )
        return [number for (number,) in rows] + [it.id for its_game, it in self.unsaved if its_game == game]

    def entries(self, game: int) -> list[Entry]:
        """Those that can be read."""
        query = "SELECT id, kind, body, picture IS NOT NULL FROM entries WHERE game = ? ORDER BY id"
        saved = []
        for number, kind, body, shot in [] if game in self._unsaved_games else self._rows(query, game):
            with suppress(*DAMAGE):
                saved.append(Entry.from_json(number, kind, json.loads(body), bool(shot)))
        return saved + [entry for its_game, entry in self.unsaved if its_game == game]

    def picture(self, entry: int) -> bytes | None:
        return next((row[0] for row in self._rows("SELECT picture FROM entries WHERE id = ?", entry)), None)

    def delete(self, game: int) -> None:
        """Gives its room back to the disk, also to one that is full."""
        deletes = f"DELETE FROM entries WHERE game = {game:d}; DELETE FROM games WHERE id = {game:d}"
        with self._explaining():
            self._needing_no_room(f"BEGIN; {deletes}; COMMIT")
        self.unsaved = [it for it in self.unsaved if it[0] != game]
        self._unsaved_games.pop(game, None)
        with suppress(sqlite3.Error):
            self._needing_no_room("VACUUM")

    def _needing_no_room(self, script: str) -> None:
        try:
            with self._db:
                self._db.executescript(script)
        except sqlite3.Error as error:
            if not _is_no_room(error):
                raise
            # A journal in memory is no help in a crash, so this is only for when nothing else works.
            self._db.execute("PRAGMA journal_mode = MEMORY")
            try:
                with self._db:
                    self._db.executescript(script)
            finally:
                self._db.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        self.save()
        self._db.close()


def _is_no_room(error: sqlite3.Error) -> bool:
    """With no room for its journal, SQLite may also say that it cannot open or write a file."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in NO_ROOM
