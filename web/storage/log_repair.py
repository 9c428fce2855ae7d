"""Writes a damaged log anew, from every row that is still in it.

SQLite gives up at the first bad page, and with it on all pages that it would find through that one. So this
reads the pages one by one, as https://sqlite.org/fileformat.html describes them. The log zeroes what it
deletes, so no deleted row comes back.
"""

import mmap
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from referee.match.details import Details
from referee.match.log import SCHEMA

PAGE = 4096
"""SQLite's default size, which every release has used."""
TABLE_LEAF, INDEX_LEAF, INDEX_BRANCH = 13, 10, 2
INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
UNREADABLE = IndexError, ValueError, OverflowError

Value = int | str | bytes | None
Bytes = bytes | mmap.mmap


def rebuild(damaged: Path, new: Path) -> None:
    """An entry that is gone, but which the index still names, is marked as lost in its game."""
    new.unlink(missing_ok=True)
    with (
        damaged.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as pages,
        closing(sqlite3.connect(new)) as log,
    ):
        log.executescript(f"PRAGMA secure_delete = ON; {SCHEMA}")
        indexed, copies = [], []
        with log:
            for number, values in _records(pages):
                match number, values:
                    case None, [int(game), int(entry)]:
                        indexed.append((entry, game))
                    case int(), [None, int(game), str(kind), body, picture]:
                        row = number, game, kind, body or "", picture
                        log.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?)", row)
                    case int(), [None, str(began), str(setup)]:
                        log.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", (number, began, setup))
                    case int(), [None, bytes(packed)] if copy := Details.unpacked(packed):
                        log.execute("INSERT OR IGNORE INTO details VALUES (?, ?)", (number, packed))
                        copies.append((number, copy.began, copy.setup, number))
            log.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, 'damaged', '', NULL)", indexed)
            played = "EXISTS (SELECT 1 FROM entries WHERE game = ?)"
            log.executemany(f"INSERT OR IGNORE INTO games SELECT ?, ?, ? WHERE {played}", copies)
            # With no set-up a game cannot be opened, but it has to be listed to be deleted.
            log.execute("INSERT OR IGNORE INTO games SELECT DISTINCT game, '', '' FROM entries")


def _records(pages: Bytes) -> Iterator[tuple[int | None, list[Value]]]:
    """Each with its row's number, or with None if it is of an index."""
    for start in range(PAGE, len(pages), PAGE):
        page = pages[start : start + PAGE]
        if page[0] not in (TABLE_LEAF, INDEX_LEAF, INDEX_BRANCH):
            continue
        pointers = 12 if page[0] == INDEX_BRANCH else 8
        for cell in range(min(int.from_bytes(page[3:5]), PAGE // 4)):
            at = int.from_bytes(page[pointers + 2 * cell :][:2])
            with suppress(*UNREADABLE):
                size, at = _varint(page, at + 4 * (page[0] == INDEX_BRANCH))
                if page[0] == TABLE_LEAF:
                    number, at = _varint(page, at)
                    yield number, _values(_payload(pages, page, at, size))
                else:
                    yield None, _values(page[at : at + size])


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """With where it ends."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 127
        if data[end] < 128:
            return value, end + 1
    return int.from_bytes((value << 8 | data[at + 8]).to_bytes(8), signed=True), at + 9


def _payload(pages: Bytes, page: bytes, at: int, size: int) -> bytes:
    """A long row goes on in a chain of other pages. It is cut short where that is broken."""
    most, least = PAGE - 35, (PAGE - 12) * 32 // 255 - 23
    if size <= most:
        return page[at : at + size]
    here = least + (size - least) % (PAGE - 4)
    here = here if here <= most else least
    parts, following, met = [page[at : at + here]], int.from_bytes(page[at + here :][:4]), {0}
    while following not in met and any(more := pages[(following - 1) * PAGE : following * PAGE]):
        met.add(following)
        parts.append(more[4:])
        following = int.from_bytes(more[:4])
    return b"".join(parts)[:size]


def _values(record: bytes) -> list[Value]:
    """None for one that is cut short."""
    start, at = _varint(record, 0)
    values: list[Value] = []
    types_end = start
    while at < types_end:
        kind, at = _varint(record, at)
        size = (kind - 12) // 2 if kind >= 12 else INTEGER_SIZES.get(kind, 0)
        raw, start = record[start : start + size], start + size
        if kind == 0 or len(raw) < size:
            values.append(None)
        elif kind >= 12:
            values.append(raw.decode(errors="replace") if kind % 2 else raw)
        else:
            values.append(int.from_bytes(raw, signed=True) if size else kind - 8)
    return values
