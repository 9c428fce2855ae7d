"""Keeps a whole view of the table up to date by looking only where something moved."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.detector import Detector, Sight, distinct
from vision.geometry import Box, Picture, Points, box_centre, shared_area
from vision.motion import CHANGE, Motion, grown, merged, relit
from vision.pictures import difference

CARD_PIXELS = 42
"""A card's length as the detector gets it. The cost grows with its square; below 36, floor cards are lost."""
LEAST_CARD, LEAST_HAND = 0.3, 0.25
AROUND, TREMBLES_EVERY = np.ones((3, 3), np.uint8), 3


class Scanner:
    def __init__(self, detector: Detector, length_at: Callable[[Points], float]) -> None:
        """`length_at` gives the length of a card at a place in the picture."""
        self.sight, self.motion = Sight(), Motion()
        self._detector, self._length_at = detector, length_at
        self._trembles: list[Box] = []
        self._looks = 0
        self._looked: Picture | None = None
        """Each part of the small picture as it was when the detector last saw it."""

    def update(self, picture: Picture, reduced: Picture | None = None) -> Sight:
        changes = self._due(self.motion.update(picture, reduced))
        # A hand that moves only a finger is still looked at whole.
        stirred = [
            hand.box for hand in self.sight.hands if any(shared_area(hand.box, box) for box in changes)
        ]
        length = self._length_at(np.array(picture.shape[1::-1]) / 2)
        margin = 0.45 * length
        cards, hands = self.sight.cards, self.sight.hands
        for region in merged([grown(box, 0.25 * length) for box in changes] + stirred, margin):
            scale = CARD_PIXELS / self._length_at(box_centre(region))
            seen = self._detector.find(picture, scale, grown(region, margin))
            self._note_look(region)
            # What lies in the margin may be cut off, so the older sighting stands there.
            cards = [card for card in cards if not _inside(card.box, region)]
            cards += [card for card in seen.cards if _inside(card.box, region) and card.score >= LEAST_CARD]
            hands = [hand for hand in hands if not _inside(hand.box, region)]
            hands += [hand for hand in seen.hands if _inside(hand.box, region) and hand.score >= LEAST_HAND]
        if changes:
            self.sight = distinct(Sight(cards, hands))
        return self.sight

    def _due(self, changes: list[Box]) -> list[Box]:
        """Hands never keep still. What has shifted by a hair since the detector saw it can wait a little."""
        small, self._looks = self.motion.small, self._looks + 1
        if self._looked is None or self._looked.shape != small.shape:
            self._looked = small.copy()
            return changes
        if self._looks % TREMBLES_EVERY == 0:
            changes, self._trembles = changes + self._trembles, []
        elif changes:
            looked = self._looked = relit(self._looked, small)
            nearest = cv2.min(cv2.max(small, cv2.erode(looked, AROUND)), cv2.dilate(looked, AROUND))
            new = difference(small, nearest) > CHANGE
            trembles = [box for box in changes if not new[self.motion.part(box)].any()]
            changes, self._trembles = (
                [box for box in changes if box not in trembles],
                self._trembles + trembles,
            )
        return changes

    def _note_look(self, region: Box) -> None:
        assert self._looked is not None
        self._trembles = [box for box in self._trembles if not _inside(box, region)]
        part = self.motion.part(region)
        self._looked[part] = self.motion.small[part]


def _inside(box: Box, region: Box) -> bool:
    centre = box_centre(box)
    return bool(np.all(centre >= region[:2]) and np.all(centre <= region[2:]))
