"""A video that comes from a page in small parts, so that a lost one is soon sent again."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.errors import InputError
from referee.messages import message
from vision.sources.damage import EBML, MP4_STARTS

LARGEST, PART = 10 * 10**9, 4 * 10**6
LEAVE_FREE = 10**9
"""Bytes of the disk that are left for a game and its recording."""
NO_VIDEO = message(
    "video.unreadable", "That is not a video that I can read. Pick an MP4, MOV, AVI or WebM file."
)


def check_size(size: int, data: Path) -> None:
    if size > LARGEST:
        raise InputError(
            message("video.too-large", "That video is over {n} GB. Trim it to one game.", n=LARGEST // 10**9)
        )
    if not size:
        raise InputError(NO_VIDEO)
    if (short := size + LEAVE_FREE - shutil.disk_usage(data).free) > 0:
        raise InputError(
            message(
                "video.no-room",
                "The laptop has too little room for that video. Free {n} MB, or trim the video.",
                n=-(-short // 10**6),
            )
        )


def _begins_a_video(head: bytes) -> bool:
    return head[4:8] in MP4_STARTS or head[:4] == EBML or head[:4] + head[8:12] == b"RIFFAVI "


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except OSError:
        raise InputError(
            message("video.unsaved", "I cannot keep that video. Free some disk space, and pick it again.")
        ) from None


class Upload:
    def __init__(self, path: Path, size: int) -> None:
        self.path, self.size, self.received = path, size, 0
        with _on_disk():
            path.parent.mkdir(parents=True)
            path.touch()

    def add(self, at: int, part: bytes) -> None:
        """A part that has come before changes nothing."""
        if at < self.received:
            return
        if at > self.received or at + len(part) > self.size:
            raise InputError(message("video.mixed-up", "A part of the video went missing. Pick it again."))
        # FFmpeg would also take a playlist, and open the files and addresses that it names.
        if at == 0 and not _begins_a_video(part):
            raise InputError(NO_VIDEO)
        with _on_disk(), self.path.open("r+b") as file:
            file.seek(at)
            file.write(part)
        self.received += len(part)
