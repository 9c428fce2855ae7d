"""Keeps a whole view of the table up to date by looking only where something moved."""

from collections.abc import Callable

import numpy as np

from vision.images.geometry import Box, Picture, Points, box_centre, shared_area
from vision.networks.detector import Detector, Sight, distinct
from vision.table.motion import Motion, grown, merged

CARD_PIXELS = 42
"""A card's length as the detector gets it. The cost grows with its square; below 36, floor cards are lost."""
LEAST_CARD, LEAST_HAND = 0.3, 0.25


class Scanner:
    def __init__(self, detector: Detector, length_at: Callable[[Points], float]) -> None:
        """`length_at` gives the length of a card at a place in the picture."""
        self.sight, self.motion = Sight(), Motion()
        self.detector, self._length_at = detector, length_at

    def update(self, picture: Picture, reduced: Picture | None = None) -> Sight:
        changes = self.motion.update(picture, reduced)
        # A hand that moves only a finger is still looked at whole.
        stirred = [
            hand.box for hand in self.sight.hands if any(shared_area(hand.box, box) for box in changes)
        ]
        length = self._length_at(np.array(picture.shape[1::-1]) / 2)
        margin = 0.45 * length
        cards, hands = self.sight.cards, self.sight.hands
        for region in merged([grown(box, 0.25 * length) for box in changes] + stirred, margin):
            scale = CARD_PIXELS / self._length_at(box_centre(region))
            seen = self.detector.find(picture, scale, grown(region, margin))
            # What lies in the margin may be cut off, so the older sighting stands there.
            cards = [card for card in cards if not _inside(card.box, region)]
            cards += [card for card in seen.cards if _inside(card.box, region) and card.score >= LEAST_CARD]
            hands = [hand for hand in hands if not _inside(hand.box, region)]
            hands += [hand for hand in seen.hands if _inside(hand.box, region) and hand.score >= LEAST_HAND]
        if changes:
            self.sight = distinct(Sight(cards, hands))
        return self.sight


def _inside(box: Box, region: Box) -> bool:
    centre = box_centre(box)
    return bool(np.all(centre >= region[:2]) and np.all(centre <= region[2:]))
