"""Remembers the last seconds of the picture, as a pattern on a rug or a shirt can pass for a new card."""

from collections import deque

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, box_centre

EVERY, KEPT, LANDS_WITHIN = 1.0, 12, 2.0
"""Seconds between pictures, their number, and the seconds in which a card that lands is made out."""
SWAY = 2
"""Pixels."""
SAME, GRAIN = 0.35, 4
"""What may differ, as a share of the thing's own contrast; and the levels that noise adds to that."""


class Past:
    def __init__(self) -> None:
        self._pictures: deque[tuple[float, Picture]] = deque(maxlen=KEPT)
        self._t, self._scale = 0.0, 1.0
        self._now: Picture = np.zeros((1, 1, 3), np.uint8)

    def update(self, t: float, picture: Picture, reduced: Picture) -> None:
        self._t, self._now, self._scale = t, reduced, reduced.shape[1] / picture.shape[1]
        if not self._pictures or t - self._pictures[-1][0] >= EVERY:
            self._pictures.append((t, reduced))

    def was_there(self, box: Box) -> bool:
        """Whether what is in `box` showed before a new card could have, in any strength of light."""
        middle, size = box_centre(box) * self._scale, np.subtract(box[2:], box[:2]) * self._scale
        # With a rim, or a plain back would match any plain floor.
        across, down = (int(it) + 2 for it in size)
        thing = cv2.getRectSubPix(self._now, (across, down), middle.tolist())
        allowed = SAME * (thing.std(axis=(0, 1)).mean() + GRAIN)
        for t, old in self._pictures:
            if self._t - t > LANDS_WITHIN:
                around = cv2.getRectSubPix(old, (across + 2 * SWAY, down + 2 * SWAY), middle.tolist())
                fit = float(cv2.matchTemplate(around, thing, cv2.TM_CCORR_NORMED).max())
                if (1 - fit**2) * np.square(thing, dtype=float).mean() < allowed**2:
                    return True
        return False
