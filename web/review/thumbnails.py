"""A small picture of each second of a video, by which its timeline is scrubbed in any browser."""

from bisect import bisect_right
from contextlib import suppress
from pathlib import Path

from vision.images.pixels import jpeg, shrunk
from vision.sources.open_source import Frame

WIDTH = 512


class Thumbnails:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seconds: list[int] = []

    def add(self, frame: Frame) -> None:
        """A full disk costs pictures, and not the review."""
        if self._seconds[-1:] != [second := int(frame.t)]:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                (self._folder / f"{second}.jpg").write_bytes(jpeg(shrunk(frame.picture, WIDTH)))
                self._seconds.append(second)

    def at(self, second: int) -> bytes | None:
        """The last one up to then, or else the first."""
        with suppress(IndexError, OSError):
            nearest = self._seconds[max(bisect_right(self._seconds, second) - 1, 0)]
            return (self._folder / f"{nearest}.jpg").read_bytes()
        return None
