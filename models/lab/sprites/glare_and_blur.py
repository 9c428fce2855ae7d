"""What happens to one sprite between the printer and the camera: a sleeve, glare, a quick move."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from vision.images.geometry import Picture


def sleeved(sprite: Picture, lining: paint.Colour, opacity: int) -> Picture:
    """In a plastic sleeve: a little milky, with a square rim that is clear or shows the lining."""
    card = cv2.copyMakeBorder(sprite, 5, 3, 3, 3, cv2.BORDER_CONSTANT, value=(0, 0, 0, 0))
    alpha = card[..., 3].astype(np.float32) / 255
    milky = cv2.convertScaleAbs(card[..., :3], alpha=0.88, beta=26)
    colours = cv2.blendLinear(milky, paint.flat(alpha.shape[::-1], lining), alpha, 1 - alpha)
    return np.dstack([colours, np.maximum(card[..., 3], opacity)])


def in_glare(rng: Generator, sprite: Picture) -> Picture:
    """With a lamp's spot or a window's band mirrored in it."""
    height, width = sprite.shape[:2]
    shine: Picture = np.zeros((24, 17), np.float32)
    reach = rng.uniform(2, 9), rng.uniform(2, 9) * paint.pick(rng, [1, 1, 4])
    cv2.ellipse(shine, (tuple(rng.random(2) * (17, 24)), reach, rng.uniform(0, 180)), (1,), -1)
    shine = cv2.GaussianBlur(shine, (0, 0), rng.uniform(0.7, 3))
    shine = cv2.resize(shine * (rng.uniform(60, 200) / (shine.max() + 1e-6)), (width, height))
    veil = cv2.merge([shine] * 3 + [shine * 0] * (sprite.shape[2] - 3))
    return cv2.add(sprite, veil, dtype=cv2.CV_8U)


def streaked(rng: Generator, picture: Picture, reach: float) -> Picture:
    """Blurred by a move of `reach` pixels to either side."""
    middle = int(reach) + 1
    streak = np.zeros((2 * middle + 1, 2 * middle + 1), np.float32)
    step = paint.heading(rng.uniform(0, np.pi)) * reach
    cv2.line(streak, paint.pixel(middle - step), paint.pixel(middle + step), 1)
    return cv2.filter2D(picture, -1, streak / streak.sum(), borderType=cv2.BORDER_REPLICATE)
