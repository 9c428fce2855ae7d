"""A recorded game: a folder with its video, its table file and the guard's notes. See docs/formats.md."""

import json
import math
import queue
import re
import shutil
import threading
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import av

from referee.errors import InputError
from referee.files import read_text
from referee.game import Game
from referee.games import new_game
from referee.match.alerts import Alert
from referee.match.entries import Accused, Moved, Sighting
from referee.match.events import seen_moves
from referee.match.match import Match
from referee.messages import message
from referee.review.guard_notes import Note, take_notes
from referee.rules.game_text import Record, make_move, read_game
from referee.spelling import choose
from vision.output.video_writer import VideoWriter
from vision.sources.open_source import Frame
from web.storage.atomic import write_whole
from web.storage.table_file import Table, write_table

VERSION = 1
VIDEO, FLOOR, TABLE, NOTES = "video.mp4", "floor.mp4", "table.toml", "notes.json"
LEAVE_FREE = 500_000_000
MOST_WAITING = 10
"""Frames that wait for the disk."""
NOTES_RETRY = 5.0
"""Seconds after which notes that could not be saved are tried again. The video goes on meanwhile."""


class RecordingWriter:
    """For one game at one table, from `t` on."""

    def __init__(self, data: Path, table: Table, match: Match, t: float) -> None:
        self.table, self.match = table, match
        self.trouble: str | None = None
        self._folder = _new_folder(data, match.number)
        self._zero, self._before, self._skipped = t, match.text(), len(match.entries)
        self._times: dict[int, float] = {}
        self._notes: dict[str, object] | None = None
        self._jobs: queue.Queue[tuple[str, Frame] | None] = queue.Queue()
        self.note(t)
        self._thread = threading.Thread(target=self._write, name="recorder", daemon=True)
        self._thread.start()

    def film(self, name: str, frame: Frame) -> None:
        # A slow disk costs frames, and never holds up the game.
        if self.trouble is None and self._jobs.qsize() < MOST_WAITING and frame.t >= self._zero:
            self._jobs.put((name, frame))

    def note(self, t: float) -> None:
        for entry in self.match.entries[self._skipped :]:
            seen_at = entry.body.t if isinstance(entry.body, Moved | Sighting | Accused) else None
            self._times.setdefault(entry.id, round((t if seen_at is None else seen_at) - self._zero, 2))
        # For what the family says of them after the game, when this recording is closed.
        alerts = {it.id: self._times[it.id] for it in self.match.now.suspicions if it.id in self._times}
        self._notes = {"events": take_notes(self.match, self._times), "alerts": alerts}

    def _write(self) -> None:
        try:
            with ExitStack() as stack:
                self._folder.mkdir(parents=True)
                self._serve(stack)
        except (OSError, InputError, av.FFmpegError):
            self.trouble = message(
                "disk.recording-stopped",
                "Recording has stopped: {x} is nearly full, or cannot be written to.",
                x=self._folder.parent,
            )

    def _serve(self, stack: ExitStack) -> None:
        videos: dict[str, VideoWriter] = {}
        saved, refused_at = None, -math.inf
        while True:
            try:
                job: tuple[str, Frame] | tuple[()] | None = self._jobs.get(timeout=0.5)
            except queue.Empty:
                job = ()
            if (notes := self._notes) != saved and (
                job is None or time.monotonic() > refused_at + NOTES_RETRY
            ):
                try:
                    self._save(notes)
                    saved = notes
                except InputError:
                    refused_at = time.monotonic()
            if job is None:
                return
            if shutil.disk_usage(self._folder).free < LEAVE_FREE:
                raise OSError
            if job:
                name, frame = job
                if name not in videos:
                    writer = VideoWriter(
                        self._folder / name, frame.picture.shape[1::-1], quality=23, endless=True
                    )
                    videos[name] = stack.enter_context(closing(writer))
                    # Both videos start at zero, so that they stay in step.
                    frame = Frame(self._zero, frame.picture)
                    # A frame is on the disk once the next has come, and one alone would pass for a photo.
                    for _ in range(2):
                        videos[name].write(0, frame.picture)
                videos[name].write(frame.t - self._zero, frame.picture)

    def _save(self, notes: dict[str, object] | None) -> None:
        if not (self._folder / TABLE).exists():
            write_table(self.table, self._folder / TABLE)
        write_whole(
            self._folder / NOTES, json.dumps({"version": VERSION, "before": self._before, **(notes or {})})
        )

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join(10)


def _new_folder(data: Path, game: int) -> Path:
    """Named after the first second that is free, as a game can be resumed twice within one."""
    when = datetime.now()
    while (folder := data / "recordings" / f"{when:%Y-%m-%d-%H%M%S}-game-{game}").exists():
        when += timedelta(seconds=1)
    return folder


def recorded_games(data: Path) -> list[int]:
    names = (re.search(r"-game-(\d{1,8})$", folder.name) for folder in (data / "recordings").glob("*"))
    return [int(name[1]) for name in names if name]


def note_judgement(data: Path, game: int, alert: Alert, cheated: bool) -> None:
    """In whichever of the game's recordings has that alert. Damaged notes are left as they are."""
    for path in (data / "recordings").glob(f"*-game-{game}/{NOTES}"):
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            notes = json.loads(read_text(path))
            event = "cheat" if cheated else "innocent"
            note = {"t": notes["alerts"][str(alert.id)], "event": event, "player": alert.player}
            others = [it for it in notes["events"] if it.get("alert") != alert.id]
            notes["events"] = sorted([*others, note | {"alert": alert.id}], key=lambda it: it["t"])
            write_whole(path, json.dumps(notes))


def delete_recordings(data: Path, game: int) -> None:
    for folder in (data / "recordings").glob(f"*-game-{game}"):
        shutil.rmtree(folder, ignore_errors=True)


@dataclass(frozen=True)
class Notes:
    before: Record
    """The game as it stood when the recording began."""
    events: list[Note]


def read_notes(path: Path) -> Notes:
    text = read_text(path)
    try:
        contents = json.loads(text)
        if contents["version"] > VERSION:
            raise InputError("It was written by a newer Mothguard. Update Mothguard to open it.")
        before = read_game(contents["before"])
        game = new_game(before.setup)
        return Notes(
            before, sorted((_checked(it, game) for it in contents["events"]), key=lambda it: it["t"])
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        raise InputError(f"{path} is damaged. Review {VIDEO} alone, with --table {TABLE}.") from None


def _checked(note: Any, game: Game) -> Note:
    kind = choose(note["event"], (*seen_moves(), "foul", "tap", "take-back", "cheat", "innocent"), "event")
    t, within = float(note["t"]), float(note.get("within", 0))
    if not math.isfinite(t + within):
        raise ValueError
    checked = note | {
        "t": t,
        "within": within,
        "event": kind,
        "player": choose(note["player"], game.players, "player"),
    }
    if kind == "tap":
        move = make_move(game, note["player"], note["verb"], None, note.get("count"), note.get("owner"))
        checked |= {"verb": move.verb, "count": move.count, "owner": move.owner}
    return dict(checked)
