"""Whether a hand holds one card: by a card that is seen at its fingers, and by the look of the hand."""

import math

from vision.hands.own_cards import OwnCards
from vision.hands.tracker import Track
from vision.images.geometry import Box, Points, box_centre, box_gap
from vision.networks.detector import Sight
from vision.table.layout import Ruler, distance

AT_THE_FINGERS = 0.3
"""Card lengths from a card's box to where thumb and finger meet."""
SAME_PLACE, BESIDE = 0.25, 0.9
"""Card lengths."""
LIES_AFTER, KEEP_LYING_CARD_SECONDS = 0.25, 3.0
"""Seconds: in one place with no hand at it, and out of sight after that."""
SURE = 0.45
"""The score from which a card counts in full."""
FOR_A_CARD, AGAINST_ONE = 0.6, 0.3
"""The grip reader's say. A grip that it does not know must not undo a card that was seen."""


class Grips:
    def __init__(self, ruler: Ruler, own: OwnCards) -> None:
        self._ruler, self._own = ruler, own
        self._alone: list[tuple[Points, float, float]] = []
        """Where a card was seen with no hand at it, and when first and last."""

    def update(self, t: float, sight: Sight, tracks: list[Track]) -> None:
        """Sets each track's `carries`."""
        hands = [track for track in tracks if track.in_sight]
        seen = dict.fromkeys(hands, 0.0)
        # One card on its edge looks like a fan on its edge, but a player has only one fan.
        things = [(it.box, it.score, it.held) for it in sight.cards]
        things += [(it.box, it.score, 1.0) for it in sight.fans if not self._own.is_own(it)]
        for box, score, held in things:
            centre, track = box_centre(box), self._hand_at(box, hands)
            near = SAME_PLACE * self._ruler.length_at(centre)
            same = [n for n, it in enumerate(self._alone) if distance(centre, it[0]) < near]
            if track is None:
                place, since, _ = self._alone.pop(same[0]) if same else (centre, t, t)
                self._alone.append((place, since, t))
            elif not any(self._alone[n][2] - self._alone[n][1] > LIES_AFTER for n in same):
                # A pile has cards that show only while a hand disturbs it.
                likely = held if self._ruler.to_piles(centre) < 1 else 1
                seen[track] = max(seen[track], min(score / SURE, 1) * likely)
        self._alone = [it for it in self._alone if t - it[2] < KEEP_LYING_CARD_SECONDS]
        lying = [place for place, since, last in self._alone if last - since > LIES_AFTER]
        lying = [it for it in lying if self._ruler.depth(it) < 0]
        for track, card in seen.items():
            track.carries = max(0.8 * card + 0.2 * track.hand.with_card, 0.9 * track.hand.with_card)
            if not card and any(self._ruler.between(track.hand.grip, it) < BESIDE for it in lying):
                track.carries /= 2  # a hand beside a card in the lap looks as if it held it
            if track.hand.close_up is not None:
                more = track.hand.close_up - track.carries
                track.carries += more * (FOR_A_CARD if more > 0 else AGAINST_ONE)

    def _hand_at(self, box: Box, hands: list[Track]) -> Track | None:
        centre = box_centre(box)
        reach = AT_THE_FINGERS * self._ruler.length_at(centre)
        near = [it for it in hands if box_gap(box, it.hand.grip) < reach]
        return min(near, key=lambda it: math.dist(it.hand.grip, centre), default=None)
