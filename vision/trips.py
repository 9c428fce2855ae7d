"""Watches hands take a card past the table's edge, and how they come back. Distances are in card lengths."""

from dataclasses import dataclass, field

from referee.observations import EdgeCrossed
from vision.detector import Sight
from vision.geometry import Picture, Points, box_overlap
from vision.layout import Layout, distance
from vision.tracks import Grip, Track

AT_EDGE = 0.3
"""A card whose middle is this near to the edge is already partly over it."""
EMPTY_FOR = 0.3
"""Seconds that a hand must be seen empty over the table. Raising it delays every alert."""
LAPSES_AFTER = 8.0


@dataclass(eq=False)
class _Load:
    """What a hand last carried."""

    t: float
    place: Points
    picture: Picture
    from_pile: bool
    floor_before: list[Points]
    sizes: list[int] = field(default_factory=list)
    at_cards: bool = False
    crossed: bool = False
    out_of_sight: bool = False
    empty_since: float | None = None


@dataclass(frozen=True, eq=False)
class Trip:
    seen: EdgeCrossed
    picture: Picture
    place: Points
    """The last sight of the card in the hand."""


class Trips:
    def __init__(self, layout: Layout, card_length: float) -> None:
        self._layout, self._length = layout, card_length
        self._loads: dict[Track, _Load] = {}

    def update(self, t: float, picture: Picture, sight: Sight, tracks: list[Track]) -> list[Trip]:
        self._loads = {
            track: load
            for track, load in self._loads.items()
            if t - load.t < (LAPSES_AFTER if load.crossed else 1.0)
        }
        cards = [card.corners.mean(axis=0) for card in sight.cards]
        hands = [track for track in tracks if track.in_sight]
        floor = [
            card
            for card in cards
            if self._depth(card) < 0 and all(hand.gap_to(card) > 0.3 * self._length for hand in hands)
        ]
        trips = []
        for track in tracks:
            others = [hand for hand in hands if hand is not track]
            if track.grip is Grip.CARRYING:
                self._carry(t, picture, track, others, cards, floor)
            elif (load := self._loads.get(track)) and (seen := self._await(t, track, load, others, floor)):
                trips.append(Trip(seen, load.picture, load.place))
                del self._loads[track]
        return trips

    def _depth(self, point: Points) -> float:
        return self._layout.depth(point) / self._length

    def _carry(
        self,
        t: float,
        picture: Picture,
        track: Track,
        others: list[Track],
        cards: list[Points],
        floor: list[Points],
    ) -> None:
        place = min(track.carried, key=track.gap_to)
        load = self._loads.setdefault(track, _Load(t, place, picture, False, floor))
        load.t, load.place, load.picture, load.empty_since, load.out_of_sight = t, place, picture, None, False
        load.sizes.append(len(track.carried))
        load.from_pile |= distance(place, self._layout.draw) < 1.5 * self._length
        load.crossed = self._depth(place) < AT_EDGE and self._depth(track.centre) < AT_EDGE
        load.at_cards = any(
            0 < distance(card, place) < 0.45 * self._length and hand.gap_to(card) < 0.3 * self._length
            for card in cards
            for hand in others
        )

    def _await(
        self, t: float, track: Track, load: _Load, others: list[Track], floor: list[Points]
    ) -> EdgeCrossed | None:
        if not track.in_sight:
            behind_a_hand = any(box_overlap(track.box, hand.box) > 0.15 for hand in others)
            if t - track.last_seen > 0.25 and self._depth(track.centre) < AT_EDGE and not behind_a_hand:
                load.crossed = load.out_of_sight = True
            return None
        if not load.crossed:
            # The card goes out of sight first, as it slides under the table top.
            load.crossed = (
                t - load.t < 0.5 and self._depth(track.centre) < 0 and self._depth(load.place) < 2 * AT_EDGE
            )
        if not load.crossed or track.grip is not Grip.EMPTY:
            return None
        fell = any(
            distance(card, load.place) < 3 * self._length
            and all(distance(card, old) > 0.3 * self._length for old in load.floor_before)
            for card in floor
        )
        if self._depth(track.centre) < 0 and not fell and t - load.t < 3:
            return None
        if load.empty_since is None:
            load.empty_since = t
        if t - load.empty_since < EMPTY_FOR - 0.01:
            return None
        return EdgeCrossed(
            t,
            track.seat or self._layout.seat_at(load.place)[0],
            from_pile=load.from_pile,
            whole_hand=sorted(load.sizes)[len(load.sizes) // 2] > 1,
            went_to_cards=load.at_cards,
            out_of_sight=load.out_of_sight,
            card_on_floor=fell,
        )
