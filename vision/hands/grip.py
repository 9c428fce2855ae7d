"""Whether a hand holds one card: by a card that is seen at its fingers, and by the look of the hand."""

import math

import numpy as np

from vision.hands.honest_plays import HonestPlays
from vision.hands.own_cards import OwnCards
from vision.hands.still_cards import Spot, StillCards
from vision.hands.tracker import Track
from vision.images.geometry import Box, box_centre, box_gap
from vision.networks.detector import Card, Fan, Sight
from vision.table.layout import Ruler

AT_THE_FINGERS = 0.3
"""Card lengths from a card's box to where thumb and finger meet."""
BESIDE = 0.9
"""Card lengths."""
LIES_AFTER, KEEP_LYING_CARD_SECONDS = 0.25, 3.0
"""Seconds: in one place with no hand at it, and out of sight after that."""
SURE = 0.45
"""The score from which a card counts in full."""
FOR_A_CARD, AGAINST_ONE = 0.6, 0.3
"""The grip reader's say. A grip that it does not know must not undo a card that was seen."""


def _lay_alone(t: float, spot: Spot) -> bool:
    return spot.alone_until - spot.alone_since > LIES_AFTER and t - spot.alone_until < KEEP_LYING_CARD_SECONDS


class Grips:
    def __init__(self, ruler: Ruler, own: OwnCards, still: StillCards, plays: HonestPlays) -> None:
        self._ruler, self._own, self._still, self._plays = ruler, own, still, plays

    def update(self, t: float, sight: Sight, tracks: list[Track]) -> None:
        """Sets each track's `carries`."""
        hands = [track for track in tracks if track.in_sight]
        seen = dict.fromkeys(hands, 0.0)
        # One card on its edge looks like a fan on its edge, but a player has only one fan.
        things: list[tuple[Card | Fan, float]] = [(it, it.held) for it in sight.cards]
        things += [(it, 1.0) for it in sight.fans if not self._own.is_own(it)]
        for thing, held in things:
            spot, track = self._still.of[thing], self._hand_at(thing.box, hands)
            if track is None:
                is_fresh = t - spot.alone_until >= KEEP_LYING_CARD_SECONDS
                spot.alone_since, spot.alone_until = t if is_fresh else spot.alone_since, t
            elif not _lay_alone(t, spot):
                # A pile has cards that show only while a hand disturbs it.
                likely = held if self._ruler.to_piles(box_centre(thing.box)) < 1 else 1
                seen[track] = max(seen[track], min(thing.score / SURE, 1) * likely)
        lying = [np.array(it.place) for it in self._still.spots if _lay_alone(t, it)]
        lying = [it for it in lying if self._ruler.depth(it) < 0]
        for track, card in seen.items():
            track.carries = max(0.8 * card + 0.2 * track.hand.with_card, 0.9 * track.hand.with_card)
            if not card and any(self._ruler.between(track.hand.grip, it) < BESIDE for it in lying):
                track.carries /= 2  # a hand beside a card in the lap looks as if it held it
            if track.hand.close_up is not None:
                more = self._plays.adapted(t, track, track.hand.close_up) - track.carries
                track.carries += more * (FOR_A_CARD if more > 0 else AGAINST_ONE)

    def _hand_at(self, box: Box, hands: list[Track]) -> Track | None:
        centre = box_centre(box)
        reach = AT_THE_FINGERS * self._ruler.length_at(centre)
        near = [it for it in hands if box_gap(box, it.hand.grip) < reach]
        return min(near, key=lambda it: math.dist(it.hand.grip, centre), default=None)
