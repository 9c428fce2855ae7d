"""Random colours, textures and shapes, which every invented thing is made of."""

import colorsys
import string
from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from vision.images.geometry import Picture, Points

Colour = tuple[int, int, int]
T = TypeVar("T")


def pick(rng: Generator, things: Sequence[T]) -> T:
    return things[int(rng.integers(len(things)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return int(blue * 255), int(green * 255), int(red * 255)


def colour(channels: Points) -> Colour:
    blue, green, red = (int(channel) for channel in np.clip(channels, 0, 255))
    return blue, green, red


def any_colour(rng: Generator) -> Colour:
    return hsv(rng.random(), rng.random(), rng.uniform(0.08, 1))


def bold_colour(rng: Generator) -> Colour:
    return hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.25, 1))


def paper_colour(rng: Generator) -> Colour:
    return hsv(rng.random(), rng.uniform(0, 0.08), rng.uniform(0.86, 1))


def flat(size: tuple[int, int], colour: Colour) -> Picture:
    return cv2.merge([np.full((size[1], size[0]), channel, np.uint8) for channel in colour])


def clouds(rng: Generator, size: tuple[int, int], across: int, down: int) -> Picture:
    """Smooth noise around 0, with about `across` x `down` blobs."""
    coarse = rng.standard_normal((max(down, 2), max(across, 2)), np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def shade(picture: Picture, light: Picture) -> Picture:
    return cv2.multiply(picture, cv2.merge([light.astype(np.float32)] * 3), dtype=cv2.CV_8U)


def heading(angle: float) -> Points:
    """The unit vector `angle` radians clockwise from straight up."""
    return np.array([np.sin(angle), -np.cos(angle)])


def pixel(point: Points | tuple[float, float]) -> tuple[int, int]:
    return round(float(point[0])), round(float(point[1]))


def emblem(picture: Picture, centre: tuple[float, float], radius: float, kind: int, colour: Colour) -> None:
    """One of seven pips: disc, diamond, heart, spade, club, star, hexagon."""
    turn = np.linspace(0, 2 * np.pi, (24, 4, 24, 24, 36, 10, 6)[kind], endpoint=False)
    x, y = np.sin(turn), -np.cos(turn)
    if kind == 1:
        x = x * 0.75
    elif kind in (2, 3):
        lobes = (13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn)) / 15
        x, y = x**3 * 0.9, lobes * (1 if kind == 3 else -1)
    elif kind in (4, 5):
        reach = 0.72 + 0.28 * np.cos((3 if kind == 4 else 5) * turn)
        x, y = x * reach, y * reach
    outline = (np.stack([x, y], axis=1) * radius + centre) * 8
    cv2.fillPoly(picture, [outline.astype(np.int32)], colour, cv2.LINE_AA, 3)


def lettering(picture: Picture, text: str, centre: tuple[float, float], height: float, ink: Colour) -> None:
    weight = max(1, int(height / 7))
    (wide, high), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, height / 22, weight)
    start = pixel((centre[0] - wide / 2, centre[1] + high * 0.4))
    cv2.putText(picture, text, start, cv2.FONT_HERSHEY_DUPLEX, height / 22, ink, weight, cv2.LINE_AA)


def gibberish(rng: Generator, length: int) -> str:
    return "".join(pick(rng, string.ascii_letters + "      ") for _ in range(length))


def doodle(rng: Generator, picture: Picture, inks: Sequence[Colour], marks: int) -> None:
    """Covers the picture in blots and strokes, as a stand-in for artwork."""
    height, width = picture.shape[:2]
    for _ in range(marks):
        centre = rng.random(2) * (width, height)
        reach = min(width, height) * log_uniform(rng, 0.04, 0.35)
        if rng.random() < 0.4:
            emblem(picture, (centre[0], centre[1]), reach, int(rng.integers(7)), pick(rng, inks))
            continue
        points = (centre + rng.normal(0, reach, (4, 2))).astype(np.int32)
        if rng.random() < 0.5:
            cv2.fillPoly(picture, [points], pick(rng, inks), cv2.LINE_AA)
        else:
            cv2.polylines(picture, [points], False, pick(rng, inks), int(rng.integers(1, 4)), cv2.LINE_AA)


def rounded(picture: Picture, radius: float) -> Picture:
    """The picture as a sprite (BGRA) with round corners."""
    height, width = picture.shape[:2]
    across = np.maximum(np.abs(np.arange(width) - (width - 1) / 2) - (width / 2 - radius), 0)
    down = np.maximum(np.abs(np.arange(height) - (height - 1) / 2) - (height / 2 - radius), 0)
    alpha = np.clip(radius + 0.5 - np.hypot(across[None], down[:, None]), 0, 1)
    return np.dstack([picture, (alpha * 255).astype(np.uint8)])
