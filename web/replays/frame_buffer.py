"""The last seconds, clear and compressed, with where the cards were. It is masked as it is served."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from referee.observations import Row
from vision.eyes import Eyes
from vision.images.geometry import Box, Picture, Points
from vision.images.pixels import grey, halved, jpeg, scaled
from vision.output.mask_cards import Whereabouts, masked, whereabouts
from vision.sources.open_source import Frame

WIDTH, LIVE_WIDTH, CLOSE_UP_WIDTH = 960, 720, 480
"""The first is of the picture on which a table is set up."""
LIVE_EVERY = 0.25
"""Seconds. Masking a whole picture costs more than keeping two."""
PIXELS, QUALITY = 960 * 720, 72
"""Of a kept frame. More makes sharper replays, for memory and for time on every frame."""
SECONDS, PINNED_SECONDS = 12, 45
LOOK_TAKES = 0.1
"""Seconds that a replay waits for one, at most. A slow machine is always looking."""
NEAR, SOON = 0.35, 2.0
"""Seconds: of the frames whose cards count for a frame too, and in which a laid card is known to be open."""


@dataclass(frozen=True, eq=False)
class HandMark:
    """A hand that is in sight, and holds no fan."""

    seat: str
    grip: Points
    carries: bool


@dataclass(frozen=True, eq=False)
class BufferedFrame:
    t: float
    jpeg: bytes
    where: Whereabouts | None = None
    """None for a picture that is frosted all over."""
    hands: list[HandMark] = field(default_factory=list)

    def part(self, box: Box, size: tuple[int, int]) -> Picture:
        """Clear. `box` is in the camera's pixels."""
        picture = np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))
        scale = picture.shape[1] / self.where.ruler.layout.size[0] if self.where else 1
        return _cut(picture, np.array(box) * scale, size)

    def mask(self, part: Picture, box: Box, others: Sequence["BufferedFrame"]) -> Picture:
        if self.where is None:
            return part
        known = [(it.t - self.t, it.where) for it in others if it.where and it is not self]
        near = [where for gap, where in known if abs(gap) < NEAR]
        opens = [where.open for gap, where in known if 0 < gap < SOON]
        return masked(part, box, self.where, near, opens[-1] if opens else [])


def _cut(picture: Picture, box: Sequence[float] | Points, size: tuple[int, int]) -> Picture:
    x0, y0, x1, y1 = map(round, box)
    part = picture[y0:y1, x0:x1]
    how = cv2.INTER_CUBIC if x1 - x0 < size[0] else cv2.INTER_LINEAR
    return cv2.resize(halved(part if part.size else picture, size[0]), size, interpolation=how)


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
        self._between_looks = threading.Event()
        self._between_looks.set()
        self._pinned: list[tuple[float, float]] = []
        self._newest: tuple[BufferedFrame, Picture] | None = None
        """With the camera's own picture."""
        self._live: tuple[float, Whereabouts, bytes] | None = None
        self._rows: list[Row] = []

    @contextmanager
    def looking(self) -> Iterator[None]:
        """Replays wait meanwhile. They have a second to spare, and a move has not."""
        self._between_looks.clear()
        try:
            yield
        finally:
            self._between_looks.set()

    def add(self, eyes: Eyes, keep: bool = True) -> None:
        """Without `keep` it is only shown, and no replay can reach back to it."""
        assert eyes.frame
        t, picture = eyes.frame.t, eyes.frame.picture
        if self._newest and picture is self._newest[1]:
            shot = replace(self._newest[0], t=t)  # the eyes skip a still table
        else:
            scale = min((PIXELS / picture.shape[0] / picture.shape[1]) ** 0.5, 1)
            tracks = eyes.stages.people.tracks if eyes.stages else []
            free = [it for it in tracks if it.in_sight and it.holds_fan < 0.5]
            hands = [HandMark(it.seat, it.hand.grip, it.carries > 0.5) for it in free]
            kept = scaled(picture, scale) if scale < 1 else picture
            shot = BufferedFrame(t, jpeg(kept, QUALITY), whereabouts(eyes), hands)
        self.append(shot, picture, keep)

    def add_unknown(self, frame: Frame) -> None:
        """For a picture of which nothing is known, not even where the table is."""
        frost = cv2.GaussianBlur(grey(scaled(frame.picture, 120 / frame.picture.shape[1])), (0, 0), 1.2)
        self.append(BufferedFrame(frame.t, jpeg(scaled(frost, WIDTH / 120))), frost)

    def append(self, shot: BufferedFrame, picture: Picture, keep: bool = True) -> None:
        with self._grew:
            self._newest, shots = (shot, picture), self._shots
            if not keep:
                shots.clear()
            shots.append(shot)
            self._pinned = [it for it in self._pinned if shot.t - it[1] < PINNED_SECONDS]
            old = []
            while shot.t - shots[0].t > SECONDS:
                old.append(shots.popleft())
            shots.extendleft(it for it in reversed(old) if any(a <= it.t <= b for a, b in self._pinned))
            self._grew.notify_all()

    def pin(self, start: float, end: float) -> None:
        """Keeps these frames for longer."""
        with self._grew:
            self._pinned.append((start, end))

    def live(self, fresh: bool = False) -> bytes | None:
        """One of the last frames, or the newest if it has to be `fresh`, as anyone may see it."""
        if (newest := self._newest) is None or newest[0].where is None:
            return newest[0].jpeg if newest else None
        (shot, picture), where, live = newest, newest[0].where, self._live
        if live is None or not (live[1] is where or (0 < shot.t - live[0] < LIVE_EVERY and not fresh)):
            whole = 0, 0, picture.shape[1], picture.shape[0]
            live = self._live = shot.t, where, self._shown(shot, picture, whole, LIVE_WIDTH)
        return live[2]

    def newest_masked(self) -> Picture | None:
        """At the camera's own size."""
        if self._newest is None:
            return None
        shot, picture = self._newest
        return shot.mask(
            picture, (0, 0, picture.shape[1], picture.shape[0]), self.between(shot.t - NEAR, shot.t)
        )

    def showing(self, rows: Sequence[Row]) -> bytes | None:
        """A frame with these rows in it. Most reads of a row find it as it was, and need no new one."""
        before, self._rows = self._rows, [replace(it, touched={}) for it in rows]
        return self.live(fresh=self._rows != before)

    def close_up(self, box: Box) -> bytes:
        """Of the newest frame, from its own pixels."""
        assert self._newest
        return self._shown(*self._newest, box, CLOSE_UP_WIDTH)

    def _shown(self, shot: BufferedFrame, picture: Picture, box: Box, width: int) -> bytes:
        part = _cut(picture, box, (width, round(width * (box[3] - box[1]) / (box[2] - box[0]))))
        return jpeg(shot.mask(part, box, self.between(shot.t - NEAR, shot.t)))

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
            for shot in shots:
                self._between_looks.wait(LOOK_TAKES)
                yield shot
            if last >= end:
                return
            start = last + 1e-6
