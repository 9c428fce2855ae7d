"""Watches the discard pile, and reads its top card once it has come to rest."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.observations import Reading
from vision.cards.face_reader import Face, FaceReader
from vision.hands.tracker import Track
from vision.images.geometry import Box, Picture, Points, box_around, quad_area, quad_overlap
from vision.images.pixels import scaled
from vision.networks.detector import Card, Detector
from vision.table.layout import distance
from vision.table.motion import Motion, grown
from vision.zones.second_card import LENGTH, second_card

LOOKS = ((80, True), (56, True), (104, False), (40, True))
"""A card's length in pixels, and whether the pile is stretched as if seen from above.

The same look would fail the same way. On a white cloth only the smallest sees a white card whole, and the
others take its picture for the card. One is not stretched, as a table's corners may be marked askew.
"""
SPREAD, AROUND = 0.95, 1.4
"""Card lengths from the pile's place: to the middle of a card on it, and to the edge of a look."""
SMALLEST, LARGEST = 0.35, 2.0
"""In card lengths squared. Less is a mug, or a drawing on a card; more is a book that covers the pile."""
SURE_UNREAD = 0.6
"""The detector's score from which a thing with no known face is a card. A mug on the pile gets less."""
PATIENCE = 1.5
"""Seconds after which a hand that rests on the pile, or a card that cannot be read, is taken as it is."""
AS_IT_IS = np.eye(2)


@dataclass(frozen=True)
class Change:
    top: Reading | None
    same_face: bool
    since: float
    """When the pile came to rest, which may be a while before it could be read."""
    uncovered: bool = False


@dataclass(frozen=True, eq=False)
class _View:
    t: float
    picture: Picture
    """Of the pile's surroundings."""
    hands_off: float
    """Card lengths to the nearest hand."""
    is_known: bool
    """Nothing has moved since the top card was read."""


class PileWatcher:
    def __init__(
        self,
        detector: Detector,
        reader: FaceReader,
        place: Points,
        card_length: float,
        stretch: Points = AS_IT_IS,
    ) -> None:
        """`stretch` undoes the camera's slant, under which a card on a pile is often not made out."""
        self._stretch = stretch
        self.top: Face | None = None
        self._before: Face | None = None
        self._detector, self._reader, self._place, self._length = detector, reader, place, card_length
        self._first = True
        self._stirred: float | None = 0.0
        """When the pile last moved, or None once it has been read since."""
        self._next_look, self._looks = 0.0, 0
        self._made_out: Face | None = None
        """Since the pile last moved. It is not gone because the next look misses it."""
        self._corner = np.maximum(place - AROUND * card_length, 0).astype(int)
        self._views: deque[_View] = deque(maxlen=40)
        self._clear: Picture | None = None
        """The pile when last nothing was near it."""
        self._changes = 0
        """Of the top card, since then."""
        self._under: deque[Face] = deque(maxlen=3)
        self.changed_at = 0.0

    @property
    def at_rest(self) -> bool:
        return self._stirred is None

    @property
    def clear(self) -> bool:
        """At rest, and with no hand near."""
        return self.at_rest and self._views[-1].hands_off > 1.1

    def _zone(self, radius: float) -> Box:
        return grown(box_around(self._place[None]), radius * self._length)

    def update(
        self, t: float, picture: Picture, motion: Motion, tracks: list[Track], is_bare: Callable[[Box], bool]
    ) -> Change | None:
        (x0, y0), (x1, y1) = self._corner, (self._place + AROUND * self._length).astype(int)
        gaps = [hand.gap_to(self._place) / self._length for hand in tracks if t - hand.last_seen < 0.25]
        moves = not self._first and motion.share(self._zone(0.6)) > 0.02
        view = _View(t, picture[y0:y1, x0:x1].copy(), min(gaps, default=9), self.at_rest and not moves)
        self._views.append(view)
        if moves:
            self._stirred, self._next_look, self._looks, self._made_out = t, t, 0, None
            return None
        if self._stirred is None or t < self._next_look:
            return None
        waited = t - self._stirred >= PATIENCE
        covered = view.hands_off < 0.4
        if covered and not waited:
            return None
        top = self._made_out = self._read(view) or self._made_out
        emptied = top is None and not covered and self._looks > 1 and is_bare(self._zone(0.45))
        if (top is None or top.reading.face is None) and (covered or not waited) and not emptied:
            # Unseen is not gone: look again.
            self._next_look = t + (1.0 if waited else 0.5 if self._looks >= len(LOOKS) else 0)
            return None
        before, first, since = self.top, self._first, self._stirred
        if top and before and _is_in_doubt_only(top, before):
            top = before
        self.top, self._first, self._stirred = top, False, None
        if not first and (top is before or (top and before and _same_card(top, before))):
            return None
        self.changed_at = t
        if top is None or before is None:
            self._clear = None
            self._under.clear()
            return Change(top.reading if top else None, False, since)
        if uncovered := bool(self._under) and _same_card(top, self._under[-1]):
            self._under.pop()
        else:
            self._under.append(before)
        self._changes += 1
        self._before = before
        return Change(top.reading, _reads_as(top, before), since, uncovered)

    def between(self, start: float, end: float) -> Reading | None:
        """A card that was on top only from `start` to `end`, too briefly for the pile to come to rest."""
        views = sorted(
            (view for view in self._views if start < view.t < end), key=lambda view: -view.hands_off
        )
        self._clear, unread = None, None
        for view in views[:3]:
            face = None if view.is_known else self._read(view)
            if face and not any(known and _same_card(face, known) for known in (self._before, self.top)):
                if face.reading.face and face.reading != (self._before and self._before.reading):
                    return face.reading
                unread = Reading(None, face.reading.maybe or (unread.maybe if unread else ()))
        return unread

    def two_were_laid(self, motion: Motion) -> bool:
        """True once, at the first clear view after a change that brought a second card."""
        if not self.clear or motion.share(self._zone(1.2)) > 0 or self.top is None:
            return False
        before, changes, scale = self._clear, self._changes, LENGTH / self._length
        self._clear, self._changes = scaled(self._views[-1].picture, scale), 0
        if before is None or self._before is None or changes != 1 or self.top.look is None:
            return False
        if quad_area(self.top.corners) < 0.88 * quad_area(self._before.corners):
            return False  # its outline fell short, and its own rim would pass for a second card
        corners = (self.top.corners - self._corner).astype(np.float32)
        if not second_card(before, self._clear, corners * scale - 0.5):
            return False
        # A second reading starts from the first, and so mends an outline that is a little off.
        again = self._reader.read(self._views[-1].picture, corners)
        return second_card(before, self._clear, again.corners * scale - 0.5)

    def _read(self, view: _View) -> Face | None:
        """The card on top is the one that shows all of its face."""

        def promise(card: Card) -> float:
            return card.score + card.uncovered

        pixels, from_above = LOOKS[self._looks % len(LOOKS)]
        self._looks += 1
        stretch = self._stretch if from_above else AS_IT_IS
        length = self._length * float(np.sqrt(np.linalg.det(stretch)))
        place = np.full(2, AROUND * length)
        shift = np.rint(place - stretch @ (self._place - self._corner))
        picture = cv2.warpAffine(
            view.picture,
            np.c_[stretch, shift],
            (round(2 * AROUND * length),) * 2,
            flags=cv2.INTER_CUBIC,
            borderMode=cv2.BORDER_REPLICATE,
        )
        sight = self._detector.find(picture, pixels / length)
        cards = [card for card in sight.cards if distance(card.centre, place) < SPREAD * length]
        cards = [card for card in cards if SMALLEST < quad_area(card.corners) / length**2 < LARGEST]
        faces: list[Face] = []
        for card in sorted(cards, key=promise, reverse=True)[:3]:
            faces.append(self._reader.read(picture, card.corners, thorough=not faces))
            if faces[-1].reading.face and faces[-1].covered < 0.05:
                break
        if not any(face.reading.face for face in faces) and all(card.score < SURE_UNREAD for card in cards):
            return None
        top = max(faces, key=lambda face: face.likeness - face.covered)
        corners = (top.corners - shift) @ np.linalg.inv(stretch).T + self._corner
        return replace(top, corners=corners.astype(np.float32))


def _same_card(a: Face, b: Face) -> bool:
    return a.look == b.look and _same_place(a, b)


def _same_place(a: Face, b: Face) -> bool:
    return quad_overlap(a.corners, b.corners) > 0.88


def _is_in_doubt_only(new: Face, old: Face) -> bool:
    """The same card, read less surely this time."""
    return new.reading.maybe == (old.reading.face,) and _same_place(new, old)


def _reads_as(new: Face, old: Face) -> bool:
    """A doubtful card is booked by a guess, and its twin must not pass for a better look at it."""
    if old.reading.face is None and new.reading.face in old.reading.maybe:
        return not _same_place(new, old)
    return new.reading.face == old.reading.face
