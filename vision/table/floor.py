"""Watches the floor. A dropped card stays there all game, and is reported once, even when it is kicked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.images.geometry import Box, Points
from vision.table.layout import distance

SETTLES = 0.35
"""Seconds that a card has to lie still."""
KICKED_WITHIN, KICK = 2.5, 7.0
"""A card that turns up this soon after another left, and within this many lengths of it, is that card."""
OTHER_COLOUR = 0.2
"""The change in the shares of blue, green and red that makes it another card. A shadow changes none."""
COVERED_WITHIN = 2.0
"""Seconds after a hand was there. Any other change of colour is the lamp's or the camera's."""


def colour_shares(tint: Points) -> Points:
    """Of blue, green and red, which a shadow does not change. The added levels steady a dark colour."""
    return np.asarray((tint + 20) / (tint + 20).sum())


@dataclass(frozen=True, eq=False)
class Spotted:
    place: Points
    length: float
    tint: Points = field(default_factory=lambda: np.zeros(3))
    box: Box = (0, 0, 0, 0)

    @property
    def shares(self) -> Points:
        return colour_shares(self.tint)


@dataclass(eq=False)
class FloorCard:
    place: Points
    length: float
    shares: Points
    since: float
    last_seen: float
    known: bool = False
    touched: float = -math.inf
    box: Box = (0, 0, 0, 0)


class Floor:
    def __init__(self) -> None:
        self.cards: list[FloorCard] = []
        self._first_look: float | None = None

    def update(self, t: float, sightings: list[Spotted], fingers: Sequence[Points] = ()) -> list[FloorCard]:
        """Takes the cards on the floor and where the hands are, and gives the cards that are new."""
        if self._first_look is None:
            self._first_look = t
        for card in self.cards:
            if any(distance(card.place, it) < 1.2 * card.length for it in fingers):
                card.touched = t
        for seen in sightings:
            if same := [card for card in self.cards if _is_it(t, card, seen)]:
                card = max(same, key=lambda card: card.known)
                card.last_seen, card.box = t, seen.box
                card.shares = (
                    seen.shares if t - card.touched > COVERED_WITHIN or not card.known else card.shares
                )
            else:
                self.cards.append(FloorCard(seen.place, seen.length, seen.shares, t, t))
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
                and not _hides(t, old, card.shares)
            ]
            card.known = True
            if left:
                self.cards.remove(min(left, key=lambda old: distance(old.place, card.place)))
            elif card.since > self._first_look + 0.5:
                new.append(card)
        return new


def _is_it(t: float, card: FloorCard, seen: Spotted) -> bool:
    near = distance(card.place, seen.place) < (0.6 if card.known else 0.2) * seen.length
    return near and not _hides(t, card, seen.shares)


def _hides(t: float, old: FloorCard, shares: Points) -> bool:
    """Whether a card of this colour is another one, which a hand has laid on `old`."""
    return old.known and t - old.touched < COVERED_WITHIN and np.abs(shares - old.shares).sum() > OTHER_COLOUR
