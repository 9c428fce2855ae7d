"""The demo's camera: a game rendered in a process of its own, from which only pixels and times come back."""

import multiprocessing
import signal
import threading
from collections.abc import Iterator
from typing import Any

import cv2

from models.simulator.mbogo.game import MbogoGame
from models.simulator.moths.demo_game import ActedGame
from referee.game import Setup
from referee.match.match import Match
from vision.sources.open_source import LOOKS_A_SECOND, Frame, paced

SEED, MBOGO_SEEDS = 2, (46, 96, 6, 86)
"""In those games of MBOGO there is a capture, a foul and a steal."""


def demo_game(name: str, number: int = 0) -> ActedGame | MbogoGame:
    """Every game is for the same table."""
    if name == "mbogo":
        return MbogoGame(MBOGO_SEEDS[number % len(MBOGO_SEEDS)], plain=True)
    return ActedGame(SEED + number)


class DemoCamera:
    def __init__(self) -> None:
        self.trouble: str | None = None
        self.granted: str | None = None
        self._stopped = threading.Event()
        self._page: tuple[int, Setup, bool, tuple[str, str] | None] | None = None
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_render, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def show(self, match: Match) -> None:
        """The drawn players read the page as real ones would: they wait for Start, and do their chores."""
        chore = match.now.chore
        waits = match.now.phase != "playing" or match.now.paused
        self._page = match.number, match.now.setup, waits, (chore.kind, chore.player) if chore else None

    def frames(self) -> Iterator[Frame]:
        return paced(self._receive(), self._stopped)

    def _receive(self) -> Iterator[Frame]:
        try:
            while True:
                self._pipe.send(self._page)
                yield self._pipe.recv()
        except (EOFError, OSError):
            self.trouble = "The demo's table has stopped."

    def close(self) -> None:
        self._stopped.set()
        self._process.terminate()


def _render(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)
    dealt = obeyed = None
    t, games = 0.0, 0
    try:
        while True:
            number, setup, paused, chore = pipe.recv()
            if number != dealt:
                game = demo_game(setup.game, games)
                frames, dealt, games = game.frames(), number, games + 1
                frame = next(frames)
            game.paused = paused
            if chore and chore != obeyed:
                game.orders.append(chore)
            obeyed = chore
            pipe.send(Frame(t, frame.picture))
            frame, t = next(frames, frame), t + 1 / LOOKS_A_SECOND
    except (EOFError, OSError):
        return
