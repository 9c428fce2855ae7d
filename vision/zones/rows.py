"""Keeps track of the cards that lie face up before the players. Unseen is not gone."""

from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.observations import Row
from vision.cards.face_reader import FaceReader
from vision.cards.strip_reader import Laid
from vision.hands.tracker import Track
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_around,
    box_corners,
    quad_overlap,
    shared_area,
    shared_quad_area,
)
from vision.images.pixels import difference
from vision.networks.detector import Detector, Sight
from vision.table.bare_table import BareTable
from vision.table.layout import Ruler
from vision.table.motion import Motion, grown, relit
from vision.zones.row_reader import HELD, OFF_THE_PILES, RowReader

DIFFERS = 24
"""Levels, in good light, by which a part of the table has to change to be read again."""
SEARCH_EVERY, SECOND_LOOK, LAST_LOOK, FORGOTTEN_AFTER = 0.25, 0.4, 1.6, 15.0
STAYS = 0.88
"""The overlap of two outlines of a card that has not moved."""


@dataclass(eq=False)
class Known:
    card: Laid
    hidden_since: float | None = None
    seen_twice: bool = False
    touched: dict[str, float] = field(default_factory=dict)
    """When each seat's hand was last at it."""


@dataclass(frozen=True, eq=False)
class _RowJob:
    t: float
    motion: Motion
    places: list[Points]
    old: list[Known]
    found: Future[list[Laid]]


class Rows:
    """A row can take longer to read than a frame lasts, so that is done beside the work on the next."""

    def __init__(self, detector: Detector, reader: FaceReader, ruler: Ruler, motion: Motion) -> None:
        self._motion = motion
        self.known: list[Known] = []
        self._reader, self._ruler = RowReader(detector, reader, ruler), ruler
        self._read: Picture | None = None
        """Each part of the small picture as it was when last read."""
        self._differs: Picture = np.zeros((1, 1), bool)
        self._searched = 0.0
        self._second_looks: list[tuple[float, Points]] = []
        self._at_a_hand: list[tuple[float, Laid]] = []
        self._worker = ThreadPoolExecutor(1, "rows")
        self._look: _RowJob | None = None
        self.rows: tuple[Row, ...] = ()

    @property
    def is_reading(self) -> bool:
        return self._look is not None

    def update(self, t: float, picture: Picture, sight: Sight, tracks: list[Track], fans: list[Box]) -> bool:
        """True if a row has changed or was read again."""
        look, self._look = self._look, None
        if look:
            self._take_in(look)
            self.rows = self._rows()
        motion, first = self._motion, self._read is None
        self._read = motion.small.copy() if self._read is None else relit(self._read, motion.small)
        light = min(sum(cv2.mean(motion.small)) / 3 / 110, 1)
        self._differs = difference(motion.small, self._read) > DIFFERS * light
        if first:
            self._second_looks = [
                (t, card.corners) for card in sight.cards if self._reader.may_lie(card.corners, 0)
            ]
        self._reader.follow(t, tracks, fans)
        places = [it.card.corners for it in self.known]
        places += [card.corners for card in sight.cards if self._reader.may_lie(card.corners, HELD)]
        if t >= self._searched + SEARCH_EVERY:
            self._searched = t
            places += self._unsighted(places)
        again = [quad for at, quad in self._second_looks if t >= at]
        places += again
        due = [
            quad
            for quad in places
            if (self._stirred(quad) or any(quad is it for it in again))
            and motion.share(box_around(quad)) < 0.06
            and self._reader.hand_gap(quad) > 0.2
        ]
        self.known = [it for it in self.known if t - (it.hidden_since or t) < FORGOTTEN_AFTER]
        # One part a frame: the others are still due at the next.
        if due:
            group = next(group for group in self._groups(places) if any(places[i] is due[0] for i in group))
            self._look = self._begin(t, picture, [places[index] for index in group])
        if look:
            return True
        self.rows, before = self._rows(), self.rows
        return self.rows != before

    def _unsighted(self, places: list[Points]) -> list[Points]:
        """New things at rest on the table, of a row's size. The quick look misses many a tight row."""
        if self._differs.mean() <= 0.001:
            return []
        ruler, things = self._ruler, []
        for box in BareTable(ruler.layout, self._motion.small).things(self._differs):
            quad = box_corners(box)
            centre = quad.mean(axis=0)
            sides = np.ptp(quad, axis=0) / ruler.length_at(centre)
            fits = sides.min() > 0.6 and sides.max() < 3.5 and ruler.to_piles(centre) > OFF_THE_PILES
            if (
                fits
                and self._reader.hand_gap(quad) > HELD
                and not any(shared_quad_area(quad, it) for it in places)
            ):
                things.append(quad)
        return things

    def in_plain_view(self) -> list[Points]:
        """The outlines of the open cards that no hand has come over."""
        return [
            it.card.corners
            for it in self.known
            if self._is_sure(it) or (it.seen_twice and self._reader.hand_gap(it.card.corners) > 1)
        ]

    def _is_sure(self, known: Known) -> bool:
        return known.hidden_since is None and not self._stirred(known.card.corners)

    def _stirred(self, quad: Points) -> bool:
        part = self._differs[self._motion.part(box_around(quad))]
        return bool(part.size and np.count_nonzero(part) > 0.1 * part.size)

    def _groups(self, quads: list[Points]) -> list[list[int]]:
        """The cards that overlap, or lie side by side."""
        wide = np.reshape(quads, (-1, 4, 2))
        wide = wide + (wide - wide.mean(axis=1, keepdims=True)) * 0.22
        boxes = np.hstack([wide.min(axis=1), wide.max(axis=1)]).tolist()

        def touch(a: int, b: int) -> bool:
            return bool(shared_area(boxes[a], boxes[b]) and shared_quad_area(wide[a], wide[b]))

        groups: list[list[int]] = []
        for index in range(len(wide)):
            touching = [it for it in groups if any(touch(index, other) for other in it)]
            groups = [it for it in groups if it not in touching]
            groups.append([index, *(other for it in touching for other in it)])
        return groups

    def _begin(self, t: float, picture: Picture, places: list[Points]) -> _RowJob:
        old = [it for it in self.known if any(it.card.corners is quad for quad in places)]
        others = [it.card for it in self.known if it not in old]
        cards = [it.card for it in reversed(old)]
        found = self._worker.submit(self._reader.read, t, picture, places, cards, others)
        return _RowJob(t, copy(self._motion), places, old, found)

    def _take_in(self, look: _RowJob) -> None:
        t, motion, places, old, found = look.t, look.motion, look.places, look.old, look.found.result()
        assert self._read is not None
        around = grown(box_around(np.concatenate(places)), 0.3 * self._ruler.length)
        stirred, near_motion = any(map(self._stirred, places)), motion.share(around) > 0.01
        for quad in places + [card.corners for card in found]:
            part = motion.part(box_around(quad))
            self._read[part], self._differs[part] = motion.small[part], False
        new, again = [], []
        for card in found:
            same = [
                it for it in old if it not in again and quad_overlap(card.corners, it.card.corners) > 0.68
            ]
            if same:
                again.append(max(same, key=lambda it: quad_overlap(card.corners, it.card.corners)))
                again[-1].card, again[-1].hidden_since, again[-1].seen_twice = card, None, True
            elif self._reader.may_lie(card.corners, 0.15) or self._stays_under_a_hand(t, card):
                new.append(Known(card, touched=self._reader.touched(card)))
        missing = [it for it in old if it not in again]
        self._second_looks = [it for it in self._second_looks if not any(it[1] is quad for quad in places)]
        # The first look after a change is often past the hand that made it, or through its blur.
        if new or (stirred and near_motion) or any(it.hidden_since is None for it in missing):
            place = found[0].corners if found else places[0]
            self._second_looks.append((t + SECOND_LOOK, place.copy()))
        if stirred and any(self._reader.touched(card) for card in found):
            # A hand was here, so a card may have come that its shadow still spoils.
            self._second_looks.append((t + LAST_LOOK, found[0].corners.copy()))
        cloth = BareTable(self._ruler.layout, motion.small) if missing else None
        all_hidden = not found and any(it.seen_twice for it in missing)
        for it in missing:
            # A passing sleeve can have the table's colour, so the place has to be bare twice.
            bare = cloth and cloth.is_bare(it.card.corners, [card.corners for card in found])
            gone = (bare and it.hidden_since is not None) or not (it.seen_twice or all_hidden)
            it.hidden_since = it.hidden_since or t
            if gone and self._reader.hand_gap(it.card.corners) > (0.3 if bare else 0.8):
                self.known.remove(it)
        for it in new:
            self._forget_its_old_place(t, it.card)
        self.known += reversed(new)

    def _stays_under_a_hand(self, t: float, card: Laid) -> bool:
        """A card that is held moves with the hand, and one on which the fingers only rest does not."""
        self._at_a_hand = [it for it in self._at_a_hand if t - it[0] < LAST_LOOK] + [(t, card)]
        return self._reader.may_lie(card.corners, -1) and any(
            t - at > SEARCH_EVERY and it.face == card.face and quad_overlap(it.corners, card.corners) > STAYS
            for at, it in self._at_a_hand
        )

    def _forget_its_old_place(self, t: float, card: Laid) -> None:
        """A card that turns up while its twin's row at that seat is out of sight is that twin, shifted."""
        seat = self._ruler.layout.seat_at(card.centre)[0]
        for group in self._groups([it.card.corners for it in self.known]):
            row = [self.known[index] for index in group]
            twins = [
                it
                for it in row
                if (it.card.face, self._ruler.layout.seat_at(it.card.centre)[0]) == (card.face, seat)
            ]
            if twins and not any(map(self._is_sure, row)):
                self.known.remove(twins[0])
                # If it was only covered, it is found again.
                self._second_looks.append((t + 3 * SECOND_LOOK, twins[0].card.corners))
                return

    def _rows(self) -> tuple[Row, ...]:
        rows = []
        for group in self._groups([it.card.corners for it in self.known]):
            cards = [self.known[index] for index in group]
            touched = sorted((at, seat) for it in cards for seat, at in it.touched.items())
            rows.append(
                Row(
                    tuple(card.face for card in _along_the_row([it.card for it in cards])),
                    self._ruler.seats_near(np.mean([it.card.centre for it in cards], axis=0)),
                    all(self._is_sure(it) for it in cards),
                    {seat: at for at, seat in touched},
                    any(self._reader.is_beside_a_fan(it.card.corners) for it in cards),
                )
            )
        return tuple(sorted(rows, key=lambda row: (row.seats, row.faces)))


def _along_the_row(cards: list[Laid]) -> list[Laid]:
    axis = np.ptp([card.centre for card in cards], axis=0).argmax() if cards else 0
    return sorted(cards, key=lambda card: float(card.centre[axis]))
