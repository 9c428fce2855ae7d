"""Frames from a video file."""

import itertools
import os
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import av
import cv2

from referee.errors import InputError
from referee.messages import message
from vision.sources.damage import first_hole, is_cut_off
from vision.sources.decoding import Decoder, open_container, video_of
from vision.sources.frames import Frame, Shot, is_midway, look_number, midway_to, paced, size_and_rate

MOST_THREADS = 4
"""More would only hold more frames in memory, and take the detector's cores."""
SLACK = 1.0
"""Seconds by which a whole video's last frame may end before its stated end."""
COPY_AGAIN = "Copy it again from the device that recorded it."


class Recording:
    def __init__(self, path: Path, paced: bool = False) -> None:
        if not os.path.isfile(path):
            raise InputError(f"There is no video file at {path}. Check the name.")
        self.trouble: str | None = None
        self.granted: str | None = None
        self.cut_off: str | None = None
        """Once the frames have run out: where and why, if that was too early."""
        self.damage: str | None = None
        """The same, for pictures that were lost on the way."""
        self.reached = 0.0
        """The time at which the last frame so far ends."""
        self._reading = threading.Lock()
        self._damaged_at: float | None = None
        self._positions: dict[int, int] = {}
        """The byte that had been reached at each second."""
        self._path, self._paced, self._stopped = path, paced, threading.Event()
        try:
            self._is_cut_off = is_cut_off(path)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Copy it to your own folder.") from None
        try:
            self._container = open_container(str(path.resolve()))
        except (av.FFmpegError, EOFError):
            raise self._refusal() from None
        stream = video_of(self._container)
        # FFmpeg also opens photos, and draws text files as a terminal would.
        if stream is None or stream.codec_context.name == "ansi":
            self._container.close()
            raise self._refusal()
        self._stated = (
            float(stream.duration * stream.time_base) if stream.duration and stream.time_base else None
        )
        self.seconds = self._stated or _length(self._container)
        """The length that the file states. A browser's recording states none."""
        shots = self._decoded = self._read(stream)
        # The first frame only shows that this is no photo, and the looks begin with the second.
        second = list(itertools.islice(shots, 1, 2))
        if not second:
            raise self._refusal()
        self._shots = itertools.chain(second, shots)

    def _refusal(self) -> InputError:
        if self._is_cut_off:
            return InputError(
                f"{self._path} is cut off, and lacks the index or the pictures that I need to play it. "
                f"{COPY_AGAIN} If the recording itself broke off, try a repair program such as untrunc."
            )
        return InputError(f"{self._path} is not a video that I can read. Use an MP4, MOV, AVI or WebM file.")

    def _read(self, stream: av.VideoStream) -> Generator[tuple[float, float, Shot], None, None]:
        tick, step = float(stream.time_base or 0), 1 / float(stream.guessed_rate or 30)
        zero, t = stream.start_time or 0, -step
        decoder, damages = Decoder(stream, MOST_THREADS), None
        with self._container:
            try:
                for stamp, lasts, shot in decoder.shots(self._container):
                    if stamp is not None and (stamp - zero) * tick < t - 1:
                        # Where two recordings were joined, the clock starts again.
                        zero = stamp - round((t + step) / tick)
                    # A video that was trimmed can begin with frames that lack their key frame.
                    damages = decoder.damages if damages is None else damages
                    if decoder.damages > damages and self._damaged_at is None:
                        self._damaged_at = t
                    t = t + step if stamp is None else (stamp - zero) * tick
                    self._positions.setdefault(int(t), decoder.position)
                    yield t, lasts * tick, shot
            except av.FFmpegError:
                self._is_cut_off = True

    def frames(self) -> Iterator[Frame]:
        return paced(self._until_closed(), self._stopped) if self._paced else self._until_closed()

    def _until_closed(self) -> Iterator[Frame]:
        """`close` may come from another thread, and must not take the file from under the decoder."""
        looks = self._looks()
        while True:
            with self._reading:
                frame = None if self._stopped.is_set() else next(looks, None)
            if frame is None:
                return
            yield frame

    def _looks(self) -> Iterator[Frame]:
        first: tuple[int, float] | None = None
        size: tuple[int, ...] = ()
        last, between = -1, None
        for count, (t, lasts, shot) in enumerate(self._shots):
            if self._stopped.is_set():
                return
            if look_number(t) <= last:
                self.reached = t + lasts
                if between is None and is_midway(t, last):
                    between = t, shot()
                continue
            if (new := shot()) is None:
                continue
            # A browser changes the size as it records. A phone that turns its picture changes the shape too.
            size, (height, width) = size or new.shape[1::-1], new.shape[:2]
            is_turned = (width > height) != (size[0] > size[1])
            picture = new if (width, height) == size or is_turned else cv2.resize(new, size)
            first, last, self.reached = first or (count, t), look_number(t), t + lasts
            if t > first[1]:
                self.granted = size_and_rate(picture, (count - first[0]) / (t - first[1]))
            yield Frame(t, picture, midway=partial(midway_to, t, picture, between))
            between = None
        reached = self.reached
        if self._is_cut_off or reached < (self._stated or 0) - SLACK:
            self.cut_off = f"{self._path.name} is cut off or damaged after {_minutes(reached)}. {COPY_AGAIN}"
        self._report_damage(reached)
        self.trouble = self.flaws or message("video.ended", "The video has ended.")

    def _report_damage(self, reached: float) -> None:
        at = self._damaged_at
        if at is None:
            with suppress(OSError):  # its card or stick has been pulled out
                if hole := first_hole(self._path):
                    at = max((t for t, position in self._positions.items() if position < hole), default=0)
        # The last frame before a cut is damaged too, and that has been said.
        if at is not None and not (self.cut_off and at > reached - 2 * SLACK):
            self.damage = (
                f"{self._path.name} is damaged near {_minutes(at)}, so moves may be missing. {COPY_AGAIN}"
            )

    @property
    def flaws(self) -> str:
        return " ".join(filter(None, [self.damage, self.cut_off]))

    def close(self) -> None:
        """Windows can neither delete nor move a file that is open."""
        self._stopped.set()
        with self._reading:
            self._decoded.close()


def _minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _length(container: av.container.InputContainer) -> float | None:
    # Matroska states when its last frame ends, which is more than its length if it starts late.
    late = max(container.start_time or 0, 0) if "matroska" in container.format.name else 0
    return (container.duration - late) / av.time_base if container.duration else None
