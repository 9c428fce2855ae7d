"""The last half minute, masked and compressed: the live picture, and what stills and replays are cut from."""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, Points
from vision.images.pixels import grey, jpeg, scaled
from vision.output.mask_cards import Veil
from vision.pipeline import Eyes
from vision.sources.open_source import Frame

WIDTH, SECONDS = 960, 30


@dataclass(frozen=True, eq=False)
class HandMark:
    track: int
    seat: str | None
    place: Points
    """In the buffer's pixels."""


@dataclass(frozen=True, eq=False)
class BufferedFrame:
    t: float
    jpeg: bytes
    hands: list[HandMark]
    seats: dict[str, Points]

    @property
    def picture(self) -> Picture:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def frame_around(points: Points, size: tuple[int, int], least: float) -> Box:
    """A 4:3 part of the picture that holds the points, as far as one can."""
    low, high = points.min(axis=0), points.max(axis=0)
    width = min(max(least, (high - low)[0] * 1.4, (high - low)[1] * 1.9), size[0], size[1] * 4 / 3)
    part = np.array([width, width * 3 / 4])
    x, y = np.clip((low + high - part) / 2, 0, np.maximum(size - part, 0)).tolist()
    return x, y, x + part[0], y + part[1]


class FrameBuffer:
    def __init__(self) -> None:
        self._shots: deque[BufferedFrame] = deque()
        self._grew = threading.Condition()
        self._veil: Veil | None = None
        self._picture: Picture | None = None

    @property
    def newest(self) -> BufferedFrame | None:
        with self._grew:
            return self._shots[-1] if self._shots else None

    def add(self, eyes: Eyes, keep: bool = True) -> None:
        """Without `keep` it is only shown, and no replay can reach back to it."""
        assert eyes.frame
        if (newest := self.newest) and eyes.frame.picture is self._picture:
            self.append(replace(newest, t=eyes.frame.t), keep)  # the eyes skip a still table
            return
        self._picture = eyes.frame.picture
        self._veil, scale = Veil(eyes), WIDTH / eyes.layout.size[0]
        tracks = eyes.watch.people.tracks if eyes.watch else []
        shot = BufferedFrame(
            eyes.frame.t,
            jpeg(self._veil.view((0, 0, *eyes.layout.size), WIDTH), 80),
            [HandMark(id(track), track.seat, track.centre * scale) for track in tracks if track.in_sight],
            {name: place * scale for name, place in eyes.layout.seats.items()},
        )
        self.append(shot, keep)

    def add_unknown(self, frame: Frame) -> None:
        """For a picture of which nothing is known, not even how large a card is."""
        frost = cv2.GaussianBlur(grey(scaled(frame.picture, 120 / frame.picture.shape[1])), (0, 0), 1.2)
        self.append(BufferedFrame(frame.t, jpeg(scaled(frost, WIDTH / 120)), [], {}))

    def append(self, shot: BufferedFrame, keep: bool = True) -> None:
        with self._grew:
            if not keep:
                self._shots.clear()
            self._shots.append(shot)
            while shot.t - self._shots[0].t > SECONDS:
                self._shots.popleft()
            self._grew.notify_all()

    def close_up(self, box: Box) -> bytes:
        """Of the newest frame, from its own pixels."""
        assert self._veil
        return jpeg(self._veil.view(box, 480))

    def between(self, start: float, end: float) -> list[BufferedFrame]:
        with self._grew:
            return [shot for shot in self._shots if start <= shot.t <= end]

    def follow(self, start: float, end: float) -> Iterator[BufferedFrame]:
        """Like `between`, but it waits for those still to come, unless the camera stops."""
        while True:
            with self._grew:
                if not self._grew.wait_for(lambda: self._shots and self._shots[-1].t >= start, 0.8):  # noqa: B023
                    return
                shots, last = self.between(start, end), self._shots[-1].t
            yield from shots
            if last >= end:
                return
            start = last + 1e-6
