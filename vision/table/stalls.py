"""Tells a picture that has frozen, or that comes after missing ones, from one of a table at rest."""

import math
from collections import deque
from statistics import median

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.images.pixels import difference, scaled
from vision.sources.frames import Frame
from vision.table.motion import relit

WIDTH, WHITE = 160, 200
REPEATED, CHANGED = 2, 14
"""Levels: a sensor's noise exceeds the first somewhere in every picture, and only movement the second."""
MOVES, JUMPS, THICK = 0.002, 0.0028, 4
"""Shares of the picture that change in a look: at all, and in patches so many pixels thick.

A hand that sets out or comes to rest changes only thin rims.
"""
REPEATS_AFTER, NOBODY_RESTS_FOR = 0.25, 10.0
"""Seconds of exactly the same picture."""
LONGEST_GAP, USUAL_GAPS = 0.7, 3
"""Between two looks: in seconds, and as a multiple of what this camera and this laptop usually need."""


class Stalls:
    def __init__(self) -> None:
        self.is_frozen = False
        self.since: float | None = None
        """When the last new picture came, if the table has gone on without the camera since then."""
        self._picture: Picture | None = None
        self._last: Picture | None = None
        self._change: tuple[Picture, Picture] | None = None
        """The last two pictures between which something moved."""
        self._t = 0.0
        self._noisy_at = self._new_at = -math.inf
        self._repeats = False
        self._gaps: deque[float] = deque(maxlen=9)

    def update(self, frame: Frame, reduced: Picture, with_hands: bool) -> None:
        """Only `with_hands` in sight is a dead stop impossible."""
        t, small = frame.t, cv2.blur(scaled(reduced, WIDTH / reduced.shape[1]), (2, 2))
        is_held, self._picture = frame.picture is self._picture, frame.picture
        before, last_t, self._last, self._t, self.since = self._last, self._t, small, t, None
        if is_held or before is None or before.shape != small.shape:
            self._noisy_at = self._new_at = t
            self._repeats, self.is_frozen, self._change = False, False, None
            return
        change = _change(before, small)
        # Compression goes on touching up a frozen picture, at first and now and then.
        self._noisy_at = t if change.max() > REPEATED else self._noisy_at
        if share := np.count_nonzero(change > CHANGED) / change.size:
            is_late = bool(self._gaps) and t - last_t > max(LONGEST_GAP, USUAL_GAPS * median(self._gaps))
            if self._repeats and _is_a_jump(before, small):
                self.since = self._new_at
            elif is_late and share > MOVES:
                self.since = last_t
            self._new_at, self._change, self._repeats, self.is_frozen = t, (before, small), False, False
        elif not self._repeats and t - self._noisy_at > REPEATS_AFTER:
            self._repeats = True
            self.is_frozen = with_hands and self._change is not None and _is_a_jump(*self._change)
        self.is_frozen |= self._repeats and with_hands and t - self._noisy_at > NOBODY_RESTS_FOR
        if self.is_frozen:
            self.since = self._new_at
        self._gaps.append(t - last_t)


def _change(before: Picture, after: Picture) -> Picture:
    """As if in good light: in a dim picture all differences are smaller."""
    return np.asarray(difference(after, before) * np.float32(WHITE / np.clip(after.max(), WHITE / 4, WHITE)))


def _is_a_jump(before: Picture, after: Picture) -> bool:
    """A lamp that is switched is none."""
    old, new = before.astype(np.float32), after.astype(np.float32)
    changed = (_change(relit(old, new), new) > CHANGED).astype(np.uint8)
    return bool(cv2.erode(changed, np.ones((THICK, THICK), np.uint8)).mean() > JUMPS)
