"""The laptop beside the table: the camera, the eyes and the game, shared by every tablet."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from models import MATCHER
from referee.errors import InputError
from referee.games import new_game
from referee.log import Log
from referee.match import Match
from referee.observations import Observation
from referee.umpire import Umpire
from vision.detector import Detector
from vision.eyes import Eyes
from vision.faces import FaceReader
from vision.floor_camera import FloorCamera
from vision.looks import cut_out_looks
from vision.matcher import Matcher
from vision.pictures import jpeg, shrunk
from vision.source import Frame, Source
from web import recording
from web.evidence import order_replay, pictured
from web.floor_feed import FloorFeed
from web.reel import WIDTH, Reel
from web.replays import Replays
from web.table_file import Table, read_table, write_table

FAULT_SHOWS_FOR = 10.0


class Station:
    def __init__(
        self,
        data: Path,
        detector: Detector,
        on_change: Callable[[Match], None] = lambda _: None,
        record: bool = False,
    ) -> None:
        self.data, self.reel = data, Reel()
        self.replays = Replays(data / "replays", self.reel, self._settle)
        self.log = Log(data / "games.sqlite", self.replays.make_room)
        self.record = record
        self.table: Table | None = None
        self.card_pictures: dict[str, bytes] = {}
        self.revision = 0
        self.frame: Frame | None = None
        self._detector, self._on_change = detector, on_change
        self._lock = threading.Condition()
        """Held for every use of the log and the game, so that there is one writer at a time."""
        self._umpire: Umpire | None = None
        self._eyes: Eyes | None = None
        self._source: Source | None = None
        self._thread: threading.Thread | None = None
        self._closed = False
        self._fault: str | None = None
        self._clock = -time.monotonic()
        self._frame_came = 0.0
        self._floor: FloorFeed | None = None
        self._recorder: recording.Recorder | None = None
        self._shown: object = None
        self._followed: tuple[Match, int] | None = None
        """How many of this game's entries have had their replays ordered."""
        threading.Thread(target=self._keep_time, name="clock", daemon=True).start()

    @property
    def umpire(self) -> Umpire:
        if self._umpire is None:
            raise InputError("The table is not set up yet. Set it up first.")
        return self._umpire

    @property
    def now(self) -> float:
        """The source's time, which runs on when the camera stops."""
        return time.monotonic() + self._clock

    @property
    def trouble(self) -> str | None:
        if self._source is None or self._source.trouble or self._fault:
            cause = (self._source.trouble or self._fault) if self._source else "There is no camera."
            return f"{cause} You can go on by taps."
        if self.frame is None:
            return "Opening the camera."
        return "Waiting to see a card on the piles." if self._eyes and not self._eyes.watch else None

    @property
    def warnings(self) -> list[str]:
        full = "The last moves cannot be saved yet. The game goes on: free some disk space before you quit."
        troubles = [part.trouble for part in (self._floor, self._recorder) if part]
        return [*filter(None, troubles), *[full] * bool(self.log.unsaved)]

    @property
    def recording(self) -> bool:
        return self.record and not (self._recorder and self._recorder.trouble)

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self._shown = None
            self._settle()

    def _settle(self) -> None:
        """Follows up on new entries. The revision moves only for what a page may see, to keep secrets."""
        with self._lock:
            shown: list[object] = [self.trouble, self.warnings]
            if self._umpire:
                match = self._umpire.match
                self._follow(match)
                replays = [
                    self.replays.status(alert.id) for alert in match.now.alerts if alert.kind != "hint"
                ]
                shown += [sum(entry.id > 0 for entry in match.entries), self._umpire.starter, replays]
            if shown != self._shown:
                self._shown, self.revision = shown, self.revision + 1
                if self._umpire:
                    self._on_change(self._umpire.match)
                self._lock.notify_all()

    def _follow(self, match: Match) -> None:
        done = self._followed[1] if self._followed and self._followed[0] is match else len(match.entries)
        self._followed = match, len(match.entries)
        for entry in match.entries[done:]:
            order_replay(self.replays, match, entry)
        recorder, running = self._recorder, match.now.phase in ("playing", "ending")
        if recorder and recorder.match is match and match.entries[done:]:
            recorder.note(self.now)
        if recorder and not (running and recorder.match is match and recorder.table is self.table):
            recorder.close()
            self._recorder = None
        if self.record and running and self.table and self._eyes and self._eyes.frame and not self._recorder:
            self._recorder = recording.Recorder(self.data, self.table, match, self._eyes.frame.t)

    @contextmanager
    def reading(self, after: int | None = None, patience: float = 0) -> Iterator[None]:
        """Waits up to `patience` seconds for a revision other than `after`."""
        with self._lock:
            self._lock.wait_for(lambda: self.revision != after or self._closed, patience)
            yield

    def lay_table(self, table: Table, dealt: bool = False) -> None:
        """A new game at this table; or the same game, if only the camera's view of it has changed."""
        looks = cut_out_looks(table.deck, self._detector)
        eyes = Eyes(self._detector, FaceReader(looks, Matcher(MATCHER)), table.layout)
        with self.changing():
            if self.table is None or self.table.setup != table.setup:
                self._umpire = Umpire(Match.begin(self.log, table.setup, _today()), dealt)
                self._umpire.match.set_help(table.help)
            self.table, self._eyes = table, eyes
            self.card_pictures = {name: jpeg(card, 88) for name, card in reversed(looks)}

    def remember_help(self) -> None:
        """In the saved table, if this is that table."""
        saved = self.data / "table.toml"
        with self._lock, suppress(InputError):
            if self.table and (table := read_table(saved)).setup == self.table.setup:
                write_table(replace(table, help=self.umpire.match.now.help), saved)

    def deal_again(self) -> None:
        umpire = self.umpire
        assert self.table
        with self.changing():
            self._umpire = Umpire(Match.begin(self.log, self.table.setup, _today()), top=umpire.top)
            self._umpire.match.set_help(umpire.match.now.help)

    def resume(self, number: int) -> None:
        with self.changing():
            match = Match(self.log, number)
            if not self.fits(match):
                raise InputError(
                    "That game had other players or another deck. Set the table up for them first."
                )
            self._umpire = Umpire(match, top=self.umpire.top)

    def fits(self, match: Match) -> bool:
        """Whether an earlier game can go on at this table."""
        game, here = match.now.game, new_game(self.table.setup) if self.table else None
        return here is not None and (game.players, game.counts) == (here.players, here.counts)

    def preview(self) -> bytes | None:
        """The live picture. It is clear only before there is a table, and so a game."""
        if self.table is None:
            return jpeg(shrunk(self.frame.picture, WIDTH)) if self.frame else None
        return shot.jpeg if (shot := self.reel.newest) else None

    def watch(self, source: Source) -> None:
        self._source = source
        self._thread = threading.Thread(target=self._watch, args=(source,), name="vision", daemon=True)
        self._thread.start()

    def watch_floor(self, camera: str) -> None:
        eye = FloorCamera(self._detector)

        def look(frame: Frame) -> None:
            frame = Frame(self.now, frame.picture)
            self._judge(list(eye.update(frame.t, frame.picture)))
            if recorder := self._recorder:
                recorder.film(recording.FLOOR, frame)

        self._floor = FloorFeed(camera, look)

    def _watch(self, source: Source) -> None:
        failed_at = 0.0
        for frame in source.frames():
            self._frame_came = time.monotonic()
            self._clock, self.frame = frame.t - self._frame_came, frame
            try:
                self.see(frame)
                if frame.t > failed_at + FAULT_SHOWS_FOR:
                    self._fault = None
            except InputError as error:
                self._fault, failed_at = str(error), frame.t
            except Exception:
                if self._fault is None:
                    logging.getLogger(__name__).exception("Vision failed on a frame")
                self._fault, failed_at = "Something went wrong while looking at the table.", frame.t

    def see(self, frame: Frame) -> None:
        if (eyes := self._eyes) is None:
            return
        try:
            observations = eyes.update(frame)
        except InputError:
            # The picture no longer fits the table, which has to be set up again on it.
            self.reel.add_unknown(frame)
            raise
        self.reel.add(eyes)
        self._judge(
            [pictured(seen, self.reel, eyes.watch.ruler) for seen in observations if eyes.watch], frame.t
        )
        if (recorder := self._recorder) and eyes.frame:
            recorder.film(recording.VIDEO, eyes.frame)

    def _judge(self, observations: list[Observation], t: float | None = None) -> None:
        with self._lock:
            if self._umpire and not self._closed:
                for seen in observations:
                    self._umpire.observe(seen)
                if t is not None:
                    self._umpire.tick(t)
                self._settle()

    def _keep_time(self) -> None:
        """For what has to go on while no frames come."""
        while True:
            with self._lock, suppress(InputError):
                if self._lock.wait_for(lambda: self._closed, 0.5):
                    return
                self.log.save()
                if time.monotonic() - self._frame_came > 2:
                    self._judge([], self.now)
                self._settle()

    def close(self) -> None:
        with self._lock:
            self._closed, self.record = True, False
            self._lock.notify_all()
        if self._source and self._thread:
            self._source.close()
            self._thread.join(5)
        for part in (self._floor, self._recorder, self.replays):
            if part:
                part.close()
        self.log.save()


def _today() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
