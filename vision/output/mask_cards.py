"""Hides the faces of the players' own cards, and leaves the rest of the picture sharp.

The detector misses cards, so near the players all fine print is hidden too, whatever it is on.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.eyes import Eyes
from vision.images.geometry import Box, Picture, Points, box_around, box_centre, box_corners, box_gap
from vision.images.pixels import fine_detail, scaled
from vision.networks.detector import Card, Hand, Sight
from vision.table.card_size import guess_length
from vision.table.layout import Ruler

CARD_PIXELS = 24
"""A card's length while print is looked for. Lower, fingers pass for print; higher, it costs more."""
AT_A_SEAT, AT_A_HAND, AT_A_FAN = 4.0, 1.7, 1.3
"""Card lengths within which print is hidden."""
PRINT, FAINT_PRINT = 0.085, 0.04
"""Fine contrast, as a share of the picture's brightness: near the players, and where a card is likely."""
WASHED_OUT = 150
"""In a brighter picture the paper can get no whiter, so its print gains no contrast."""
IN_A_HAND = 1.0
"""Card lengths from the fingers, within which white print is taken for a card."""
BLURRED = 5
"""A card's length in pixels as it is smudged. Raising it lets large digits show through."""
SPECK, PART_OF_A_CARD = 0.03, 0.2
"""In square card lengths."""
PAPER = 0.12
"""The share of a card that is white, at least."""
SKIN_HUES, GREY = (100, 128), 60
"""In OpenCV's levels: yellow to red, and the saturation below which a hue says nothing."""
SURE = 0.4
"""A fainter card is hidden only where it shows print, so that a false one draws nothing."""
LET_GO = 0.5
"""Card lengths from every hand and fan, for a card off the table to be nobody's."""


@dataclass(frozen=True, eq=False)
class Whereabouts:
    """Of the cards in one frame, in its pixels."""

    ruler: Ruler
    sight: Sight
    hands: list[Points]
    fan_hands: list[Points]
    """The grips of all hands, in sight or not, and of those that hold a fan."""
    open: list[Points]
    """The outlines of what anyone may see."""


def whereabouts(eyes: Eyes) -> Whereabouts:
    if (stages := eyes.stages) is None:
        return Whereabouts(Ruler(eyes.layout, guess_length(eyes.layout)), Sight(), [], [], [])
    tracks, outlines = stages.people.tracks, []
    if stages.plays and (pile := stages.plays.pile).at_rest and pile.top:
        outlines.append(_grown(pile.top.corners, 1.6 if pile.clear else 1.04))
    outlines += [_grown(it, 1.12) for it in stages.rows.in_plain_view()] if stages.rows else []
    ruler, stock = stages.ruler, eyes.layout.draw
    if eyes.layout.has_piles and all(it.gap_to(stock) > ruler.length for it in tracks):
        cards = stages.scanner.sight.cards
        outlines += [_grown(it.corners, 1.3) for it in cards if ruler.between(stock, it.centre) < 0.3][:1]
    fan_hands = [it.hand.grip for it in tracks if max(it.holds_fan, it.hand.with_fan) > 0.4]
    return Whereabouts(ruler, stages.scanner.sight, [it.hand.grip for it in tracks], fan_hands, outlines)


def masked(
    picture: Picture,
    box: Box,
    now: Whereabouts,
    near: Sequence[Whereabouts] = (),
    opens: Iterable[Points] = (),
) -> Picture:
    """`picture` shows that `box` of a frame. `near` is of the frames around; `opens` are open soon after."""
    shown, size = picture.copy(), picture.shape[1::-1]
    pixels = picture.shape[1] / (box[2] - box[0]) * now.ruler.length
    small = scaled(picture, min(CARD_PIXELS / pixels, 1))
    smudged, blank = _hidden_parts(small, size, box, now, near, opens)
    # A smudge keeps its colours, so that it is not taken for a card. A card's colour would tell what it is.
    blur = cv2.blur(scaled(small, min(BLURRED / min(CARD_PIXELS, pixels), 1)), (3, 3))
    tones = cv2.cvtColor(cv2.blur(blur, (5, 5)), cv2.COLOR_BGR2GRAY)
    pale = cv2.convertScaleAbs(tones, alpha=0.2, beta=0.6 * float(tones.mean()) + 105)
    cv2.copyTo(cv2.resize(blur, size), smudged, shown)
    cv2.copyTo(cv2.cvtColor(cv2.resize(pale, size), cv2.COLOR_GRAY2BGR), blank, shown)
    return shown


def _hidden_parts(
    small: Picture,
    size: Sequence[int],
    box: Box,
    now: Whereabouts,
    near: Sequence[Whereabouts],
    opens: Iterable[Points],
) -> list[Picture]:
    """Two masks of that `size`: of all print, and of what is taken for cards."""
    ruler, sight = now.ruler, now.sight
    watched, likely, seen, held = (_Sheet(np.zeros(small.shape[:2], np.uint8), box, ruler) for _ in range(4))
    watched.fill([ruler.layout.outline])
    # With red and blue swapped, the hues of skin do not wrap around.
    colours = cv2.cvtColor(small, cv2.COLOR_RGB2HSV)
    plain = _cloth_and_skin(colours, watched, sight.hands)
    watched.discs(ruler.layout.seats.values(), AT_A_SEAT)
    watched.discs([*now.hands, *(it.grip for it in sight.hands)], AT_A_HAND)
    likely.discs(now.fan_hands, AT_A_FAN)
    # What has not moved is one and the same sighting in all these frames.
    likely.fill(
        _grown(box_corners(it.box), 1.15) for it in {it for at in (now, *near) for it in at.sight.fans}
    )
    likely.fill(_grown(it.corners, 1.15) for it in {it for at in (now, *near) for it in at.sight.cards})
    printed = _print(small, colours, watched.marks, likely.marks, plain)
    for fan in sight.fans:
        # A fan that is raised to the lens has plain patches too large to be enclosed.
        part = printed[seen.part(box_corners(fan.box))]
        if part.size and (points := cv2.findNonZero(part)) is not None:
            cv2.fillConvexPoly(part, cv2.convexHull(points), (255,))
    seen.fill(_grown(box_corners(it.box), 1.1) for it in sight.fans)
    seen.fill(_grown(it.corners, 1.1) for it in sight.cards)
    held.discs(now.hands, IN_A_HAND)
    _add_missed_cards(seen.marks, printed & held.marks if now.hands else printed, colours)

    outlines = [*now.open, *opens]
    public = [it for it in sight.cards if _lies_in(it, outlines) or _is_let_go(it, now, near)]
    private = [it for it in sight.cards if it.score > SURE and it not in public]
    smudged, blank = (
        _Sheet(_above(cv2.resize(cv2.blur(it, (3, 3)), size), least), box, ruler)
        for it, least in ((printed, 60), (cv2.min(printed, seen.marks), 120))
    )
    blank.fill(_visible(it) for it in private if it.held < 0.5)
    for sheet in (smudged, blank):
        sheet.fill([*now.open, *(_grown(it.corners, 1.15) for it in public)], 0)
    blank.fill(_visible(it) for it in private if it.held >= 0.5)
    return [smudged.marks, blank.marks]


def _add_missed_cards(seen: Picture, printed: Picture, colours: Picture) -> None:
    """Patches of print that are large and partly white, where the detector saw little or nothing."""
    white = cv2.inRange(colours, np.array([0, 0, round(0.8 * _light(colours))]), np.array([255, GREY, 255]))
    for outline in cv2.findContours(printed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if (area := cv2.contourArea(outline)) > PART_OF_A_CARD * CARD_PIXELS**2:
            x, y, width, height = cv2.boundingRect(outline)
            part = np.s_[y : y + height, x : x + width]
            unseen = cv2.subtract(printed[part], seen[part])
            if (
                cv2.countNonZero(cv2.min(unseen, white[part])) > PAPER * area
                and cv2.countNonZero(unseen) > area / 2
            ):
                cv2.fillPoly(seen, [outline], (255,))


def _above(levels: Picture, least: float) -> Picture:
    return cv2.threshold(levels, least, 255, cv2.THRESH_BINARY)[1]


def _light(colours: Picture) -> float:
    return float(np.median(colours[::8, ::8, 2]))


def _print(small: Picture, colours: Picture, watched: Picture, likely: Picture, plain: Picture) -> Picture:
    """Thin lines that stand close together, with all that they enclose. An outline, as of a hand, is none."""
    other = ~plain
    detail = cv2.blur(cv2.min(fine_detail(small), other), (5, 5))
    light = _light(colours)
    found = cv2.max(
        cv2.min(_above(detail, PRINT * light + 3), watched),
        cv2.min(_above(detail, FAINT_PRINT * min(light, WASHED_OUT) + 3), likely),
    )
    found = cv2.morphologyEx(cv2.min(cv2.dilate(found, _disc(3)), other), cv2.MORPH_CLOSE, _disc(7))
    outlines, _ = cv2.findContours(found, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    found[:] = 0
    for outline in outlines:
        area, hull = cv2.contourArea(outline), cv2.convexHull(outline)
        if area > SPECK * CARD_PIXELS**2:
            # A mask that follows a digit would show the digit.
            cv2.fillPoly(found, [hull if cv2.contourArea(hull) < CARD_PIXELS**2 else outline], (255,))
    return found


def _disc(across: int) -> Picture:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across, across))


def _cloth_and_skin(colours: Picture, table: "_Sheet", hands: list[Hand]) -> Picture:
    """What has the colour of the table, or of the hand that it is part of. White may always be a card."""
    plain = _like(colours, colours[::8, ::8][table.marks[::8, ::8] > 0])
    for hand in hands:
        middle = colours[table.part(_grown(box_corners(hand.box), 0.6))].reshape(-1, 3)
        skin = middle[(middle[:, 0] > SKIN_HUES[0]) & (middle[:, 0] < SKIN_HUES[1]) & (middle[:, 1] > GREY)]
        if (
            len(skin) > len(middle) / 4
            and colours[part := table.part(_grown(box_corners(hand.box), 1.3))].size
        ):
            plain[part] |= _like(colours[part], skin)
    return plain


def _like(colours: Picture, samples: Picture) -> Picture:
    """Of the samples' usual colour, in light or in shadow."""
    hue, saturation, value = np.median(samples, axis=0).tolist() if len(samples) else (0, 0, 0)
    least = hue - 8, max(saturation - 45, GREY), 0.35 * value
    return cv2.inRange(colours, *np.array([least, (hue + 8, saturation + 45, 1.5 * value)], float))


class _Sheet:
    """A mask for a picture of `box`, drawn on in the frame's pixels."""

    def __init__(self, marks: Picture, box: Box, ruler: Ruler) -> None:
        self.marks = marks
        self._corner, self._zoom, self._ruler = np.array(box[:2]), marks.shape[1] / (box[2] - box[0]), ruler

    def fill(self, outlines: Iterable[Points], value: int = 255) -> None:
        for outline in outlines:
            cv2.fillPoly(
                self.marks, [np.rint((outline - self._corner) * self._zoom).astype(np.int32)], (value,)
            )

    def part(self, outline: Points) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(round(it), 0) for it in box_around((outline - self._corner) * self._zoom))
        return slice(y0, y1), slice(x0, x1)

    def discs(self, places: Iterable[Points], lengths: float) -> None:
        for place in places:
            centre = ((place - self._corner) * self._zoom).astype(int).tolist()
            cv2.circle(
                self.marks, centre, int(lengths * self._ruler.length_at(place) * self._zoom), (255,), -1
            )


def _grown(outline: Points, times: float) -> Points:
    middle = outline.sum(axis=0) / len(outline)
    return np.asarray(middle + (outline - middle) * times)


def _visible(card: Card) -> Points:
    """Less what a hand covers of it."""
    quad, box = (_grown(it, 1.08).astype(np.float32) for it in (card.corners, box_corners(card.box)))
    area, shared = cv2.intersectConvexConvex(quad, box)
    return np.asarray(shared).reshape(-1, 2) if area > 0 else box


def _lies_in(card: Card, outlines: list[Points]) -> bool:
    middle = card.centre.tolist()
    return card.held < 0.5 and any(
        cv2.pointPolygonTest(it.astype(np.float32), middle, False) > 0 for it in outlines
    )


def _is_let_go(card: Card, now: Whereabouts, near: Sequence[Whereabouts]) -> bool:
    """It falls, or lies on the floor."""
    middle = box_centre(card.box)
    reach = LET_GO * now.ruler.length_at(middle)
    holders = [it.box for it in now.sight.hands] + [fan.box for it in (now, *near) for fan in it.sight.fans]
    return (
        card.held < 0.3
        and now.ruler.depth(middle) < -0.3
        and all(box_gap(it, middle) > reach for it in holders)
        and all(now.ruler.between(seat, middle) > 2 for seat in now.ruler.layout.seats.values())
    )
