"""What a living room and a cheap camera do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import glare_and_blur, paint
from vision.images.geometry import Picture
from vision.images.pixels import jpeg


def film(rng: Generator, picture: Picture, true_colours: bool = False) -> Picture:
    """`true_colours` leaves out the grey pictures and coloured lamps, in which red and black look alike."""
    size = picture.shape[1], picture.shape[0]
    light = 1 + rng.uniform(0, 0.18) * paint.clouds(rng, size, 3, 3)
    if rng.random() < 0.2:
        edge = np.clip(paint.clouds(rng, size, 4, 4) * rng.uniform(2, 12), 0, 1)
        light *= 1 - rng.uniform(0.15, 0.5) * edge
    exposure = rng.uniform(0.7, 1.25) if rng.random() < 0.82 else rng.uniform(0.3, 0.7)
    if rng.random() < 0.7:
        exposure *= float(np.clip(100 / (np.mean(cv2.mean(picture)[:3]) + 1), 1, 2.5))
    picture = paint.shade(picture, light * exposure)

    warmth, saturation = (
        rng.normal(0.02, 0.11),
        rng.uniform(0.55, 1.3) if rng.random() < 0.96 or true_colours else 0,
    )
    balance = np.diag([1 - warmth, 1 + rng.normal(0, 0.04), 1 + warmth])
    if rng.random() < 0.08 and not true_colours:
        balance = np.diag(rng.permutation([1.15, rng.uniform(0.5, 1.1), rng.uniform(0.35, 0.8)]))
    picture = cv2.transform(picture, balance @ (np.eye(3) * saturation + (1 - saturation) / 3))
    haze = rng.uniform(0, 0.15) * (rng.random() < 0.4)
    curve = haze + (1 - haze) * np.linspace(0, 1, 256) ** paint.log_uniform(rng, 0.6, 1.45)
    picture = cv2.LUT(picture, (curve * 255).astype(np.uint8))

    blur = rng.random()
    if blur < 0.25:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.2))
    elif blur < 0.37:
        picture = glare_and_blur.streaked(rng, picture, rng.uniform(1, 3))
    if rng.random() < 0.35:
        picture = grainy(rng, picture, most=7)
    if rng.random() < 0.5:
        picture = compressed(picture, int(rng.integers(35, 92)))
    return picture


def grainy(rng: Generator, picture: Picture, most: float) -> Picture:
    noise = rng.standard_normal(picture.shape, np.float32) * np.float32(rng.uniform(1, most))
    return cv2.add(picture, noise, dtype=cv2.CV_8U)


def compressed(picture: Picture, quality: int) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg(picture, quality), np.uint8), cv2.IMREAD_COLOR))
