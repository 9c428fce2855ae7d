"""Looks at a single photo, where nothing says how large a card is."""

from vision.detector import Detector, Sight, distinct
from vision.geometry import Box, Picture

SURE_CARD, SURE_HAND = 0.5, 0.45
"""Chosen on the validation split: see models/README.md."""
LOOKS = ((160, 0.38, 2.0), (352, 0.09, 0.55), (640, 0.0, 0.125))
"""The photo's longest side in pixels, and the sizes that look is trusted with, as shares of that side."""


def look_at(
    detector: Detector,
    picture: Picture,
    sure_card: float = SURE_CARD,
    sure_hand: float = SURE_HAND,
    enough: float = 2,
) -> Sight:
    """A card that scores `enough` ends the search, for a caller who wants only one."""
    longest = max(picture.shape[:2])

    def size(box: Box) -> float:
        return float(max(box[2] - box[0], box[3] - box[1]) / longest)

    sure = Sight()
    for side, least, most in LOOKS:
        seen = detector.find(picture, side / longest)
        sure.cards += [
            card for card in seen.cards if card.score >= sure_card and least <= size(card.box) < most
        ]
        sure.hands += [
            hand for hand in seen.hands if hand.score >= sure_hand and least <= size(hand.box) < most
        ]
        if any(card.score >= enough for card in sure.cards):
            break
    return distinct(sure)
