"""Counts the cards that a player has laid out on the table, side by side."""

from vision.images.geometry import Picture, box_around, quad_area
from vision.networks.detector import Card, Detector
from vision.table.layout import Ruler
from vision.table.motion import grown

CARD_PIXELS = 56
WITHIN = 6.0
"""Card lengths from the seat."""
LEAST_SCORE = 0.4
SIZES = 0.3, 1.1
"""In card lengths squared. A card is about 0.65."""


def count_laid_cards(detector: Detector, ruler: Ruler, picture: Picture, seat: str) -> int:
    place = ruler.layout.seats[seat]
    length = ruler.length_at(place)
    sight = detector.find(picture, CARD_PIXELS / length, grown(box_around(place[None]), WITHIN * length))

    def is_laid(card: Card) -> bool:
        size = quad_area(card.corners) / ruler.length_at(card.centre) ** 2
        return (
            card.score > LEAST_SCORE
            and card.held < 0.5
            and SIZES[0] < size < SIZES[1]
            and ruler.depth(card.centre) > 0
            and ruler.to_piles(card.centre) > 0.7
            and seat in ruler.seats_near(card.centre)
        )

    return sum(map(is_laid, sight.cards))
