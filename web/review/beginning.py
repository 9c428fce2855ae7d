"""The picture on which a video's table is set up: the one at which its game begins."""

from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from referee.errors import InputError
from referee.messages import message
from vision.sources.damage import is_cut_off
from vision.sources.open_source import Frame, Recording
from web.review.upload import NO_VIDEO

LONGEST_SIDE, LONGEST_HOURS = 4096, 3


class Beginning:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._rewind()
        except (InputError, StopIteration):
            cut_off = message(
                "video.cut-off", "That video is cut off. Copy it again from the phone that recorded it."
            )
            raise InputError(cut_off if is_cut_off(path) else NO_VIDEO) from None
        self.seconds = self._video.seconds
        if max(self.frame.picture.shape) > LONGEST_SIDE or (self.seconds or 0) > LONGEST_HOURS * 3600:
            self.close()
            raise InputError(
                message(
                    "video.too-much",
                    "I take videos of up to {n} hours and {m} pixels a side. Save a smaller copy.",
                    n=LONGEST_HOURS,
                    m=LONGEST_SIDE,
                )
            )

    def _rewind(self) -> None:
        self._video = Recording(self._path)
        self._rest = self._video.frames()
        self.frame = next(self._rest)

    def move_to(self, t: float) -> None:
        """Or to the last frame. Going on is quick, and going back decodes from the start."""
        if t < self.frame.t:
            self.close()
            self._rewind()
        while self.frame.t < t and (frame := next(self._rest, None)):
            self.frame = frame

    def onward(self, video: Recording) -> Iterator[Frame]:
        start = self.frame.t
        return dropwhile(lambda frame: frame.t < start, video.frames())

    def close(self) -> None:
        self._video.close()
