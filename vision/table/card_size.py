"""Measures how large cards are in the picture, which sets every other scale."""

import math
from collections import deque
from statistics import median

import numpy as np

from vision.images.geometry import Picture, box_around, card_length, quad_area
from vision.networks.detector import Detector, Sight
from vision.networks.multi_scale import look_at
from vision.table.layout import Layout, distance
from vision.table.motion import grown

HAND = 1.6
"""The mean side of a hand's box, in card lengths."""
LONGEST = 4
"""In guesses, which makes half the table. A longer "card" is a board or a mat."""
CUT_OFF = 0.01
"""A hand this near the picture's edge, as a share of the picture, may go on past it."""
FIRST_EVERY, AGAIN_AFTER = 1.0, 2.0
"""Seconds."""
ENOUGH, LAST_MEASUREMENTS = 3, 15
"""So many outvote a false one. Until enough cards show at once, the last cards and hands vote."""
UNLIKE_HANDS = 2.0
"""A card is not believed if the hands say that it is off by this factor."""
FAR_OFF = 1.25
"""A new length starts the watch afresh, so it has to differ by this factor."""


def guess_length(layout: Layout) -> float:
    return float(np.sqrt(quad_area(layout.outline))) / 8


def measure_cards(detector: Detector, layout: Layout, picture: Picture) -> float | None:
    """The length of a card on the piles, or None while none shows there."""
    if not layout.has_piles:
        return _measure_anywhere(detector, layout, picture)
    piles, guess = np.array([layout.discard, layout.draw]), guess_length(layout)
    for length in (guess, guess * 2):
        sight = detector.find(picture, 64 / length, grown(box_around(piles), 1.5 * length))
        lengths = [
            card_length(card.corners)
            for card in sight.cards
            if card.score > 0.55 and min(distance(card.centre, pile) for pile in piles) < length
        ]
        if lengths:
            return median(lengths)
    return None


def _measure_anywhere(detector: Detector, layout: Layout, picture: Picture) -> float | None:
    cards, hands = _lengths(layout, look_at(detector, picture, from_afar=False))
    return median(cards or hands) if cards or hands else None


def _lengths(layout: Layout, sight: Sight) -> tuple[list[float], list[float]]:
    """What each card on the table says, and each hand. One that the picture cuts off says nothing."""
    longest = LONGEST * guess_length(layout)
    cards = [it for it in sight.cards if layout.depth(it.centre) > 0 and card_length(it.corners) < longest]
    hands = [it for it in sight.hands if layout.to_border(it.box) > CUT_OFF * max(layout.size)]
    return (
        [card_length(it.corners) / layout.scale_at(it.centre) for it in cards],
        [it.size / HAND / layout.scale_at(it.centre) for it in hands],
    )


class CardSize:
    """A game with no piles can begin on a bare table, so there the first measure may have to be put right."""

    def __init__(self, detector: Detector, layout: Layout) -> None:
        self._detector, self._layout = detector, layout
        self._cards, self._hands = (
            deque[float](maxlen=LAST_MEASUREMENTS),
            deque[float](maxlen=LAST_MEASUREMENTS),
        )
        self._due = 0.0
        self.length: float | None = None
        """None until a card or a hand has shown."""

    def update(self, t: float, picture: Picture) -> None:
        if t < self._due:
            return
        self._due = t + (AGAIN_AFTER if self.length else FIRST_EVERY)
        if self._layout.has_piles:
            self.length = measure_cards(self._detector, self._layout, picture)
            self._due = math.inf if self.length else self._due
            return
        sight = look_at(self._detector, picture, from_afar=False)
        cards, hands = _lengths(self._layout, sight)
        self._cards += cards
        self._hands += hands
        voters = self._believed_cards() or self._hands
        if len(cards) >= ENOUGH:
            self._due = math.inf
            self._take(median(cards))
        elif len(voters) >= (ENOUGH if self.length else 1):
            self._take(median(voters))
        elif sight.hands and not self.length:
            self._take(guess_length(self._layout))

    def _believed_cards(self) -> list[float]:
        """Cards tell more exactly than hands, but a print on the cloth can pass for one."""
        return [it for it in self._cards if not self._hands or _alike(it, median(self._hands), UNLIKE_HANDS)]

    def _take(self, length: float) -> None:
        if not (self.length and _alike(length, self.length, FAR_OFF)):
            self.length = length


def _alike(one: float, other: float, factor: float) -> bool:
    return 1 / factor < one / other < factor
