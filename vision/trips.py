"""Follows each card that a hand carries, and reports where it ended. Distances are in card lengths."""

from dataclasses import dataclass, field
from statistics import median, median_low

from referee.observations import CardGone
from vision.arms import Arms
from vision.detector import Card, Sight
from vision.fans import count_fan
from vision.geometry import Picture, Points, card_length
from vision.holdings import Holdings
from vision.layout import Ruler
from vision.tracks import FORGOTTEN_AFTER, REACH, Grip, Track

EMPTY_FOR = 0.55
"""Seconds that a hand must be seen empty. Raising it delays every alert."""
AT_PILES = 1.0
FAR = 3.0


@dataclass(eq=False)
class _Trip:
    seat: str
    began: float
    origin: Points
    t: float
    place: Points
    """When and where the card was last seen."""
    offset: Points
    """From the hand to the card."""
    places: list[Points] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    looks: float = 0
    onward: list[Points] = field(default_factory=list)
    """Where the card would be, in the first moments after that."""
    later: list[Points] = field(default_factory=list)
    """Where the hand was since."""
    unseen: float = 0
    empty_since: float | None = None


class Trips:
    def __init__(self, ruler: Ruler, holdings: Holdings, arms: Arms) -> None:
        self._ruler, self._holdings, self._arms = ruler, holdings, arms
        self._trips: dict[Track, _Trip] = {}
        self._t = 0.0

    def update(self, t: float, picture: Picture, sight: Sight, tracks: list[Track]) -> list[CardGone]:
        self._trips = {track: trip for track, trip in self._trips.items() if t - trip.t < FORGOTTEN_AFTER}
        hands = [track for track in tracks if track.in_sight]
        for track in [track for track in self._trips if not track.in_sight]:
            self._await(t, track, hands)
        self._t, gone = t, []
        for track in hands:
            trip, taken = self._trips.get(track), self._taken(track, hands)
            if (
                trip
                and trip.places
                and taken
                and t - trip.t > 0.7
                and self._gap(trip.later, self._own(trip)) < 1
            ):
                # It has been back to its cards since, so this is another one.
                gone.append(self._report(t, trip, sight))
                trip = None
            if taken and not trip:
                self._trips[track] = self._begin(t, track, taken)
            if (trip := self._trips.get(track)) is None:
                continue
            if card := self._card_in(track, trip, sight, hands):
                self._carry(t, picture, track, trip, card)
                continue
            at_piles = min(map(self._ruler.to_piles, (track.centre + trip.offset, trip.place))) < AT_PILES
            if at_piles or self._is_empty(t, track, trip):
                del self._trips[track]
                if trip.places and (not at_piles or trip.unseen > 0.25):
                    gone.append(self._report(t, trip, sight))
        return gone

    def _taken(self, track: Track, hands: list[Track]) -> Card | None:
        """A card that this hand has begun to move."""
        stay = [it.card.centre for it in self._holdings.kept if it.stays]
        cards = track.carried or [
            card
            for card in track.fresh
            if card.score > 0.5
            and self._gap([card.centre], stay) > 0.35
            and min(hands, key=lambda hand: hand.gap_to(card.centre)) is track
        ]
        return min(cards, key=lambda card: track.gap_to(card.centre), default=None)

    def _own(self, trip: _Trip) -> list[Points]:
        """The player's other cards: those that stayed before this one set out, or after it was gone."""
        kept = self._holdings.of(trip.seat)
        return [it.card.centre for it in kept if it.last_seen > trip.t + 0.25 or it.since < trip.began - 0.5]

    def _begin(self, t: float, track: Track, card: Card) -> _Trip:
        first, offset = next(it for it in track.glimpses if t - it.t < 0.45), card.centre - track.centre
        seat = track.seat or self._ruler.layout.seat_at(first.centre)[0]
        return _Trip(seat, first.t, first.centre + offset, t, card.centre, offset)

    def _await(self, t: float, track: Track, hands: list[Track]) -> None:
        """For a hand out of sight, which may come back as if it were a new one."""
        ruler, trip = self._ruler, self._trips[track]
        returned = [
            hand
            for hand in hands
            if hand not in self._trips
            and hand.appeared > trip.t - 0.35
            and hand.grip is not Grip.UNSURE
            and hand.score >= 0.5
            and ruler.between(hand.centre, track.centre) < 3
            and (hand.seat or ruler.layout.seat_at(hand.centre)[0]) == trip.seat
        ]
        if returned and t - track.last_seen > 0.15:
            self._trips[min(returned, key=lambda hand: ruler.between(hand.centre, track.centre))] = (
                self._trips.pop(track)
            )
        elif ruler.depth(track.centre) > 0.8 or any(hand.gap_to(track.centre) == 0 for hand in hands):
            if t - track.last_seen > 1.5:
                del self._trips[track]
        else:
            trip.unseen += t - self._t

    def _gap(self, places: list[Points], cards: list[Points]) -> float:
        return min([FAR, *(self._ruler.between(place, card) for card in cards for place in places)])

    def _card_in(self, track: Track, trip: _Trip, sight: Sight, hands: list[Track]) -> Card | None:
        ruler, expected = self._ruler, track.centre + trip.offset
        if track.carried:
            return min(track.carried, key=lambda card: ruler.between(card.centre, expected))
        stay = [it.card.centre for it in self._holdings.kept if it.stays and it.since < trip.began]
        found = []
        for card in sight.cards:
            gap = track.gap_to(card.centre)
            if gap > REACH * ruler.length_at(card.centre) or ruler.between(card.centre, expected) > 0.9:
                continue
            held_still = not trip.later and ruler.between(card.centre, trip.place) < 0.18
            theirs = any(hand.gap_to(card.centre) < gap for hand in hands)
            faint = card.score < 0.5 and len(trip.later) > 3
            if held_still or not (theirs or faint or self._gap([card.centre], stay) < 0.3):
                found.append(card)
        return min(found, key=lambda card: ruler.between(card.centre, expected), default=None)

    def _carry(self, t: float, picture: Picture, track: Track, trip: _Trip, card: Card) -> None:
        if not trip.places or self._ruler.between(card.centre, trip.places[-1]) > 0.1:
            trip.places.append(card.centre)
            trip.times.append(t)
            trip.sizes.append(card_length(card.corners) / self._ruler.length_at(card.centre))
            trip.counts.append(count_fan(picture, card.corners, track.centre))
            trip.looks += card.score
        trip.t, trip.place, trip.offset = t, card.centre, card.centre - track.centre
        trip.onward, trip.later, trip.unseen, trip.empty_since = [], [], 0, None

    def _is_empty(self, t: float, track: Track, trip: _Trip) -> bool:
        """Whether the hand has shown for long enough that it holds nothing."""
        trip.later.append(track.centre)
        if t - trip.t < 0.45:
            trip.onward.append(track.centre + trip.offset)
        # Beyond the edge the table may hide the card, but not the hand.
        if (self._ruler.depth(track.centre) < -0.1 or track.score < 0.4) and len(trip.later) < 15:
            return False
        if trip.empty_since is None:
            trip.empty_since = t
        return t - trip.empty_since >= EMPTY_FOR - 0.01

    def _report(self, t: float, trip: _Trip, sight: Sight) -> CardGone:
        ruler, usual, last = self._ruler, median(trip.sizes), [trip.place, *trip.onward]
        own = self._own(trip)
        lying = any(
            ruler.between(card.centre, trip.place) < 0.5
            and card_length(card.corners) > 0.78 * usual * ruler.length_at(card.centre)
            for card in sight.cards
        )
        gaps = [self._gap([place], own) for place in trip.places]
        # A hand that put one card with its others and took the next made a new start there.
        turns = [
            index
            for index, gap in enumerate(gaps)
            if gap < 0.6 and max(gaps[: index + 1]) > 1 and max(gaps[index:]) > gap + 0.6
        ]
        if turns:
            trip.began, trip.origin, gaps = trip.times[turns[-1]], trip.places[turns[-1]], gaps[turns[-1] :]
        in_the_open = ruler.depth(trip.place) > 0.3 and all(
            ruler.between(trip.place, it) > 1.05 for it in trip.later[-1:]
        )
        before = self._holdings.shown(trip.seat, trip.began - 2.5, trip.began - 0.3)
        after = self._holdings.shown(trip.seat, trip.t + 0.1, t)
        return CardGone(
            t,
            trip.seat,
            began=trip.began,
            last_seen=trip.t,
            looks=trip.looks,
            cards=median_low(trip.counts),
            from_pile=ruler.to_piles(trip.origin) < 1.5,
            from_own=self._gap([trip.origin], own) if own else None,
            from_below=ruler.depth(trip.origin) < -0.3,
            last_gap=gaps[-1],
            to_own=self._gap(last, own),
            turned_back=max(gaps) - gaps[-1],
            touched_own=self._gap(trip.later, own) < 1,
            past_edge=-min(ruler.depth(place) for place in last),
            unseen=trip.unseen,
            left_lying=lying,
            covers=self._arms.covered(trip.place) * in_the_open,
            falling=len(trip.sizes) > 2 and trip.sizes[-1] < 0.8 * usual,
            fewer=None if before is None or after is None else before - after,
        )
