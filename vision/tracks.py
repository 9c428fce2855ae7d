"""Follows each hand: whose it is, and whether it carries a card. Distances are in card lengths."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from vision.detector import Hand, Sight
from vision.geometry import Box, Points, box_centre
from vision.layout import Layout, distance

REACH = 0.5
"""A card whose middle is this near to a hand's box may be in that hand."""
STRIDE = 0.35
"""A hand has to move this far to show which cards move with it."""
FORGOTTEN_AFTER = 8.0
"""Seconds that a hand may be out of sight, under the table say."""


class Grip(Enum):
    CARRYING = auto()
    EMPTY = auto()
    UNSURE = auto()


@dataclass(frozen=True, eq=False)
class _Glimpse:
    t: float
    centre: Points
    cards: list[Points]
    """The middle of every card in the picture."""


@dataclass(eq=False)
class Track:
    box: Box
    last_seen: float
    in_sight: bool = True
    grip: Grip = Grip.UNSURE
    carried: list[Points] = field(default_factory=list)
    """The middles of the cards that move with it."""
    votes: dict[str, float] = field(default_factory=dict)
    glimpses: deque[_Glimpse] = field(default_factory=lambda: deque(maxlen=10))

    @property
    def centre(self) -> Points:
        return box_centre(self.box)

    @property
    def seat(self) -> str | None:
        return max(self.votes, key=self.votes.__getitem__, default=None)

    @property
    def velocity(self) -> Points:
        """Pixels a second."""
        if len(self.glimpses) < 2:
            return np.zeros(2)
        before, last = self.glimpses[-2], self.glimpses[-1]
        velocity: Points = (last.centre - before.centre) / max(last.t - before.t, 0.05)
        return velocity

    def gap_to(self, point: Points) -> float:
        """Pixels from the hand's box to `point`."""
        return distance(point, np.clip(point, self.box[:2], self.box[2:]))


class Tracker:
    def __init__(self, layout: Layout, card_length: float) -> None:
        self.tracks: list[Track] = []
        self._layout, self._length = layout, card_length

    def update(self, t: float, sight: Sight) -> list[Track]:
        self.tracks = [track for track in self.tracks if t - track.last_seen < FORGOTTEN_AFTER]
        pairs = [(self._cost(track, hand, t), track, hand) for track in self.tracks for hand in sight.hands]
        found: dict[Track, Hand] = {}
        for cost, track, hand in sorted(pairs, key=lambda pair: pair[0]):
            if cost < 2.6 and track not in found and hand not in found.values():
                found[track] = hand
        for hand in sight.hands:
            if hand not in found.values() and hand.score >= 0.35:
                self.tracks.append(Track(hand.box, t))
                found[self.tracks[-1]] = hand
        cards = [card.corners.mean(axis=0) for card in sight.cards]
        for track in self.tracks:
            track.in_sight, track.grip, track.carried = track in found, Grip.UNSURE, []
            if track.in_sight:
                track.box, track.last_seen = found[track].box, t
                self._vote(track)
                self._feel(track, cards)
                track.glimpses.append(_Glimpse(t, track.centre, cards))
        return self.tracks

    def _cost(self, track: Track, hand: Hand, t: float) -> float:
        gone, centre = t - track.last_seen, box_centre(hand.box)
        expected = track.centre + track.velocity * (min(gone, 0.2) if gone < 0.5 else 0)
        miss = min(distance(centre, expected), distance(centre, track.centre) + 0.2 * self._length)
        return miss / self._length + (0 if track.in_sight else min(0.2 + gone, 0.7))

    def _vote(self, track: Track) -> None:
        """A hand belongs to the seat where it was at home lately. Mid-table, it keeps its owner."""
        seat, clearly = self._layout.seat_at(track.centre)
        at_piles = min(distance(track.centre, pile) for pile in (self._layout.discard, self._layout.draw))
        if clearly > 0.4 and distance(track.centre, self._layout.seats[seat]) < at_piles:
            track.votes = {name: votes * 0.9 for name, votes in track.votes.items()}
            track.votes[seat] = track.votes.get(seat, 0) + clearly

    def _feel(self, track: Track, cards: list[Points]) -> None:
        length = self._length
        near = [card for card in cards if track.gap_to(card) < REACH * length]
        if not near:
            track.grip = Grip.EMPTY
            return
        for before in reversed(track.glimpses):
            shift = track.centre - before.centre
            stride = float(np.hypot(*shift))
            if track.last_seen - before.t > 1.0:
                return
            if stride >= STRIDE * length:
                moved = [
                    card for card in near if all(distance(card, old) > 0.2 * length for old in before.cards)
                ]
                slack = max(0.5 * stride, 0.22 * length)
                track.carried = [
                    c for c in moved if any(distance(c - shift, old) < slack for old in before.cards)
                ]
                track.grip = Grip.CARRYING if track.carried else Grip.UNSURE if moved else Grip.EMPTY
                return
