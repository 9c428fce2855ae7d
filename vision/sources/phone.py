"""A camera that sends its own frames: a phone's browser, as one JPEG after another."""

import io
import threading
import time
import warnings
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from referee.errors import InputError
from referee.messages import message
from vision.sources.frames import Frame, size_and_rate
from vision.sources.newest_frame import STALLED, Meter

LONGEST_SIDE = 4096


class Phone:
    def __init__(self) -> None:
        self.granted: str | None = None
        self.sender: str | None = None
        """The one phone whose frames are taken. Another may have the page open too."""
        self._zero = time.monotonic()
        self._came: float | None = None
        self._newest: bytes | None = None
        self._taken = 0.0
        self._changed, self._stopped = threading.Condition(), False

    @property
    def trouble(self) -> str | None:
        if self._came is None:
            return message("phone.waiting", "Waiting for the phone. Scan the camera's QR code with it.")
        if time.monotonic() - self._came > STALLED:
            return message("phone.silent", "No picture from the phone. Unlock it, and check its Wi-Fi.")
        return None

    def receive(self, jpeg: bytes, taken: float, sender: str = "") -> bool:
        """Whether it is wanted. `taken` is on the phone's clock, as frames can overtake each other."""
        if self.sender and sender != self.sender:
            return False
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as opened,
            ):
                size = opened.size
        except (OSError, ValueError, Image.DecompressionBombError):
            size = 0, 0
        if not 100 <= min(size) <= max(size) <= LONGEST_SIDE:
            raise InputError(f"A frame is a JPEG with sides of 100 to {LONGEST_SIDE} pixels.")
        with self._changed:
            self.sender = sender
            if not 0 < self._taken - taken < 2:
                self._newest, self._taken, self._came = jpeg, taken, time.monotonic()
                self._changed.notify_all()
        return True

    def frames(self) -> Iterator[Frame]:
        meter, count = Meter(), 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or self._stopped)
                jpeg, came, self._newest = self._newest, self._came or 0, None
            if self._stopped or jpeg is None:
                return
            if (picture := cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) is not None:
                count += 1
                if rate := meter.rate(count, came):
                    self.granted = size_and_rate(picture, rate)
                yield Frame(came - self._zero, picture, came)

    def close(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
