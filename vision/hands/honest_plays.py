"""Learns from this table's own plays: that hand carried a card to the pile, and came back empty."""

import math
from collections import defaultdict, deque
from statistics import median

from vision.hands.tracker import Track

CARRYING, RETURNING = (-0.7, -0.15), (0.25, 0.8)
"""Seconds from the hand's turning back at the pile."""
KEEP_LOOKS, KEEP_PLAYS = 60, 30
HALF_TRUSTED_AFTER = 3
"""Plays."""
MOST_SHIFT, LEAST_APART = 2.0, 0.5
"""Log odds. A reader that does not tell the two ways apart gains nothing from a shift."""


def _odds(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.99)
    return math.log(chance / (1 - chance))


class HonestPlays:
    def __init__(self) -> None:
        self._looks: dict[Track, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=KEEP_LOOKS))
        self._waiting: list[tuple[Track, float]] = []
        self._plays: deque[tuple[float, float]] = deque(maxlen=KEEP_PLAYS)
        """The grip reader's log odds with the card, and without."""
        self._shift = 0.0

    def played(self, track: Track, turned: float) -> None:
        self._waiting.append((track, turned))

    def adapted(self, t: float, track: Track, close_up: float) -> float:
        """The grip reader's chance, with even odds midway between these hands with a card and without."""
        self._looks[track].append((t, _odds(close_up)))
        while self._waiting and t > self._waiting[0][1] + RETURNING[1]:
            self._learn(*self._waiting.pop(0))
        return 1 / (1 + math.exp(-_odds(close_up) - self._shift)) if self._shift else close_up

    def _learn(self, track: Track, turned: float) -> None:
        there, back = (
            [odds for t, odds in self._looks[track] if since <= t - turned <= until]
            for since, until in (CARRYING, RETURNING)
        )
        if there and back:
            self._plays.append((median(there), median(back)))
            card, empty = map(median, zip(*self._plays, strict=True))
            trust = len(self._plays) / (len(self._plays) + HALF_TRUSTED_AFTER) * (card - empty > LEAST_APART)
            self._shift = trust * min(max(-(card + empty) / 2, -MOST_SHIFT), MOST_SHIFT)
