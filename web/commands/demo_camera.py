"""The demo's camera: a shipped clip of rendered people, of which only pixels and times are passed on."""

import threading
from collections.abc import Iterator
from itertools import count

from models import DEMOS
from referee.game import ChoreKind
from referee.match.match import Match
from vision.images.geometry import Picture
from vision.sources.open_source import LOOKS_A_SECOND, Frame, Recording, paced


class DemoCamera:
    def __init__(self, game: str) -> None:
        self.trouble: str | None = None
        self.granted: str | None = None
        self._game, self._stopped = game, threading.Event()
        self._number, self._waits, self._picks_up = 0, True, False

    def show(self, match: Match) -> None:
        """The filmed players wait for Start and during a pause, as real ones would."""
        now = match.now
        self._number, self._waits = match.number, now.phase != "playing" or now.paused
        self._picks_up = now.chore is not None and now.chore.kind == ChoreKind.PICK_UP

    def frames(self) -> Iterator[Frame]:
        pictures = (picture for _ in count() for picture in self._one_game(self._number))
        return paced((Frame(index / LOOKS_A_SECOND, it) for index, it in enumerate(pictures)), self._stopped)

    def _one_game(self, number: int) -> Iterator[Picture]:
        clip, sequel = (DEMOS / f"{self._game}{part}.mp4" for part in ("", "-caught"))
        frames = Recording(clip).frames()
        frame = next(frames)
        while number == self._number:
            yield frame.picture
            if self._waits:
                continue
            if following := next(frames, None):
                frame = following
            elif self._picks_up and clip != sequel and sequel.exists():
                clip, frames = sequel, Recording(sequel).frames()

    def close(self) -> None:
        self._stopped.set()
