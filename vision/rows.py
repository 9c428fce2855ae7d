"""Keeps track of the cards that lie face up before the players. Unseen is not gone."""

from dataclasses import dataclass, field

import numpy as np

from referee.deck import BACK
from referee.observations import Row
from vision.cloth import Cloth
from vision.detector import Card, Detector, Sight
from vision.faces import FaceReader
from vision.geometry import (
    Box,
    Picture,
    Points,
    box_around,
    box_corners,
    box_gap,
    card_length,
    quad_area,
    quad_overlap,
    shared_quad_area,
)
from vision.layout import Ruler
from vision.motion import Motion, grown, relit
from vision.pictures import difference
from vision.strips import Laid, StripReader
from vision.tracks import Track

CARD_PIXELS = 64, 92
"""A card's length in the close look, and in one more if that finds none."""
DIFFERS = 24
"""Levels, in good light, by which a part of the table has to change to be read again."""
HELD = 0.36
"""Card lengths from a hand's box to the middle of a card that is in that hand."""
OFF_THE_PILES, WIDTH = 0.85, 0.68
SEARCH_EVERY, SECOND_LOOK, FORGOTTEN_AFTER = 0.25, 0.4, 15.0


@dataclass(eq=False)
class Known:
    card: Laid
    hidden_since: float | None = None
    seen_twice: bool = False
    touched: dict[str, float] = field(default_factory=dict)
    """When each seat's hand was last at it."""


class Rows:
    def __init__(self, detector: Detector, reader: FaceReader, ruler: Ruler, motion: Motion) -> None:
        self._motion = motion
        self.known: list[Known] = []
        self._detector, self._reader, self._strips, self._ruler = detector, reader, StripReader(reader), ruler
        self._read: Picture | None = None
        """Each part of the small picture as it was when last read."""
        self._differs: Picture = np.zeros((1, 1), bool)
        self._hands: list[tuple[float, str | None, Box]] = []
        """Of the last seconds."""
        self._moving: list[Box] = []
        self._searched = 0.0
        self._second_looks: list[tuple[float, Points]] = []
        self.rows: tuple[Row, ...] = ()

    def update(self, t: float, picture: Picture, sight: Sight, tracks: list[Track]) -> bool:
        """True if a row has changed or was read again."""
        motion, first = self._motion, self._read is None
        self._read = motion.small.copy() if self._read is None else relit(self._read, motion.small)
        self._differs = difference(motion.small, self._read) > DIFFERS * min(
            float(motion.small.mean()) / 110, 1
        )
        if first:
            self._second_looks = [(t, card.corners) for card in sight.cards if self._may_lie(card.corners, 0)]
        self._hands = [hand for hand in self._hands if t - hand[0] < 4]
        self._hands += [(t, track.owner, track.box) for track in tracks if track.in_sight]
        # A row of orange cards can pass for a hand. Whether a motionless one holds a card, its face tells.
        earlier = {box for at, _, box in self._hands if 0.3 < t - at < 0.7}
        self._moving = [box for at, _, box in self._hands if at == t and box not in earlier]
        places = [it.card.corners for it in self.known]
        places += [card.corners for card in sight.cards if self._may_lie(card.corners, HELD)]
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
            and self._gap(quad, self._moving) > 0.2
        ]
        # One part a frame: the others are still due at the next.
        if due:
            group = next(group for group in self._groups(places) if any(places[i] is due[0] for i in group))
            self._look(t, picture, [places[index] for index in group])
        self.known = [it for it in self.known if t - (it.hidden_since or t) < FORGOTTEN_AFTER]
        self.rows, before = self._rows(), self.rows
        return bool(due) or self.rows != before

    def _unsighted(self, places: list[Points]) -> list[Points]:
        """New things at rest on the table, of a row's size. The quick look misses many a tight row."""
        ruler, things = self._ruler, []
        for box in (
            Cloth(ruler.layout, self._motion.small).things(self._differs)
            if self._differs.mean() > 0.001
            else []
        ):
            quad = box_corners(box)
            centre = quad.mean(axis=0)
            sides = np.ptp(quad, axis=0) / ruler.length_at(centre)
            fits = sides.min() > 0.6 and sides.max() < 3.5 and ruler.to_piles(centre) > OFF_THE_PILES
            if (
                fits
                and self._gap(quad, self._moving) > HELD
                and not any(shared_quad_area(quad, it) for it in places)
            ):
                things.append(quad)
        return things

    def in_plain_view(self) -> list[Points]:
        """The outlines of the rows that nothing has come over. A card or two may be held ones."""
        sure = [it.card.corners for it in self.known if self._is_sure(it)]
        return [sure[index] for group in self._groups(sure) if len(group) > 2 for index in group]

    def _is_sure(self, known: Known) -> bool:
        return known.hidden_since is None and not self._stirred(known.card.corners)

    def _stirred(self, quad: Points) -> bool:
        part = self._differs[self._motion.part(box_around(quad))]
        return bool(part.size and part.mean() > 0.1)

    def _gap(self, quad: Points, hands: list[Box]) -> float:
        centre = quad.mean(axis=0)
        return min((box_gap(box, centre) for box in hands), default=np.inf) / self._ruler.length_at(centre)

    def _may_lie(self, quad: Points, held: float) -> bool:
        ruler, centre = self._ruler, quad.mean(axis=0)
        return (
            ruler.depth(centre) > 0.2
            and ruler.to_piles(centre) > OFF_THE_PILES
            and 0.65 < card_length(quad) / ruler.length_at(centre) < 1.4
            and self._gap(quad, self._moving) > held
        )

    def _groups(self, quads: list[Points]) -> list[list[int]]:
        """The cards that overlap, or lie side by side."""
        wide = [quad + (quad - quad.mean(axis=0)) * 0.22 for quad in quads]
        groups: list[list[int]] = []
        for index, quad in enumerate(wide):
            touching = [it for it in groups if any(shared_quad_area(quad, wide[other]) for other in it)]
            groups = [it for it in groups if it not in touching]
            groups.append([index, *(other for it in touching for other in it)])
        return groups

    def _look(self, t: float, picture: Picture, places: list[Points]) -> None:
        old = [it for it in self.known if any(it.card.corners is quad for quad in places)]
        others = [it.card for it in self.known if it not in old]
        found = self._find(t, picture, places, [it.card for it in reversed(old)], others)
        assert self._read is not None
        around = grown(box_around(np.concatenate(places)), 0.3 * self._ruler.length)
        stirred, near_motion = any(map(self._stirred, places)), self._motion.share(around) > 0.01
        for quad in places + [card.corners for card in found]:
            part = self._motion.part(box_around(quad))
            self._read[part], self._differs[part] = self._motion.small[part], False
        new, again = [], []
        for card in found:
            same = [
                it for it in old if it not in again and quad_overlap(card.corners, it.card.corners) > 0.68
            ]
            if same:
                again.append(max(same, key=lambda it: quad_overlap(card.corners, it.card.corners)))
                again[-1].card, again[-1].hidden_since, again[-1].seen_twice = card, None, True
            elif self._may_lie(card.corners, 0.15):
                new.append(Known(card, touched=self._touched(card)))
        missing = [it for it in old if it not in again]
        self._second_looks = [it for it in self._second_looks if not any(it[1] is quad for quad in places)]
        # The first look after a change is often past the hand that made it, or through its blur.
        if new or (stirred and near_motion) or any(it.hidden_since is None for it in missing):
            self._second_looks.append((t + SECOND_LOOK, (found[0].corners if found else places[0]).copy()))
        cloth = Cloth(self._ruler.layout, self._motion.small) if missing else None
        for it in missing:
            # A passing sleeve can have the table's colour, so the place has to be bare twice.
            bare = cloth and cloth.is_bare(it.card.corners, [card.corners for card in found])
            gone = (bare and it.hidden_since is not None) or not it.seen_twice
            it.hidden_since = it.hidden_since or t
            if gone and self._gap(it.card.corners, self._moving) > (0.3 if bare else 0.8):
                self.known.remove(it)
        for it in new:
            self._forget_its_old_place(t, it.card)
        self.known += reversed(new)

    def _find(
        self, t: float, picture: Picture, places: list[Points], old: list[Laid], others: list[Laid]
    ) -> list[Laid]:
        corners = np.concatenate(places)
        length = self._ruler.length_at(corners.mean(axis=0))
        for pixels in CARD_PIXELS:
            sight = self._detector.find(picture, pixels / length, grown(box_around(corners), 0.5 * length))
            if any(card.score > 0.5 for card in sight.cards):
                break
        found: list[Laid] = []
        unread = 0
        for card in sorted(sight.cards, key=lambda card: -card.score - card.uncovered):
            here = any(shared_quad_area(card.corners, quad) > 0.3 * length**2 * 0.7 for quad in places)
            if not here or unread > 1 or _explained(card.corners, others + found):
                continue
            if top := self._top_card(t, picture, card, others + found, not (found or old or unread)):
                found += [top, *self._strips.beside(picture, top, others + found)]
            else:
                unread += 1
        # A hand or a fan may hide the top card, and not those under it.
        for laid in old:
            if not _explained(laid.corners, found) and self._strips.still_there(picture, laid, found):
                found += [laid, *self._strips.beside(picture, laid, others + found)]
        return found

    def _top_card(self, t: float, picture: Picture, card: Card, over: list[Laid], alone: bool) -> Laid | None:
        """`alone` says that nothing else of its row has been read."""
        if not self._may_lie(card.corners, HELD):
            return None
        face = self._reader.read(picture, card.corners)
        # The detector can take a short row for one wide card, whose top card is then at one end.
        for end in _ends(card.corners, self._ruler.length_at(card.centre)) * alone:
            face = face if face.reading.face else self._reader.read(picture, end)
        lately = [box for at, _, box in self._hands if t - at < 1]
        # Fingers on a card with a hand this near are holding it.
        held = face.covered > 0.08 and self._gap(face.corners, lately) < 2 * HELD
        if face.look is None or face.reading.face in (None, BACK) or held or _explained(face.corners, over):
            return None
        return Laid(str(face.reading.face), face.corners, face.look)

    def _touched(self, card: Laid) -> dict[str, float]:
        reach = 0.6 * self._ruler.length_at(card.centre)
        return {seat: at for at, seat, box in self._hands if seat and box_gap(box, card.centre) < reach}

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
                )
            )
        return tuple(sorted(rows, key=lambda row: (row.seats, row.faces)))


def _along_the_row(cards: list[Laid]) -> list[Laid]:
    axis = np.ptp([card.centre for card in cards], axis=0).argmax() if cards else 0
    return sorted(cards, key=lambda card: float(card.centre[axis]))


def _ends(quad: Points, length: float) -> list[Points]:
    """A card across each end of `quad`, along those of its sides that are longer than a card is wide."""
    ends = []
    for turn in range(4):
        a, b, c, d = np.roll(quad, turn, axis=0)
        share = WIDTH * length / max(float(np.linalg.norm(d - a)), 1)
        if share < 0.85 and 0.65 < np.linalg.norm(b - a) / length < 1.3:
            ends.append(np.array([a, b, b + (c - b) * share, a + (d - a) * share], np.float32))
    return ends


def _explained(quad: Points, cards: list[Laid]) -> bool:
    shared = [shared_quad_area(quad, card.corners) / max(quad_area(quad), 1) for card in cards]
    return max(shared, default=0) > 0.8 or sum(shared) > 1.25
