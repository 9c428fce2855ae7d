"""Tells a time-lapse, in which no hand can be followed and every move would be booked wrongly."""

import math
from collections.abc import Iterable, Iterator
from statistics import median

from referee.errors import InputError
from referee.match.events import Event
from referee.messages import message
from vision.eyes import Eyes
from vision.hands.tracker import Track
from vision.images.geometry import Points, box_area

FIRST_VERDICT, LAST_VERDICT, TOO_SHORT = 4.0, 30.0, 1.5
"""Seconds with hands in sight. A deal can be as hectic as a time-lapse, but not for that long."""
STRIDE, GOES_ON = 0.35, 0.3
"""A hand's step in one look that counts, in hand sizes; and the share that the next has to repeat."""
MOST_DARTS, MOST_SPEED = 2.0, 4.4
"""In a second: steps that do not go on, and hand sizes that the quickest hand mostly covers."""


class Pace:
    def __init__(self) -> None:
        self._t, self._seconds, self._darts = 0.0, 0.0, 0
        self._speeds: list[float] = []
        self._places: dict[Track, Points] = {}
        self._strides: dict[Track, Points] = {}
        self._is_real = False

    def update(self, eyes: Eyes) -> None:
        if self._is_real or eyes.stages is None or eyes.frame is None:
            return
        hands = {it: math.sqrt(box_area(it.box)) for it in eyes.stages.people.tracks if it.in_sight}
        seconds, self._t = eyes.frame.t - self._t, eyes.frame.t
        before, self._places = self._places, {it: it.centre for it in hands}
        steps = {it: (it.centre - before[it]) / size for it, size in hands.items() if it in before}
        self._darts += sum(
            steps[it] @ old < GOES_ON * old @ old for it, old in self._strides.items() if it in steps
        )
        self._strides = {it: step for it, step in steps.items() if math.hypot(*step) > STRIDE}
        if hands and before and seconds > 0:
            # From the nearest hand, whoever's it was: at this speed they are mixed up.
            gaps = (
                min(math.dist(it.centre, old) for old in before.values()) / size for it, size in hands.items()
            )
            self._speeds.append(max(gaps) / seconds)
            self._seconds += seconds
        self._is_real = self._seconds > FIRST_VERDICT and not self._is_too_fast

    @property
    def _is_too_fast(self) -> bool:
        darts = self._seconds > TOO_SHORT and self._darts > MOST_DARTS * self._seconds
        return darts and median(self._speeds) > MOST_SPEED

    def vetted(self, events: Iterable[Event]) -> Iterator[Event]:
        """Holds the first ones back until the video is known to run at the speed of life."""
        held: list[Event] = []
        for event in events:
            held.append(event)
            if self._is_real:
                yield from held
                held.clear()
            elif self._seconds > LAST_VERDICT:
                break
        if self._is_too_fast:
            raise InputError(
                message(
                    "video.too-fast",
                    "This video is too fast to follow, like a time-lapse. Use one at normal speed.",
                )
            )
        yield from held
