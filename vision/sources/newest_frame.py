"""Keeps the newest frame of a live camera, so that vision is never behind the table, and reconnects."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from typing import Protocol

from referee.errors import InputError
from referee.messages import joined, message
from vision.sources.frames import (
    Frame,
    Midway,
    Shot,
    in_time,
    is_midway,
    look_number,
    midway_to,
    size_and_rate,
)

OPENING = 15.0
"""Seconds to wait for a connection's first picture."""
STALLED = 3.0
"""Seconds without a picture after which that is said."""
DEAD = 6.0
"""Seconds without a picture after which a connection is given up."""
PAUSES = 0.25, 4.0
"""The shortest and the longest wait before the next try."""
WANTED_FOR = 2.0
"""Seconds for which the frames midway are kept too, after one was asked for."""
MOST_STUCK = 4
"""A call that hangs in a driver cannot be ended, so its thread is left behind: but not without limit."""


class NoPicture(Exception):
    """The cause and the cure, fit for the user to read."""


class Camera(Protocol):
    label: str
    cure: str

    def shots(self) -> Generator[Shot, None, None]:
        """Connects, and gives every frame until the connection breaks."""


class Connection:
    def __init__(self) -> None:
        self.heard = time.monotonic()
        self.worked = self.over = False
        self.why: str | None = None


class Live:
    def __init__(self, camera: Camera) -> None:
        self.granted: str | None = None
        self.rate: float | None = None
        """Frames a second, once measured."""
        self._camera, self._zero, self._look = camera, time.monotonic(), -1
        self._newest: Frame | None = None
        self._came = self._wanted_until = self._zero
        self._lost: str | None = None
        self._changed, self._stopped = threading.Condition(), False
        self._readers: list[threading.Thread] = []
        first = self._connect()
        with self._changed:
            if not self._changed.wait_for(lambda: first.worked or first.over, OPENING):
                first.over, first.why = True, f"It sent none in {OPENING:g} seconds. {camera.cure}"
            if not first.worked:
                raise InputError(f"I get no picture from {camera.label}. {first.why or camera.cure}")
        threading.Thread(target=self._keep, args=(first,), name="reconnect", daemon=True).start()

    @property
    def trouble(self) -> str | None:
        if self._lost is None and time.monotonic() - self._came < STALLED:
            return None
        silent = message("camera.silent", "No picture from {x}.", x=self._camera.label)
        return joined(silent, self._lost or "", message("camera.trying", "Trying again."))

    def _connect(self) -> Connection:
        connection = Connection()
        reader = threading.Thread(target=self._read, args=(connection,), name="capture", daemon=True)
        reader.start()
        self._readers.append(reader)
        return connection

    def _keep(self, connection: Connection) -> None:
        pause = PAUSES[0]
        with self._changed:
            while not self._stopped:
                left = connection.heard + (DEAD if connection.worked else OPENING) - time.monotonic()
                if left > 0 and not connection.over:
                    self._changed.wait(left)
                    continue
                connection.over, self._lost = True, connection.why or ""
                pause = PAUSES[0] if connection.worked else min(pause * 2, PAUSES[1])
                connection.worked = False
                if not self._changed.wait_for(lambda: self._stopped, pause):
                    self._readers = [reader for reader in self._readers if reader.is_alive()]
                    if len(self._readers) < MOST_STUCK:
                        connection = self._connect()

    def _read(self, connection: Connection) -> None:
        try:
            with closing(self._camera.shots()) as shots:
                self._listen(connection, shots)
        except NoPicture as error:
            connection.why = str(error)
        finally:
            with self._changed:
                connection.over = True
                self._changed.notify_all()

    def _listen(self, connection: Connection, shots: Iterator[Shot]) -> None:
        meter, between = Meter(), None
        for count, shot in enumerate(shots):
            if self._stopped or connection.over:
                return
            came = time.monotonic()
            t = came - self._zero
            if between is None and came < self._wanted_until and is_midway(t, self._look):
                between = t, shot()
            if look_number(t) <= self._look or (picture := shot()) is None:
                continue
            with self._changed:
                if connection.over:
                    return
                midway, between = partial(self._asked_for, midway_to(t, picture, between)), None
                self._newest, self._look = Frame(t, picture, came, midway), look_number(t)
                self._came, self._lost, connection.heard, connection.worked = came, None, came, True
                if rate := meter.rate(count, came):
                    self.granted, self.rate = size_and_rate(picture, rate), rate
                self._changed.notify_all()

    def _asked_for(self, midway: Midway | None) -> Midway | None:
        self._wanted_until = time.monotonic() + WANTED_FOR
        return midway

    def frames(self) -> Iterator[Frame]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or self._stopped)
                frame, self._newest = self._newest, None
            if frame is None or self._stopped:
                return
            yield in_time(frame)

    def close(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
        for reader in self._readers[-1:]:
            reader.join(2)


class Meter:
    """The rate at which frames really come: a webcam states 30 a second, and gives 8 in a dim room."""

    LONGEST = 10.0

    def __init__(self) -> None:
        self._since: tuple[int, float] | None = None
        self._span, self._warm = 0.5, False

    def rate(self, count: int, now: float) -> float | None:
        """A new figure at the end of each span. The first is left out, as it opens with a burst."""
        counted, began = self._since = self._since or (count, now)
        if now - began < self._span:
            return None
        # A span that ran far over held a stall or a sleep.
        fair = self._warm and now - began < self._span + STALLED
        self._since, self._span, self._warm = (count, now), min(self._span * 2, self.LONGEST), True
        return (count - counted) / (now - began) if fair else None
