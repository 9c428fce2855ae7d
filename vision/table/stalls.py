"""Tells a picture that has frozen, or that comes after missing ones, from one of a table at rest."""

import math
from collections import deque
from statistics import median

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.images.pixels import difference, scaled
from vision.sources.frames import Frame

WIDTH = 160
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
        self._last: Picture | None = None
        self._t = self._new_at = 0.0
        self._moved_at = -math.inf
        self._repeats = False
        self._gaps: deque[float] = deque(maxlen=9)

    def update(self, frame: Frame, reduced: Picture, with_hands: bool) -> None:
        """Only `with_hands` in sight is a sudden stop impossible."""
        t, small = frame.t, cv2.blur(scaled(reduced, WIDTH / reduced.shape[1]), (2, 2))
        gap, self._t, self.since = t - self._t, t, None
        if self._last is None or self._last.shape != small.shape:
            self._last, self._new_at, self._repeats, self.is_frozen = small, t, False, False
            return
        change = difference(small, self._last)
        # Compression touches a frozen picture up now and then.
        if change.max() <= (CHANGED if self._repeats else REPEATED):
            self._repeats = t - self._new_at > FROZEN_AFTER
            self.is_frozen = self._repeats and with_hands and self._new_at - self._moved_at < STOPS_WITHIN
        else:
            share = np.count_nonzero(change > CHANGED) / change.size
            is_late = bool(self._gaps) and gap > max(LONGEST_GAP, USUAL_GAPS * median(self._gaps))
            if (share > JUMPS and self._repeats) or (share > MOVES and is_late):
                self.since = self._new_at
            self._moved_at = t if share > MOVES else self._moved_at
            self._last, self._new_at, self._repeats, self.is_frozen = small, t, False, False
        self._gaps.append(gap)
