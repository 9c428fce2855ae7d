"""Watches the discard pile, and reads its top card once it has come to rest."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from referee.deck import BACK
from referee.observations import Reading
from vision.cards.face_reader import Face, FaceReader
from vision.hands.tracker import Track
from vision.images.geometry import Box, Picture, Points, box_around, box_gap, quad_area, quad_overlap
from vision.images.pixels import scaled
from vision.networks.detector import Detector
from vision.table.motion import Motion, grown
from vision.zones.flight import came_from
from vision.zones.same_card import has_other_print, is_another
from vision.zones.second_card import LENGTH, second_card
from vision.zones.top_card import AROUND, AS_IT_IS, LOOKS, SPREAD, WIDE, TopCard, same_print

PATIENCE = 1.5
"""Seconds after which a hand that rests on the pile, or a card that cannot be read, is taken as it is."""
ONE_MOVE_TAKES = 2.0
"""Seconds. While the pile is in motion or hidden for longer, a second card may come unseen."""
FLIES = 0.7
"""Seconds before the pile is at rest, in which a tossed card is on its way."""
BARE = 0.1
"""The share of a card that may be covered, for its print to be held against another's."""
LAYS_FROM, CLEAR = 0.6, 1.1
"""Card lengths from a hand: to a card that it may have laid, and to a pile that it leaves alone."""


@dataclass(frozen=True)
class Change:
    top: Reading | None
    same_face: bool
    since: float
    """When the pile came to rest, which may be a while before it could be read."""
    uncovered: bool = False
    another: bool | None = None
    bare: bool = False
    came_from: Points | None = None
    """The way back along its flight, if no hand came with it."""


@dataclass(frozen=True, eq=False)
class _View:
    t: float
    picture: Picture
    """Of the pile's surroundings."""
    hands_off: float
    """Card lengths to the nearest hand."""
    hands: list[Box]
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
        self.top: Face | None = None
        self._before: Face | None = None
        self._read_in: Picture | None = None
        """The pile's surroundings when its top card was read."""
        self._reader, self._place, self._length = reader, place, card_length
        self._first = True
        self._stirred: float | None = 0.0
        """When the pile last moved, or None once it has been read since."""
        self._stirred_beside = False
        self._next_look, self._looks = 0.0, 0
        self._made_out: Face | None = None
        """Since the pile last moved. It is not gone because the next look misses it."""
        self._corner = np.maximum(place - AROUND * card_length, 0).astype(int)
        self._top_card = TopCard(detector, reader, place - self._corner, card_length, stretch)
        self._views: deque[_View] = deque(maxlen=40)
        self._clear: Picture | None = None
        """The pile when last nothing was near it."""
        self._changes = 0
        """Of the top card, since then."""
        self._under: deque[Face] = deque(maxlen=3)
        self._known_at = self.hidden_at = 0.0
        """When the top card last lay as it was read, and when it had last not done so for long."""

    @property
    def at_rest(self) -> bool:
        return self._stirred is None

    @property
    def clear(self) -> bool:
        """At rest, and with no hand near."""
        return self.at_rest and self._views[-1].hands_off > CLEAR

    def _zone(self, radius: float) -> Box:
        return grown(box_around(self._place[None]), radius * self._length)

    def update(
        self, t: float, picture: Picture, motion: Motion, tracks: list[Track], is_bare: Callable[[Box], bool]
    ) -> Change | None:
        (x0, y0), (x1, y1) = self._corner, (self._place + AROUND * self._length).astype(int)
        hands = [hand.box for hand in tracks if t - hand.last_seen < 0.25]
        gap = min((box_gap(box, self._place) / self._length for box in hands), default=9)
        moves = not self._first and motion.share(self._zone(0.6)) > 0.02
        view = _View(t, picture[y0:y1, x0:x1].copy(), gap, hands, self.at_rest and not moves)
        self._views.append(view)
        if self.at_rest:
            self._known_at = t
        elif t - self._known_at > ONE_MOVE_TAKES:
            self.hidden_at = t
        if moves:
            # A card that lay too briefly to be named has still lain there.
            brief = self._made_out if self._stirred is not None and self._looks > 1 else None
            change = self._settle(brief, self._views[-2]) if brief and brief.reading.maybe else None
            self._stirred, self._next_look, self._looks, self._made_out = t, t, 0, None
            return change
        self._look_beside(view, motion)
        if self._stirred is None or t < self._next_look:
            return None
        waited = t - self._stirred >= PATIENCE
        covered = view.hands_off < 0.4
        if covered and not waited:
            return None
        top, earlier = self._read(view), self._made_out
        if earlier and not (top and (top.reading.face or top.likeness >= earlier.likeness)):
            top = earlier
        self._made_out = top
        emptied = top is None and not covered and self._looks > 1 and is_bare(self._zone(0.45))
        if (top is None or top.reading.face is None) and (covered or not waited) and not emptied:
            # Unseen is not gone: look again.
            self._next_look = t + (1.0 if waited else 0.5 if self._looks >= len(LOOKS) else 0)
            return None
        change = self._settle(top, view)
        return change and replace(change, bare=emptied)

    def _settle(self, top: Face | None, view: _View) -> Change | None:
        before, first, since = self.top, self._first, self._stirred or 0
        read_in = self._read_in
        if top and before and self._has_stayed(top, before, view):
            top = before
        if top and (top is not before or view.hands_off > CLEAR):
            self._read_in = view.picture
        self.top, self._first, self._stirred = top, False, None
        if not first and (top is before or (top and before and _same_card(top, before))):
            return None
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
        assert read_in is not None
        old, new = before.corners - self._corner, top.corners - self._corner
        another, same_face = is_another(read_in, old, view.picture, new), _reads_as(top, before)
        if another is None and not (same_face or uncovered) and _shows_whole(top) and _shows_whole(before):
            another = has_other_print(read_in, old, view.picture, new) or None
        return Change(top.reading, same_face, since, uncovered, another, came_from=self._flight(top, since))

    def _look_beside(self, view: _View, motion: Motion) -> None:
        """A tossed card can land beside the pile, and leave its middle as it was."""
        if motion.share(self._zone(WIDE)) > 0.005:
            self._stirred_beside = True
        elif self._stirred_beside and self.at_rest and view.hands_off > CLEAR and self._read_in is not None:
            self._stirred_beside = False
            if self._top_card.changed_at(self._read_in, view.picture, WIDE):
                self._stirred, self._looks, self._made_out = view.t, 0, None

    def _flight(self, top: Face, since: float) -> Points | None:
        middle = top.corners.mean(axis=0)
        views = [it for it in self._views if it.t > since - FLIES]
        on_its_way = (box for it in views if it.t <= since for box in it.hands)
        if any(box_gap(box, middle) < LAYS_FROM * self._length for box in on_its_way):
            return None
        return came_from([it.picture for it in views], middle - self._corner, self._length)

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
        old_top, top = ((it.corners - self._corner) * scale - 0.5 for it in (self._before, self.top))
        if not second_card(before, self._clear, old_top, top):
            return False
        # A second reading starts from the first, and so mends an outline that is a little off.
        again = self._reader.read(self._views[-1].picture, corners)
        return second_card(before, self._clear, old_top, again.corners * scale - 0.5)

    def _read(self, view: _View) -> Face | None:
        # Beside the pile, a card near a hand may only be held out.
        spread = WIDE if view.hands_off > CLEAR else SPREAD
        top = self._top_card.read(view.picture, self._looks, self._read_in, spread)
        self._looks += 1
        return top and replace(top, corners=(top.corners + self._corner).astype(np.float32))

    def _has_stayed(self, new: Face, old: Face, view: _View) -> bool:
        """The same card, read less surely this time, half hidden, or with its outline a little off."""
        if new.reading.maybe == (old.reading.face,) and _same_place(new, old):
            return True
        read_in, corners = self._read_in, new.corners - self._corner
        if read_in is None:
            return False
        is_old = same_print(read_in, view.picture, corners)
        # An older card of a loose pile, or a drawn one on its way over it.
        if new.reading.face == BACK or (is_old and quad_overlap(new.corners, old.corners) < 0.5):
            return same_print(read_in, view.picture, old.corners - self._corner)
        if new.reading.face:
            may_be = new.look == old.look
        else:
            may_be = not (new.reading.maybe and old.reading.face) or old.reading.face in new.reading.maybe
        return may_be and is_old


def _shows_whole(face: Face) -> bool:
    return bool(face.reading.face or face.reading.maybe) and face.covered < BARE


def _same_card(a: Face, b: Face) -> bool:
    return a.look == b.look and _same_place(a, b)


def _same_place(a: Face, b: Face) -> bool:
    return quad_overlap(a.corners, b.corners) > 0.88


def _reads_as(new: Face, old: Face) -> bool:
    """A doubtful card is booked by a guess, and its twin must not pass for a better look at it."""
    if old.reading.face is None and new.reading.face in old.reading.maybe:
        return not _same_place(new, old)
    return new.reading.face == old.reading.face
