"""Reads a card's face: straighten it, align it with the likeliest pictures of the deck, and compare."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.observations import Reading
from vision.edges import snap
from vision.geometry import Picture, Points, box_corners, project, short_side_first, straighten

SIZE = (48, 68)
MARGIN = 8
"""Straightened with the card, so that alignment has room to move."""
SHORTLIST = 6
LEAST_LIKENESS = 0.62
"""Lowering it names more covered and blurred cards, and more cards that are not in the deck."""
LEAST_LEAD = 0.22
"""Over the next name, as a share of how much those two pictures differ."""

_FRAME = box_corners((MARGIN, MARGIN, MARGIN + SIZE[0], MARGIN + SIZE[1]))
_WIDE = (SIZE[0] + 2 * MARGIN, SIZE[1] + 2 * MARGIN)
_INSIDE = np.s_[3:-3, 3:-3]
"""The rim shows the table as much as the card."""


@dataclass(frozen=True, eq=False)
class Face:
    reading: Reading
    likeness: float
    """To the nearest picture of the deck, up to 1."""
    corners: Points


def _unit(values: Points) -> Points:
    values = values.ravel()
    return np.asarray(values / (np.linalg.norm(values) + 1e-6))


def _ink(card: Picture) -> Picture:
    """Light and dark, with coloured ink counted as dark."""
    values = card.astype(np.float32)
    return np.asarray((values.min(axis=2) * 2 + values.mean(axis=2)) / 3)


def _pattern(card: Picture, blur: float) -> Points:
    """The card's shapes at one level of detail, whatever the light."""
    ink = _ink(card[_INSIDE])
    detail = cv2.GaussianBlur(ink, (0, 0), blur) - cv2.GaussianBlur(ink, (0, 0), blur * 2 + 2)
    contrast = np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 5))
    return _unit(detail / (contrast + 0.5 * contrast.mean() + 1))


def _colours(card: Picture) -> Points:
    """A coarse map of the card's colours, with its own paper taken as white."""
    values = card[1:-1, 1:-1].astype(np.float32) + 8
    lightest = values.min(axis=2)
    values /= values[lightest >= np.quantile(lightest, 0.92)].mean(axis=0)
    coarse = cv2.resize(values, (4, 6), interpolation=cv2.INTER_AREA)
    return np.asarray((coarse - coarse.mean(axis=2, keepdims=True)) / (coarse.max(axis=2, keepdims=True) + 0.15))


def _colour_gap(a: Points, b: Points) -> Points:
    """0 for the same hues, about 1 for unrelated ones. Cameras differ in saturation, so that counts little."""
    axes = (-3, -2, -1)
    sizes = np.sqrt((a**2).sum(axis=axes) * (b**2).sum(axis=axes))
    return np.asarray((sizes - (a * b).sum(axis=axes)) / (sizes + 0.3))


class FaceReader:
    def __init__(self, looks: list[tuple[str, Picture]]) -> None:
        """`looks` are upright cards, each with its name."""
        small = [(name, cv2.resize(card, SIZE, interpolation=cv2.INTER_AREA)) for name, card in looks]
        both_ways = [(name, np.rot90(card, turn).copy()) for name, card in small for turn in (0, 2)]
        self._names = [name for name, _ in both_ways]
        self._inks = [_ink(card) for _, card in both_ways]
        self._rough = np.array([_pattern(card, 1.8) for _, card in both_ways])
        self._fine = np.array([_pattern(card, 0.7) for _, card in both_ways])
        self._colours = np.array([_colours(card) for _, card in both_ways])

    def read(self, picture: Picture, corners: Points) -> Face:
        corners = short_side_first(corners)
        if not cv2.isContourConvex(corners):
            return Face(Reading(None), 0, corners)
        starts = [snap(picture, corners), corners]
        sides = np.linalg.norm(corners[1:3] - corners[:2], axis=1)
        if sides[0] > 0.85 * sides[1]:
            # Seen at a slant, the long side can look the shorter.
            starts.append(np.roll(starts[0], 1, axis=0))
        backs = [cv2.getPerspectiveTransform(_FRAME, start) for start in starts]
        views = [straighten(picture, project(box_corners((0, 0, *_WIDE)), back), _WIDE) for back in backs]
        rough = np.array([self._likeness(view[MARGIN:-MARGIN, MARGIN:-MARGIN], self._rough, 1.8) for view in views])

        # Cards of one deck often share a layout, so an alignment to one picture also ranks the others.
        promise, likeness = rough.max(axis=0), np.full(len(self._names), -1.0)
        start = {look: (int(rough[:, look].argmax()), _SHIFT) for look in range(len(promise))}
        tried: dict[int, Points] = {}
        for _ in range(min(SHORTLIST, len(promise))):
            look = next(int(look) for look in np.argsort(-promise) if look not in tried)
            view, warp = start[look]
            warp = _align(self._inks[look], _ink(views[view]), warp)
            card = cv2.warpPerspective(views[view], warp, SIZE, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
            scores = self._likeness(card, self._fine, 0.7)
            if scores[look] > max(0.45, likeness.max()):
                promise, start = scores, dict.fromkeys(start, (view, warp))
            likeness = np.maximum(likeness, scores)
            tried[look] = project(project(box_corners((0, 0, *SIZE)) - 0.5, warp) + 0.5, backs[view])

        best = int(likeness.argmax())
        reading = self._verdict(likeness, best)
        fits = likeness[best] >= LEAST_LIKENESS and best in tried
        return Face(reading, float(likeness[best]), tried[best] if fits else starts[0])

    def _likeness(self, card: Picture, patterns: Points, blur: float) -> Points:
        return np.asarray(patterns @ _pattern(card, blur) - 0.3 * _colour_gap(self._colours, _colours(card)))

    def _verdict(self, likeness: Points, best: int) -> Reading:
        if likeness[best] < LEAST_LIKENESS - 0.12:
            return Reading(None)
        unlike = 1 - self._fine @ self._fine[best] + 0.3 * _colour_gap(self._colours, self._colours[best])
        close = likeness[best] - likeness <= LEAST_LEAD * np.maximum(unlike, 0.02)
        names = tuple(dict.fromkeys(self._names[look] for look in np.argsort(-likeness) if close[look]))
        if len(names) == 1 and likeness[best] >= LEAST_LIKENESS:
            return Reading(names[0])
        return Reading(None, names[:3])


_SHIFT = np.array([[1, 0, MARGIN], [0, 1, MARGIN], [0, 0, 1]], np.float32)


def _align(template: Picture, view: Picture, warp: Points) -> Points:
    """The homography that lays `template` best over `view`, or `warp` if none is found nearby."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 14, 1e-3)
    try:
        found = cv2.findTransformECC(template, view, warp.copy(), cv2.MOTION_HOMOGRAPHY, until, None, 3)[1]  # type: ignore[call-overload]
    except cv2.error:
        return warp
    drift = np.abs(project(box_corners((0, 0, *SIZE)), found) - _FRAME).max()
    return np.asarray(found) if drift < 1.5 * MARGIN else warp
