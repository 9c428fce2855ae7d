"""What every source hands on. Time is seconds on the source's own clock."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from vision.images.geometry import Picture
from vision.images.pixels import halved

REDUCED = 320
"""The least width of the small copy of a frame."""
LOOKS_A_SECOND = 10
"""Of the frames in between, all but the one midway are skipped before their colours are converted."""
BEHIND_AFTER = 0.03
"""Seconds that a live frame has waited for the eyes."""

Shot = Callable[[], Picture | None]
"""A frame that costs little until it is called for its picture. A damaged one gives None."""


@dataclass(frozen=True, eq=False)
class Midway:
    """The frame between a look and the one before it, which is worth a look only while a hand is quick."""

    ago: float
    picture: Picture


def no_midway() -> Midway | None:
    return None


@dataclass(frozen=True, eq=False)
class Frame:
    t: float
    picture: Picture
    """The very same array as before only where a video is held on purpose, as in the demo's pauses."""
    came: float = 0
    """`time.monotonic()` when a live or paced frame was handed over."""
    midway: Callable[[], Midway | None] = no_midway
    """Call it only to look at that. A live camera spares itself the work until somebody has asked."""

    @cached_property
    def reduced(self) -> Picture:
        """A small copy, which several stages share."""
        return halved(self.picture, REDUCED)


def look_number(t: float) -> int:
    return int(t * LOOKS_A_SECOND + 0.05)


def is_midway(t: float, last_look: int) -> bool:
    return look_number(t) == last_look < look_number(t + 0.5 / LOOKS_A_SECOND)


def midway_to(t: float, picture: Picture, between: tuple[float, Picture | None] | None) -> Midway | None:
    """None if it is damaged, of another size, or from before a gap."""
    at, earlier = between or (t, None)
    if earlier is None or earlier.shape != picture.shape or t - at > 1 / LOOKS_A_SECOND:
        return None
    return Midway(t - at, earlier)


def in_time(frame: Frame) -> Frame:
    """A live frame, as the eyes take it. If they are behind, an extra look would cost the next one."""
    return frame if time.monotonic() - frame.came < BEHIND_AFTER else replace(frame, midway=no_midway)


def size_and_rate(picture: Picture, rate: float) -> str:
    rate = round(rate, 0 if rate >= 5 else 1)
    return f"{picture.shape[1]}x{picture.shape[0]} at {rate:g} frame{'s' * (rate != 1)} a second"


def paced(frames: Iterable[Frame], stopped: threading.Event) -> Iterator[Frame]:
    """Hands on each frame when it is due. None is dropped: a slow machine plays slowly."""
    zero = None
    for frame in frames:
        now = time.monotonic()
        zero = now - frame.t if zero is None else max(zero, now - frame.t - 1)
        if stopped.wait(max(0, zero + frame.t - now)):
            return
        yield replace(frame, came=time.monotonic())


def ahead(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    """Decodes the next few frames in another thread while this one is looked at."""
    ready: queue.Queue[Frame | Exception | None] = queue.Queue(3)
    stopped = threading.Event()

    def decode() -> None:
        try:
            for frame in frames:
                _ = frame.reduced  # on this core, which has time to spare
                ready.put(frame)
                if stopped.is_set():
                    return
            ready.put(None)
        except Exception as error:
            ready.put(error)

    thread = threading.Thread(target=decode, name="decoder", daemon=True)
    thread.start()
    try:
        while (frame := ready.get()) is not None:
            if isinstance(frame, Exception):
                raise frame
            yield frame
    finally:
        stopped.set()
        while not ready.empty():
            ready.get()
        thread.join(2)
