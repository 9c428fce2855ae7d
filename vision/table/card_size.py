"""Measures how large cards are in the picture, which sets every other scale."""

import numpy as np

from vision.images.geometry import Picture, box_area, box_around, card_length, quad_area
from vision.networks.detector import Detector
from vision.networks.multi_scale import look_at
from vision.table.layout import Layout, distance
from vision.table.motion import grown

HAND = 1.25
"""The mean side of a hand's box, in card lengths."""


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
            return float(np.median(lengths))
    return None


def _measure_anywhere(detector: Detector, layout: Layout, picture: Picture) -> float | None:
    """By any cards on the table, or else by the hands."""
    sight = look_at(detector, picture)
    lengths = [
        card_length(it.corners) / layout.scale_at(it.centre)
        for it in sight.cards
        if layout.depth(it.centre) > 0
    ]
    hands = [np.sqrt(box_area(it.box)) / HAND / layout.scale_at(it.centre) for it in sight.hands]
    return float(np.median(lengths or hands)) if lengths or hands else None
