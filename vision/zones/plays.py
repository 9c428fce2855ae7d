"""Joins each change of the discard pile with the hand that made it."""

import math
from collections import defaultdict, deque
from dataclasses import replace
from itertools import pairwise

import numpy as np

from referee.observations import CardDrawn, Observation, PileSeen, Reading, TwoCardsLaid
from vision.cards.face_reader import FaceReader
from vision.hands.people import People
from vision.hands.pile_visits import SLOW, PileVisit
from vision.images.geometry import Box, Picture, box_around, box_corners
from vision.networks.detector import Detector
from vision.table.bare_table import BareTable
from vision.table.layout import Ruler, distance
from vision.table.motion import Motion, grown
from vision.zones.discard_pile import Change, PileWatcher
from vision.zones.flight import seats_toward

SETS_OUT = 0.2
"""Seconds before a hand is near the piles, in which its shadow may be there."""
SET_DOWN_IN = 0.8
"""Seconds."""
LAST_PLAYS = 10
UNDER_AN_ARM = 1.2
"""Card lengths from the line between a hand and its seat."""


class Plays:
    def __init__(
        self, detector: Detector, reader: FaceReader, ruler: Ruler, motion: Motion, people: People, rows: bool
    ) -> None:
        stretch = people.viewpoint.stretch_at(ruler.layout.discard)
        self.pile = PileWatcher(detector, reader, ruler.layout.discard, ruler.length, stretch)
        self.stock_stirred: deque[float] = deque([0.0], maxlen=100)
        self._ruler, self._motion, self._people, self._rows = ruler, motion, people, rows
        self.cards_seen: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=LAST_PLAYS))
        """For each seat's last plays, whether the card showed on its way. A cheat's would show as often."""
        self._last_play: PileVisit | None = None
        self._unexplained = -math.inf
        """When a card last came with no hand to claim it. It may have been read just before it lay."""

    def update(self, t: float, picture: Picture) -> list[Observation]:
        pile, seen = self.pile, list[Observation]()
        if self._may_be_drawing():
            self.stock_stirred.append(t)
        if change := pile.update(t, picture, self._motion, self._people.tracks, self._is_bare):
            seen += self._explained(t, change)
        elif pile.at_rest and pile.top and (twin := self._people.pile_visits.claim_twin()):
            seen.append(replace(self._seen(t, pile.top.reading, twin), same_face=True, brought=False))
        if t - self._unexplained < SET_DOWN_IN:
            seen = [it for it in seen if not (isinstance(it, PileSeen) and it.same_face and not it.another)]
        if pile.two_were_laid(self._motion) and (play := self._last_play):
            seen.append(TwoCardsLaid(t, play.seat, play.began))
        return [*self._people.empty_seats(t), *seen]

    def in_context(self, drawn: CardDrawn) -> CardDrawn:
        stirred = self._stirred_before(drawn.began, drawn.t)
        return replace(drawn, pile_stirred=self._pile_stirred, stock_stirred=stirred)

    @property
    def _pile_stirred(self) -> float:
        return max(self.pile.hidden_at, self._people.pile_visits.idle_at)

    def _stirred_before(self, visit: float, t: float) -> float:
        return max((at for at in self.stock_stirred if at <= visit - SETS_OUT), default=t)

    def _may_be_drawing(self) -> bool:
        """Something moves at the stock, and it is not a hand or an arm that is seen to pass over it."""
        layout, length = self._ruler.layout, self._ruler.length
        if self._motion.share(grown(box_around(layout.draw[None]), 0.3 * length)) < 0.1:
            return False
        out = [
            it
            for it in self._people.tracks
            if it.in_sight
            and distance(it.hand.grip, layout.seats[it.seat])
            > 0.75 * distance(layout.draw, layout.seats[it.seat])
        ]
        return not out or any(
            distance(it.hand.grip, layout.draw) < 0.8 * length and math.hypot(*it.velocity) < SLOW * length
            for it in out
        )

    def _is_bare(self, box: Box) -> bool:
        """A bare arm can have the table's colour."""
        layout = self._ruler.layout
        hands = [it for it in self._people.tracks if it.in_sight]
        arms = (place for it in hands for place in np.linspace(it.centre, layout.seats[it.seat], 12))
        if any(distance(place, layout.discard) < UNDER_AN_ARM * self._ruler.length for place in arms):
            return False
        return BareTable(layout, self._motion.small).is_bare(box_corners(box), [])

    def _seen(self, t: float, top: Reading | None, visit: PileVisit | None) -> PileSeen:
        seen = PileSeen(t, top, stock_stirred=self.stock_stirred[-1], pile_stirred=self._pile_stirred)
        if visit is None:
            return seen
        # The hand that brings a card to the discard pile is next to the stock, and draws nothing.
        return replace(
            seen,
            seat=visit.seat,
            or_seats=visit.or_seats,
            brought=visit.brought,
            came_empty=visit.came_empty,
            stock_stirred=self._stirred_before(visit.began, t),
        )

    def _explained(self, t: float, change: Change) -> list[PileSeen]:
        visits, glimpses = self._people.pile_visits.claim_discard(change.since), []
        # In a game with rows, a whole turn lies between two discards.
        for visit, following in pairwise(() if self._rows else visits):
            if top := self.pile.between(visit.turned, following.turned):
                glimpses.append(replace(self._seen(t, top, visit), glimpsed=True))
        last = visits[-1] if visits else None
        seen = replace(
            self._seen(t, change.top, last),
            same_face=change.same_face,
            another=change.another,
            uncovered=change.uncovered,
            bare=change.bare,
        )
        if change.came_from is not None and change.another is not False and not change.uncovered:
            bringers = [last.seat] if last and last.brought else []
            seat, *others = dict.fromkeys([*seats_toward(self._ruler.layout, change.came_from), *bringers])
            seen = replace(
                seen, seat=seat, or_seats=tuple(others), tossed=True, brought=False, came_empty=False
            )
        elif last is None and change.top and not change.same_face:
            self._unexplained = t
        if seen.seat and seen.top and change.another and not (change.uncovered or change.same_face):
            self.cards_seen[seen.seat].append(seen.brought or seen.tossed)
            if last and not seen.tossed:
                self._people.honest_plays.played(last.track, last.turned)
        self._last_play = last if seen.brought else None
        return [*glimpses, seen]
