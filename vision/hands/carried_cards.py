"""Follows each card that a hand carries, until the hand is empty. Distances are in card lengths."""

from dataclasses import replace

from referee.observations import CardGone
from vision.hands.arm_direction import Arms
from vision.hands.carry_evidence import AT_OWN, Aftermath, Look, Onward, Trip, gap, own_cards, sum_up
from vision.hands.fan_count import count_fan
from vision.hands.own_cards import Holdings
from vision.hands.tracker import FORGOTTEN_AFTER, REACH, Grip, Track
from vision.images.geometry import Picture, Points, card_length
from vision.networks.detector import Card, Sight
from vision.table.layout import Ruler

EMPTY_FOR = 0.55
"""Seconds that a hand must be seen empty. Raising it delays every alert."""
MISSED_FOR = 0.6
"""Seconds for which the detector may miss a card that is still in the hand."""
COUNT_WITHIN = 0.9
BLIND_FOR = 1.0
"""Seconds with no frame, in which a card may have gone anywhere."""
AT_PILES = 1.0


class Trips:
    def __init__(self, ruler: Ruler, holdings: Holdings, arms: Arms) -> None:
        self._ruler, self._holdings, self._arms = ruler, holdings, arms
        self._trips: dict[Track, Trip] = {}
        self._ended: list[tuple[float, Trip, Aftermath]] = []
        self._t = 0.0

    def update(self, t: float, picture: Picture, sight: Sight, tracks: list[Track]) -> list[CardGone]:
        self._trips = {track: trip for track, trip in self._trips.items() if t - trip.t < FORGOTTEN_AFTER}
        if t - self._t > BLIND_FOR:
            self._trips.clear()
        hands = [track for track in tracks if track.in_sight]
        for track in [track for track in self._trips if not track.in_sight]:
            self._await(t, track, hands)
        self._t = t
        for track in hands:
            if track not in self._trips and (card := self._taken(track, hands)):
                self._trips[track] = self._begin(t, track, card)
                self._carry(t, picture, track, card)
            elif trip := self._trips.get(track):
                fingers = track.centre + trip.offset
                # What a hand takes from its own cards after that long is another card.
                fetches = t - trip.t > MISSED_FOR and gap(self._ruler, [fingers], self._own(trip)) < AT_OWN
                if not fetches and (card := self._card_in(t, track, sight, hands)):
                    self._carry(t, picture, track, card)
                    continue
                trip.onward.append(Onward(t, track.centre, track.score, trip.unseen))
                at_piles = min(self._ruler.to_piles(fingers), self._ruler.to_piles(trip.place)) < AT_PILES
                if at_piles or fetches or self._is_empty(t, track):
                    del self._trips[track]
                    if not at_piles or trip.unseen > 0.25:
                        self._ended.append((t, trip, self._aftermath(trip, t)))
        return self._counted(t)

    def _counted(self, t: float) -> list[CardGone]:
        """The trips whose player has shown their cards again, or has had the time to."""
        gone, waiting = [], []
        for ended, trip, aftermath in self._ended:
            before = self._holdings.shown(trip.seat, trip.began - 4, trip.began - 0.2)
            after = self._holdings.shown(trip.seat, max(trip.t + 0.1, ended - EMPTY_FOR), t)
            if before is not None and after is None and t - ended < COUNT_WITHIN:
                waiting.append((ended, trip, aftermath))
            else:
                fewer = None if before is None or after is None else before - after
                gone.append(sum_up(t, trip, replace(aftermath, fewer=fewer), self._ruler))
        self._ended = waiting
        return gone

    def _taken(self, track: Track, hands: list[Track]) -> Card | None:
        """A card that this hand has begun to move."""
        stay = [it.card.centre for it in self._holdings.kept if it.stays]
        cards = track.carried or [
            card
            for card in track.fresh
            if card.score > 0.5
            and gap(self._ruler, [card.centre], stay) > 0.35
            and min(hands, key=lambda hand: hand.gap_to(card.centre)) is track
        ]
        return min(cards, key=lambda card: track.gap_to(card.centre), default=None)

    def _own(self, trip: Trip) -> list[Points]:
        return own_cards(trip, self._holdings.of(trip.seat))

    def _begin(self, t: float, track: Track, card: Card) -> Trip:
        first, offset = next(it for it in track.glimpses if t - it.t < 0.45), card.centre - track.centre
        seat = track.seat or self._ruler.layout.seat_at(first.centre)[0]
        return Trip(seat, first.t, first.centre + offset, t, card.centre, offset)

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
            heir = min(returned, key=lambda hand: ruler.between(hand.centre, track.centre))
            self._trips[heir] = self._trips.pop(track)
        elif ruler.depth(track.centre) > 0.8 or any(hand.gap_to(track.centre) == 0 for hand in hands):
            if t - track.last_seen > 1.5:
                del self._trips[track]
        else:
            trip.unseen += t - self._t

    def _card_in(self, t: float, track: Track, sight: Sight, hands: list[Track]) -> Card | None:
        ruler, trip = self._ruler, self._trips[track]
        expected = track.centre + trip.offset
        stay = [it.card.centre for it in self._holdings.kept if it.stays and it.since < trip.began]

        def may_be_it(card: Card) -> bool:
            reach = track.gap_to(card.centre)
            if reach > REACH * ruler.length_at(card.centre) or ruler.between(card.centre, expected) > 0.9:
                return False
            if not trip.onward and ruler.between(card.centre, trip.place) < 0.18:
                return True
            theirs = any(hand.gap_to(card.centre) < reach for hand in hands)
            faint = card.score < 0.5 and t - trip.t > MISSED_FOR
            return not (theirs or faint or gap(ruler, [card.centre], stay) < 0.3)

        cards = track.carried or list(filter(may_be_it, sight.cards))
        return min(cards, key=lambda card: ruler.between(card.centre, expected), default=None)

    def _size(self, card: Card) -> float:
        return card_length(card.corners) / self._ruler.length_at(card.centre)

    def _carry(self, t: float, picture: Picture, track: Track, card: Card) -> None:
        trip = self._trips[track]
        if not trip.looks or self._ruler.between(card.centre, trip.looks[-1].place) > 0.1:
            count = count_fan(picture, card.corners, track.centre)
            trip.looks.append(Look(t, card.centre, card.score, self._size(card), count))
        trip.t, trip.place, trip.offset = t, card.centre, card.centre - track.centre
        trip.onward, trip.unseen, trip.empty_since = [], 0, None

    def _is_empty(self, t: float, track: Track) -> bool:
        """Whether the hand has shown for long enough that it holds nothing."""
        trip = self._trips[track]
        # Beyond the edge the table may hide the card, but not the hand.
        if (self._ruler.depth(track.centre) < -0.1 or track.score < 0.4) and len(trip.onward) < 15:
            return False
        if trip.empty_since is None:
            trip.empty_since = t
        return t - trip.empty_since >= EMPTY_FOR - 0.01

    def _aftermath(self, trip: Trip, t: float) -> Aftermath:
        return Aftermath(
            [replace(it) for it in self._holdings.of(trip.seat)],
            [(replace(it), self._size(it.card)) for it in self._holdings.kept if it.last_seen == t],
            self._arms.covered(trip.place),
        )
