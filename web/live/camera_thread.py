"""Keeps one camera running in a thread of its own, through faults and changes of camera."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

from referee.errors import InputError
from referee.messages import message
from vision.sources.open_source import LOOKS_A_SECOND, Frame, Source

FAULT_SHOWS_FOR, RETRY = 10.0, 10.0
SLOW = 0.6
"""The share of the usual looks below which the page says that the computer is too slow."""


class CameraThread:
    def __init__(self, name: str, on_frame: Callable[[Frame], None]) -> None:
        self.source: Source | None = None
        self.frame: Frame | None = None
        self._name, self._on_frame = name, on_frame
        self._fault: str | None = None
        self._missing: str | None = None
        self._clock, self._came = -time.monotonic(), 0.0
        self._spent: deque[float] = deque(maxlen=3 * LOOKS_A_SECOND)
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def now(self) -> float:
        """The source's time, which runs on when the camera stops."""
        return time.monotonic() + self._clock

    @property
    def idle(self) -> bool:
        return time.monotonic() - self._came > 2

    @property
    def trouble(self) -> str | None:
        return self._missing or (self.source.trouble if self.source else None) or self._fault

    @property
    def looks_a_second(self) -> float:
        """As many as this machine could manage, of late."""
        spent = list(self._spent)
        return len(spent) / sum(spent) if len(spent) == self._spent.maxlen else math.inf

    @property
    def too_slow(self) -> bool:
        """A live source hands on only its newest frame, so slow looks lower the rate and cause no lag."""
        return self.looks_a_second < SLOW * LOOKS_A_SECOND

    def watch(self, source: Source | None) -> None:
        self.close()
        self.source, self.frame, self._fault, self._missing = source, None, None, None
        if source:
            self._start(source.frames)

    def watch_when_there(self, opener: Callable[[], Source]) -> None:
        """A camera that cannot be opened is tried again."""
        try:
            self.watch(opener())
        except InputError as error:
            self.watch(None)
            self._missing = str(error)
            self._start(lambda: self._await(opener, self._stopped))

    def _start(self, frames: Callable[[], Iterator[Frame]]) -> None:
        first, self._stopped = self._thread is None, threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(frames(), first), name=self._name, daemon=True
        )
        self._thread.start()

    def _await(self, opener: Callable[[], Source], stopped: threading.Event) -> Iterator[Frame]:
        while not stopped.wait(RETRY):
            try:
                source = opener()
            except InputError:
                continue
            if stopped.is_set():
                source.close()
                return
            self.source, self._missing = source, None
            yield from source.frames()
            return

    def _run(self, frames: Iterator[Frame], first: bool) -> None:
        failed_at, later = 0.0, 0.0 if first else None
        try:
            for frame in frames:
                # Time goes on from where the last camera left it.
                later = self.now - frame.t if later is None else later
                self.frame = frame = replace(frame, t=frame.t + later)
                self._came = time.monotonic()
                self._clock = frame.t - self._came
                if fault := self._look(frame):
                    self._fault, failed_at = fault, frame.t
                elif frame.t > failed_at + FAULT_SHOWS_FOR:
                    self._fault = None
                self._spent.append(max(time.monotonic() - self._came, 1e-4))
        except Exception:
            logging.getLogger(__name__).exception("The camera failed")
            self._missing = message("camera.stopped", "The camera has stopped. Pick it again in the set-up.")

    def _look(self, frame: Frame) -> str | None:
        try:
            self._on_frame(frame)
        except InputError as error:
            return str(error)
        except Exception:
            if self._fault is None:
                logging.getLogger(__name__).exception("Vision failed on a frame")
            return message("camera.fault", "Something went wrong while looking at the picture.")
        return None

    def close(self) -> None:
        self._stopped.set()
        if self.source:
            self.source.close()
        if self._thread:
            self._thread.join(5)
