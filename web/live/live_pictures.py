"""Every live picture that is served. Hands may have been dealt at any time, so none shows a held card."""

import threading
import time
from dataclasses import replace

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.images.pixels import jpeg, shrunk
from vision.output.mask_anywhere import masked_anywhere
from vision.output.overlay import outlined
from web.live.station import Station
from web.replays.frame_buffer import WIDTH

SET_UP_EVERY = 0.3
"""Seconds between two pictures for the set-up, each of which takes a look by the detector."""


class LivePictures:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._lock = threading.Lock()
        self._last: tuple[Picture, float, bytes] | None = None

    def of_table(self) -> bytes | None:
        return self._station.buffer.live() if self._station.table else self.for_set_up()

    def for_set_up(self) -> bytes | None:
        """As the camera hangs now, for a table to be drawn on. A running game cannot spare the detector."""
        if self._station.running:
            return self._station.buffer.live()
        with self._lock:
            if (frame := self._station.camera_thread.frame) is None:
                return None
            last = self._last
            if last is None or (last[0] is not frame.picture and time.monotonic() > last[1] + SET_UP_EVERY):
                shown = jpeg(masked_anywhere(shrunk(frame.picture, WIDTH), self._station.detector))
                last = self._last = frame.picture, time.monotonic(), shown
            return last[2]

    def for_practice(self) -> bytes | None:
        """With what is seen drawn on it."""
        view = self._station.view
        stages = view.eyes.stages if view and view.eyes and self._station.phase == "dealing" else None
        if stages is None or (picture := self._station.buffer.newest_masked()) is None:
            return self.for_set_up()
        # With the hands that are followed, as a head may pass for one.
        sight = replace(stages.scanner.sight, hands=[it.hand for it in stages.people.tracks if it.in_sight])
        return jpeg(outlined(picture, sight, WIDTH, [], thickness=3))

    def of_camera(self, camera: str) -> bytes | None:
        """A small one, by which to pick it."""
        if self._station.running or (small := self._station.cameras.preview(camera)) is None:
            return None
        picture = np.asarray(cv2.imdecode(np.frombuffer(small, np.uint8), cv2.IMREAD_COLOR))
        return jpeg(masked_anywhere(picture, self._station.detector))
