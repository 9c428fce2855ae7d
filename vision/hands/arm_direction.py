"""Tells whose hand it is from its arm, for a hand that was not seen to leave its seat."""

import numpy as np

from vision.images.geometry import Picture, Points
from vision.images.pixels import difference
from vision.table.layout import Ruler
from vision.table.motion import relit

DIFFERS = 22
FADE = 1.5
"""Levels a look by which the bare table follows the picture: an arm has to rest long to become table."""


class Arms:
    def __init__(self, ruler: Ruler) -> None:
        self._ruler = ruler
        self._bare: Picture | None = None
        self._covered: Picture = np.zeros((1, 1), bool)

    def update(self, small: Picture) -> None:
        if self._bare is None:
            self._bare = small.copy()
        self._bare = relit(self._bare, small)
        self._covered = difference(small, self._bare) > DIFFERS
        self._bare += (small - self._bare).clip(-FADE, FADE)

    def covered(self, place: Points) -> float:
        """How much of the table right around `place` has something new on it."""
        scale = self._covered.shape[1] / self._ruler.layout.size[0]
        (x0, y0), (x1, y1) = (
            np.rint((place + np.array([[-0.25], [0.25]]) * self._ruler.length_at(place)) * scale)
            .clip(0)
            .astype(int)
        )
        part = self._covered[y0:y1, x0:x1]
        return float(part.mean()) if part.size else 0.0

    def seat_of(self, hand: Points) -> str | None:
        """The seat toward which something unbroken lies on the table, if there is just one."""
        layout, (height, width) = self._ruler.layout, self._covered.shape
        reach = np.linspace(0.7, 2.4, 10)[:, None] * self._ruler.length_at(hand)
        shares = []
        for name, seat in layout.seats.items():
            angles = np.arctan2(*(seat - hand)[::-1]) + np.linspace(-0.4, 0.4, 7)
            x, y = (
                (hand[:, None, None] + reach * [np.cos(angles)[None], np.sin(angles)[None]])
                * width
                / layout.size[0]
            )
            rays = self._covered[y.clip(0, height - 1).astype(int), x.clip(0, width - 1).astype(int)]
            shares.append((float(rays.mean(axis=0).max()), name))
        (best, name), (second, _), *_ = sorted(shares, reverse=True)
        return name if best > 0.75 and second < best - 0.25 else None
