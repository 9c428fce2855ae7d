"""Looks for a second card under one that was just played. Two cards that lie exactly as one do not show."""

from functools import reduce
from itertools import product

import cv2
import numpy as np

from vision.images.geometry import Picture, Points
from vision.images.pixels import difference

LENGTH = 64
"""Of a card, in the pictures that are compared."""
DIFFERS = 22
RIM, SLIP = 4, 24
"""Pixels around the top card: its own shadow and blur, and as far as a second card can slip out."""
SLIDE, PATCH = 5, 5
"""Pixels: how far a card of the pile may slide, and the side of a part that is looked for."""
PUSHED, LEAST_SHOWN, EXPLAINS = 12, 0.1, 0.35
"""For the card that was on top: pixels, the share of it that has to show, and of the misfit that may stay."""
ASKEW = 8
"""Pixels by which a corner may be off the parallelogram of the other three."""
LEAST_ALONG, MOST_ELSEWHERE = 0.6, 0.03


def slid_along(before: Picture, after: Picture, old_top: Points, top: Points) -> Picture:
    """`before`, with its top card moved to where it shows `after`, if the play has pushed it."""
    card = _away_from(old_top, before) <= RIM / 2
    shows = card & (_away_from(top, before) > RIM)
    if shows.sum() < LEAST_SHOWN * card.sum():
        return before
    around = cv2.copyMakeBorder(before, PUSHED, PUSHED, PUSHED, PUSHED, cv2.BORDER_REPLICATE)
    errors = cv2.matchTemplate(around, after, cv2.TM_SQDIFF, mask=shows.astype(np.uint8))
    least, _, (x, y), _ = cv2.minMaxLoc(errors)
    if least > EXPLAINS * errors[PUSHED, PUSHED]:
        return before
    moved, mask = (np.roll(it, (PUSHED - y, PUSHED - x), (0, 1)) for it in (before, card))
    return np.where((mask | card)[..., None], moved, before)


def second_card(before: Picture, after: Picture, top: Points) -> bool:
    """Whether a new strip with a light rim runs along a side of the `top` card, and nothing else changed."""
    if np.hypot(*(top[0] + top[2] - top[1] - top[3])) > ASKEW:
        return False  # the card itself would stick out of so poor an outline
    away = _away_from(top, after)
    old, new = (cv2.blur(picture, (2, 2)).astype(np.float32) + 1 for picture in (before, after))
    old *= np.median((new / old)[away > SLIP], axis=0)
    # A shadow darkens all colours alike, and by little.
    ratio = new / old
    shaded = (np.ptp(ratio, axis=2) < 0.12) & (ratio.min(axis=2) > 0.68) & (ratio.max(axis=2) < 1)
    bared = np.abs(new - np.median(new[away > SLIP], axis=0)).max(axis=2) < 0.7 * DIFFERS
    changed = (difference(new, old) > DIFFERS) & ~shaded & ~bared
    light = new.min(axis=2)
    rim = light > 0.8 * np.quantile(light[away == 0], 0.95)
    if _strip_along(top, changed, rim) < LEAST_ALONG:
        return False  # before the slow part, as this is on the way of every move to the tablet
    changed &= ~_slid(old, new)
    elsewhere = changed[(away > SLIP) & (away < 0.6 * LENGTH)].sum() / max((away == 0).sum(), 1)
    return _strip_along(top, changed, rim) >= LEAST_ALONG and bool(elsewhere <= MOST_ELSEWHERE)


def _away_from(card: Points, picture: Picture) -> Picture:
    """For each pixel, how far it is from the card."""
    outside = np.ones(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(outside, np.rint(card).astype(np.int32), (0,))
    return cv2.distanceTransform(outside, cv2.DIST_L2, 3)


def _slid(old: Picture, new: Picture) -> Picture:
    """Where `new` looks like `old` moved a little: the cards of a pile slide when one is laid on them."""
    padded, (height, width) = (
        cv2.copyMakeBorder(old, SLIDE, SLIDE, SLIDE, SLIDE, cv2.BORDER_REPLICATE),
        old.shape[:2],
    )
    errors = (
        cv2.blur(difference(padded[y : y + height, x : x + width], new), (PATCH, PATCH))
        for y, x in product(range(2 * SLIDE + 1), repeat=2)
    )
    return np.asarray(reduce(np.minimum, errors) < DIFFERS)


def _strip_along(top: Points, changed: Picture, rim: Picture) -> float:
    """The largest share of a side of `top` beside which both masks are set."""
    along = 0.0
    for start, end in zip(top, np.roll(top, -1, axis=0), strict=True):
        side = end - start
        outward = np.array([side[1], -side[0]]) / np.hypot(*side)
        outward *= np.sign(outward @ (start - top.mean(axis=0)))
        x, y = (
            (start + np.linspace(0, 1, 24)[:, None, None] * side + np.arange(RIM, 16)[:, None] * outward)
            .astype(np.float32)
            .T
        )
        strip, lit = (
            cv2.remap(mask.astype(np.float32), x, y, cv2.INTER_LINEAR).sum(axis=0) for mask in (changed, rim)
        )
        along = max(along, float(((strip >= 1.5) & (lit >= 0.5)).mean()))
    return along
