"""Looks at a single photo, where nothing says how large a card is."""

from vision.detector import Detector, Sight, distinct
from vision.geometry import Box, Picture

SURE_CARD, SURE_HAND = 0.5, 0.4
"""Chosen on the validation split: see models/README.md."""
NEAR, FAR = 352, 640
"""The photo's longest side in each look, in pixels."""
SMALL = 44
"""Something under this size in the near look is left to the far one."""


def look_at(detector: Detector, picture: Picture) -> Sight:
    scale = NEAR / max(picture.shape[:2])
    near, far = detector.find(picture, scale), detector.find(picture, scale * FAR / NEAR)

    def size(box: Box) -> float:
        return max(box[2] - box[0], box[3] - box[1]) * scale

    cards = [card for card in near.cards if size(card.box) >= SMALL * 0.7]
    cards += [card for card in far.cards if size(card.box) < SMALL]
    hands = near.hands + [hand for hand in far.hands if size(hand.box) < SMALL]
    sure = Sight([c for c in cards if c.score >= SURE_CARD], [h for h in hands if h.score >= SURE_HAND])
    return distinct(sure)
