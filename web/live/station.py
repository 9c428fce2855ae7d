"""The laptop beside the table: its parts, the game that is on the table, and the lock on that."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from models import WEIGHTS
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.match.alerts import AlertKind
from referee.match.help_levels import Help
from referee.match.match import OVER_FOR_GOOD, Match
from referee.match.renaming import alike, corrected_names, true_corrections
from referee.match.roster import everyone
from referee.messages import message
from vision.networks.detector import Detector
from vision.sources.open_source import Frame
from web.live.cameras import Cameras
from web.live.current_game import CurrentGame
from web.live.demo_process import DemoProcess
from web.live.devices import Devices
from web.live.health import Health
from web.live.players import Players
from web.live.recorder import Recorder
from web.live.rematch import fits, next_table, today
from web.live.revisions import Revisions
from web.live.saved_table import SavedTable
from web.live.seating import as_dealt, as_seated, has_swaps
from web.live.table_view import TableView
from web.live.watching import Watching
from web.pipeline import Pipeline
from web.replays.clips import Replays
from web.replays.frame_buffer import FrameBuffer
from web.replays.stills import order_replay
from web.storage import data_folder, recordings
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table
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
        self.revisions, self.recorder = Revisions(), Recorder(data, record)
        self._watching = Watching(self.revisions, self.recorder, lambda: self.detector, self._settle)
        self.camera_thread, floor = self._watching.table_camera, self._watching.floor_camera
        self.see, self.watch = self._watching.see, self.camera_thread.watch
        self._health = Health(self.camera_thread, floor)
        self.notices = self._health.notices
        self.settings = Settings(data, self.notices)
        self.buffer, self.devices, self.decks = FrameBuffer(), Devices(), DeckStore(data)
        self.decks.tidy()
        self.replays = Replays(data / "replays", self.buffer, self._settle)
        self.log = data_folder.open_log(data, self.replays.make_room, self.notices)
        self.log.pass_over(recordings.recorded_games(data), self.replays.alerts())
        threads = {"table": self.camera_thread, "floor": floor}
        self.cameras = Cameras(threads, self.settings, lambda: self.phase not in ("setup", "dealing"))
        self.players, self.demo = Players(self.settings), DemoProcess()
        self.saved_table = SavedTable(data, self.settings, self.decks)
        self.usual_help = Help()
        """For a guard who has no level of their own."""
        self.passes_roles = True
        """False for the demo, whose players keep theirs."""
        threading.Thread(target=self._keep_time, name="clock", daemon=True).start()

    @cached_property
    def detector(self) -> Detector:
        return self._detector or Detector(WEIGHTS)

    @property
    def game(self) -> CurrentGame:
        if self._watching.game is None:
            raise InputError("The table is not set up yet. Set it up first.")
        return self._watching.game

    @property
    def view(self) -> TableView | None:
        return self._watching.view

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
        return game.match.now.phase if (game := self._watching.game) else "setup"

    @property
    def running(self) -> bool:
        return self.phase in ("playing", "ending")

    @property
    def is_looking(self) -> bool:
        return self._watching.is_looking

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
        eyes = self.view.eyes if self.view and self.running else None
        found = self._health.warnings(bool(self.log.unsaved), self.recorder.trouble, eyes)
        found += self.view.deck_watch.warnings if self.view and self.view.deck_watch else []
        return found + self.saved_table.warnings + (game.warnings if (game := self._watching.game) else [])

    @property
    def recording(self) -> bool:
        return self.recorder.wanted and not self._watching.paused and not self.recorder.trouble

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
            shown: list[object] = [self.trouble, self.warnings, self.cameras.working]
            shown += [self.saved_table.view_changed]
            shown += [self.devices.guard, self.devices.guard_is_here, self.devices.tablets]
            shown += self.learner.waiting if self.learner else []
            if (game := self._watching.game) and self.view:
                self._follow(game, self.view)
                alerts = [it for it in game.match.now.alerts if it.kind != AlertKind.HINT]
                shown += [self.view.blind_seats.findings]
                shown += [game.shown(), [self.replays.status(it.id) for it in alerts]]
                shown += [game.gotcha and self.replays.busy]
            if self.revisions.moves_on(shown, forced) and game:
                self._on_change(game.match)

    def _follow(self, game: CurrentGame, view: TableView) -> None:
        if game.guard_has_changed(self.now):
            deed = game.match.now.undoing.to_undo
            self._help_the_guard(because=deed.id if deed else None)
        if new := game.new_entries(self.now):
            for entry in new:
                order_replay(self.replays, game.match, entry)
            self.recorder.note(game.match, self.now)
        is_set_up = game.practice is None and not self.saved_table.view_changed
        if is_set_up and game.umpire.sees_deal_end(self.now):
            game.match.start(game.umpire.starter)
            self.saved_table.accept_view(self._table_frame, view)
        self.recorder.follow(game.match, view.table, view.eyes.frame if view.eyes else None)

    def lay_table(
        self,
        table: Table,
        dealt: bool = False,
        new_game: bool = False,
        corrected: Mapping[str, str] | None = None,
    ) -> None:
        """A new game at this table; or the same game, if only names or the camera's view have changed.

        A new name is a new player, unless an old one is `corrected` to it; or, where nobody has said, is
        much like it. A game that is over stays with those who played it.
        """
        view = self._view_of(table)
        with self.changing():
            old = self._watching.game
            names = corrected_names(self.table.setup, table.setup) if self.table and not new_game else None
            corrected = alike(names or {}) if corrected is None else corrected
            corrected = true_corrections(old.people, everyone(table.setup), corrected) if old else {}
            newcomers = {new for was, new in (names or {}).items() if corrected.get(was) != new}
            if old and corrected:
                self.players.rename(old.people, corrected)
            if old is None or names is None or (newcomers and self.phase == "over"):
                if old:
                    old.match.rename(corrected)
                self._play(self._new_match(table), dealt)
            elif names:
                old.match.rename(names, newcomers)
                self._play(old.match, since=self.settings.section("playing").get("since"))
            self._sit_down(view)
            if dealt and table.layout is None:
                self.game.match.start()

    def _new_match(self, table: Table) -> Match:
        return Match.begin(self.log, self.players.with_own_rules(table.setup), today())

    def go_on(self, match: Match, table: Table, since: str | None = None) -> None:
        """With a game from the log, which has been on the table `since` then."""
        view = self._view_of(table)
        with self.changing():
            self._play(match, since=since)
            self._sit_down(view)

    def _view_of(self, table: Table) -> TableView:
        deck = self.decks.with_pictures(table.deck, table.setup.game)
        # A known deck's reader has its new pictures already, but must lose those that were forgotten.
        if self.view and self.view.table.deck == table.deck and (deck.pictures or not deck.is_known):
            return TableView(table, self.view.pipeline, self.buffer)
        return TableView(table, Pipeline(self.detector, deck), self.buffer)

    def _sit_down(self, view: TableView) -> None:
        self.saved_table.hand_view_on(self.view, view, self.running)
        self._watching.view, self.usual_help = view, view.table.help
        self._help_the_guard()
        if view.table.deck.folder:
            self.decks.add(view.table.deck.folder)

    def _play(self, match: Match, dealt: bool = False, since: str | None = None) -> None:
        last = self._watching.game
        self._watching.game = CurrentGame(match, dealt, last.umpire.top if last else None)
        self.settings.set("playing", {"game": match.number, "since": since or today()})

    def _help_the_guard(self, because: int | None = None) -> None:
        match = self.game.match
        match.set_help(self.players.help_for(match.now.game.guard, self.usual_help), because)

    def set_help(self, level: object, sensitivity: object, camera_fouls: bool | None = None) -> None:
        with self.changing():
            self.usual_help = self.usual_help.changed(level, sensitivity, camera_fouls)
            self._help_the_guard()
        self.keep_table()

    def choose_for(self, player: str, key: str, value: str) -> None:
        with self.changing():
            self.players.choose(self.game.people, player, key, value)
            setup = self.game.match.now.setup
            # A game's rules are fixed when it is dealt.
            if self.table and self.phase == "dealing" and self.players.with_own_rules(setup) != setup:
                self._play(self._new_match(self.table))
            self._help_the_guard()

    def keep_table(self) -> None:
        with self.revisions.lock:
            if self.table:
                self.saved_table.keep(replace(self.table, help=self.usual_help))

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
            if match.now.phase == "over":
                raise InputError(OVER_FOR_GOOD)
            if not fits(match, self.table):
                raise InputError(
                    message(
                        "resume.other-table",
                        "That game had other players or another deck. Set the table up for them first.",
                    )
                )
            last, game = self.game.match.now.game, match.now.game
            if self.table and (has_swaps(last) or has_swaps(game)):
                self.go_on(match, as_dealt(as_seated(replace(self.table, help=self.usual_help), last), game))
                self.keep_table()
            else:
                self._play(match)
                self._help_the_guard()

    @property
    def _table_frame(self) -> Frame | None:
        return self.camera_thread.frame if self.table and self.table.layout else None

    def _check_view(self) -> None:
        self.saved_table.check_view(self._table_frame if self.phase == "dealing" else None)

    def accept_view(self) -> None:
        """The table has been set up on this picture, or a game starts on it."""
        with self.changing():
            self.saved_table.accept_view(self._table_frame, self.view)

    def _keep_time(self) -> None:
        """For what has to go on while no frames come."""
        while True:
            with self.revisions.lock, suppress(InputError):
                if self.revisions.lock.wait_for(lambda: self.revisions.closed, CLOCK_TICK):
                    return
                self._health.beat(self.phase == "playing")
                self._save()
                self._check_view()
                self._watching.tick()
                self._settle()

    def _save(self) -> None:
        """The screens' roles, and whatever a full disk has refused."""
        if self.running and (roles := self.devices.roles()) != self.settings.section("screens"):
            self.settings.set("screens", roles)
        for part in (self.log, self.saved_table, self.settings):
            part.save()

    def close(self) -> None:
        self.revisions.close()
        self.demo.stop()
        for part in (self._watching, self.recorder, self.replays):
            part.close()
        with self.revisions.lock:
            self._save()
            self.log.close()
