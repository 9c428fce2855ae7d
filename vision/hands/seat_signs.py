"""Describes one look as each seat would: a row of numbers about its hands, its fan and the cards near it.

A place is given from the seat, so that one network serves every seat and every camera.
"""

import math

import numpy as np

from vision.hands.own_cards import OwnCards
from vision.hands.still_cards import StillCards
from vision.hands.tracker import Track
from vision.images.geometry import Box, Points, box_area, box_centre, box_gap
from vision.networks.detector import Card, Sight
from vision.table.layout import Ruler
from vision.table.viewpoint import Viewpoint

AT_THE_FINGERS, OFF_THE_PILES, FAR = 0.6, 1.1, 3.0
"""Card lengths."""
STEP, NEAR_A_SEAT = 0.2, 0.55
"""Metres: the unit of places, and the farthest that a thing is from a seat whose row tells of it."""

_HAND = (
    *("in_sight", "unseen", "side", "ahead", "depth", "to_piles", "to_own", "shows_own", "to_border"),
    *("speed_side", "speed_ahead", "arm_side", "arm_ahead", "size", "doubt"),
    *("score", "with_card", "with_fan", "below", "holds_fan", "carries"),
    *("card", "card_held", "card_gap", "card_size", "card_age", "fan", "fan_gap", "fan_size", "fan_is_own"),
)
_CARD = ("score", "held", "age", "side", "ahead", "size", "to_hand", "rival", "change", "count")
PARTS = {
    "free": _HAND,
    "holder": _HAND,
    "on_table": _CARD,
    "off_table": _CARD,
    "fan": ("score", "side", "ahead", "size"),
    "stranger": ("score", "side", "ahead", "with_card", "to_hand"),
    "camera": ("side", "ahead", "wait"),
}
SIGNS = tuple(f"{part}_{name}" for part, names in PARTS.items() for name in names)
"""The columns. In a mirror, those that end in "side" change their sign."""


def _slowly(seconds: float) -> float:
    return math.log1p(min(2 * seconds, 20)) / 2


class SeatSigns:
    def __init__(self, ruler: Ruler, viewpoint: Viewpoint, own: OwnCards, still: StillCards) -> None:
        self._ruler, self._viewpoint, self._own, self._still = ruler, viewpoint, own, still
        self._ages: dict[Card, float] = {}
        """Of the cards in sight, apart from the piles: the seconds for which one has been in that place."""
        self._on_table: dict[Card, bool] = {}
        self._metres: dict[str, dict[Box, float]] = {}
        """From each seat to each thing in sight."""
        self._t = 0.0

    def update(self, t: float, sight: Sight, tracks: list[Track]) -> Points:
        """A row of `SIGNS` for each seat."""
        wait, self._t = t - self._t, t
        self._ages = {
            it: t - self._still.of[it].since
            for it in sight.cards
            if self._ruler.to_piles(box_centre(it.box)) > OFF_THE_PILES
        }
        self._on_table = {it: self._ruler.depth(box_centre(it.box)) > 0 for it in self._ages}
        boxes = [it.box for things in (self._ages, sight.hands, sight.fans) for it in things]
        middles = np.reshape(boxes, (-1, 2, 2)).mean(axis=1)
        self._metres = {
            seat: dict(zip(boxes, it, strict=True))
            for seat, it in self._viewpoint.from_seats(middles).items()
        }
        rows = []
        for seat in self._ruler.layout.seats:
            hands = sorted((it for it in tracks if it.seat == seat), key=lambda it: it.holds_fan)
            holder = hands.pop() if len(hands) > 1 or (hands and hands[0].holds_fan > 0.5) else None
            free = hands[0] if hands else None
            parts = {
                "free": self._hand(free, sight),
                "holder": self._hand(holder, sight),
                "on_table": self._newest_card(seat, free, on_table=True),
                "off_table": self._newest_card(seat, free, on_table=False),
                "fan": self._fan(seat, sight),
                "stranger": self._stranger(seat, free, sight, tracks),
                "camera": [*self._viewpoint.slant_from(seat), 10 * min(wait, 0.3) - 1],
            }
            rows.append([it for part, names in PARTS.items() for it in parts[part] or [0] * len(names)])
        return np.array(rows, np.float32).clip(-4, 4)

    def _change(self, card: Card) -> float:
        return min(4 * self._still.of[card].change, 1.5)

    def _place(self, seat: str, pixel: Points) -> tuple[float, float]:
        side, ahead = self._viewpoint.seen_from(seat, pixel)
        return side / STEP, ahead / STEP

    def _from_seat(self, seat: str, box: Box) -> float:
        return self._metres[seat][box]

    def _size(self, box: Box) -> float:
        return math.sqrt(box_area(box)) / self._ruler.length_at(box_centre(box))

    def _to_hand(self, box: Box, track: Track | None) -> float:
        return min(self._ruler.between(box_centre(box), track.hand.grip) / FAR, 1) if track else 1

    def _hand(self, track: Track | None, sight: Sight) -> list[float]:
        """One that is out of sight keeps its last place."""
        if track is None:
            return []
        ruler, hand, own = self._ruler, track.hand, self._own.gap(track)
        grip, length = hand.grip, ruler.length_at(hand.grip)
        side, ahead = self._place(track.seat, grip)
        border = ruler.layout.to_border(hand.box)
        where = [track.in_sight, _slowly(self._t - track.last_seen), side, ahead]
        where += [ruler.depth(grip) / 2, min(ruler.to_piles(grip) / FAR, 1)]
        where += [min(FAR if own is None else own, FAR) / 2, own is not None, min(border / length, 1)]
        if not track.in_sight:
            return where + [0] * (len(_HAND) - len(where))
        for way in (0.3 * track.velocity, 2 * length * hand.arm[1]):
            there = self._place(track.seat, grip + way)
            where += [there[0] - side, there[1] - ahead]
        where += [track.size / 2, min(track.doubt, 1), hand.score, hand.with_card, hand.with_fan, hand.below]
        where += [track.holds_fan, track.carries]
        reach = AT_THE_FINGERS * length
        cards = [(box_gap(it.box, grip) / reach, it) for it in sight.cards]
        fans = [(box_gap(it.box, grip) / reach, it) for it in sight.fans]
        gap, card = min(cards, key=lambda it: it[0] - it[1].held / 4, default=(1, None))
        if card and gap < 1:
            where += [card.score, card.held, 1 - gap, self._size(card.box), _slowly(self._ages.get(card, 10))]
        else:
            where += [0] * 5
        gap, fan = min(fans, key=lambda it: it[0], default=(1, None))
        return where + (
            [fan.score, 1 - gap, self._size(fan.box), self._own.is_own(fan)] if fan and gap < 1 else [0] * 4
        )

    def _newest_card(self, seat: str, free: Track | None, on_table: bool) -> list[float]:
        cards = [
            it
            for it in self._ages
            if self._on_table[it] == on_table
            and self._from_seat(seat, it.box) < NEAR_A_SEAT * (0.6 if on_table else 1)
        ]
        if not cards:
            return []
        card = min(cards, key=lambda it: _slowly(self._ages[it]) - self._change(it))
        rival = min(self._from_seat(it, card.box) for it in self._ruler.layout.seats if it != seat)
        return [
            *(card.score, card.held, _slowly(self._ages[card]), *self._place(seat, box_centre(card.box))),
            *(self._size(card.box), self._to_hand(card.box, free)),
            min((rival - self._from_seat(seat, card.box)) / STEP, 1),
            *(self._change(card), min(len(cards), 4) / 2),
        ]

    def _fan(self, seat: str, sight: Sight) -> list[float]:
        fans = [it for it in sight.fans if self._from_seat(seat, it.box) < 0.6 * NEAR_A_SEAT]
        fan = max(fans, key=lambda it: it.score, default=None)
        return [fan.score, *self._place(seat, fan.centre), self._size(fan.box)] if fan else []

    def _stranger(self, seat: str, free: Track | None, sight: Sight, tracks: list[Track]) -> list[float]:
        """The nearest hand that was not taken for one of this seat's, and may be one all the same."""
        own = [it.box for it in tracks if it.seat == seat]
        others = [(self._from_seat(seat, it.box), it) for it in sight.hands if it.box not in own]
        far, hand = min(others, key=lambda it: it[0], default=(0, None))
        if hand is None or far > 0.8 * NEAR_A_SEAT:
            return []
        return [hand.score, *self._place(seat, hand.grip), hand.with_card, self._to_hand(hand.box, free)]
