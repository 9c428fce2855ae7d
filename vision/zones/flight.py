"""Finds where a tossed card came from, in the last looks at the pile's surroundings."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from vision.images.geometry import Picture, Points
from vision.table.layout import Layout
from vision.zones.top_card import changes

IN_FLIGHT = 0.15, 1.4
"""The card lengths squared that a flying card covers, from its first corner to all of it with its shadow."""
LEAST_WAY = 0.5
"""Card lengths. A shorter flight has no direction."""
AS_GOOD = np.radians(25)
"""A hand lets go beside its seat, so a seat that is this much further off the line may be the one too."""


def came_from(looks: Sequence[Picture], landed: Points, length: float) -> Points | None:
    """The way back along its flight. In the last of `looks` the card is at rest, at `landed`."""
    for earlier, look in pairwise(looks[:-1]):
        passing: Picture = (changes(earlier, look) & changes(looks[-1], look)).astype(np.uint8)
        passing = cv2.morphologyEx(passing, cv2.MORPH_CLOSE, np.ones((round(length / 6) | 1,) * 2, np.uint8))
        _, _, patches, middles = cv2.connectedComponentsWithStats(passing)
        if len(patches) > 1:
            largest = 1 + patches[1:, cv2.CC_STAT_AREA].argmax()
            way = middles[largest] - landed
            is_a_card = IN_FLIGHT[0] < patches[largest, cv2.CC_STAT_AREA] / length**2 < IN_FLIGHT[1]
            if is_a_card and np.hypot(*way) > LEAST_WAY * length:
                return np.asarray(way)
    return None


def seats_toward(layout: Layout, way: Points) -> tuple[str, ...]:
    """From the discard pile, the likeliest first."""

    def off(seat: Points) -> float:
        line = seat - layout.discard
        return float(np.arccos(np.clip(line @ way / np.hypot(*line) / np.hypot(*way), -1, 1)))

    angles = sorted((off(place), seat) for seat, place in layout.seats.items())
    return tuple(seat for angle, seat in angles if angle < angles[0][0] + AS_GOOD)
