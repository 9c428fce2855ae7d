"""Frames from a video file, a webcam or a stream. Time is seconds on the source's own clock."""

import os
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2

from referee.errors import InputError
from referee.files import fold
from vision.geometry import Picture

LOOKS_A_SECOND = 10
"""Frames in between are skipped before their colours are converted."""
TIMEOUT_MS = 8000


@dataclass(frozen=True, eq=False)
class Frame:
    t: float
    picture: Picture


class Source(Protocol):
    trouble: str | None
    """Why no frames are coming, for the page."""

    def frames(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


def open_source(camera: str) -> Source:
    """`camera` is a webcam's number or name, a stream's URL, or a file, which plays at its own pace."""
    if "://" in camera:
        return Live(camera, "the stream at " + re.sub(r"://.*@", "://", camera).split("?")[0])
    if camera.isdecimal() and len(camera) < 4:
        return Live(int(camera), f"camera {camera}")
    if os.path.exists(camera) or re.search(r"[/\\]|\.[a-zA-Z]\w{1,3}$", camera):
        if re.fullmatch(r"/dev/video\d+", camera):
            return Live(int(camera.removeprefix("/dev/video")), camera)
        return Recording(Path(camera), paced=True)
    from cv2_enumerate_cameras import enumerate_cameras

    cameras = enumerate_cameras(_webcam_backend())
    for found in cameras:
        if fold(camera) in fold(found.name):
            return Live(found.index, f"the camera {found.name}")
    known = ", ".join(found.name for found in cameras) or "none is plugged in"
    raise InputError(f"There is no camera or file called {camera!r}. Cameras: {known}.")


def paced(frames: Iterable[Frame], stopped: threading.Event) -> Iterator[Frame]:
    """Hands on each frame when it is due. None is dropped: a slow machine plays slowly."""
    zero = None
    for frame in frames:
        now = time.monotonic()
        zero = now - frame.t if zero is None else max(zero, now - frame.t - 1)
        if stopped.wait(max(0, zero + frame.t - now)):
            return
        yield frame


def _look_number(t: float) -> int:
    return int(t * LOOKS_A_SECOND + 0.05)


def _webcam_backend() -> int:
    # Windows' default backend can take many seconds to open a camera.
    return {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def _ffmpeg(address: str, live: bool) -> cv2.VideoCapture:
    # FFmpeg's own complaints are noise to a user, and can hold a stream's password.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    # By default it studies a stream for five seconds, in which a move can be made.
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = "rtsp_transport;tcp|analyzeduration;300000" if live else ""
    limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_MS]
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


class Recording:
    def __init__(self, path: Path, paced: bool = False) -> None:
        if not os.path.isfile(path):
            raise InputError(f"There is no video file at {path}. Check the name.")
        self.trouble: str | None = None
        self._paced, self._stopped = paced, threading.Event()
        self._capture = _ffmpeg(str(path.resolve()), live=False)
        # FFmpeg also opens photos, and draws text files as a terminal would.
        is_text = int(self._capture.get(cv2.CAP_PROP_FOURCC)) == int.from_bytes(b"ansi", "little")
        if is_text or not (self._capture.grab() and self._capture.grab()):
            raise InputError(f"{path} is not a video that I can read. Use an MP4, MOV, AVI or WebM file.")

    def frames(self) -> Iterator[Frame]:
        return paced(self._decode(), self._stopped) if self._paced else self._decode()

    def _decode(self) -> Iterator[Frame]:
        last = None
        while True:
            t = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if last is None or _look_number(t) > last:
                last = _look_number(t)
                decoded, picture = self._capture.retrieve()
                if decoded:
                    yield Frame(t, picture)
            if not self._capture.grab():
                break
        self._capture.release()
        self.trouble = "The video has ended."

    def close(self) -> None:
        self._stopped.set()


class Live:
    """Keeps only the newest frame, so that vision is never behind the table, and reconnects by itself."""

    def __init__(self, address: int | str, label: str) -> None:
        self.trouble: str | None = None
        self._address, self._label = address, label
        self._newest: Frame | None = None
        self._arrived, self._stopped = threading.Condition(), threading.Event()
        # Opened on the caller's thread: macOS asks for permission only on the main one.
        capture = self._connect()
        if not capture.grab():
            cure = (
                "Check the address, and that the camera is on and on this network."
                if isinstance(address, str)
                else "Plug it in, close other programs that use it, and allow the camera in the privacy "
                "settings. Or pick another with --camera."
            )
            raise InputError(f"I get no picture from {label}. {cure}")
        self._thread = threading.Thread(target=self._listen, args=(capture,), name="capture", daemon=True)
        self._thread.start()

    def _connect(self) -> cv2.VideoCapture:
        if isinstance(self._address, str):
            return _ffmpeg(self._address, live=True)
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self._address, _webcam_backend())
        # MJPG has to come before the size, or USB has no room for 1080p.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        return capture

    def _listen(self, capture: cv2.VideoCapture) -> None:
        zero, last, pause = time.monotonic(), -1, 0.5
        while not self._stopped.is_set():
            if not capture.grab():
                self.trouble = f"No picture from {self._label}. Trying again."
                capture.release()
                if not self._stopped.wait(pause):
                    capture, pause = self._connect(), min(pause * 2, 5)
                continue
            self.trouble, pause, t = None, 0.5, time.monotonic() - zero
            if _look_number(t) > last:
                decoded, picture = capture.retrieve()
                with self._arrived:
                    self._newest, last = Frame(t, picture) if decoded else None, _look_number(t)
                    self._arrived.notify()
        capture.release()

    def frames(self) -> Iterator[Frame]:
        while not self._stopped.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest, 0.2)
                frame, self._newest = self._newest, None
            if frame:
                yield frame

    def close(self) -> None:
        self._stopped.set()
        self._thread.join(2)
