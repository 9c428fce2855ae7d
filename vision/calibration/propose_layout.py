"""Proposes where the table, its piles and its seats are, from one picture. The user corrects it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.calibration.find_seats import CLEAR_HAND, find_seats
from vision.calibration.find_table import find_top
from vision.images.geometry import (
    Picture,
    Points,
    box_area,
    box_around,
    box_corners,
    card_length,
    own_corners,
    quad_overlap,
    shared_area,
    straighten,
)
from vision.networks.detector import Card, Detector, Sight, distinct
from vision.networks.multi_scale import SURE_HAND
from vision.table.card_size import guess_length
from vision.table.layout import Layout, Ruler, distance
from vision.table.motion import grown

IsBack = Callable[[Points], bool | None]
"""Whether the card with these corners shows its back, or None if that is unclear."""

WIDE_LOOK, CLOSE_LOOK = 720, 448
"""The whole picture and the table's middle are looked at in as many pixels as squares of these sides."""
FAINT_CARD = 0.25
"""Enough for a pile, as its place speaks for it too."""
PILES_APART, PILES_WITHIN = 1.6, 4.0
"""Card lengths between the piles' middles: as proposed, and at most."""


@dataclass(frozen=True, eq=False)
class Proposal:
    table: Points
    """Four corners, which may be outside the picture, or six points on a rim. Clockwise from the top left."""
    discard: Points
    draw: Points
    seats: list[Points]
    """On the table's edge, clockwise from the far side."""
    found: bool
    """False when `table` is only a default."""


def propose(picture: Picture, detector: Detector, is_back: IsBack | None = None) -> Proposal:
    height, width = picture.shape[:2]
    sight, top = look_for_table(picture, detector)
    table = box_corners((0.15 * width, 0.15 * height, 0.85 * width, 0.85 * height)) if top is None else top
    bare = Layout((width, height), table, table.mean(axis=0), table.mean(axis=0), {})
    # Piles have to be both on the table and in the picture.
    shown = cv2.intersectConvexConvex(bare.outline, own_corners(picture))[1].reshape(-1, 2)
    middle = _middle(shown)
    reach = 0.25 * float(np.ptp(shown, axis=0).max())
    close = detector.find(picture, CLOSE_LOOK / (2 * reach), grown(box_around(middle[None]), reach))
    piles = _piles(distinct(Sight(sight.cards + close.cards, sight.hands + close.hands)), shown)
    length = float(np.mean([card_length(card.corners) for card in piles])) if piles else guess_length(bare)
    draw, discard = _draw_and_discard(picture, piles, shown, length, is_back)
    ruler = Ruler(Layout(bare.size, table, discard, draw, {}), length)
    return Proposal(table, discard, draw, find_seats(sight, ruler), top is not None)


def look_wide(picture: Picture, detector: Detector) -> Sight:
    return detector.find(picture, WIDE_LOOK / (picture.shape[0] * picture.shape[1]) ** 0.5)


def look_for_table(picture: Picture, detector: Detector) -> tuple[Sight, Points | None]:
    sight = look_wide(picture, detector)
    return sight, _top(picture, sight)


def _top(picture: Picture, sight: Sight) -> Points | None:
    """Piles are surely on the table. Without them, the picture's middle is likely to be."""
    frame, hands = own_corners(picture), [it for it in sight.hands if it.score > CLEAR_HAND]
    if piles := _piles(sight, frame):
        top = find_top(picture, np.mean([card.centre for card in piles], axis=0), hands)
        if top is not None:
            return top
    return find_top(picture, frame.mean(axis=0), hands)


def _middle(outline: Points) -> Points:
    moments = cv2.moments(outline)
    return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])


def _depth(outline: Points, point: Points) -> float:
    return cv2.pointPolygonTest(outline, (float(point[0]), float(point[1])), True)


def _piles(sight: Sight, within: Points) -> list[Card]:
    """The top cards of up to two piles: cards that lie well inside `within`, in nobody's hand."""
    middle = _middle(within)
    room = _depth(within, middle)
    hands = [hand.box for hand in sight.hands if hand.score > SURE_HAND]
    tops: list[Card] = []
    for card in sorted(sight.cards, key=lambda card: -card.score * (1 + card.uncovered)):
        held = any(shared_area(card.box, hand) > 0.25 * box_area(card.box) for hand in hands)
        covered = any(quad_overlap(card.corners, top.corners) > 0.1 for top in tops)
        if card.score > FAINT_CARD and _depth(within, card.centre) > 0.4 * room and not (held or covered):
            tops.append(card)

    def oddness(cards: tuple[Card, ...]) -> float:
        off = distance(np.mean([card.centre for card in cards], axis=0), middle) / room
        return off - sum(0.3 + 0.3 * card.score for card in cards)

    choices: list[tuple[Card, ...]] = [(card,) for card in tops]
    for a, b in combinations(tops, 2):
        least = max(0.5 * card_length(a.corners), 0.05 * room)
        if least < distance(a.centre, b.centre) < PILES_WITHIN * card_length(a.corners):
            choices.append((a, b))
    return list(min(choices, key=oddness, default=()))


def _draw_and_discard(
    picture: Picture, piles: list[Card], shown: Points, length: float, is_back: IsBack | None
) -> tuple[Points, Points]:
    # The table file wants places 2% of the width apart, before they are rounded.
    middle, least = _middle(shown), 0.025 * picture.shape[1]
    says = {card: is_back(card.corners) if is_back else None for card in piles}

    def face_up(card: Card) -> tuple[int, float]:
        # With nothing else to go by: a back is more evenly patterned than a face.
        contrast = float(straighten(picture, card.corners, (8, 8))[1:-1, 1:-1].std(axis=(0, 1)).mean())
        return [True, None, False].index(says[card]), contrast

    piles = sorted(piles, key=face_up)
    if len(piles) == 2 and distance(piles[0].centre, piles[1].centre) > least:
        return piles[0].centre, piles[1].centre
    step = max(min(PILES_APART * length, 0.9 * _depth(shown, middle)), least)
    if not piles:
        return middle - (step / 2, 0), middle + (step / 2, 0)
    pile = piles[0].centre
    off = distance(pile, middle)
    beside = pile + step * ((middle - pile) / off if off > length / 4 else np.array([1, 0]))
    if _depth(shown, beside) < 1:
        beside = middle
    return (beside, pile) if says[piles[0]] is False else (pile, beside)
