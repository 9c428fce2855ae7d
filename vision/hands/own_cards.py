"""Remembers where each player keeps their own cards: in a fan, in the other hand, or lying before them."""

from vision.hands.still_cards import Spot, StillCards
from vision.hands.tracker import Track
from vision.images.geometry import Box, Points, box_around, box_gap
from vision.networks.detector import Card, Fan, Sight
from vision.table.layout import Ruler

HOLDS, CLEARLY, MAY_HOLD = 0.5, 0.1, 0.33
"""How likely a hand has to hold the fan, how much likelier than the other, and how likely to be tried."""
SURE_FAN = 0.5
"""The least score of a fan whose hand does not show."""
IN_A_HAND = 0.6
BEFORE_THE_SEAT, OFF_THE_PILES, OVER_THE_TABLE = 3.0, 1.1, 0.5
"""Card lengths."""
ONE_LOOK = 0.15
STAYS = 0.45
"""Seconds in one place that make a card a player's own, and not one that is passing."""
KEEP_UNSEEN_SECONDS = 2.5
"""Seconds. The hand that takes a card from a fan hides it meanwhile."""
FAN_HIDDEN_SECONDS = 20.0
"""Seconds for a fan that was last seen over the table, and so has not gone to the lap."""


class OwnCards:
    def __init__(self, ruler: Ruler, still: StillCards) -> None:
        self._ruler, self._still = ruler, still
        self._fans: dict[str, tuple[float, Fan]] = {}
        self._tracks: list[Track] = []
        self._t = 0.0
        self.lying: list[Spot] = []
        """On the table, away from the piles."""
        self._before: dict[str | None, list[Box]] = {}
        """Those that stay, by the seat before which they lie."""

    def update(self, t: float, sight: Sight, tracks: list[Track]) -> None:
        ruler, self._tracks, self._t = self._ruler, tracks, t
        shown: dict[str, list[tuple[float, Fan]]] = {}
        for fan in (fan for fan in sight.fans if ruler.to_piles(fan.centre) > OFF_THE_PILES):
            near = [it for it in tracks if t - it.last_seen < KEEP_UNSEEN_SECONDS and self._is_at(it, fan)]
            if holder := max(near, key=lambda it: it.holds_fan, default=None):
                # The free hand may hold one card that passes for a fan.
                if holder.holds_fan > MAY_HOLD and not self.held_by_the_other(holder):
                    shown.setdefault(holder.seat, []).append((holder.holds_fan + fan.score, fan))
            elif fan.score > SURE_FAN and ruler.depth(fan.centre) > 0:
                shown.setdefault(ruler.layout.seat_at(fan.centre)[0], []).append((fan.score, fan))
        for seat, fans in shown.items():
            self._fans[seat] = t, max(fans, key=lambda it: it[0])[1]
        self.lying = [
            it
            for it in self._still.spots
            if t - it.last_seen < (KEEP_UNSEEN_SECONDS if _stays(it) else ONE_LOOK)
            and self._lies_open(it.first)
        ]
        self._before = {}
        for card in (it.first for it in self.lying if _stays(it)):
            self._before.setdefault(self._seat_behind(card.centre), []).append(card.box)

    def _lies_open(self, thing: Card | Fan) -> bool:
        ruler = self._ruler
        is_laid = isinstance(thing, Card) and thing.held < HOLDS
        return is_laid and ruler.depth(thing.centre) > 0 and ruler.to_piles(thing.centre) > OFF_THE_PILES

    @property
    def fans(self) -> list[Box]:
        """Those that are in a hand now."""
        holders = [
            it for it in self._tracks if self.held_by(it) and self._t - it.last_seen < KEEP_UNSEEN_SECONDS
        ]
        return [
            fan.box
            for t, fan in self._fans.values()
            if self._t - t < STAYS and any(self._is_at(it, fan) for it in holders)
        ]

    def _is_at(self, track: Track, fan: Fan) -> bool:
        return track.gap_to(fan.centre) < IN_A_HAND * self._ruler.length_at(fan.centre)

    def is_in_another_hand(self, place: Points, track: Track) -> bool:
        """Within reach of other fingers than this hand's."""
        others = (it for it in self._tracks if it is not track and (it.in_sight or self.held_by(it)))
        return any(self._ruler.between(it.hand.grip, place) < IN_A_HAND for it in others)

    def is_own(self, fan: Fan) -> bool:
        return any(fan is it for _, it in self._fans.values())

    def held_by(self, track: Track) -> bool:
        """Whether this is the hand with the fan."""
        return track.holds_fan > HOLDS and all(
            track.holds_fan > it.holds_fan + CLEARLY for it in self._others(track)
        )

    def held_by_the_other(self, track: Track) -> bool:
        return any(map(self.held_by, self._others(track)))

    def gap(self, track: Track) -> float | None:
        """Card lengths from this hand's fingers to its player's cards. None if they show none."""
        places: list[Box] = []
        seen_at, fan = self._fans.get(track.seat, (0, None))
        if fan and self._t - seen_at < KEEP_UNSEEN_SECONDS:
            places.append(fan.box)
        for other in self._others(track):
            if other.holds_fan > HOLDS or other.carries > HOLDS:
                places.append(box_around(other.hand.grip[None]))
        places = places or list(self._before.get(track.seat, []))
        if (
            not places
            and fan
            and self._t - seen_at < FAN_HIDDEN_SECONDS
            and self._ruler.depth(fan.centre) > OVER_THE_TABLE
        ):
            places.append(fan.box)
        fingers = track.hand.grip
        return (
            min(box_gap(box, fingers) for box in places) / self._ruler.length_at(fingers) if places else None
        )

    def _others(self, track: Track) -> list[Track]:
        return [
            it
            for it in self._tracks
            if it.seat == track.seat and it is not track and self._t - it.last_seen < KEEP_UNSEEN_SECONDS
        ]

    def _seat_behind(self, place: Points) -> str | None:
        layout = self._ruler.layout
        if not layout.has_piles:  # any card may then lie anywhere
            return None
        seat = layout.seat_at(place)[0]
        return seat if self._ruler.between(place, layout.seats[seat]) < BEFORE_THE_SEAT else None


def _stays(lying: Spot) -> bool:
    return lying.last_seen - lying.turned_up >= STAYS
