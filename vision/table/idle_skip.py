"""Lets the eyes pass over the frames of a table at which nothing has happened for a while."""

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.images.pixels import difference

AFTER = 3.0
"""Seconds of stillness, in which every stage has had its say on the last movement."""
EVERY = 0.8
"""Seconds between looks at an idle table. From one on, a gap is taken for a camera that was blind."""
WIDTH, CHANGE = 160, 14


class IdleSkip:
    def __init__(self) -> None:
        self._known: Picture | None = None
        self._stirred = self._looked = 0.0

    def skips(self, t: float, picture: Picture) -> bool:
        size = WIDTH, max(1, WIDTH * picture.shape[0] // picture.shape[1])
        small = cv2.blur(cv2.resize(picture, size), (2, 2))
        if (
            self._known is None
            or self._known.shape != small.shape
            or np.count_nonzero(difference(small, self._known) > CHANGE) > 3
        ):
            self._known, self._stirred = small, t
        if t - self._stirred > AFTER and t - self._looked < EVERY - 0.01:
            return True
        self._looked = t
        return False
