"""The laptop beside the table: the camera, the eyes and the game, shared by every tablet."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from models import MATCHER
from referee.errors import InputError
from referee.games import new_game
from referee.log import Log
from referee.match import Match
from referee.umpire import Umpire
from vision.detector import Detector, Sight
from vision.drawing import outlined
from vision.eyes import Eyes
from vision.faces import FaceReader
from vision.looks import cut_out_looks
from vision.matcher import Matcher
from vision.pictures import jpeg
from vision.source import Frame, Source
from web.table_file import Table

PREVIEW_WIDTH = 960
FAULT_SHOWS_FOR = 10.0


class Station:
    def __init__(
        self, data: Path, detector: Detector, on_change: Callable[[Match], None] = lambda _: None
    ) -> None:
        self.data, self.log = data, Log(data / "games.sqlite")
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
        self._preview: tuple[Frame | None, bytes | None] = None, None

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
        return "Waiting to see a card on the piles." if self._eyes and not self._eyes.ready else None

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self.revision += 1
            if self._umpire:
                self._on_change(self._umpire.match)
            self._lock.notify_all()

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
            self.table, self._eyes = table, eyes
            self.card_pictures = {name: jpeg(card, 88) for name, card in reversed(looks)}

    def deal_again(self) -> None:
        umpire = self.umpire
        assert self.table
        with self.changing():
            self._umpire = Umpire(Match.begin(self.log, self.table.setup, _today()), top=umpire.top)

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
        """The live picture, encoded once however many tablets ask."""
        frame = self.frame
        if frame is not None and frame is not self._preview[0]:
            sight = self._eyes.sight if self._eyes else Sight()
            self._preview = frame, jpeg(outlined(frame.picture, sight, PREVIEW_WIDTH), 72)
        return self._preview[1]

    def watch(self, source: Source) -> None:
        self._source = source
        self._thread = threading.Thread(target=self._watch, args=(source,), name="vision", daemon=True)
        self._thread.start()

    def _watch(self, source: Source) -> None:
        failed_at = 0.0
        for frame in source.frames():
            before = self.trouble
            self._clock = frame.t - time.monotonic()
            try:
                self._see(frame)
                if frame.t > failed_at + FAULT_SHOWS_FOR:
                    self._fault = None
            except InputError as error:
                self._fault, failed_at = str(error), frame.t
            except Exception:
                if self._fault is None:
                    logging.getLogger(__name__).exception("Vision failed on a frame")
                self._fault, failed_at = "Something went wrong while looking at the table.", frame.t
            self.frame = frame
            if self.trouble != before:
                with self.changing():
                    pass

    def _see(self, frame: Frame) -> None:
        if self._eyes is None:
            return
        observations = self._eyes.update(frame)
        with self._lock:
            if self.umpire.tick(frame.t) or observations:
                with self.changing():
                    for seen in observations:
                        self.umpire.observe(seen)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._lock.notify_all()
        if self._source and self._thread:
            self._source.close()
            self._thread.join(5)


def _today() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
