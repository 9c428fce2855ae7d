"""Measures how large cards are in the picture, which sets every other scale."""

import numpy as np

from vision.images.geometry import Picture, box_around, card_length, quad_area
from vision.networks.detector import Detector
from vision.table.layout import Layout, distance
from vision.table.motion import grown


def guess_length(layout: Layout) -> float:
    return float(np.sqrt(quad_area(layout.outline))) / 8


def measure_cards(detector: Detector, layout: Layout, picture: Picture) -> float | None:
    """The length of a card on the piles, or None while none shows there."""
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
