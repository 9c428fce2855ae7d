"""The SQLite log. A game is only ever appended to, and is a replay of its entries."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from referee.errors import InputError, NewerFormat
from referee.match.details import Command, Details, Person
from referee.match.entries import Entry, SecretlySuspected
from referee.messages import message

VERSION = 1
NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN
"""With no room for its journal, SQLite may also say that it cannot open or write a file."""
BROKEN = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
"""The last is for a table that is not there, or a file format that does not exist."""
DAMAGE = InputError, ValueError, LookupError, TypeError, AttributeError
"""What a bad byte in an entry can raise, when it is read or replayed."""
DETAILS = "CREATE TABLE IF NOT EXISTS details (game INTEGER PRIMARY KEY, packed BLOB NOT NULL)"
SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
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
{DETAILS};
PRAGMA user_version = {VERSION};
COMMIT;
"""

under_way: ContextVar[Command | None] = ContextVar("under_way", default=None)
"""The command that this thread is carrying out. It is stored with what it writes, in the same row."""

Statement = tuple[str, Sequence[object]]
Result = TypeVar("Result")


class Log:
    """Any thread may use it. With no path it lives in memory."""

    def __init__(
        self,
        path: Path | None = None,
        make_room: Callable[[], None] = lambda: None,
        mend: Callable[[], None] = lambda: None,
    ) -> None:
        """`make_room` is called when the disk is full, and `mend` on a damaged file, which is closed then."""
        self._path, self._make_room, self._mend = path, make_room, mend
        self._lock = threading.RLock()
        self.unsaved: list[tuple[int, Entry]] = []
        """Entries that could not be written, each with its game. `save` tries them again."""
        self._unsaved_games: set[int] = set()
        self.details: Mapping[int, Details] = {}
        """Of every game. It is replaced and never changed, so it can be read without the lock."""
        self.damaged_setups: set[int] = set()
        """The games for whose own row the copy stands in."""
        with self._explaining():
            self._connect()
            try:
                self._mending(self._open)
            except (sqlite3.Error, InputError):
                self._db.close()
                raise

    def _connect(self) -> None:
        self._db = sqlite3.connect(self._path or ":memory:", check_same_thread=False, timeout=0.5)
        self._db.text_factory = lambda raw: raw.decode(errors="replace")
        self._db.execute("PRAGMA secure_delete = ON")

    def _open(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise NewerFormat(
                f"{self._path} was written by a newer Mothguard. Update, or pick another --data folder."
            )
        if not version:
            self._db.executescript(SCHEMA)
        if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            error = sqlite3.DatabaseError("it is damaged")
            error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise error
        if not self._db.execute("PRAGMA auto_vacuum").fetchone()[0]:
            # A log of an earlier release could shrink only by being written anew. With no room, next time.
            with suppress(sqlite3.OperationalError):
                self._db.executescript("PRAGMA auto_vacuum = FULL; VACUUM")
        self._read_details()
        ends = "min(id) FROM entries", "max(id) FROM entries", "max(id) FROM games"
        lowest, highest, games = (self._db.execute(f"SELECT {it}").fetchone()[0] or 0 for it in ends)
        self._lowest, self._highest, self._games = min(lowest, 0), max(highest, 0), games

    def _has_details(self) -> bool:
        """A log of an earlier release gets that table when it is first written to."""
        return bool(self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'details'").fetchall())

    def _read_details(self) -> None:
        copies = dict(self._db.execute("SELECT game, packed FROM details")) if self._has_details() else {}
        found = {}
        for game, began, setup in self._db.execute("SELECT id, began, setup FROM games").fetchall():
            copy = Details.unpacked(copies.get(game, b""))
            # An earlier release knows of no copy, and may have given a deleted game's number to another.
            if copy is None or (copy.began != began and copy.setup != setup):
                copy = Details(str(began), str(setup))
            elif copy.setup != setup:
                self.damaged_setups.add(game)
            found[game] = copy
        self.details = found

    def _mending(self, job: Callable[[], Result]) -> Result:
        with self._lock:
            try:
                return job()
            except sqlite3.Error as error:
                if _code(error) not in BROKEN:
                    raise
            self._db.close()
            try:
                self._mend()
            finally:
                self._connect()
            return job()

    def pass_over(self, games: Iterable[int], entries: Iterable[int]) -> None:
        """Never gives out these numbers. Files can outlive the log that they were named after."""
        self._games, taken = max([self._games, *games]), [self._lowest, self._highest, *entries]
        self._lowest, self._highest = min(taken), max(taken)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            cure = "Make room for a mended copy" if _code(error) in BROKEN else "Free some disk space"
            raise InputError(
                f"Cannot use the game log {self._path}: {error}. {cure}, or pick another --data folder."
            ) from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explaining():
            return self._mending(lambda: self._db.execute(query, values).fetchall())

    def add_game(self, setup: str, began: str, people: tuple[Person, ...] = ()) -> int:
        """`setup` is game text."""
        with self._lock:
            self._games += 1
            self.set_details({self._games: Details(began, setup, people, under_way.get())})
            return int(self._games)

    def set_details(self, changed: Mapping[int, Details]) -> None:
        with self._lock:
            self.details = {**self.details, **changed}
            self._unsaved_games |= {*changed}
            self.save()

    def games(self) -> list[tuple[int, str]]:
        """The number and starting time of each game in which a move was made, the newest first."""
        moved = "SELECT 1 FROM entries WHERE game = games.id AND kind IN ('move', 'damaged')"
        return self._rows(f"SELECT id, began FROM games WHERE EXISTS ({moved}) ORDER BY id DESC")

    def setup(self, game: int) -> str:
        if details := self.details.get(game):
            return details.setup
        raise InputError(
            message("game.gone", "There is no game {n} in the log. Pick one from the list.", n=game)
        )

    def append(self, game: int, entry: Entry, picture: bytes | None = None) -> Entry:
        """Gives it its number: below zero for a secret, so that no gap in the other numbers gives it away."""
        with self._lock:
            if isinstance(entry.body, SecretlySuspected):
                number = self._lowest = self._lowest - 1
            else:
                number = self._highest = self._highest + 1
            entry = replace(entry, id=number, has_picture=picture is not None, command=under_way.get())
            if self.unsaved or game in self._unsaved_games or not self._store(game, entry, picture):
                entry = replace(entry, has_picture=False)
                self.unsaved.append((game, entry))
                self.save()
            return entry

    def save(self) -> None:
        with self._lock:
            statements: list[Statement] = []
            for game in self._unsaved_games:
                it = self.details[game]
                statements += [("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", (game, it.began, it.setup))]
                statements += [("REPLACE INTO details VALUES (?, ?)", (game, it.packed()))]
            if statements and not self._write([(DETAILS, ()), *statements]):
                return
            self._unsaved_games.clear()
            while self.unsaved and self._store(*self.unsaved[0], None):
                del self.unsaved[0]

    def _store(self, game: int, entry: Entry, picture: bytes | None) -> bool:
        row = entry.id, game, entry.kind, json.dumps(entry.as_json()), picture
        return self._write([("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", row)])

    def _commit(self, statements: list[Statement]) -> None:
        with self._db:
            for statement in statements:
                self._db.execute(*statement)

    def _write(self, statements: list[Statement]) -> bool:
        """False if the disk is full, or the file has become read-only."""
        try:
            self._mending(lambda: self._commit(statements))
        except sqlite3.Error as error:
            if _code(error) in NO_ROOM:
                self._make_room()
            return False
        return True

    def _unsaved_of(self, game: int) -> list[Entry]:
        return [entry for its_game, entry in self.unsaved if its_game == game]

    def entry_numbers(self, game: int) -> list[int]:
        """Of damaged entries too."""
        with self._lock:
            rows = self._rows("SELECT id FROM entries WHERE game = ?", game)
            return [number for (number,) in rows] + [it.id for it in self._unsaved_of(game)]

    def entries(self, game: int, kind: str | None = None) -> list[Entry]:
        """Those that can be read: of one kind, or all."""
        columns = "id, kind, body, picture IS NOT NULL"
        query = f"SELECT {columns} FROM entries WHERE game = ? AND kind = coalesce(?, kind) ORDER BY id"
        with self._lock:
            rows, unsaved = self._rows(query, game, kind), self._unsaved_of(game)
        return _readable(rows) + [it for it in unsaved if kind in (None, it.kind)]

    def commands(self, most: int) -> list[Command]:
        """Those that made the last games and the last entries, `most` of each."""
        rows = self._rows("SELECT id, kind, body, 0 FROM entries ORDER BY id DESC LIMIT ?", most)
        games = [it.command for _, it in sorted(self.details.items())[-most:]]
        return list(filter(None, [*games, *(it.command for it in _readable(reversed(rows)))]))

    def picture(self, entry: int) -> bytes | None:
        return next((row[0] for row in self._rows("SELECT picture FROM entries WHERE id = ?", entry)), None)

    def delete(self, game: int) -> None:
        """Gives its room back to the disk, also to one that is full."""
        with self._lock, self._explaining():
            places = ["entries WHERE game", "games WHERE id", *["details WHERE game"] * self._has_details()]
            deletes: list[Statement] = [(f"DELETE FROM {it} = ?", (game,)) for it in places]
            self._mending(lambda: self._needing_no_room(deletes))
            self.unsaved = [it for it in self.unsaved if it[0] != game]
            self._unsaved_games.discard(game)
            self.details = {number: it for number, it in self.details.items() if number != game}

    def _needing_no_room(self, statements: list[Statement]) -> None:
        try:
            self._commit(statements)
        except sqlite3.Error as error:
            if _code(error) not in NO_ROOM:
                raise
            # A journal in memory is no help in a crash, so this is only for when nothing else works.
            self._db.execute("PRAGMA journal_mode = MEMORY")
            try:
                self._commit(statements)
            finally:
                self._db.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        with self._lock:
            self.save()
            self._db.close()


def _readable(rows: Iterable[tuple[int, str, str, int]]) -> list[Entry]:
    entries = []
    for number, kind, body, has_picture in rows:
        with suppress(*DAMAGE):
            entries.append(Entry.from_json(number, kind, json.loads(body), bool(has_picture)))
    return entries


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
