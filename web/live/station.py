"""The laptop beside the table. It joins the cameras, the game and the data folder for every tablet."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from models import WEIGHTS
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.match.alerts import AlertKind
from referee.match.help_levels import Help
from referee.match.match import Match
from referee.match.renaming import corrected_names
from referee.messages import message
from referee.observations import Observation
from vision.images.pixels import jpeg, shrunk
from vision.networks.detector import Detector
from vision.sources.open_source import Frame, Source
from vision.zones.floor_camera import FloorCamera
from web.live import usual_view
from web.live.camera_thread import CameraThread
from web.live.cameras import Cameras
from web.live.current_game import CurrentGame
from web.live.demo_process import DemoProcess
from web.live.devices import Devices
from web.live.health import Health
from web.live.players import Players
from web.live.recorder import Recorder
from web.live.rematch import Evening, fits, next_table, remember_choices, today, tonight
from web.live.revisions import Revisions
from web.live.table_view import TableView
from web.pipeline import Pipeline
from web.replays.clips import Replays
from web.replays.frame_buffer import WIDTH, FrameBuffer
from web.replays.stills import order_replay
from web.storage import data_folder, recordings
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table, write_table
from web.teaching.learner import Learner

CLOCK_TICK = 0.5
"""Seconds between the clock's looks at the game."""


class Station:
    def __init__(
        self,
        data: Path,
        detector: Detector | None = None,
        on_change: Callable[[Match], None] = lambda _: None,
        record: bool = False,
    ) -> None:
        """Without a `detector`, the shipped one is loaded when a picture first needs it."""
        self.data, self._detector, self._on_change = data, detector, on_change
        self.camera_thread = CameraThread("vision", self.see)
        self._floor = CameraThread("floor", self._see_floor)
        self._health = Health(self.camera_thread, self._floor)
        self.notices = self._health.notices
        self.settings = Settings(data, self.notices)
        self.buffer, self.devices, self.decks = FrameBuffer(), Devices(), DeckStore(data)
        self.replays = Replays(data / "replays", self.buffer, self._settle)
        self.log = data_folder.open_log(data, self.replays.make_room, self.notices)
        self.log.pass_over(recordings.recorded_games(data), self.replays.alerts())
        threads = {"table": self.camera_thread, "floor": self._floor}
        self.cameras = Cameras(threads, self.settings, lambda: self.phase not in ("setup", "dealing"))
        self.revisions, self.recorder = Revisions(), Recorder(data, record)
        self.players, self.demo = Players(self.settings), DemoProcess()
        self.view_changed = False
        """Before a game: the camera sees something else than the saved table."""
        self.usual_help = Help()
        """For a guard who has no level of their own."""
        self.view: TableView | None = None
        self._game: CurrentGame | None = None
        self.passes_roles = True
        """False for the demo, whose players keep theirs."""
        self.is_saved = False
        """Whether the table is the one in the data folder, and not one from the command line."""
        threading.Thread(target=self._keep_time, name="clock", daemon=True).start()

    @cached_property
    def detector(self) -> Detector:
        return self._detector or Detector(WEIGHTS)

    @cached_property
    def _floor_camera(self) -> FloorCamera:
        return FloorCamera(self.detector)

    @property
    def game(self) -> CurrentGame:
        if self._game is None:
            raise InputError("The table is not set up yet. Set it up first.")
        return self._game

    @property
    def umpire(self) -> Umpire:
        return self.game.umpire

    @property
    def table(self) -> Table | None:
        return self.view.table if self.view else None

    @property
    def learner(self) -> Learner | None:
        return self.view.learner if self.view else None

    @property
    def phase(self) -> str:
        return self._game.match.now.phase if self._game else "setup"

    @property
    def running(self) -> bool:
        return self.phase in ("playing", "ending")

    @property
    def _paused(self) -> bool:
        return self._game is not None and self._game.match.now.paused

    @property
    def is_looking(self) -> bool:
        """At a game that is being played, which then needs the whole laptop."""
        return self.running and not self._paused and bool(self.view and self.view.eyes)

    @property
    def revision(self) -> int:
        return self.revisions.number

    @property
    def now(self) -> float:
        return self.camera_thread.now

    @property
    def trouble(self) -> str | None:
        eyes = self.view.eyes if self.view else None
        return None if self.view and not eyes else self._health.camera_trouble(eyes)

    @property
    def warnings(self) -> list[str]:
        return self._health.warnings(bool(self.log.unsaved), self.recorder.trouble)

    @property
    def recording(self) -> bool:
        return self.recorder.wanted and not self._paused and not self.recorder.trouble

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.revisions.lock:
            yield
            self._check_view()  # now, or a new game would show Start until the clock took it away
            self._settle(forced=True)

    @contextmanager
    def reading(self, after: int | None = None, patience: float = 0) -> Iterator[None]:
        """Waits up to `patience` seconds for a revision other than `after`."""
        with self.revisions.lock:
            self.revisions.wait(after, patience)
            yield

    def _settle(self, forced: bool = False) -> None:
        """Follows up on new entries, and wakes the pages if they have anything new to show."""
        with self.revisions.lock:
            shown: list[object] = [self.trouble, self.warnings, self.cameras.working, self.view_changed]
            shown += [self.devices.guard, self.devices.guard_is_here, self.devices.tablets]
            shown += self.learner.waiting if self.learner else []
            if (game := self._game) and self.view:
                self._follow(game, self.view)
                alerts = [it for it in game.match.now.alerts if it.kind != AlertKind.HINT]
                shown += [self.view.blind_seats.findings]
                shown += [game.shown(), [self.replays.status(it.id) for it in alerts]]
            if self.revisions.moves_on(shown, forced) and game:
                self._on_change(game.match)

    def _follow(self, game: CurrentGame, view: TableView) -> None:
        if game.guard_has_changed(self.now):
            deed = game.match.now.undoing.to_undo
            self._help_the_guard(because=deed.id if deed else None)
        if new := game.new_entries():
            for entry in new:
                order_replay(self.replays, game.match, entry)
            self.recorder.note(game.match, self.now)
        self.recorder.follow(game.match, view.table, view.eyes.frame if view.eyes else None)

    def lay_table(self, table: Table, dealt: bool = False, new_game: bool = False) -> None:
        """A new game at this table; or the same game, if only names or the camera's view have changed."""
        view = self._view_of(table)
        with self.changing():
            names = corrected_names(self.table.setup, table.setup) if self.table and not new_game else None
            if names is None:
                self._play(Match.begin(self.log, table.setup, today()), dealt)
            elif names:
                self.players.rename(self.game.people, names)
                self.game.match.rename(names)
                self._play(self.game.match)
            self._sit_down(view)
            if dealt and table.layout is None:
                self.game.match.start()

    def come_back(self, table: Table) -> None:
        """At the start: to the game of this evening that was on this table, or else to the next one."""
        last, match = self.settings.section("playing"), None
        with suppress(InputError, KeyError, ValueError, TypeError, OverflowError):
            match = Match(self.log, int(last["game"]))
        if match is None or not fits(match, table):
            self.lay_table(table)
        elif tonight(str(last.get("since"))) or match.now.phase == "dealing":
            view = self._view_of(table)
            with self.changing():
                self._play(match)
                self._sit_down(view)
                if self.running:
                    self.devices.restore(self.settings.section("screens"))
        else:
            self.lay_table(next_table(table, match, None, self.settings, self.decks))
            self.keep_table()

    def _view_of(self, table: Table) -> TableView:
        if self.view and self.view.table.deck == table.deck:
            return TableView(table, self.view.pipeline, self.buffer)
        return TableView(table, Pipeline(self.detector, table.deck), self.buffer)

    def _sit_down(self, view: TableView) -> None:
        self.view, self.usual_help = view, view.table.help
        self._help_the_guard()
        if view.table.deck.folder:
            self.decks.add(view.table.deck.folder)

    def _play(self, match: Match, dealt: bool = False) -> None:
        self._game = CurrentGame(match, dealt, self._game.umpire.top if self._game else None)
        self.settings.set("playing", {"game": match.number, "since": today()})

    def _help_the_guard(self, because: int | None = None) -> None:
        match = self.game.match
        match.set_help(self.players.help_for(match.now.game.guard, self.usual_help), because)

    def set_help(self, level: object, sensitivity: object) -> None:
        with self.changing():
            self.usual_help = self.usual_help.changed(level, sensitivity)
            self._help_the_guard()
        self.keep_table()

    def choose_for(self, player: str, key: str, value: str) -> None:
        with self.changing():
            self.players.choose(self.game.people, player, key, value)
            self._help_the_guard()

    def keep_table(self) -> None:
        with self.revisions.lock:
            if self.table and self.is_saved:
                remember_choices(self.table, self.settings, self.decks)
                table = replace(self.table, help=self.usual_help)
                try:
                    write_table(table, self.data / data_folder.TABLE)
                except InputError:
                    self._health.notice(
                        message(
                            "disk.table-unsaved",
                            "The table cannot be saved. You can play: free some disk space.",
                        )
                    )

    def deal_again(self, game: str | None = None) -> None:
        with self.revisions.lock:
            match, table = self.game.match, self.table
            assert table
            table = replace(table, help=self.usual_help)
            if self.passes_roles:
                table = next_table(table, match, game, self.settings, self.decks)
            elif game not in (None, table.setup.game):
                raise InputError(
                    message("demo.one-game", "The demo plays one game. Start it again for the other.")
                )
        self.lay_table(table, new_game=True)
        self.keep_table()

    def resume(self, number: int) -> None:
        with self.changing():
            match = Match(self.log, number)
            if not fits(match, self.table):
                raise InputError(
                    message(
                        "resume.other-table",
                        "That game had other players or another deck. Set the table up for them first.",
                    )
                )
            self._play(match)
            self._help_the_guard()

    def delete(self, number: int) -> None:
        """With its pictures, replays and recordings."""
        with self.reading():
            self.log.setup(number)
        if number == self.game.match.number:
            self.deal_again()
        with self.changing():
            # The files go first, which on a full disk makes room for the log's own work.
            for entry in self.log.entry_numbers(number):
                self.replays.delete(entry)
            recordings.delete_recordings(self.data, number)
            self.log.delete(number)
            self.game.evening = Evening(self.log, self.game.match.number)

    def preview(self, clear: bool = False) -> bytes | None:
        """The live picture. It can be had `clear` only while no game runs."""
        frame = self.camera_thread.frame
        if self.table is None or (clear and not self.running):
            return jpeg(shrunk(frame.picture, WIDTH)) if frame else None
        return self.buffer.live()

    def watch(self, source: Source) -> None:
        self.camera_thread.watch(source)

    def see(self, frame: Frame) -> None:
        if view := self.view:
            observations = view.look(frame, not self._paused)
            if view.eyes:
                view.blind_seats.update(view.eyes, self.is_looking)
                self._judge(observations, frame.t)
                self.recorder.film(recordings.VIDEO, view.eyes.frame)

    def _see_floor(self, frame: Frame) -> None:
        frame = Frame(self.now, frame.picture)
        self._judge(list(self._floor_camera.update(frame.t, frame.picture)), frame.t, ticks=False)
        self.recorder.film(recordings.FLOOR, frame)

    def _judge(self, observations: list[Observation], t: float, ticks: bool = True) -> None:
        with self.revisions.lock:
            if self._game and not self.revisions.closed:
                self._game.judge(observations, t, ticks)
                if self.learner:
                    self.learner.notice(observations, self.umpire)
                self._settle()

    def _keep_time(self) -> None:
        """For what has to go on while no frames come."""
        while True:
            with self.revisions.lock, suppress(InputError):
                if self.revisions.lock.wait_for(lambda: self.revisions.closed, CLOCK_TICK):
                    return
                self._health.beat(self.phase == "playing")
                self.log.save()
                self.settings.save()
                self._keep_roles()
                self._check_view()
                if self.camera_thread.idle or not (self.view and self.view.eyes):
                    self._judge([], self.now)
                self._settle()

    def unsaved_games(self) -> list[str]:
        """As game text: those with moves that even now cannot be saved."""
        with self.reading():
            self.log.save()
            return [Match(self.log, game).export() for game in sorted({it for it, _ in self.log.unsaved})]

    @property
    def _saved_tables_frame(self) -> Frame | None:
        return self.camera_thread.frame if self.is_saved and self.table and self.table.layout else None

    def _check_view(self) -> None:
        frame = self._saved_tables_frame if self.phase == "dealing" else None
        self.view_changed = frame is not None and usual_view.has_changed(self.settings, frame.picture)

    def accept_view(self) -> None:
        """The table has been set up on this picture, or a game starts on it."""
        with self.changing():
            if frame := self._saved_tables_frame:
                usual_view.remember(self.settings, frame.picture)
            self.view_changed = False

    def _keep_roles(self) -> None:
        if self.running and (roles := self.devices.roles()) != self.settings.section("screens"):
            self.settings.set("screens", roles)

    def close(self) -> None:
        self.revisions.close()
        self.demo.stop()
        for part in (self.camera_thread, self._floor, self.recorder, self.replays):
            part.close()
        with self.revisions.lock:
            self._keep_roles()
            self.log.close()
