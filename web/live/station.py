"""The laptop beside the table: the eyes and the game, shared by every tablet."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from models import MATCHER
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.games import GAMES, new_game
from referee.match.match import Match
from referee.observations import Observation
from vision.cards.face_reader import FaceReader
from vision.decks.reference_pictures import cut_out_looks
from vision.images.pixels import jpeg, shrunk
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.pipeline import Eyes
from vision.sources.open_source import LOOKS_A_SECOND, Frame, Source
from vision.zones.floor_camera import FloorCamera
from web.live.camera_thread import CameraThread
from web.live.cameras import Cameras
from web.live.devices import Devices
from web.live.health import Health
from web.live.practice import Practice
from web.live.rematch import Evening, next_table, remember_choices, today
from web.replays.clips import Replays
from web.replays.frame_buffer import WIDTH, FrameBuffer
from web.replays.stills import order_replay, pictured
from web.storage import data_folder, recordings
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table, write_table


class Station:
    def __init__(
        self,
        data: Path,
        detector: Detector,
        on_change: Callable[[Match], None] = lambda _: None,
        record: bool = False,
    ) -> None:
        self.data, self.detector, self.record = data, detector, record
        self.camera_thread, self._floor = (
            CameraThread("vision", self.see),
            CameraThread("floor", self._see_floor),
        )
        self._health = Health(self.camera_thread, self._floor)
        self.notices = self._health.notices
        self.settings = Settings(data, self.notices)
        self.buffer, self.devices, self.decks = FrameBuffer(), Devices(), DeckStore(data)
        self.replays = Replays(data / "replays", self.buffer, self._settle)
        self.log = data_folder.open_log(data, self.replays.make_room, self.notices)
        self.cameras = Cameras(
            {"table": self.camera_thread, "floor": self._floor}, self.settings, self._has_started
        )
        self.table: Table | None = None
        self.reader: FaceReader | None = None
        self.card_pictures: dict[str, bytes] = {}
        self.evening: Evening | None = None
        self.practice: Practice | None = None
        self.revision = 0
        self.passes_roles = True
        """False for the demo, whose drawn players keep theirs."""
        self._on_change, self._floor_camera = on_change, FloorCamera(detector)
        self._lock = threading.Condition()
        """Held for every use of the log and the game, so that there is one writer at a time."""
        self._umpire: Umpire | None = None
        self._eyes: Eyes | None = None
        self._closed = False
        self.is_saved = False
        """Whether the table is the one in the data folder, and not one from the command line."""
        self._recorder: recordings.Recorder | None = None
        self._shown: object = None
        self._followed = 0
        """How many of this game's entries have had their replays ordered."""
        threading.Thread(target=self._keep_time, name="clock", daemon=True).start()

    @property
    def umpire(self) -> Umpire:
        if self._umpire is None:
            raise InputError("The table is not set up yet. Set it up first.")
        return self._umpire

    @property
    def phase(self) -> str:
        return self._umpire.match.now.phase if self._umpire else "setup"

    def _has_started(self) -> bool:
        return self.phase not in ("setup", "dealing")

    @property
    def now(self) -> float:
        return self.camera_thread.now

    @property
    def trouble(self) -> str | None:
        return None if self.table and not self.table.layout else self._health.camera_trouble(self._eyes)

    @property
    def warnings(self) -> list[str]:
        return self._health.warnings(
            bool(self.log.unsaved), self._recorder.trouble if self._recorder else None
        )

    @property
    def recording(self) -> bool:
        paused = self._umpire and self._umpire.match.now.paused
        return self.record and not paused and not (self._recorder and self._recorder.trouble)

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self._shown = None
            self._settle()

    @contextmanager
    def reading(self, after: int | None = None, patience: float = 0) -> Iterator[None]:
        """Waits up to `patience` seconds for a revision other than `after`."""
        with self._lock:
            self._lock.wait_for(lambda: self.revision != after or self._closed, patience)
            yield

    def _settle(self) -> None:
        """Follows up on new entries. The revision moves only for what a page may see, to keep secrets."""
        with self._lock:
            devices = self.devices
            shown: list[object] = [
                self.trouble,
                self.warnings,
                devices.guard,
                devices.guard_is_here,
                devices.tablets,
            ]
            shown += [self.cameras.working, self.practice and self.practice.results()]
            if umpire := self._umpire:
                match = umpire.match
                self._follow(match)
                replays = [self.replays.status(it.id) for it in match.now.alerts if it.kind != "hint"]
                shown += [sum(it.id > 0 for it in match.entries), umpire.on_top, umpire.laid_mbogo, replays]
            if shown != self._shown:
                self._shown, self.revision = shown, self.revision + 1
                if self._umpire:
                    self._on_change(self._umpire.match)
                self._lock.notify_all()

    def _follow(self, match: Match) -> None:
        new, self._followed = match.entries[self._followed :], len(match.entries)
        for entry in new:
            order_replay(self.replays, match, entry)
        recorder, running = self._recorder, match.now.phase in ("playing", "ending") and not match.now.paused
        if recorder and recorder.match is match and new:
            recorder.note(self.now)
        if recorder and not (running and recorder.match is match and recorder.table is self.table):
            recorder.close()
            self._recorder = None
        if self.record and running and self.table and self._eyes and self._eyes.frame and not self._recorder:
            self._recorder = recordings.Recorder(self.data, self.table, match, self._eyes.frame.t)

    def lay_table(self, table: Table, dealt: bool = False, new_game: bool = False) -> None:
        """A new game at this table; or the same game, if only the camera's view of it has changed."""
        same_deck = self.table is not None and self.table.deck == table.deck
        looks = [] if same_deck else cut_out_looks(table.deck, self.detector.quick)
        reader = self.reader if same_deck and self.reader else FaceReader(looks, Matcher(MATCHER))
        rows = GAMES[table.setup.game].played_to == "herds"
        with self.changing():
            if new_game or self.table is None or self.table.setup != table.setup:
                self._play(Match.begin(self.log, table.setup, today()), dealt)
            self.umpire.match.set_help(table.help)
            self.table, self.reader = table, reader
            self._eyes = Eyes(self.detector, reader, table.layout, rows) if table.layout else None
            if not same_deck:
                self.card_pictures = {name: jpeg(card, 88) for name, card in reversed(looks)}
                self.decks.add(next(iter(table.deck.pictures.values()))[0].parents[1])

    def _play(self, match: Match, dealt: bool = False) -> None:
        self._umpire = Umpire(match, dealt, self._umpire.top if self._umpire else None)
        self._followed, self.practice = len(match.entries), None
        self.evening = Evening(self.log, match.number)

    def keep_table(self) -> None:
        with self._lock:
            if self.table and self.is_saved:
                remember_choices(self.table, self.settings, self.decks)
                try:
                    write_table(
                        replace(self.table, help=self.umpire.match.now.help), self.data / data_folder.TABLE
                    )
                except InputError:
                    unsaved = "The table cannot be saved. You can play: free some disk space."
                    self.notices += [unsaved] * (unsaved not in self.notices)

    def deal_again(self, game: str | None = None) -> None:
        with self._lock:
            match = self.umpire.match
            assert self.table
            if not self.passes_roles and game not in (None, self.table.setup.game):
                raise InputError("The demo plays one game. Start it again for the other.")
            table = (
                next_table(self.table, match, game, self.settings, self.decks)
                if self.passes_roles
                else self.table
            )
        self.lay_table(table, new_game=True)
        self.keep_table()

    def resume(self, number: int) -> None:
        with self.changing():
            match = Match(self.log, number)
            if not self.fits(match):
                raise InputError(
                    "That game had other players or another deck. Set the table up for them first."
                )
            self._play(match)

    def fits(self, match: Match) -> bool:
        """Whether an earlier game can go on at this table."""
        game, here = match.now.game, new_game(self.table.setup) if self.table else None
        return here is not None and (type(game), {*game.players}, game.counts) == (
            type(here),
            {*here.players},
            here.counts,
        )

    def delete(self, number: int) -> None:
        """With its pictures, replays and recordings."""
        self.log.setup(number)
        if number == self.umpire.match.number:
            self.deal_again()
        with self.changing():
            for entry in self.log.entries(number):
                self.replays.delete(entry.id)
            self.log.delete(number)
            recordings.delete_recordings(self.data, number)
            self.evening = Evening(self.log, self.umpire.match.number)

    def preview(self, clear: bool = False) -> bytes | None:
        """The live picture. It can be had `clear` only while no game runs."""
        frame = self.camera_thread.frame
        if self.table is None or (clear and self.phase not in ("playing", "ending")):
            return jpeg(shrunk(frame.picture, WIDTH)) if frame else None
        return shot.jpeg if (shot := self.buffer.newest) else None

    def watch(self, source: Source) -> None:
        self.camera_thread.watch(source)

    def see(self, frame: Frame) -> None:
        if (eyes := self._eyes) is None:
            if self.table:
                self.buffer.add_unknown(frame)
            return
        if self.camera_thread.looks_a_second < LOOKS_A_SECOND:
            eyes.hurry()
        try:
            observations = eyes.update(frame)
        except InputError:
            # The picture no longer fits the table, which has to be set up again on it.
            self.buffer.add_unknown(frame)
            raise
        self.buffer.add(eyes, keep=not (self._umpire and self._umpire.match.now.paused))
        self._judge(
            [pictured(seen, self.buffer, eyes.watch.ruler) for seen in observations if eyes.watch], frame.t
        )
        if (recorder := self._recorder) and eyes.frame:
            recorder.film(recordings.VIDEO, eyes.frame)

    def _see_floor(self, frame: Frame) -> None:
        frame = Frame(self.now, frame.picture)
        self._judge(list(self._floor_camera.update(frame.t, frame.picture)))
        if recorder := self._recorder:
            recorder.film(recordings.FLOOR, frame)

    def _judge(self, observations: list[Observation], t: float | None = None) -> None:
        with self._lock:
            if self._umpire and not self._closed:
                for seen in observations:
                    self._umpire.observe(seen)
                if t is not None:
                    self._umpire.tick(t)
                if self.practice and self.phase == "dealing":
                    self.practice.observe(observations, self.now if t is None else t)
                self._settle()

    def _keep_time(self) -> None:
        """For what has to go on while no frames come."""
        while True:
            with self._lock, suppress(InputError):
                if self._lock.wait_for(lambda: self._closed, 0.5):
                    return
                self._health.beat(self.phase == "playing")
                self.log.save()
                if self.camera_thread.idle or self._eyes is None:
                    self._judge([], self.now)
                self._settle()

    def close(self) -> None:
        with self._lock:
            self._closed, self.record = True, False
            self._lock.notify_all()
        for part in (self.camera_thread, self._floor, self._recorder, self.replays):
            if part:
                part.close()
        with self._lock:
            self.log.close()
