"""Drawn heads. A face is as large as a hand and of the same skin, so the detector has to meet many."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from models.lab.sprites.paint import Colour, pick
from vision.images.geometry import Picture

SIZE = (110, 160)


def draw_head(rng: Generator, skin: Colour) -> Picture:
    """A sprite of a head and neck, looking ahead, aside or down at its cards."""
    y, x = np.indices(SIZE[::-1], dtype=np.float32)
    wide, high = rng.uniform(38, 46), rng.uniform(52, 60)
    nose = np.array([55 + rng.normal(0, 9), 84 + rng.uniform(-5, 18)])

    def blob(dx: float, dy: float, across: float, down: float) -> Picture:
        return np.asarray(np.exp(-(((x - nose[0] - dx) / across) ** 2) - ((y - nose[1] - dy) / down) ** 2))

    def pair(dx: float, dy: float, across: float, down: float) -> Picture:
        return np.asarray(blob(-dx, dy, across, down) + blob(dx, dy, across, down))

    jaw = wide * (1 - rng.uniform(0.1, 0.3) * np.clip((y - 72) / high, 0, 1) ** 2)
    skull = 1 - ((x - 55) / jaw) ** 2 - ((y - 72) / high) ** 2
    neck = (1 - ((x - 55) / rng.uniform(22, 30)) ** 2) * (y > 90) * (y < rng.uniform(135, 160))
    ears = np.exp(-(((np.abs(x - 55) - wide) / 6) ** 2) - ((y - 76) / 11) ** 2) > 0.4
    eyes, mouth = rng.uniform(15, 19), rng.uniform(17, 22)
    relief = np.maximum(np.sqrt(skull.clip(0)) * 34, np.sqrt(neck.clip(0)) * 12)
    relief += (
        9 * blob(0, -3, 6, 12) + 4 * blob(0, 2, 9, 4) - 6 * pair(eyes, -18, 11, 7) + 3 * pair(21, 3, 10, 9)
    )
    down, across = np.gradient(cv2.GaussianBlur(relief, (0, 0), 1.5))
    lamp = rng.normal((0, 0.3), 0.4)
    light = 0.5 + 0.5 * (1 + across * lamp[0] + down * lamp[1]) / np.sqrt(1 + across**2 + down**2)
    dark = rng.uniform(0.4, 0.8) * pair(eyes, -17, 6, rng.uniform(1.2, 3.5)) + 0.45 * pair(5, 6, 3, 2)
    dark += rng.uniform(0.2, 0.7) * pair(eyes, -26, 10, 2.2) + 0.45 * blob(0, mouth, 13, rng.uniform(1, 3))
    dark += pick(rng, [0, 0, 0.15, 0.5]) * blob(0, mouth + 8, 30, 16) + 0.25 * (skull < 0) * ~ears
    grain = 0.025 * paint.clouds(rng, SIZE, 14, 18)
    picture = paint.shade(paint.flat(SIZE, skin), (light + grain) * (1 - dark.clip(0, 0.9)))
    picture[..., 1] = picture[..., 1] * (1 - 0.2 * blob(0, mouth, 12, 5))
    if rng.random() < 0.35:
        frame = pick(rng, [(20, 20, 20), paint.any_colour(rng)])
        for side in (-eyes, eyes):
            lens = paint.pixel(nose + (side, -16)), (13, 8)
            cv2.ellipse(picture, *lens, 0, 0, 360, frame, int(nose[1]) % 2 + 1, cv2.LINE_AA)

    fringe = nose[1] - rng.uniform(32, 55) + 3 * paint.clouds(rng, SIZE, 9, 3)
    fringe += (np.abs(x - nose[0]) / wide) ** 4 * pick(rng, [20, 30, 110])
    hair = (((x - 55) / (wide + 6)) ** 2 + ((y - 70) / (high + 10)) ** 2 < 1) & (y < fringe)
    colour = paint.hsv(rng.uniform(0.04, 0.12), rng.uniform(0.2, 0.6), paint.log_uniform(rng, 0.07, 0.75))
    picture[hair] = paint.shade(paint.flat(SIZE, colour), 1 + 0.2 * paint.clouds(rng, SIZE, 40, 8))[hair]
    alpha = ((skull > 0) | (neck > 0) | ears | hair).astype(np.uint8) * 255
    return np.dstack([picture, cv2.blur(alpha, (3, 3))])


def draw_crown(rng: Generator) -> Picture:
    """A head of hair from above or behind: straight, wavy or curly, and often as brown as a hand."""
    size = (96, 96)
    colour = paint.hsv(rng.uniform(0.03, 0.12), rng.uniform(0.25, 0.75), paint.log_uniform(rng, 0.12, 0.85))
    locks = sum(paint.clouds(rng, size, *rng.integers(4, most, 2)) for most in (16, 24, 70))
    y, x = np.indices(size) / 47.5 - 1
    radius = np.hypot(x, y) * (1.1 + 0.03 * paint.clouds(rng, size, 8, 8))
    lamp = rng.normal(0, 0.25, 2)
    light = (1 - 0.5 * radius**3 + lamp[0] * x + lamp[1] * y) * (1 + rng.uniform(0.03, 0.14) * locks)
    alpha = (np.clip((1 - radius) * 30, 0, 1) * 255).astype(np.uint8)
    return np.dstack([paint.shade(paint.flat(size, colour), light), alpha])
