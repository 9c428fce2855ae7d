"""The folder that keeps games, decks and settings, and what stands in for it when it cannot be used."""

import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import platformdirs

from referee.errors import InputError, NewerFormat
from referee.files import read_text
from referee.match.log import Log

LOG, TABLE, SETTINGS, DECKS = "games.sqlite", "table.toml", "settings.json", "decks"
SETTINGS_VERSION = 1


def usual_folder() -> Path:
    return platformdirs.user_data_path("mothguard", appauthor=False)


@contextmanager
def claimed(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """The folder for this Mothguard alone; or else a temporary copy of it, with a warning that says why."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            # SQLite's lock works on every system, and goes with its process however that ends.
            lock = stack.enter_context(closing(sqlite3.connect(folder / "in-use.lock", timeout=1)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            cause = None
        except (OSError, sqlite3.Error) as error:
            busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            cause = (
                "Another Mothguard is using the data folder."
                if busy
                else "The data folder cannot be written to."
            )
        if cause is None:
            yield folder, []
            return
        spare = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        for name in (TABLE, SETTINGS, DECKS):
            with suppress(OSError):
                copy = shutil.copyfile
                shutil.copytree(folder / name, spare / name, copy_function=copy) if name == DECKS else copy(
                    folder / name, spare / name
                )
        yield spare, [f"{cause} You can play, but these games are not kept."]


def set_aside(path: Path) -> str:
    """Keeps a damaged file under another name, and says so."""
    aside = path.with_name(f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}-{path.name}")
    with suppress(OSError):
        path.rename(aside)
    kept = f"It is kept as {aside.name}, and I began a new one."
    return f"The file {path.name} in the data folder was damaged. " + kept


def open_log(folder: Path, make_room: Callable[[], None], warnings: list[str]) -> Log:
    for _ in range(2):
        try:
            return Log(folder / LOG, make_room)
        except NewerFormat:
            raise
        except InputError as error:
            if not any(
                sign in str(error) for sign in ("not a database", "malformed", "damaged", "no such table")
            ):
                break
            warnings.append(set_aside(folder / LOG))
    warnings.append("The data folder cannot be written to. You can play, but these games are not kept.")
    return Log()


def write_whole(path: Path, text: str) -> None:
    """Only its owner can read it, and a crash leaves the old file or the new one."""
    draft = path.with_suffix(".tmp")
    try:
        with open(
            draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Free some disk space, or pick another --data folder."
        ) from None


class Settings:
    """What is remembered beside the table: the pairing secret, the cameras, each game's deck and rules."""

    def __init__(self, folder: Path, warnings: list[str]) -> None:
        self._path = folder / SETTINGS
        self._values: dict[str, Any] = {}
        if not self._path.exists():
            return
        try:
            values = json.loads(read_text(self._path))
            if values["version"] > SETTINGS_VERSION:
                raise NewerFormat(
                    f"{self._path} was written by a newer Mothguard. Update Mothguard to open it."
                )
            self._values = values
        except NewerFormat:
            raise
        except (InputError, ValueError, TypeError, KeyError, RecursionError):
            warnings.append(set_aside(self._path))

    def text(self, key: str) -> str | None:
        return value if isinstance(value := self._values.get(key), str) else None

    def section(self, key: str) -> dict[str, Any]:
        return value if isinstance(value := self._values.get(key), dict) else {}

    def set(self, key: str, value: object) -> None:
        """With no room on the disk it still holds until Mothguard stops."""
        self._values = self._values | {"version": SETTINGS_VERSION, key: value}
        with suppress(InputError):
            write_whole(self._path, json.dumps(self._values, indent=2) + "\n")
