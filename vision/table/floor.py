"""Watches the floor. A dropped card stays there all game, and is reported once, even when it is kicked."""

from dataclasses import dataclass

from vision.images.geometry import Points
from vision.table.layout import distance

SETTLES = 0.35
"""Seconds that a card has to lie still."""
KICKED_WITHIN, KICK = 2.5, 7.0
"""A card that turns up this soon after another left, and within this many lengths of it, is that card."""


@dataclass(eq=False)
class FloorCard:
    place: Points
    length: float
    since: float
    last_seen: float
    known: bool = False


class Floor:
    def __init__(self) -> None:
        self.cards: list[FloorCard] = []
        self._first_look: float | None = None

    def update(self, t: float, sightings: list[tuple[Points, float]]) -> list[FloorCard]:
        """Takes the middle and length of each card on the floor, and gives those that are new."""
        if self._first_look is None:
            self._first_look = t
        for place, length in sightings:
            same = [
                card
                for card in self.cards
                if distance(card.place, place) < (0.6 if card.known else 0.2) * length
            ]
            if same:
                max(same, key=lambda card: card.known).last_seen = t
            else:
                self.cards.append(FloorCard(place, length, t, t))
        # A known card is kept while it is unseen: a foot may be on it.
        self.cards = [card for card in self.cards if card.known or t - card.last_seen < 0.25]
        new = []
        for card in [
            card for card in self.cards if not card.known and card.last_seen - card.since >= SETTLES
        ]:
            left = [
                old
                for old in self.cards
                if old.known
                and card.since - KICKED_WITHIN < old.last_seen < card.since + 0.15
                and distance(old.place, card.place) < KICK * card.length
            ]
            card.known = True
            if left:
                self.cards.remove(min(left, key=lambda old: distance(old.place, card.place)))
            elif card.since > self._first_look + 0.5:
                new.append(card)
        return new
