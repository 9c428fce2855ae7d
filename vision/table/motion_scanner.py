"""Keeps a view of the table up to date: it looks where something moves, and again once that is still."""

from dataclasses import replace

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, box_area, box_around, box_centre, shared_area
from vision.images.pixels import fine_detail, scaled
from vision.networks.detector import STRIDE, Card, Crop, Detector, Found, Hand, Sight, distinct
from vision.networks.grip_reader import GripReader
from vision.table.layout import Ruler
from vision.table.motion import Motion, grown, merged

CARD_PIXELS = 38
"""A card's length as the detector gets it. The cost grows with its square; lower, thin cards are lost."""
LEAST_SCORE = 0.22
AROUND_TABLE, AROUND_HAND, IN_VIEW = 1.3, 1.0, 5.0
"""Card lengths. Further out, what moves is a head or a back, unless it is as small as a card."""
AROUND_CHANGE, MARGIN = 0.25, 0.45
"""Card lengths. What lies in the margin of a look may be cut off, so the older sighting stands there."""
STIRRED, KNOWN_STIRRED, FADES = 0.2, 0.05, 0.6
"""The share of a card's square, and of a known thing's box, that has to change. Less is someone breathing."""
SWEEP_EVERY, SWEEP_SIDE = 0.29, 3.5
"""Seconds and card lengths. A sweep mends what a look at movement got wrong, and finds what crept in."""
STALES, OUTSKIRTS = 0.01, 0.3
"""Beside a change near the table, which is 1: what a sweep is owed for a wait, and for one further out."""
FALLS_WITHIN, DROPPED = 1.2, 5.0
"""Card lengths around a hand that moves off the table, and what a sweep is owed there."""

DETAIL_PIXELS, LEAST_DETAIL = 24, 9
"""A card's length, and levels. In rendered games no card that moved out there had under 12."""


class Scanner:
    def __init__(self, detector: Detector, ruler: Ruler, grips: GripReader | None = None) -> None:
        self.sight, self.motion = Sight(), Motion()
        self.detector, self._ruler, self._grips = detector, ruler, grips
        self._attention: _Attention | None = None

    def update(self, t: float, picture: Picture, reduced: Picture | None = None) -> Sight:
        ruler, sight = self._ruler, self.sight
        self.motion.update(picture, reduced)
        if self._attention is None:
            self._attention = _Attention(ruler, self.motion)
            regions = self._attention.everywhere()
        else:
            regions = self._attention.regions(t, picture, sight)
        found = self.detector.find_each([self._crop(picture, it) for it in regions])
        for region, seen in zip(regions, found, strict=True):
            cards = [_tinted(card, picture) for card in seen.cards]
            sight = Sight(
                _renewed(sight.cards, cards, region),
                _renewed(sight.hands, seen.hands, region),
                _renewed(sight.fans, seen.fans, region),
            )
        if regions:
            sight = distinct(sight)
            self.sight = replace(sight, hands=[self._from_near(it, picture) for it in sight.hands])
        return self.sight

    def _crop(self, picture: Picture, region: Box) -> Crop:
        scale = CARD_PIXELS / self._ruler.length_at(box_centre(region))
        return Crop(picture, scale, _filled(grown(region, MARGIN * self._ruler.length), scale))

    def _from_near(self, hand: Hand, picture: Picture) -> Hand:
        if self._grips is None or hand.close_up is not None:
            return hand
        return self._grips.read(picture, hand, self._ruler.length_at(hand.grip))


class _Attention:
    """Chooses the parts of the picture that are worth a look. Its maps are the size of `Motion.small`."""

    def __init__(self, ruler: Ruler, motion: Motion) -> None:
        self._motion, self._ruler, self._length = motion, ruler, ruler.length
        self._view = grown(box_around(ruler.layout.outline), IN_VIEW * ruler.length)
        outline = np.rint(ruler.layout.outline * motion.scale).astype(np.int32)
        self._near = np.zeros_like(motion.changed)
        cv2.fillConvexPoly(self._near, outline, (1,))
        cv2.polylines(self._near, [outline], True, (1,), self._pixels(2 * AROUND_TABLE))
        self._worth = self._near.astype(np.float32)
        self._worth[motion.part(self._view)] += OUTSKIRTS
        self._lately, self._owed = np.zeros_like(self._worth), np.zeros_like(self._worth)
        """What has changed since the last look at it, fading; and since the last sweep."""
        self._swept = 0.0

    def _pixels(self, lengths: float) -> int:
        return max(round(lengths * self._length * self._motion.scale), 1)

    def everywhere(self) -> list[Box]:
        """The table and the four sides of it, since one look at it all would take 100 MB."""
        x0, y0, x1, y1 = table = grown(self._view, -(IN_VIEW - 0.5) * self._length)
        left, top, right, bottom = self._view
        return [
            table,
            (left, top, right, y0),
            (left, y1, right, bottom),
            (left, y0, x0, y1),
            (x1, y0, right, y1),
        ]

    def regions(self, t: float, picture: Picture, sight: Sight) -> list[Box]:
        motion = self._motion
        self._lately = FADES * self._lately + motion.changed
        self._owed = np.maximum(self._owed, motion.changed)
        for hand in sight.hands:
            if (
                not self._near_table(hand.box)
                and cv2.mean(motion.changed[motion.part(hand.box)])[0] > STIRRED
            ):
                self._owed[motion.part(grown(hand.box, FALLS_WITHIN * self._length))] = DROPPED
        known = [it.box for things in (sight.cards, sight.hands, sight.fans) for it in things]
        stirred = [box for box in known if cv2.mean(self._lately[motion.part(box)])[0] > KNOWN_STIRRED]
        boxes = [grown(box, AROUND_CHANGE * self._length) for box in self._changes(picture, sight)]
        if not 0 <= t - self._swept < SWEEP_EVERY:
            self._swept = t
            boxes.append(self._sweep(boxes + stirred))
        # A hand that moves only a finger is still looked at whole.
        held = [it.box for it in sight.hands] + [it.box for it in sight.fans]
        whole = [it for it in held if any(shared_area(it, box) for box in boxes)]
        regions = merged(boxes + list({*stirred, *whole}), MARGIN * self._length)
        for region in regions:
            self._lately[motion.part(region)] = 0
        return regions

    def _near_table(self, box: Box) -> bool:
        return self._ruler.depth(box_centre(box)) > -0.3

    def _changes(self, picture: Picture, sight: Sight) -> list[Box]:
        motion, length, watched = self._motion, self._length, self._near.copy()
        for hand in sight.hands:
            watched[motion.part(grown(hand.box, AROUND_HAND * length))] = 1
        busy = (cv2.blur(self._lately, (self._pixels(1),) * 2) > STIRRED).view(np.uint8)
        return motion.changes(watched & busy) + [
            box
            for box in motion.changes(busy)
            if 0.4 < max(box[2] - box[0], box[3] - box[1]) / length < 1.5
            and min(box[2] - box[0], box[3] - box[1]) > 0.3 * length
            and (watched[motion.part(box)].any() or has_detail(picture, box, length))
        ]

    def _sweep(self, moving: list[Box]) -> Box:
        self._owed += STALES
        owed: Picture = self._owed * self._worth
        for box in moving:
            owed[self._motion.part(box)] = 0
        owed = cv2.blur(owed, (self._pixels(SWEEP_SIDE),) * 2, borderType=cv2.BORDER_CONSTANT)
        x, y = np.divide(cv2.minMaxLoc(owed)[3], self._motion.scale).tolist()
        box = grown((x, y, x, y), SWEEP_SIDE / 2 * self._length)
        self._owed[self._motion.part(box)] = 0
        return box


def has_detail(picture: Picture, box: Box, length: float) -> bool:
    """Whether it could be a card. The edge of a shadow, a head or a shoulder is smooth."""
    x0, y0, x1, y1 = (max(round(it), 0) for it in grown(box, AROUND_CHANGE * length))
    small = scaled(picture[y0:y1, x0:x1], DETAIL_PIXELS / length)
    return bool(cv2.blur(fine_detail(small), (5, 5)).max() > LEAST_DETAIL)


def _filled(box: Box, scale: float) -> Box:
    """The detector pads a picture to whole strides, and more of the room tells it more than grey does."""
    across, down = (
        max(-side * scale % STRIDE - 1.5, 0) / scale / 2 for side in np.subtract(box[2:], box[:2])
    )
    return box[0] - across, box[1] - down, box[2] + across, box[3] + down


def _tinted(card: Card, picture: Picture) -> Card:
    x0, y0, x1, y1 = (max(round(it), 0) for it in grown(card.box, -0.22 * box_area(card.box) ** 0.5))
    blue, green, red, _ = cv2.mean(picture[y0:y1, x0:x1])
    return replace(card, tint=np.array([blue, green, red]))


def _renewed(old: list[Found], new: list[Found], region: Box) -> list[Found]:
    def inside(thing: Found) -> bool:
        x0, y0, x1, y1 = thing.box
        return region[0] <= (x0 + x1) / 2 <= region[2] and region[1] <= (y0 + y1) / 2 <= region[3]

    return [it for it in old if not inside(it)] + [it for it in new if inside(it) and it.score >= LEAST_SCORE]
