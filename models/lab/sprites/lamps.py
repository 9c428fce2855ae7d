"""Evening light, which differs from one end of a hand to the other."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from vision.images.geometry import Picture

UNEVEN = 0.16
"""The share of scenes in such light."""


def in_evening_light(rng: Generator, picture: Picture, share: float = UNEVEN) -> Picture:
    """A low lamp's pool of light ends in the picture, or a screen or fairy lights colour a part of it."""
    if rng.random() >= share:
        return picture
    dark, coloured = paint.pick(rng, [(True, False), (False, True), (True, True)])
    light = np.ones(picture.shape, np.float32)
    if dark:
        light *= 1 - rng.uniform(0.55, 0.9) * _one_side(rng, picture)
    if coloured:
        glow = np.array(paint.hsv(rng.random(), rng.uniform(0.6, 0.97), 1), np.float32) / 255
        light *= 1 + (glow * rng.uniform(1, 1.6) - 1) * _one_side(rng, picture)
    return cv2.multiply(picture, light, dtype=cv2.CV_8U)


def _one_side(rng: Generator, picture: Picture) -> Picture:
    """From 0 to 1 across a soft, straight edge."""
    height, width = picture.shape[:2]
    y, x = np.indices((height, width), np.float32)
    way, through = paint.heading(rng.uniform(0, 7)), rng.uniform(0.15, 0.85, 2) * (width, height)
    past = (x - through[0]) * way[0] + (y - through[1]) * way[1]
    return np.asarray(np.clip(0.5 + past / (paint.log_uniform(rng, 0.06, 0.5) * width), 0, 1)[..., None])
