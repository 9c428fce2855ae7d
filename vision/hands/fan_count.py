"""Counts the cards of a fan. The detector finds the top one; the others show as light rims beside it."""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, box_corners, project, short_side_first

HALF_WIDTH = 0.358
STEP = 0.02
TURNS = np.arange(-0.3, 2.6, STEP)
CLOSEST, WIDEST = 0.09, 0.4
"""Radians between the cards of a fan that can be counted."""


def _rims() -> Points:
    """For each pivot and each side: the outer part of a card's long edge, at every turn about the pivot."""
    cos, sin = np.cos(TURNS)[:, None], np.sin(TURNS)[:, None]
    across, rims = HALF_WIDTH - 0.025, []
    for pivot in (0.3, 0.45, 0.6):
        along = np.linspace(0.15, 0.44, 8) + pivot
        x, y = across * cos + along * sin, along * cos - across * sin - pivot
        rims += [np.dstack([x, -y]), np.dstack([-x, -y])]
    return np.array(rims, np.float32)


_RIMS, _UPRIGHT = _rims(), box_corners((-HALF_WIDTH, -0.5, HALF_WIDTH, 0.5))


def count_fan(picture: Picture, top: Points, hand: Points) -> int:
    """How many cards show, `top` included. It is 1 for a neat stack, and for cards with no light rim."""
    top = short_side_first(top)
    if np.linalg.norm(top[:2].mean(axis=0) - hand) < np.linalg.norm(top[2:].mean(axis=0) - hand):
        top = np.roll(top, 2, axis=0)
    places = project(_RIMS, cv2.getPerspectiveTransform(_UPRIGHT, top)).reshape(-1, _RIMS.shape[2], 2)
    samples = cv2.remap(picture, places, None, cv2.INTER_LINEAR).min(axis=2)
    profiles = samples.reshape(_RIMS.shape[:3]).mean(axis=2).astype(np.float32)
    return 1 + max((_run(profile) for profile in profiles), key=lambda run: run[1])[0]


def _run(light: Points) -> tuple[int, float]:
    """How many ridges follow the top card's own, and their strength together."""
    ridges = light - cv2.morphologyEx(light[None], cv2.MORPH_OPEN, np.ones((1, 11), np.uint8))[0]
    peaks = np.flatnonzero(
        (ridges == cv2.dilate(ridges[None], np.ones((1, 9), np.uint8))[0]) & (ridges > 0.1 * light.max())
    )
    last, strength, count = 0.0, 0.0, 0
    for peak in peaks:
        gap = TURNS[peak] - last
        if gap > WIDEST or (gap >= CLOSEST and light[peak] < 0.55 * light[TURNS < WIDEST].max()):
            break
        if gap >= CLOSEST:
            last, strength, count = float(TURNS[peak]), strength + float(ridges[peak]), count + 1
    return count, strength
