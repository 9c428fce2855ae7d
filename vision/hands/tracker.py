"""Follows each hand: whose it is, and whether it carries a card. Distances are in card lengths."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

import cv2
import numpy as np

from vision.hands.arm_direction import Arms
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_area,
    box_centre,
    box_gap,
    card_length,
    shared_area,
)
from vision.networks.detector import Card, Hand, Sight
from vision.table.layout import Ruler, distance
from vision.table.motion import grown

REACH = 0.5
"""A card whose middle is this near to a hand's box may be in that hand."""
STRIDE = 0.35
"""A hand has to move this far to show which cards move with it."""
FORGOTTEN_AFTER = 20.0
"""Seconds that a hand may be out of sight, under the table say."""
LONGEST_VISIT = 2.5
FURTHEST = 4.5
"""No hand is taken for one that was last seen this far away."""
LARGEST = 2.3
"""A "hand" with a longer mean side is a shirt or a face."""


class Grip(Enum):
    CARRYING = auto()
    EMPTY = auto()
    UNSURE = auto()


@dataclass(frozen=True, eq=False)
class Glimpse:
    t: float
    centre: Points
    cards: list[Points]
    """The middle of every card in the picture."""


@dataclass(eq=False)
class Track:
    box: Box
    last_seen: float
    skin: Points
    appeared: float
    """When it last came into sight."""
    score: float = 0
    in_sight: bool = True
    grip: Grip = Grip.UNSURE
    carried: list[Card] = field(default_factory=list)
    """The cards that move with it."""
    fresh: list[Card] = field(default_factory=list)
    """Those near it that were not there a moment ago, whichever way they came."""
    votes: dict[str, float] = field(default_factory=dict)
    owner: str | None = None
    """Its seat, but slow to change: a visit to another player's cards does not make it theirs."""
    at_home: float = 0
    """When `seat` and `owner` last agreed."""
    glimpses: deque[Glimpse] = field(default_factory=lambda: deque(maxlen=12))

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
        return box_gap(self.box, point)


def _skin(picture: Picture, box: Box, light: Points) -> Points:
    """The colour of the middle of a hand, in logs, as a share of the picture's own brightness."""
    x, y = np.linspace(box[:2], box[2:], 9)[2:-2].clip(0, np.array(picture.shape[1::-1]) - 1).astype(int).T
    return np.asarray(np.log((np.median(picture[np.ix_(y, x)], axis=(0, 1)) + 10) / (light + 10)))


class Tracker:
    def __init__(self, ruler: Ruler) -> None:
        self.tracks: list[Track] = []
        self.arms = Arms(ruler)
        self._ruler = ruler
        self._cards: list[Points] = []
        self._skins: dict[Hand, Points] = {}

    def update(self, t: float, picture: Picture, sight: Sight) -> list[Track]:
        self.tracks = [
            track
            for track in self.tracks
            if t - track.last_seen < (FORGOTTEN_AFTER if self._may_be_below(track) else 1.5)
        ]
        light, known = np.array(cv2.mean(picture[::48, ::48])[:3]), self._skins
        skins = self._skins = {
            hand: known[hand] if hand in known else _skin(picture, hand.box, light)
            for hand in sight.hands + self._unseen_hands(sight)
            if np.sqrt(box_area(hand.box)) < LARGEST * self._ruler.length_at(box_centre(hand.box))
        }
        pairs = [
            (self._cost(track, hand, skins[hand], t), track, hand)
            for track in self.tracks
            for hand in skins
            if track.gap_to(box_centre(hand.box)) < FURTHEST * self._ruler.length
        ]
        found: dict[Track, Hand] = {}
        for cost, track, hand in sorted(pairs, key=lambda pair: pair[0]):
            if cost < 2.8 and track not in found and hand not in found.values():
                found[track] = hand
        for hand in skins:
            if hand not in found.values() and hand.score >= 0.35:
                self.tracks.append(Track(hand.box, t, skins[hand], t))
                found[self.tracks[-1]] = hand
        cards = [card.centre for card in sight.cards]
        for track in self.tracks:
            track.in_sight, track.grip = track in found, Grip.UNSURE
            track.carried, track.fresh = [], []
            if track.in_sight:
                hand = found[track]
                track.appeared = t if t - track.last_seen > 0.45 else track.appeared
                track.box, track.score, track.last_seen = hand.box, hand.score, t
                track.skin = 0.85 * track.skin + 0.15 * skins[hand]
                self._vote(track)
                if track.owner in (None, track.seat) or t - track.at_home > LONGEST_VISIT:
                    track.owner, track.at_home = track.seat, t
                self._feel(track, sight.cards)
                track.glimpses.append(Glimpse(t, track.centre, cards))
        return self.tracks

    def _unseen_hands(self, sight: Sight) -> list[Hand]:
        """Cards do not move by themselves: a hand is taken to be at each that moves with none near."""
        hands, before, self._cards = [], self._cards, [card.centre for card in sight.cards]
        for card in sight.cards:
            length = self._ruler.length_at(card.centre)
            moved = 0.2 < min((distance(card.centre, old) / length for old in before), default=0) < 2
            alone = not any(shared_area(grown(hand.box, 0.15 * length), card.box) for hand in sight.hands)
            if (
                moved
                and alone
                and card.score > 0.55
                and card_length(card.corners) > 0.8 * length
                and self._ruler.to_piles(card.centre) > 1
            ):
                hands.append(Hand(card.box, 0.39))
        return hands

    def _may_be_below(self, track: Track) -> bool:
        return len(track.glimpses) > 3 and self._ruler.depth(track.centre) < 0.8

    def _cost(self, track: Track, hand: Hand, skin: Points, t: float) -> float:
        gone, centre = t - track.last_seen, box_centre(hand.box)
        expected = track.centre + track.velocity * (min(gone, 0.2) if gone < 0.5 else 0)
        miss = min(self._ruler.between(centre, expected), self._ruler.between(centre, track.centre) + 0.2)
        if gone > 0.5 and self._ruler.layout.seat_at(centre)[0] == track.seat:
            miss *= 0.6  # it comes up wherever it likes
        other_skin = min(float(np.abs(skin - track.skin).max()) * 1.5, 1.2)
        return miss + other_skin + (0 if track.in_sight else min(0.2 + gone / 2, 0.7) + (hand.score < 0.35))

    def _vote(self, track: Track) -> None:
        """A hand belongs to the seat where it was at home lately. Mid-table, it keeps its owner."""
        layout = self._ruler.layout
        seat, clearly = layout.seat_at(track.centre)
        if clearly > 0.4 and self._ruler.between(track.centre, layout.seats[seat]) < self._ruler.to_piles(
            track.centre
        ):
            track.votes = {name: votes * 0.9 for name, votes in track.votes.items()}
            track.votes[seat] = track.votes.get(seat, 0) + clearly**2
        elif self._ruler.depth(track.centre) > 2 and (by_arm := self.arms.seat_of(track.centre)):
            track.votes[by_arm] = track.votes.get(by_arm, 0) + 0.3

    def _feel(self, track: Track, cards: list[Card]) -> None:
        length = self._ruler.length_at(track.centre)
        near = [card for card in cards if track.gap_to(card.centre) < REACH * length]
        if not near:
            track.grip = Grip.EMPTY
            return
        for before in reversed(track.glimpses):
            shift = track.centre - before.centre
            stride = float(np.hypot(*shift))
            if track.last_seen - before.t > 1.0:
                return
            if stride >= STRIDE * length:
                moved = track.fresh = [
                    card
                    for card in near
                    if all(distance(card.centre, old) > 0.2 * length for old in before.cards)
                ]
                slack = max(0.5 * stride, 0.22 * length)
                track.carried = [
                    card
                    for card in moved
                    if any(distance(card.centre - shift, old) < slack for old in before.cards)
                ]
                track.grip = Grip.CARRYING if track.carried else Grip.UNSURE if moved else Grip.EMPTY
                return
