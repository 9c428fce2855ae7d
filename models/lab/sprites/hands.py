"""Drawn hands and arms. A hand sprite has its fingers up and its wrist at the bottom."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from models.lab.sprites.paint import Colour
from vision.images.geometry import Picture, Points

SIZE = (200, 220)
KNUCKLES = [(73, 108, 66), (93, 102, 74), (112, 105, 68), (129, 114, 52)]
"""Index to little finger: x, y and length."""


def skin_tone(rng: Generator, darkness: float) -> Colour:
    """`darkness` runs from 0, the lightest skin, to 1, the darkest."""
    saturation = 0.25 + 0.3 * darkness**0.6 + rng.uniform(-0.08, 0.08)
    return paint.hsv(rng.uniform(0.03, 0.08), saturation, 0.95 - 0.72 * darkness)


def _limb(relief: Picture, start: Points, end: Points, radius: float, lift: float = 0) -> None:
    """Raises a round-ended tube on the height map."""
    y, x = np.indices(relief.shape, dtype=np.float32)
    along = end - start
    share = np.clip(((x - start[0]) * along[0] + (y - start[1]) * along[1]) / (along @ along), 0, 1)
    inside = radius**2 - (x - start[0] - share * along[0]) ** 2 - (y - start[1] - share * along[1]) ** 2
    np.maximum(relief, (np.sqrt(inside.clip(0)) + lift) * (inside > 0), out=relief)


def draw_hand(rng: Generator, skin: Colour, curl: float) -> Picture:
    """A right hand from above; `curl` runs from 0, flat, to 1, a fist."""
    relief = np.zeros(SIZE[::-1], np.float32)
    wrist, spread, nails = np.array([102.0, 186.0]), rng.uniform(0.02, 0.22), []
    _limb(relief, wrist + (0, 4), wrist - (0, 45), 25)
    for index, (x, y, length) in enumerate(KNUCKLES):
        knuckle = np.array([x, y], float)
        _limb(relief, wrist + ((x - 102) * 0.4, -10), knuckle + (0, 4), 13, 11)
        bend = np.clip(curl + rng.normal(0, 0.15) + 0.07 * (index - 1.5), 0, 1)
        angle = (index - 1.3) * spread
        joint = knuckle + paint.heading(angle) * length * (0.5 - 0.17 * bend)
        tip = joint + paint.heading(angle - 0.5 * bend) * length * (0.52 - 0.48 * bend)
        _limb(relief, knuckle, joint, 10, 9)
        _limb(relief, joint, tip, 8.6, 7)
        nails += [tip] if bend < 0.55 else []
    angle = rng.uniform(-0.95, -0.45)
    joint = wrist + (-16, -18) + paint.heading(angle) * 44
    tip = joint + paint.heading(angle + rng.uniform(0.1, 0.8)) * 36
    _limb(relief, wrist + (-12, -16), joint, 14, 4)
    _limb(relief, joint, tip, 10, 4)

    alpha = cv2.GaussianBlur((relief > 0).astype(np.uint8) * 255, (3, 3), 0)
    smooth = cv2.GaussianBlur(relief, (0, 0), 1.8)
    down, across = np.gradient(smooth)
    lamp = rng.normal(0, 0.35, 2)
    light = (1 + across * lamp[0] + down * lamp[1]) / np.sqrt(1 + across**2 + down**2)
    picture = paint.flat(SIZE, skin)
    for nail in [*nails, tip]:
        tint = [min(255.0, channel * 1.08 + 14) for channel in skin]
        cv2.circle(picture, paint.pixel(nail), 5, tint, -1, cv2.LINE_AA)
    picture = paint.shade(picture, 0.55 + 0.45 * light + 0.025 * paint.clouds(rng, SIZE, 16, 16))
    x, y, width, height = cv2.boundingRect(alpha)
    return np.dstack([picture, alpha])[y : y + height, x : x + width]


def draw_arm(rng: Generator, colour: Colour) -> Picture:
    size = (40, 160)
    roundness = np.sqrt(1.05 - np.linspace(-1, 1, size[0]) ** 2)[None]
    light = 1 - rng.uniform(0, 0.5) * (1 - roundness) + rng.uniform(0, 0.07) * paint.clouds(rng, size, 4, 14)
    return paint.rounded(paint.shade(paint.flat(size, colour), light), rng.uniform(6, 20))


def bare_forearm(rng: Generator, hand: Picture) -> Picture:
    """A bare forearm for `hand`, as a sprite that fades out toward the wrist, so that no seam shows."""
    wrist = hand[len(hand) * 2 // 3 :]
    arm = draw_arm(rng, paint.colour(average_skin(wrist if wrist[..., 3].max() > 200 else hand)))
    height, width = arm.shape[:2]
    down = np.linspace(0, 1, height)[:, None]
    inside = np.clip((0.72 + 0.28 * np.minimum(down * 1.6, 1) - np.abs(np.linspace(-1, 1, width))) * 16, 0, 1)
    arm[..., 3] = inside * np.minimum(down * 9, 1) * 255
    arm[..., :3] = paint.shade(arm[..., :3], 1.05 + 0.04 * paint.clouds(rng, (width, height), 12, 40))
    return arm


def average_skin(hand: Picture) -> Points:
    return np.array(cv2.mean(hand, (hand[..., 3] > 200).astype(np.uint8))[:3])


def with_skin(hand: Picture, skin: Colour) -> Picture:
    gains = np.array(skin) / np.maximum(average_skin(hand), 8)
    return cv2.transform(hand, np.diag([*gains, 1.0]))
