"""Reads the cards of one row, and leaves out those that are in a hand."""

from copy import copy

import numpy as np

from referee.deck import BACK
from vision.cards.face_reader import FaceReader
from vision.cards.rank_strips import RankStrips
from vision.cards.strip_reader import PRINT_STEP, Laid, StripReader, printed
from vision.hands.tracker import Track
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_around,
    box_corners,
    box_gap,
    box_overlap,
    card_length,
    quad_area,
    quad_overlap,
    shared_quad_area,
    straighten,
)
from vision.networks.detector import Card, Detector
from vision.table.layout import Ruler
from vision.table.motion import grown
from vision.zones.row_memory import RowMemory

CARD_PIXELS = 64, 92
"""A card's length in the close look, and in one more if that finds nothing there."""
SURE = 0.5
HELD = 0.36
"""Card lengths from a hand's box to the middle of a card that is in that hand."""
CORNER_COVERED = 0.7
"""The share of a card's corners in sight, below which one is surely covered."""
STILL = 0.85
"""The overlap of a hand's box with an earlier one, from which it has not moved."""
GLANCE_PIXELS, LEAST_PRINT = 32, 0.15
"""A card's length in a glance, and the share of one card that has to be print. UNO's have 0.8."""
SAME_PLACE = 0.8
OFF_THE_PILES, WIDTH = 0.85, 0.68


class RowReader:
    def __init__(self, detector: Detector, reader: FaceReader, ruler: Ruler) -> None:
        self._detector, self._reader, self._ruler = detector, reader, ruler
        self._strips = RankStrips(reader.ranks) if reader.ranks else StripReader(reader)
        self._hands: list[tuple[float, str, Box]] = []
        """Of the last seconds."""
        self._memory = RowMemory()
        self._moving: list[Box] = []
        self._fans: list[Box] = []
        self._mirror = copy(reader.mirror)

    def follow(self, t: float, tracks: list[Track], fans: list[Box]) -> None:
        # A copy, as the pile is read meanwhile. Nor does a half-hidden card cast doubt on the camera.
        self._fans, self._mirror = fans, copy(self._reader.mirror)
        self._hands = [hand for hand in self._hands if t - hand[0] < 4]
        self._hands += [(t, track.seat, track.box) for track in tracks if track.in_sight]
        # A row of orange cards can pass for a hand. Whether a motionless one holds a card, its face tells.
        earlier = [box for at, _, box in self._hands if 0.3 < t - at < 0.7]
        self._moving = [
            box
            for at, _, box in self._hands
            if at == t and all(box_overlap(box, old) < STILL for old in earlier)
        ]

    def hand_gap(self, quad: Points) -> float:
        """Card lengths to the nearest hand that moves."""
        return self._gap(quad, self._moving)

    def _gap(self, quad: Points, hands: list[Box]) -> float:
        centre = quad.mean(axis=0)
        return min((box_gap(box, centre) for box in hands), default=np.inf) / self._ruler.length_at(centre)

    def may_lie(self, quad: Points, held: float) -> bool:
        ruler, centre = self._ruler, quad.mean(axis=0)
        return (
            ruler.depth(centre) > 0.2
            and ruler.to_piles(centre) > OFF_THE_PILES
            and 0.65 < card_length(quad) / ruler.length_at(centre) < 1.4
            and self.hand_gap(quad) > held
            and self._gap(quad, self._fans) > 0
        )

    def is_beside_a_fan(self, quad: Points) -> bool:
        return self._gap(quad, self._fans) < HELD

    def touched(self, card: Laid) -> dict[str, float]:
        reach = 0.6 * self._ruler.length_at(card.centre)
        return {seat: at for at, seat, box in self._hands if box_gap(box, card.centre) < reach}

    def read(
        self, t: float, picture: Picture, places: list[Points], old: list[Laid], others: list[Laid]
    ) -> list[Laid]:
        """The cards at `places`, where the `old` ones lay. The `others` lie elsewhere."""
        if unchanged := self._memory.recall(picture, places, old):
            return unchanged
        corners = np.concatenate(places)
        length = self._ruler.length_at(corners.mean(axis=0))
        if not old and is_plain(picture, box_around(corners), length):
            return []
        for pixels in CARD_PIXELS:
            sight = self._detector.find(picture, pixels / length, grown(box_around(corners), 0.5 * length))
            in_the_way = [it.box for things in (sight.hands, sight.fans) for it in things if it.score > SURE]
            if any(it.score > SURE for it in sight.cards) or self._gap(corners, in_the_way) < HELD:
                break
        found: list[Laid] = []
        unread = 0
        for card in sorted(sight.cards, key=lambda card: -card.score - card.uncovered):
            here = any(shared_quad_area(card.corners, quad) > 0.3 * length**2 * 0.7 for quad in places)
            if not here or unread > 1 or _explained(card.corners, others + found):
                continue
            same = (it for it in old if quad_overlap(it.corners, card.corners) > SAME_PLACE)
            top = next((it for it in same if self._strips.still_there(picture, it, found, old)), None)
            if top:
                row = self._row_from(picture, top, others + found, old)
            else:
                row = self._new_row(t, picture, card, others + found, old, not (found or old or unread))
            found += row
            unread += not row
        # A hand or a fan may hide the top card, and not those under it.
        for laid in old:
            replaced = _explained(laid.corners, [it for it in found if it is laid or it not in old])
            if not replaced and self._strips.still_there(picture, laid, found, old):
                found += self._row_from(picture, laid, others + found, old)
        # One read may be wrong, and would stay so for as long as nothing moves.
        if found and not unread and sorted(it.face for it in found) == sorted(it.face for it in old):
            self._memory.keep(picture, found, length)
        return found

    def _row_from(self, picture: Picture, card: Laid, known: list[Laid], old: list[Laid]) -> list[Laid]:
        return [card, *self._strips.beside(picture, card, known, old, self._fans)]

    def _new_row(
        self, t: float, picture: Picture, card: Card, over: list[Laid], old: list[Laid], alone: bool
    ) -> list[Laid]:
        """From a `card` that has to be read. `alone` says that nothing else of its row has been."""
        lately = [box for at, _, box in self._hands if t - at < 1]
        # Fingers on a card with a hand this near are holding it.
        at_a_hand = self._gap(card.corners, lately) < 2 * HELD
        if not self.may_lie(card.corners, HELD) or (at_a_hand and card.uncovered < CORNER_COVERED):
            return []
        face = self._reader.read(picture, card.corners, self._mirror, thorough=alone)
        # The detector can take a short row for one wide card, whose top card is then at one end.
        for end in _ends(card.corners, self._ruler.length_at(card.centre)) * alone:
            face = face if face.reading.face else self._reader.read(picture, end, self._mirror)
        if face.look is None or face.reading.face in (None, BACK) or _explained(face.corners, over):
            return []
        laid, gap = Laid(str(face.reading.face), face.corners, face.look), self._gap(face.corners, lately)
        if face.covered <= 0.08 or gap >= 2 * HELD:
            return self._row_from(picture, laid, over, old)
        if gap <= HELD or not self._strips.still_there(picture, laid, over):
            return []
        # It may be held, unless it is another card that covers it.
        row = self._row_from(picture, laid, over, old)
        return row if any(quad_overlap(it.corners, laid.corners) > 0.15 for it in row[1:]) else []


def is_plain(picture: Picture, box: Box, length: float) -> bool:
    """A sleeve, hair or a shadow that has come to rest is not worth a close look."""
    across, down = (max(round(it * GLANCE_PIXELS / length), 1) for it in np.subtract(box[2:], box[:2]))
    step = PRINT_STEP * min(float(picture[::32, ::32].mean()) / 100, 1)
    ink = printed(straighten(picture, box_corners(box), (across, down)), step)
    return bool(ink.sum() < LEAST_PRINT * WIDTH * GLANCE_PIXELS**2)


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
