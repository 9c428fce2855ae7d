"""Frames from a video file, a webcam or a stream. Time is seconds on the source's own clock."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from referee.errors import InputError
from vision.sources.frames import LOOKS_A_SECOND, Frame, paced
from vision.sources.network_camera import Stream
from vision.sources.newest_frame import Live
from vision.sources.video_file import Recording
from vision.sources.webcams import Webcam, called_exactly, choose_webcam, plugged_in

__all__ = ["LOOKS_A_SECOND", "Frame", "Recording", "Source", "open_source", "paced"]

MISTYPED_ADDRESS = re.compile(
    r"(?i)(rtsps?|https?)[:;/]|\d+(\.\d+){3}|[^/\\]{2,}:.*@|.*[?&]\w+=|[\w.-]+:\d+/"
)


class Source(Protocol):
    @property
    def trouble(self) -> str | None:
        """Why no frames are coming, for the page."""

    @property
    def granted(self) -> str | None:
        """The size and the rate at which frames really come, once that has been measured."""

    def frames(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


def open_source(camera: str) -> Source:
    """`camera` is a webcam's number or name, a stream's URL, or a file, which plays at its own pace."""
    if "://" in camera:
        return Live(Stream(camera))
    if camera.isdecimal() and len(camera) < 4:
        return Live(Webcam(int(camera), f"camera {camera}"))
    # The links in /dev/v4l/by-id lead to such a node.
    if camera.startswith("/dev/") and (
        node := re.fullmatch(r"/dev/video(\d{1,3})", os.path.realpath(camera))
    ):
        return Live(Webcam(int(node[1]), camera))
    if os.path.isfile(camera):
        return Recording(Path(camera), paced=True)
    cameras = plugged_in()
    if not called_exactly(camera, cameras):
        if MISTYPED_ADDRESS.match(camera):
            # It is not quoted, as it may hold a password.
            raise InputError(
                "That camera's address is incomplete. Begin it with rtsp://, http:// or https://."
            )
        if re.search(r"[/\\]|\.[a-zA-Z]\w{1,3}$", camera):
            return Recording(Path(camera), paced=True)
    return Live(choose_webcam(camera, cameras))
