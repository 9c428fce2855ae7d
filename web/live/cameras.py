"""The cameras from which the page may choose. A tablet never names a file or a host."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee.errors import InputError
from referee.spelling import choose
from vision.images.pixels import jpeg, shrunk
from vision.sources.open_source import LOOKS_A_SECOND, Frame, Recording, Source, open_source
from vision.sources.phone import Phone
from vision.sources.webcams import list_webcams
from web.live.camera_thread import CameraThread
from web.storage.settings import Settings

PHONE, GIVEN, NONE = "phone", "given", "none"
WEBCAM = "webcam:"
ROLES = {"table": "camera", "floor": "floor_camera"}
"""Each with its key in the settings."""


class Waiting:
    """A video file that stays at its first frame until the game starts, so that set-up costs none of it."""

    def __init__(self, video: Recording, started: Callable[[], bool]) -> None:
        self._video, self._started, self._stopped = video, started, threading.Event()

    @property
    def trouble(self) -> str | None:
        return self._video.trouble

    @property
    def granted(self) -> str | None:
        return self._video.granted

    def frames(self) -> Iterator[Frame]:
        frames, began = self._video.frames(), time.monotonic()
        for first in frames:
            while not self._started() and not self._stopped.wait(2 / LOOKS_A_SECOND):
                yield replace(first, t=time.monotonic() - began)
            later = time.monotonic() - began
            yield from (replace(frame, t=frame.t + later) for frame in frames)

    def close(self) -> None:
        self._stopped.set()
        self._video.close()


class Cameras:
    def __init__(
        self, threads: dict[str, CameraThread], settings: Settings, started: Callable[[], bool]
    ) -> None:
        self.chosen = dict.fromkeys(ROLES, NONE)
        self._threads, self._settings, self._started = threads, settings, started
        self._given: str | None = None
        self._lock = threading.Lock()

    def begin(self, camera: str | None, floor: str | None, waits: bool) -> None:
        """With those on the command line, or else those of last time. A file that `waits` needs Start."""
        self._given = camera
        if camera:
            self._threads["table"].watch(self._open(GIVEN) if waits else open_source(camera))
            self.chosen["table"] = GIVEN
        else:
            remembered = self._settings.text(ROLES["table"])
            self._watch("table", remembered or next((WEBCAM + name for name in list_webcams()), NONE))
        if floor:
            self.chosen["floor"] = GIVEN
            self._threads["floor"].watch_when_there(lambda: open_source(floor))
        else:
            self._watch("floor", self._settings.text(ROLES["floor"]) or NONE)

    def names(self) -> dict[str, str]:
        given = self._given or ""
        named = {GIVEN: "Network camera" if "://" in given else Path(given).name} if given else {}
        return named | {WEBCAM + name: name for name in list_webcams()} | {PHONE: "", NONE: ""}

    def choose(self, role: str, camera: str) -> None:
        role, camera = choose(role, ROLES, "camera's role"), choose(camera, self.names(), "camera")
        with self._lock:
            if camera != self.chosen[role] or (camera != PHONE and self._threads[role].trouble):
                self._watch(role, camera)
            if camera != GIVEN:
                self._settings.set(ROLES[role], camera)

    def offer_phone(self, role: str, sender: str, tapped: bool) -> None:
        """A page that has merely loaded does not replace the camera of a game."""
        if not tapped and self._started() and self.chosen[choose(role, ROLES, "camera's role")] != NONE:
            return
        self.choose(role, PHONE)
        if phone := self.phone(role):
            phone.sender = sender

    def _watch(self, role: str, camera: str) -> None:
        camera_thread = self._threads[role]
        camera_thread.watch(None)  # a webcam can be open only once
        self.chosen[role] = camera
        if camera != NONE:
            camera_thread.watch_when_there(lambda: self._open(camera))

    def _open(self, camera: str) -> Source:
        if camera == PHONE:
            return Phone()
        source = open_source(str(self._given) if camera == GIVEN else camera.removeprefix(WEBCAM))
        return Waiting(source, self._started) if isinstance(source, Recording) else source

    @property
    def working(self) -> list[str]:
        return [
            role
            for role, camera_thread in self._threads.items()
            if camera_thread.frame and not camera_thread.trouble
        ]

    def phone(self, role: str) -> Phone | None:
        source = self._threads[choose(role, ROLES, "camera's role")].source
        return source if isinstance(source, Phone) else None

    def preview(self, camera: str) -> bytes | None:
        """One small picture, for which a camera that is not in use is opened briefly."""
        frame = None
        with self._lock:
            if camera == self.chosen["table"]:
                frame = self._threads["table"].frame
            elif camera in self.names() and camera not in (PHONE, NONE, self.chosen["floor"]):
                try:
                    with closing(self._open(camera)) as source:
                        frame = next(source.frames(), None)
                except InputError:
                    return None
        return jpeg(shrunk(frame.picture, 480)) if frame else None
