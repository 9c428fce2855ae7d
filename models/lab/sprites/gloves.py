"""Puts a glove, a splint or a bandage on some hands of a scene, so that skin is not all that tells one."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from models.lab.sprites.labels import HAND, Drawn
from vision.images.geometry import Picture, Points

WORN = 0.1
"""The share of hands that wear something, of those that are mostly in sight. Less of a glove is a blot."""


def with_gloves(
    rng: Generator, picture: Picture, owner: Picture, drawn: list[Drawn], share: float = WORN
) -> Picture:
    """`owner` and `drawn` are as for `labels_in_sight`. Each hand keeps its outline and its shading."""
    for tag, thing in enumerate(drawn, 1):
        if thing.label.kind != HAND or rng.random() >= share:
            continue
        hand = owner == tag
        if hand.sum() > 0.6 * thing.area:
            for part in _parts(rng, hand, thing.label.forearm):
                picture = _dyed(rng, picture, part)
    return picture


def _parts(rng: Generator, hand: Picture, forearm: Points | None) -> list[Picture]:
    """The whole hand, all but its fingers, or both in two colours."""
    if forearm is None:
        return [hand]
    y, x = np.indices(hand.shape)
    along = x * forearm[0] + y * forearm[1]
    back = hand & (along > np.quantile(along[hand], rng.uniform(0.3, 0.6)))
    if rng.random() < 0.5:
        # A strap or a pad leaves the thumb and the rim free.
        depth = cv2.distanceTransform(hand.view(np.uint8), cv2.DIST_L2, 3)
        core = (depth > 0.6 * depth.max()).view(np.uint8)
        back &= cv2.distanceTransform(1 - core, cv2.DIST_L2, 3) < rng.uniform(0.4, 0.7) * depth.max()
    return paint.pick(rng, [[hand], [back], [hand, back]])


def _dyed(rng: Generator, picture: Picture, part: Picture) -> Picture:
    if not part.any():
        return picture
    black = paint.hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.06, 0.22))
    colour = paint.pick(rng, [black, paint.paper_colour(rng), paint.any_colour(rng)])
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 8
    light = (grey / np.quantile(grey[part], 0.75)) ** rng.uniform(0.3, 1)
    cloth = paint.shade(paint.flat((picture.shape[1], picture.shape[0]), colour), light.clip(0, 1.5))
    weight = cv2.GaussianBlur(part.astype(np.float32), (3, 3), 0.6)
    return cv2.blendLinear(cloth, picture, weight, 1 - weight)
