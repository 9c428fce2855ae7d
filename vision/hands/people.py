"""All that follows from the detector's sightings alone, so that recorded ones can be played again."""

import math

from referee.observations import (
    CardDrawn,
    CardGone,
    CardLanded,
    CardTaken,
    CheatChance,
    HandDown,
    SeatsEmpty,
    Visit,
)
from vision.hands.carried_cards import CarriedCards
from vision.hands.cheat_chances import CheatChances
from vision.hands.grip import Grips
from vision.hands.honest_plays import HonestPlays
from vision.hands.own_cards import OwnCards
from vision.hands.pile_visits import PileVisits
from vision.hands.seat_signs import SeatSigns
from vision.hands.still_cards import StillCards
from vision.hands.tracker import Track, Tracker
from vision.images.geometry import Box, box_centre, box_gap, card_length
from vision.networks.cheat_spotter import CheatSpotter
from vision.networks.detector import Card, Hand, Sight
from vision.table.floor import Floor, Spotted
from vision.table.layout import Ruler
from vision.table.past import Past
from vision.table.viewpoint import Viewpoint

DOWN_FOR = 2.0
"""Seconds for which a hand that went out of sight at the edge is taken to be under the table."""
EMPTY_AFTER = 3.0
"""Seconds with no hand and no fan, after which nobody is taken to sit there."""
SURE_BELOW = 0.4
"""The least score of a card on a lap or on the floor."""
BY_A_FAN, LATELY = 1.25, 1.2
"""Card lengths and seconds, within which a card may have slid from a fan."""
AT_A_SEAT, DOWN_FROM, LOST_DOWN_FROM = 3.0, 0.4, -0.8
"""Card lengths: from a seat, and past the edge for a hand in sight and for one that was lost there."""
QUICK, OFF_THE_PILES = 2.5, 1.5
"""Card lengths a second, and card lengths."""
STAYS_QUICK = 0.08
"""Seconds: the last look counts, and the one midway before it."""


class People:
    def __init__(self, ruler: Ruler, past: Past | None = None, spotter: CheatSpotter | None = None) -> None:
        """Recorded sightings have no `past`, and then any card that turns up below the table is new."""
        self._past = past or Past()
        self._ruler, self.viewpoint = ruler, Viewpoint(ruler.layout, ruler.length)
        self._tracker, self._still = Tracker(ruler, self.viewpoint), StillCards(ruler)
        self._own, self.honest_plays = OwnCards(ruler, self._still), HonestPlays()
        self._grips = Grips(ruler, self._own, self._still, self.honest_plays)
        self._carried, self._floor = CarriedCards(ruler, self.viewpoint, self._own), Floor()
        self.pile_visits = PileVisits(ruler)
        self.signs = SeatSigns(ruler, self.viewpoint, self._own, self._still)
        self._chances = CheatChances(spotter, ruler.layout.seats) if spotter else None
        self._fans_lately: list[tuple[float, Box]] = []
        self._visits: set[tuple[str, str]] = set()
        self._present_at: dict[str, float] = {}
        self._empty: tuple[str, ...] = ()
        self._t, self._quick_at = 0.0, -math.inf

    @property
    def has_a_quick_hand(self) -> bool:
        """So quick that a cheat could fall between two looks."""
        return self._t - self._quick_at < STAYS_QUICK

    @property
    def tracks(self) -> list[Track]:
        return self._tracker.tracks

    @property
    def onlookers(self) -> list[Hand]:
        return self._tracker.onlookers

    @property
    def fans(self) -> list[Box]:
        return self._own.fans

    def update(
        self, t: float, sight: Sight
    ) -> list[CardDrawn | CardTaken | HandDown | CheatChance | CardGone | CardLanded]:
        tracks = self._tracker.update(t, sight)
        self._still.update(t, sight)
        self._own.update(t, sight, tracks)
        self._grips.update(t, sight, tracks)
        free = [it for it in tracks if not self._own.held_by(it)]
        self._t = t
        if self._chances and any(map(self._is_quick, free)):
            self._quick_at = t
        gone: list[CardGone | CardLanded] = [*self._carried.update(t, tracks), *self._landed(t, sight)]
        return [
            *(self.pile_visits.update(t, tracks) if self._ruler.layout.has_piles else []),
            *(HandDown(t, seat) for seat in dict.fromkeys(it.seat for it in free if self._is_down(t, it))),
            *(self._chances.update(t, self.signs.update(t, sight, tracks), gone) if self._chances else []),
            *gone,
        ]

    def finish(self) -> list[CheatChance]:
        return self._chances.finish() if self._chances else []

    def new_visits(self, t: float) -> list[Visit]:
        """Of a hand to another player's place."""
        before, self._visits, layout = self._visits, set(), self._ruler.layout
        for track in self.tracks:
            host, clearly = layout.seat_at(track.hand.grip)
            at_seat = clearly > 0.4 and self._ruler.between(track.hand.grip, layout.seats[host]) < AT_A_SEAT
            if track.in_sight and track.seat != host and at_seat:
                self._visits.add((track.seat, host))
        return [Visit(t, *pair) for pair in sorted(self._visits - before)]

    def empty_seats(self, t: float) -> list[SeatsEmpty]:
        """If they have changed."""
        layout = self._ruler.layout
        present = [it.seat for it in self.tracks if it.in_sight]
        present += [layout.seat_at(box_centre(box))[0] for at, box in self._fans_lately if at == t]
        self._present_at = {
            seat: t if seat in present else self._present_at.get(seat, t) for seat in layout.seats
        }
        before, self._empty = (
            self._empty,
            tuple(it for it, at in self._present_at.items() if t - at > EMPTY_AFTER),
        )
        return [SeatsEmpty(t, self._empty)] if self._empty != before else []

    def _is_quick(self, track: Track) -> bool:
        grip = track.hand.grip
        is_quick = track.in_sight and math.hypot(*track.velocity) > QUICK * self._ruler.length_at(grip)
        return is_quick and self._ruler.to_piles(grip) > OFF_THE_PILES

    def _is_down(self, t: float, track: Track) -> bool:
        edge = self._carried.past_edge(track.hand.grip)
        if track.in_sight:
            return edge > DOWN_FROM or track.hand.below > 0.6
        return t - track.last_seen < DOWN_FOR and edge > LOST_DOWN_FROM

    def _landed(self, t: float, sight: Sight) -> list[CardLanded]:
        ruler, landed = self._ruler, []
        self._fans_lately = [it for it in self._fans_lately if t - it[0] < LATELY]
        self._fans_lately += [(t, it.box) for it in sight.fans]
        # Seen edge-on, only its hand tells where a fan is.
        self._fans_lately += [(t, it.box) for it in self.tracks if it.in_sight and self._own.held_by(it)]
        below = [
            Spotted(box_centre(it.box), card_length(it.corners), it.tint, it.box)
            for it in sight.cards
            if self._lies_below(it, sight)
        ]
        for card in self._floor.update(t, below, [it.hand.grip for it in self.tracks if it.in_sight]):
            if self._past.was_there(card.box):
                continue
            laps = tuple(seat for seat in ruler.layout.seats if self.viewpoint.on_lap(card.place, seat))
            reach = BY_A_FAN * ruler.length_at(card.place)
            by_a_fan = any(box_gap(box, card.place) < reach for _, box in self._fans_lately)
            seats = laps or ruler.seats_near(card.place)
            landed.append(CardLanded(t, card.since, seats, bool(laps), by_a_fan))
        return landed

    def _lies_below(self, card: Card, sight: Sight) -> bool:
        """By the part that shows, as the table's edge may hide the rest."""
        middle = box_centre(card.box)
        reach = 0.15 * self._ruler.length_at(middle)
        held = [it.box for it in sight.hands] + [it.box for it in sight.fans if self._own.is_own(it)]
        return (
            card.score > SURE_BELOW
            and self._ruler.depth(middle) < -0.05
            and all(box_gap(box, middle) > reach for box in held)
        )
