"""The whole of vision: frames in, observations out."""

from collections import deque
from dataclasses import replace
from itertools import pairwise

import numpy as np

from referee.observations import (
    CardDrawn,
    CardLanded,
    HandDown,
    Observation,
    PileSeen,
    RowsSeen,
    TwoCardsLaid,
    Visit,
)
from vision.cards.face_reader import FaceReader
from vision.hands.carried_cards import Trips
from vision.hands.own_cards import Holdings
from vision.hands.pile_visits import Reach, Reaches
from vision.hands.tracker import Track, Tracker
from vision.images.geometry import Box, Picture, Points, box_around, box_corners, card_length
from vision.images.pixels import halved
from vision.networks.detector import Detector, Sight
from vision.sources.open_source import Frame
from vision.table.bare_table import Cloth
from vision.table.card_size import measure_cards
from vision.table.idle_skip import Doze
from vision.table.layout import Layout, Ruler, distance
from vision.table.motion import grown
from vision.table.motion_scanner import Scanner
from vision.table.stabiliser import Steadier
from vision.zones.discard_pile import Change, PileWatcher
from vision.zones.floor import Floor
from vision.zones.rows import Rows

REDUCED = 320
ON_THE_FLOOR = 0.8
"""A card beyond the edge that looks this much smaller is on the floor. A larger one is in a lap."""


class Eyes:
    def __init__(self, detector: Detector, reader: FaceReader, layout: Layout, rows: bool = False) -> None:
        """With `rows`, cards that lie open before the players are read too."""
        self.layout, self._reads_rows = layout, rows
        self.watch: Watch | None = None
        """Nothing can be watched until a card on a pile has shown how large cards are."""
        self.frame: Frame | None = None
        """The latest, with any knock against the camera undone."""
        # The quick detector misses a few more cheats, and reading rows takes the time that it saves.
        self._detector, self._reader, self._steadier = (
            detector.quick if rows else detector,
            reader,
            Steadier(),
        )
        self._doze, self._measure_at = Doze(), 0.0

    def hurry(self) -> None:
        """For a machine that cannot keep up, where dropped frames would cost more than the quick detector."""
        if self.watch:
            self.watch.scanner.detector = self._detector.quick

    def update(self, frame: Frame) -> list[Observation]:
        size = frame.picture.shape[1], frame.picture.shape[0]
        if size != self.layout.size:
            self.layout, self.watch, self._steadier = self.layout.fitted(size), None, Steadier()
        if self.watch and self.frame and self._doze.through(frame):
            self.frame = replace(frame, picture=self.frame.picture)
            return []
        reduced = halved(frame.picture, REDUCED)
        steadied = self._steadier.update(frame.t, frame.picture, reduced)
        reduced = reduced if steadied is frame.picture else halved(steadied, REDUCED)
        self.frame = frame = replace(frame, picture=steadied)
        if self.watch is None:
            if frame.t < self._measure_at:
                return []
            self._measure_at = frame.t + 1
            if not (length := measure_cards(self._detector, self.layout, frame.picture)):
                return []
            self.watch = Watch(self._detector, self._reader, Ruler(self.layout, length), self._reads_rows)
        return self.watch.update(frame.t, frame.picture, reduced)


class Watch:
    """The stages, for one view of one table."""

    def __init__(self, detector: Detector, reader: FaceReader, ruler: Ruler, rows: bool) -> None:
        self.ruler = ruler
        self.scanner = Scanner(detector, ruler.length_at)
        self.tracker = Tracker(ruler)
        self.pile = PileWatcher(detector, reader, ruler.layout.discard, ruler.length)
        self.rows = Rows(detector, reader, ruler, self.scanner.motion) if rows else None
        self._reaches = Reaches(ruler)
        self._stock_stirred: deque[float] = deque([0.0], maxlen=100)
        self._visits: set[tuple[str, str]] = set()
        self._holdings = Holdings(ruler)
        self._trips = Trips(ruler, self._holdings, self.tracker.arms)
        self._floor = Floor()
        self._last_play: Reach | None = None

    def update(self, t: float, picture: Picture, reduced: Picture) -> list[Observation]:
        sight, motion = self.scanner.update(picture, reduced), self.scanner.motion
        self.tracker.arms.update(motion.small)
        tracks = self.tracker.update(t, picture, sight)
        self._holdings.update(t, picture, sight, tracks)
        pile_changed = self.pile.changed_at if self.pile.at_rest else t
        draws = [
            replace(it, pile_changed=pile_changed) if isinstance(it, CardDrawn) else it
            for it in self._reaches.update(t, tracks)
        ]
        if self._may_be_drawing(tracks):
            self._stock_stirred.append(t)
        seen: list[Observation] = []
        change = self.pile.update(t, picture, motion, tracks, self._is_bare)
        if self.rows:
            visits = self._new_visits(t, tracks)
            # Each move is judged against the table as it lies then.
            if self.rows.update(t, picture, sight, tracks) or change or draws or visits:
                seen += [RowsSeen(t, self.rows.rows, self._stock_stirred[-1]), *visits]
        if change:
            seen += self._plays(t, change)
        elif self.rows and self.pile.at_rest and self.pile.top and (twin := self._reaches.claim_twin()):
            seen.append(PileSeen(t, self.pile.top.reading, twin.seat, same_face=True))
        if self.pile.two_were_laid(motion) and (play := self._last_play) and play.seat:
            seen.append(TwoCardsLaid(t, play.seat, play.began))
        seen += [*draws, *self._hands_down(t, tracks), *self._trips.update(t, picture, sight, tracks)]
        for card in self._floor.update(t, self._on_floor(sight, tracks)):
            seen.append(CardLanded(t, card.since, self.ruler.seats_near(card.place)))
        return seen

    def _may_be_drawing(self, tracks: list[Track]) -> bool:
        """Something moves at the stock, and it is not a hand or an arm that is seen to pass over it."""
        stock, length = self.ruler.layout.draw, self.ruler.length
        if self.scanner.motion.share(grown(box_around(stock[None]), 0.3 * length)) < 0.1:
            return False
        out = [it for it in tracks if it.in_sight and it.owner and self._is_out(it, it.owner)]
        return not out or any(
            it.gap_to(stock) < 0.6 * length and np.hypot(*it.velocity) < 4 * length for it in out
        )

    def _is_out(self, track: Track, seat: str) -> bool:
        layout = self.ruler.layout
        return distance(track.centre, layout.seats[seat]) > 0.65 * distance(layout.draw, layout.seats[seat])

    def _is_bare(self, box: Box) -> bool:
        return Cloth(self.ruler.layout, self.scanner.motion.small).is_bare(box_corners(box), [])

    def _new_visits(self, t: float, tracks: list[Track]) -> list[Visit]:
        before, self._visits = self._visits, set()
        for track in tracks:
            host, clearly = self.ruler.layout.seat_at(track.centre)
            at_seat = clearly > 0.4 and self.ruler.between(track.centre, self.ruler.layout.seats[host]) < 3
            if track.in_sight and track.owner and track.owner != host and at_seat:
                self._visits.add((track.owner, host))
        return [Visit(t, *pair) for pair in sorted(self._visits - before)]

    def _plays(self, t: float, change: Change) -> list[PileSeen]:
        reaches, seen = self._reaches.claim_discard(change.since), []
        # In a game with rows, a whole turn lies between two discards.
        for reach, following in pairwise(() if self.rows else reaches):
            top = self.pile.between(reach.turned, following.turned)
            # A hand that was lost and found again has two reaches, the first with no seat.
            if top and (reach.seat or top != change.top):
                seen.append(PileSeen(t, top, reach.seat, brought=True))
        # The hand that brings a card to the discard pile is next to the stock, and draws nothing.
        set_out = reaches[-1].began - 0.2 if reaches else t
        stirred = max((at for at in self._stock_stirred if at <= set_out), default=t)
        pile = PileSeen(
            t, change.top, same_face=change.same_face, uncovered=change.uncovered, stock_stirred=stirred
        )
        if not reaches:
            self._last_play = None
            return [pile]
        last = reaches[-1]
        self._last_play = last if last.brought else None
        return [*seen, replace(pile, seat=last.seat, brought=last.brought, came_empty=last.came_empty)]

    def _hands_down(self, t: float, tracks: list[Track]) -> list[HandDown]:
        seats = {
            track.seat
            for track in tracks
            if t - track.last_seen < 2 and self.ruler.depth(track.centre) < (-0.4 if track.in_sight else 0.2)
        }
        return [HandDown(t, seat) for seat in self.ruler.layout.seats if seat in seats]

    def _on_floor(self, sight: Sight, tracks: list[Track]) -> list[tuple[Points, float]]:
        ruler, hands = self.ruler, [track for track in tracks if track.in_sight]
        return [
            (card.centre, length)
            for card in sight.cards
            if ruler.depth(card.centre) < -0.1
            and (length := card_length(card.corners)) < ON_THE_FLOOR * ruler.length_at(card.centre)
            and all(hand.gap_to(card.centre) > 0.3 * length for hand in hands)
        ]
