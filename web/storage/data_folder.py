"""The folder that keeps games, decks and settings, and what stands in for it when it cannot be used."""

import os
import shutil
import sqlite3
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from referee.errors import InputError, NewerFormat
from referee.match.log import Log
from referee.match.roster import identify_earlier_players
from referee.messages import joined, message
from web.storage.atomic import rename
from web.storage.log_repair import rebuild

LOG, TABLE, SETTINGS, DECKS = "games.sqlite", "table.toml", "settings.json", "decks"
KNOWN_DECKS = "known-decks"
SPARE = "mothguard-spare-"
OPEN_TO_OTHERS = message(
    "data.open", "Other users of this laptop can look in the data folder. Pick one of your own with --data."
)
READ_ONLY = message("data.read-only", "The data folder cannot be written to.")
NOT_KEPT = message("data.not-kept", "You can play, but these games are not kept.")


def usual_folder() -> Path:
    return platformdirs.user_data_path("mothguard", appauthor=False)


@contextmanager
def claimed(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """The folder for this Mothguard alone; or else a temporary copy of it, with a warning that says why."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            stack.enter_context(FileLock(folder / "in-use.lock", timeout=1))
            cause = None
        except Timeout:
            cause = message("data.busy", "Another Mothguard is using the data folder.")
        except OSError:
            cause = READ_ONLY
        if cause is None:
            yield folder, [] if _make_private(folder) else [OPEN_TO_OTHERS]
            return
        spare = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix=SPARE, ignore_cleanup_errors=True))
        )
        for name in (TABLE, SETTINGS):
            with suppress(OSError):
                shutil.copyfile(folder / name, spare / name)
        with suppress(OSError):
            shutil.copytree(folder / DECKS, spare / DECKS, copy_function=shutil.copyfile)
        yield spare, [joined(cause, NOT_KEPT)]


def is_spare(folder: Path) -> bool:
    """Whether it is such a copy, which is gone at the next start."""
    return folder.name.startswith(SPARE)


def _make_private(folder: Path) -> bool:
    """A home folder, or one like /tmp, is not ours to close. Windows has no such modes."""
    mode = folder.stat().st_mode
    if os.name == "nt" or not mode & 0o077:
        return True
    if not mode & stat.S_ISVTX and folder.resolve() != Path.home().resolve():
        with suppress(OSError):
            folder.chmod(stat.S_IMODE(mode) & ~0o077)
    return not folder.stat().st_mode & 0o077


def _aside(path: Path) -> Path:
    return path.with_name(f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}-{path.name}")


def set_aside(path: Path) -> str:
    """Keeps a damaged file under another name, and says so."""
    aside = _aside(path)
    with suppress(OSError):
        rename(path, aside)
    return message(
        "data.damaged",
        "The file {x} in the data folder was damaged. It is kept as {y}, and I began a new one.",
        x=path.name,
        y=aside.name,
    )


def _mend_log(path: Path, warnings: list[str]) -> None:
    """The log is there at every moment, so a kill means only that this is done again."""
    new, aside = path.with_suffix(".mended"), _aside(path)
    try:
        rebuild(path, new)
        shutil.copyfile(path, aside)
        rename(new, path)
    except (OSError, ValueError, sqlite3.Error):
        for draft in (new, aside):
            with suppress(OSError):
                draft.unlink()
        return
    warnings.append(
        message(
            "data.mended",
            "The file {x} in the data folder was damaged. I saved all that could be read, and Earlier games "
            "marks any game that lacks something. The damaged file is kept as {y}.",
            x=path.name,
            y=aside.name,
        )
    )


def open_log(folder: Path, make_room: Callable[[], None], warnings: list[str]) -> Log:
    if (folder / LOG).is_file() and not (folder / LOG).stat().st_size:
        warnings.append(
            message(
                "data.emptied",
                "The file {x} in the data folder was empty, so the earlier games are gone. "
                "If you have a copy, quit and put it back.",
                x=LOG,
            )
        )
    try:
        log = Log(folder / LOG, make_room, lambda: _mend_log(folder / LOG, warnings))
    except NewerFormat:
        raise
    except InputError:
        warnings.append(joined(READ_ONLY, NOT_KEPT))
        return Log()
    identify_earlier_players(log)
    return log
