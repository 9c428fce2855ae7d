"""Hides the players' own cards. All but the open cards is frosted, so a missed card is hidden too."""

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, Points
from vision.images.pixels import difference, scaled
from vision.pipeline import Eyes
from vision.table.card_size import guess_length

FROST = 15
"""A card's length in pixels as it is frosted. Raising it lets large digits show through."""
SLATE, CARD, RIM = (120, 92, 84), (150, 80, 70), (229, 246, 255)


class Veil:
    """The eyes' latest frame, as anyone may see it."""

    def __init__(self, eyes: Eyes) -> None:
        assert eyes.frame
        watch, layout, self._picture = eyes.watch, eyes.layout, eyes.frame.picture
        length = watch.ruler.length if watch else guess_length(layout)
        self._scale = FROST / (length * max(layout.scale_at(seat) for seat in layout.seats.values()))
        small = scaled(self._picture, self._scale)
        self._frost = cv2.medianBlur(small, 5)
        self._cards: list[Points] = []
        self._windows: list[Points] = []
        private = np.zeros(small.shape[:2], np.uint8)
        places = [(seat, 3.6) for seat in layout.seats.values()]
        if watch:
            cards = [card for card in watch.scanner.sight.cards if watch.ruler.to_piles(card.centre) > 0.6]
            self._cards = [card.corners for card in reversed(cards)]
            places += [(card.centre, 1.2) for card in cards] + [
                (hand.centre, 1.6) for hand in watch.people.tracks
            ]
            places += [(fan.centre, 1.6) for fan in watch.scanner.sight.fans]
            if watch.plays and (pile := watch.plays.pile).at_rest and pile.top:
                middle = pile.top.corners.mean(axis=0)
                self._windows.append(middle + (pile.top.corners - middle) * (1.6 if pile.clear else 1.04))
            self._windows += watch.rows.in_plain_view() if watch.rows else []
        for place, radius in places:
            cv2.circle(private, (place * self._scale).astype(int).tolist(), int(radius * FROST), (1,), -1)
        # Frost still shows a card's colour, so near the players anything with fine print loses that too.
        detail = cv2.blur(difference(small, self._frost), (5, 5))
        printed = cv2.dilate(
            (detail > 0.09 * np.median(small[::4, ::4].max(axis=2)) + 3).astype(np.uint8),
            np.ones((3, 3), np.uint8),
        )
        self._frost[(printed > 0) & (private > 0)] = SLATE
        self._frost = cv2.GaussianBlur(self._frost, (0, 0), 0.7)

    def view(self, box: Box, width: int) -> Picture:
        """That part of the frame, `width` pixels wide."""
        zoom, corner = width / (box[2] - box[0]), np.array(box[:2])
        size = width, round((box[3] - box[1]) * zoom)

        def enlarged(picture: Picture, scale: float) -> Picture:
            factor = zoom / scale
            warp = np.column_stack([np.eye(2) * factor, (factor - 1) / 2 - corner * zoom])
            return cv2.warpAffine(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)

        shown = enlarged(self._frost, self._scale)
        for corners in self._cards:
            outline = np.rint((corners - corner) * zoom * 8).astype(np.int32)
            cv2.fillConvexPoly(shown, outline, CARD, cv2.LINE_AA, 3)
            cv2.polylines(shown, [outline], True, RIM, 2, cv2.LINE_AA, 3)
        if self._windows:
            window = np.zeros(size[::-1], np.uint8)
            for outline in self._windows:
                cv2.fillConvexPoly(window, np.rint((outline - corner) * zoom).astype(np.int32), (1,))
            cv2.copyTo(enlarged(self._picture, 1), window, shown)
        return shown
