"""Keeps a view of the table up to date: it looks where something moved, and now and then at all of it."""

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, box_around, box_centre, shared_area
from vision.networks.detector import Detector, Found, Sight, distinct
from vision.table.layout import Ruler
from vision.table.motion import Motion, grown, merged

CARD_PIXELS = 38
"""A card's length as the detector gets it. The cost grows with its square; lower, thin cards are lost."""
LEAST_SCORE = 0.22
FULL_LOOK_EVERY = 2.0
"""Seconds. It mends what a look at a part got wrong, and finds what came too slowly to be a change."""
AROUND_TABLE, AROUND_HAND, IN_VIEW = 1.3, 1.0, 5.0
"""Card lengths. Further out, what moves is a head or a back, unless it is as small as a card."""


class Scanner:
    def __init__(self, detector: Detector, ruler: Ruler) -> None:
        self.sight, self.motion = Sight(), Motion()
        self.detector, self._ruler = detector, ruler
        self._full_look = -FULL_LOOK_EVERY

    def update(self, t: float, picture: Picture, reduced: Picture | None = None) -> Sight:
        ruler, outline = self._ruler, self._ruler.layout.outline
        self.motion.update(picture, reduced)
        if not 0 <= t - self._full_look < FULL_LOOK_EVERY:
            self._full_look, regions = t, [grown(box_around(outline), IN_VIEW * ruler.length)]
        else:
            regions = self._stirred()
        for region in regions:
            margin, old = 0.45 * ruler.length, self.sight
            seen = self.detector.find(
                picture, CARD_PIXELS / ruler.length_at(box_centre(region)), grown(region, margin)
            )
            # What lies in the margin may be cut off, so the older sighting stands there.
            self.sight = distinct(
                Sight(
                    _renewed(old.cards, seen.cards, region),
                    _renewed(old.hands, seen.hands, region),
                    _renewed(old.fans, seen.fans, region),
                )
            )
        return self.sight

    def _stirred(self) -> list[Box]:
        motion, length, sight = self.motion, self._ruler.length, self.sight
        watched = np.zeros(motion.small.shape[:2], np.uint8)
        outline = np.rint(self._ruler.layout.outline * motion.scale).astype(np.int32)
        cv2.fillConvexPoly(watched, outline, (1,))
        cv2.polylines(watched, [outline], True, (1,), max(round(2 * AROUND_TABLE * length * motion.scale), 1))
        for hand in sight.hands:
            watched[motion.part(grown(hand.box, AROUND_HAND * length))] = 1
        changes = motion.changes(watched) + [
            box
            for box in motion.changes()
            if 0.4 < max(box[2] - box[0], box[3] - box[1]) / length < 1.5
            and min(box[2] - box[0], box[3] - box[1]) > 0.3 * length
        ]
        # A hand that moves only a finger is still looked at whole.
        known = [it.box for it in sight.hands] + [it.box for it in sight.fans]
        whole = [it for it in known if any(shared_area(it, box) for box in changes)]
        return merged([grown(box, 0.25 * length) for box in changes] + whole, 0.45 * length)


def _renewed(old: list[Found], new: list[Found], region: Box) -> list[Found]:
    def inside(thing: Found) -> bool:
        x0, y0, x1, y1 = thing.box
        return region[0] <= (x0 + x1) / 2 <= region[2] and region[1] <= (y0 + y1) / 2 <= region[3]

    return [it for it in old if not inside(it)] + [it for it in new if inside(it) and it.score >= LEAST_SCORE]
