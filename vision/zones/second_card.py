"""Looks for a second card under one that was just played. Two cards that lie exactly as one do not show."""

from collections.abc import Iterator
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
PUSHED, MOST_PUSHED, EXPLAINS = 12, 2, 0.35
"""Pixels by which a play may push whole cards, how many, and the share of the change that each explains."""
SAMPLED = 600
"""The most pixels that a push is tried on."""
ASKEW = 8
"""Pixels by which a corner may be off the parallelogram of the other three."""
LEAST_ALONG, MOST_ELSEWHERE = 0.6, 0.03


def second_card(before: Picture, after: Picture, old_top: Points, top: Points) -> bool:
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
    was_on_top = _away_from(old_top, before) <= 1
    for push in _pushes(old, new, changed & (away > RIM / 2) & (away < 0.6 * LENGTH)):
        changed &= cv2.blur(difference(np.roll(old, push, (0, 1)), new), (3, 3)) > 2 * DIFFERS
        # What lay under the old top card was never seen, so what slides out is not new.
        changed &= was_on_top == np.roll(was_on_top, push, (0, 1))
    changed &= ~_slid(old, new)
    elsewhere = changed[(away > SLIP) & (away < 0.6 * LENGTH)].sum() / max((away == 0).sum(), 1)
    return _strip_along(top, changed, rim) >= LEAST_ALONG and bool(elsewhere <= MOST_ELSEWHERE)


def _away_from(card: Points, picture: Picture) -> Picture:
    """For each pixel, how far it is from the card."""
    outside = np.ones(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(outside, np.rint(card).astype(np.int32), (0,))
    return cv2.distanceTransform(outside, cv2.DIST_L2, 3)


def _pushes(old: Picture, new: Picture, changed: Picture) -> Iterator[Points]:
    """Pixels down and across. Each move of `old` by one of these explains much of what has `changed`."""
    pushes = np.array(list(product(range(-PUSHED, PUSHED + 1), repeat=2)))
    padded = cv2.copyMakeBorder(old, PUSHED, PUSHED, PUSHED, PUSHED, cv2.BORDER_REPLICATE)
    y, x = np.argwhere(changed)[:: 1 + changed.sum() // SAMPLED].T
    errors = np.abs(padded[y + PUSHED - pushes[:, :1], x + PUSHED - pushes[:, 1:]] - new[y, x]).max(axis=2)
    for _ in range(MOST_PUSHED):
        best = errors.clip(max=3 * DIFFERS).sum(axis=1).argmin()
        fits = errors[best] < 1.6 * DIFFERS
        if fits.sum() <= EXPLAINS * len(fits):
            return
        yield pushes[best]
        errors = errors[:, ~fits]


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
