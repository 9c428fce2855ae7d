"""An evening's recordings, copied to a folder that can be handed on and that `review` scores."""

import re
import shutil
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path

import platformdirs

from referee.errors import InputError
from referee.messages import message
from web.storage.atomic import rename
from web.storage.recordings import FLOOR, LEAVE_FREE, NOTES, TABLE, VIDEO
from web.storage.table_file import read_table, write_table

NEW_DAY = timedelta(hours=6)
"""A game before this time of the morning belongs to the evening before."""
UNFINISHED = "unfinished-mothguard-export"
"""An export gets its proper name only when it is whole."""
_exporting = threading.Lock()


def recordings_in(folder: Path) -> list[Path]:
    """The oldest first."""
    return sorted(it.parent for it in folder.glob(f"*/{NOTES}") if it.with_name(VIDEO).is_file())


def _evenings(data: Path) -> dict[Path, tuple[date, int]]:
    """Of each recording, with its game."""
    found = {}
    for folder in recordings_in(data / "recordings"):
        with suppress(ValueError, OverflowError):
            if name := re.fullmatch(r"(.*)-game-(\d{1,8})", folder.name):
                found[folder] = (datetime.strptime(name[1], "%Y-%m-%d-%H%M%S") - NEW_DAY).date(), int(name[2])
    return found


def exportable_games(data: Path) -> set[int]:
    return {game for _, game in _evenings(data).values()}


def export_evening(data: Path, game: int) -> Path:
    """The last one on which that game was recorded. It goes to a new folder among the user's downloads."""
    known = _evenings(data)
    if (day := max((day for day, it in known.values() if it == game), default=None)) is None:
        raise InputError(message("export.none", "That game was not recorded. Start Mothguard with --record."))
    recordings, downloads = [it for it in known if known[it][0] == day], platformdirs.user_downloads_path()
    names = (downloads / f"mothguard-{day}{f'-{n}' if n > 1 else ''}" for n in count(1))
    draft = downloads / UNFINISHED
    with _exporting:
        shutil.rmtree(draft, ignore_errors=True)  # what a kill has left
        try:
            draft.mkdir(mode=0o700, parents=True)
            size = sum(file.stat().st_size for it in recordings for file in it.iterdir())
            if shutil.disk_usage(draft).free < size + LEAVE_FREE:
                raise OSError
            for recording in recordings:
                _copy(recording, draft / recording.name)
            rename(draft, target := next(it for it in names if not it.exists()))
        except OSError:
            raise InputError(
                message(
                    "export.failed", "I cannot write the evening to {x}. Free some disk space.", x=downloads
                )
            ) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return target


def _copy(recording: Path, target: Path) -> None:
    """With a deck of the family's own, so that it opens on another computer."""
    target.mkdir()
    for name in (VIDEO, FLOOR, NOTES):
        if (recording / name).exists():
            shutil.copyfile(recording / name, target / name)
    table = read_table(recording / TABLE)
    if Path(table.deck_name).is_absolute():
        shutil.copytree(table.deck_name, target / "deck", copy_function=shutil.copyfile)
        table = replace(table, deck_name=str((target / "deck").resolve()))
    write_table(table, target / TABLE)
