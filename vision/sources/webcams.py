"""The cameras that are plugged in: their names, and their pictures."""

import os
import re
import struct
import sys
import time
import zlib
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from itertools import chain

import cv2

from referee.errors import InputError
from referee.spelling import fold
from vision.images.geometry import Picture
from vision.sources import macos
from vision.sources.frames import Shot
from vision.sources.newest_frame import NoPicture

FROZEN = 2.0
"""Seconds of exactly the same picture, which a sensor's noise rules out."""
FROZEN_WITHOUT_NOISE = 60.0
"""The same, for a camera that has shown one picture on two connections: it is virtual, or covered."""
SYSFS = "/sys/class/video4linux"
VIDIOC_QUERYCAP, V4L2_CAP_IO_MC = 0x80685600, 0x20000000
PERMISSIONS = {
    "darwin": macos.ALLOW,
    "win32": "allow desktop apps in Settings > Privacy & security > Camera",
}


@dataclass(frozen=True, order=True)
class Plugged:
    model: str
    tag: str
    """Stands for the camera's socket or serial number, which outlast a replug as its number does not."""
    number: int

    @property
    def full_name(self) -> str:
        return f"{self.model} #{self.tag}"


def list_webcams() -> list[str]:
    return list(_by_name(plugged_in()))


def plugged_in() -> list[Plugged]:
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        found = sorted(enumerate_cameras(_backend()), key=lambda it: it.index)
    except Exception:  # each system's own libraries fail in ways of their own
        return []
    cameras: dict[tuple[str, str], Plugged] = {}
    for it in found:
        model, place = " ".join((it.name or "Camera").split()), it.path or str(it.index)
        if sys.platform == "linux":
            if _is_bare_sensor(str(it.path)):
                continue
            # All the nodes of one camera lead to one USB socket, and its first node has the picture.
            place = re.sub(r"/[\d.-]+:\d+\.\d+$", "", os.path.realpath(f"{SYSFS}/video{it.index}/device"))
        tag = f"{zlib.crc32(place.encode()):08x}"[:6]
        cameras.setdefault((model, place), Plugged(model, tag, it.index))
    return sorted(cameras.values())


def _is_bare_sensor(node: str) -> bool:
    """Intel's IPU6 lists dozens of nodes that give nothing until a pipeline has been laid to them."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with open(node, "rb", buffering=0) as device:
            (abilities,) = struct.unpack("88xI12x", fcntl.ioctl(device, VIDIOC_QUERYCAP, bytes(104)))
    except OSError:
        return False  # opening it will say why
    return bool(abilities & V4L2_CAP_IO_MC)


def _by_name(cameras: list[Plugged]) -> dict[str, Plugged]:
    models = Counter(fold(it.model) for it in cameras)
    return {it.model if models[fold(it.model)] == 1 else it.full_name: it for it in cameras}


def called_exactly(name: str, cameras: list[Plugged]) -> list[Plugged]:
    return [it for it in cameras if fold(name) in (fold(it.model), fold(it.full_name))]


def choose_webcam(name: str, cameras: list[Plugged]) -> "Webcam":
    names = {camera: shown for shown, camera in _by_name(cameras).items()}
    fitting = called_exactly(name, cameras) or [it for it in cameras if fold(name) in fold(names[it])]
    if not fitting:
        known = ", ".join(names.values()) or "none is plugged in"
        raise InputError(f"There is no camera or file called {name!r}. Cameras: {known}.")
    if len(fitting) > 1:
        raise InputError(
            f"{name!r} fits several cameras. Choose from: {', '.join(map(names.__getitem__, fitting))}."
        )
    return NamedWebcam(fitting[0], f"the camera {names[fitting[0]]}", cameras)


def _backend() -> int:
    # Windows' default backend can take many seconds to open a camera.
    return {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


class Webcam:
    def __init__(self, number: int, label: str) -> None:
        permission = PERMISSIONS.get(sys.platform, "see that you are in the group video")
        self.label = label
        self.cure = (
            f"Plug it in, close other programs that use it, and {permission}. Or pick another with --camera."
        )
        self._sample = self._froze_on = b""
        self._since, self._patience = 0.0, FROZEN
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self._number = number
        macos.ask_for_camera()
        macos.stop_center_stage()

    def _look_up(self) -> int:
        return self._number

    def shots(self) -> Generator[Shot, None, None]:
        capture = None
        try:
            capture = _open_at_1080p(self._look_up())
            # A Mac's grab() gives up after a second, though the camera may only be slow to start.
            while (grabbed := capture.grab()) or (sys.platform == "darwin" and capture.isOpened()):
                if not grabbed:
                    yield lambda: None
                elif sys.platform == "win32":
                    # DirectShow's grab() never waits for a frame: only retrieve() does.
                    picture = self._retrieve(capture)
                    yield lambda picture=picture: picture
                else:
                    yield lambda: self._retrieve(capture)
                time.sleep(0.002)  # an unplugged camera can answer at once, for ever
        except cv2.error:
            return
        finally:
            if capture:
                capture.release()

    def _retrieve(self, capture: cv2.VideoCapture) -> Picture | None:
        decoded, picture = capture.retrieve()
        if not decoded or picture is None or not picture.size:
            return None
        sample, now = picture[::16].tobytes(), time.monotonic()
        if sample != self._sample:
            self._sample, self._since = sample, now
        elif sample == self._froze_on:
            self._since, self._patience, self._froze_on = now, FROZEN_WITHOUT_NOISE, b""
        elif now - self._since > self._patience:
            self._froze_on = sample
            raise NoPicture("Its picture has frozen. Check its cable.")
        return picture


class NamedWebcam(Webcam):
    def __init__(self, camera: Plugged, label: str, cameras: list[Plugged]) -> None:
        super().__init__(camera.number, label)
        self._camera, self._others = camera, {it.full_name for it in cameras if it != camera}

    def _look_up(self) -> int:
        """The same camera, or else one of its model in a new socket; but never its twin."""
        alike = [
            it for it in plugged_in() if it.model == self._camera.model and it.full_name not in self._others
        ]
        if not alike:
            raise NoPicture("It is not plugged in. Check its cable.")
        return min(alike, key=lambda it: it.tag != self._camera.tag).number


def _open_at_1080p(number: int) -> cv2.VideoCapture:
    """Exposure, focus and the rest are left alone, as forcing them darkens some cameras."""
    # MJPG has to come before the size, or USB has no room for 1080p.
    wanted = {
        cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
        cv2.CAP_PROP_FRAME_WIDTH: 1920,
        cv2.CAP_PROP_FRAME_HEIGHT: 1080,
    }
    if sys.platform == "win32":
        # DirectShow starts the camera anew for each setting, and forgets MJPG when it gets a size.
        capture = cv2.VideoCapture(number, _backend(), [*chain(*wanted.items())])
        granted = {it: round(capture.get(it)) for it in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)}
        if not capture.isOpened() or wanted | granted == wanted:
            return capture
        # It tries MJPG at the exact size only. At the nearest size it takes YUY2, at 10 frames a second.
        capture.release()
        return cv2.VideoCapture(number, _backend(), [*chain(*(wanted | granted).items())])
    # The others would not open at all if they were given a setting that the camera lacks.
    capture = cv2.VideoCapture(number, _backend())
    for setting, value in wanted.items():
        capture.set(setting, value)
    return capture
