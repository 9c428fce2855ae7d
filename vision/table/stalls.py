"""Tells a picture that has frozen, or that comes after missing ones, from one of a table at rest."""

import math
from collections import deque
from statistics import median

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.images.pixels import difference, scaled
from vision.sources.frames import Frame

WIDTH, WHITE = 160, 200
REPEATED, CHANGED = 2, 14
"""Levels: a sensor's noise exceeds the first somewhere in every picture, and only movement the second."""
MOVES, JUMPS = 0.002, 0.006
"""Shares of the picture that change in one look: as a hand moves, and as it is suddenly somewhere else."""
FROZEN_AFTER, STOPS_WITHIN = 0.25, 0.35
"""Seconds of the same picture, and those before it in which something moved."""
LONGEST_GAP, USUAL_GAPS = 0.7, 3
"""Between two looks: in seconds, and as a multiple of what this camera and this laptop usually need."""


class Stalls:
    def __init__(self) -> None:
        self.is_frozen = False
        self.since: float | None = None
        """When the last new picture came, if the table has gone on without the camera since then."""
        self._picture: Picture | None = None
        self._last: Picture | None = None
        self._t = 0.0
        self._noisy_at = self._new_at = self._moved_at = -math.inf
        """When the picture last differed at all, by more than noise, and by a moving hand or more."""
        self._repeats = False
        self._gaps: deque[float] = deque(maxlen=9)

    def update(self, frame: Frame, reduced: Picture, with_hands: bool) -> None:
        """Only `with_hands` in sight is a sudden stop impossible."""
        t, small = frame.t, cv2.blur(scaled(reduced, WIDTH / reduced.shape[1]), (2, 2))
        is_held, self._picture = frame.picture is self._picture, frame.picture
        before, last_t, self._last, self._t, self.since = self._last, self._t, small, t, None
        if is_held or before is None or before.shape != small.shape:
            self._noisy_at = self._new_at = t
            self._repeats = self.is_frozen = False
            return
        # In a dim picture all differences are smaller.
        change = difference(small, before) * np.float32(WHITE / np.clip(small.max(), WHITE / 4, WHITE))
        # Compression goes on touching up a frozen picture, at first and now and then.
        self._noisy_at = t if change.max() > REPEATED else self._noisy_at
        if share := np.count_nonzero(change > CHANGED) / change.size:
            is_late = bool(self._gaps) and t - last_t > max(LONGEST_GAP, USUAL_GAPS * median(self._gaps))
            if self._repeats and share > JUMPS:
                self.since = self._new_at
            elif is_late and share > MOVES:
                self.since = last_t
            self._moved_at = t if share > MOVES else self._moved_at
            self._new_at, self._repeats = t, False
        self._repeats |= t - self._noisy_at > FROZEN_AFTER
        self.is_frozen = self._repeats and with_hands and self._new_at - self._moved_at < STOPS_WITHIN
        if self.is_frozen:
            self.since = self._new_at
        self._gaps.append(t - last_t)
