"""Tells a picture that is out of focus, by how wide the edges that stay in it have become."""

import math

import numpy as np

from vision.images.geometry import Picture, Points
from vision.table.landmarks import Landmarks, sampled

MOST_EDGES, FEWEST_EDGES = 60, 8
STEP, STEPS = 0.4, 8
"""Pixels of a glance between two samples, and the samples to either side of an edge."""
SOFT, BLURRED = 0.03, 0.07
"""The deviation of a blur, in card lengths: from which a card in a hand comes and goes, and one on a pile."""
WIDENS_IN = 30.0
"""Seconds in which a softer picture that is still good enough, as in less light, becomes the usual one."""


class Focus:
    def __init__(self) -> None:
        self._usual, self._t = math.inf, 0.0

    def blur(self, t: float, picture: Picture, marks: Landmarks, warp: Points, card: float) -> float:
        """Beyond the usual.

        `warp` leads from the landmarks to `picture`, and `card` is a card's length among them.
        """
        clearness = marks.trust**2 * np.ptp(marks.profile, axis=1) * (marks.layer == 0)
        clearest = np.argsort(-clearness)[: min(MOST_EDGES, np.count_nonzero(clearness))]
        if len(clearest) < FEWEST_EDGES:
            return 0
        place, across = marks[clearest].moved(warp)
        levels = sampled(picture, place, across * STEP, STEPS).sum(axis=2, dtype=np.int16)
        widths = STEP * (np.ptp(levels, axis=1) + 1) / (np.abs(np.diff(levels)).max(axis=1) + 1)
        # A blurred step is this wide for each unit of its deviation.
        spread = float(np.median(widths)) ** 2 / math.tau
        self._usual, seconds, self._t = min(self._usual, spread), min(max(t - self._t, 0), 1), t
        if (blur := math.sqrt(spread - self._usual) / card) < BLURRED:
            self._usual += (spread - self._usual) * seconds / WIDENS_IN
        return blur
