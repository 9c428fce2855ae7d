"""A card as it comes out of a photo once straightened: a little off, badly lit, blurred, part covered."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import glare_and_blur, paint
from models.lab.sprites.canvas import rectangle
from models.lab.sprites.paint import heading, log_uniform, pick
from vision.images.geometry import Picture, Points, box_corners, own_corners
from vision.networks.matcher import SIZE

_FRAME = box_corners((0, 0, *SIZE))
_CENTRE = np.array(SIZE) / 2


def framed(rng: Generator, sprite: Picture, off: Points, table: Picture | None = None) -> Picture:
    """The sprite at `SIZE` on a table, with its corners moved by `off`."""
    table = paint.flat(SIZE, paint.any_colour(rng)) if table is None else table
    return _laid(table, sprite, _FRAME + off)[0]


def _laid(under: Picture, sprite: Picture, quad: Points) -> tuple[Picture, Picture]:
    warp = cv2.getPerspectiveTransform(own_corners(sprite), quad.astype(np.float32))
    warped = cv2.warpPerspective(sprite, warp, SIZE)
    alpha = warped[..., 3].astype(np.float32) / 255
    return cv2.blendLinear(cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), under, alpha, 1 - alpha), alpha


def covered(
    rng: Generator, card: Picture, cover: Picture, is_card: bool, far: float
) -> tuple[Picture, Picture]:
    """With `cover` reaching in from one side, `far` being 0 at the middle and 1 past the edge."""
    angle = rng.uniform(0, 7) if rng.random() < 0.6 else rng.integers(4) * np.pi / 2
    if is_card:
        turn = rng.uniform(0, 7) if rng.random() < 0.5 else rng.normal(0, 0.1)
        quad = rectangle(_CENTRE - heading(angle) * SIZE * far * 1.1, SIZE[0], SIZE[1], turn)
    else:
        length = rng.uniform(70, 150)
        centre = _CENTRE - heading(angle) * (np.array(SIZE) * (far - 0.55) + length / 2)
        quad = rectangle(centre, length * cover.shape[1] / cover.shape[0], length, angle)
    alpha = _laid(card, cover, quad)[1]
    shaded = paint.shade(card, 1 - rng.uniform(0, 0.5) * cv2.blur(alpha, (int(rng.integers(3, 13)),) * 2))
    return _laid(shaded, cover, quad)


def _other_inks(rng: Generator, card: Picture) -> Picture:
    """Cameras agree on red and yellow far more than on green, which one sees as olive and one as pine."""
    hue, saturation, value = cv2.split(cv2.cvtColor(card, cv2.COLOR_BGR2HSV))
    hues = np.arange(256)
    anchors = [0, 15, 27, 45, 70, 105, 140, 180]
    shifts = rng.uniform(-1, 1) * np.array([3, 3, 4, 15, 18, 8, 6, 3]) * rng.uniform(0.6, 1, 8)
    darkest = np.interp(hues, anchors, [0.7, 0.8, 0.85, 0.45, 0.45, 0.5, 0.6, 0.7])
    deepen = (darkest ** rng.uniform(-0.2, 1) - 1).astype(np.float32)[hue.astype(np.uint8)]
    value = cv2.multiply(value, 1 + deepen * np.minimum(saturation / np.float32(150), 1), dtype=cv2.CV_8U)
    hue = ((hues + np.interp(hues, anchors, shifts)).round() % 180).astype(np.uint8)[hue.astype(np.uint8)]
    return cv2.cvtColor(cv2.merge([hue, saturation, value]), cv2.COLOR_HSV2BGR)


def photographed(rng: Generator, card: Picture, care: float) -> Picture:
    """`care` is 1 for a card on the table in play, and less for a deck's photo, which is taken closer."""
    if rng.random() < 0.6:
        card = _other_inks(rng, card)
    light = 1 + rng.uniform(0, 0.14) * paint.clouds(rng, SIZE, 2, 3)
    if rng.random() < 0.3:
        edge = np.clip(paint.clouds(rng, SIZE, 3, 3) * rng.uniform(2, 14), 0, 1)
        light *= 1 - rng.uniform(0.1, 0.55) * edge
    card = paint.shade(card, light * rng.uniform(0.55, 0.95))
    if rng.random() < 0.3:
        card = glare_and_blur.in_glare(rng, card)
    if rng.random() < 0.09:
        # Gloss washes the ink out in patches, and may make it lighter than the paper.
        sheen = np.clip(paint.clouds(rng, SIZE, 3, 4) + rng.uniform(-0.5, 1), 0, 1) * rng.uniform(0.2, 0.7)
        sheen = np.clip(sheen * (1 + 0.15 * paint.clouds(rng, SIZE, 30, 40)), 0, 1).astype(np.float32)
        card = cv2.blendLinear(paint.flat(SIZE, paint.paper_colour(rng)), card, sheen, 1 - sheen)
    if rng.random() < 0.22:
        # Ink is glossier than paper, so a lamp can wash out a sign and leave the paper as it was.
        gloss: Picture = np.zeros((*SIZE[::-1], 3), np.uint8)
        spot = rng.normal(_CENTRE, (11, 18)).tolist(), rng.uniform(14, 50, 2).tolist(), 0
        cv2.ellipse(gloss, spot, paint.colour(rng.uniform(60, 190) * rng.uniform(0.8, 1, 3)), -1)
        gloss = cv2.blur(cv2.blur(gloss, (int(rng.integers(5, 17)),) * 2), (7, 7))
        inked = np.clip(1.6 - 1.6 * card.min(axis=2) / np.float32(card.max() + 1.0), 0, 1)
        card = cv2.add(card, paint.shade(gloss, inked * (1 + 0.1 * paint.clouds(rng, SIZE, 30, 40))))
    warmth, saturation = rng.normal(0.02, 0.11), rng.uniform(0.6, 1.45)
    gain = pick(rng, [0.45, 0.8, 1, 1, 1.15, 1.3, 1.7]) * rng.uniform(0.85, 1.15)
    mix = np.eye(3) * saturation + (1 - saturation) / 3
    bleed = rng.normal(0, 0.035, (3, 3))
    mix += bleed - bleed.mean(axis=1, keepdims=True)
    card = cv2.transform(card, np.diag([1 - warmth, 1 + rng.normal(0, 0.04), 1 + warmth]) @ mix * gain)
    card = cv2.LUT(card, (np.linspace(0, 1, 256) ** log_uniform(rng, 0.7, 1.45) * 255).astype(np.uint8))

    if rng.random() < 0.6 * care:
        shrink = rng.uniform(1 - 0.5 * care, 1) * rng.uniform(0.8, 1, 2)
        card = cv2.resize(
            cv2.GaussianBlur(card, (3, 3), 0.3 / shrink.min()), None, fx=shrink[0], fy=shrink[1]
        )
    if rng.random() < 0.15 * care:
        card = glare_and_blur.streaked(rng, card, rng.uniform(0.8, 1.8))
    if rng.random() < 0.4:
        amount = rng.uniform(0.3, 1.2)
        card = cv2.addWeighted(card, 1 + amount, cv2.GaussianBlur(card, (0, 0), 1.1), -amount, 0)
    if rng.random() < 0.3:
        noise = rng.standard_normal(card.shape[:2], np.float32) * np.float32(rng.uniform(1, 6))
        card = cv2.add(card, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.5 * care:
        packed = cv2.imencode(".jpg", card, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 95))])[1]
        card = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return cv2.resize(card, SIZE)


def bent(rng: Generator, card: Picture) -> Picture:
    """No card is flat, so no homography lays one picture exactly on another."""
    y, x = np.indices(SIZE[::-1], dtype=np.float32)
    amount = np.float32(rng.uniform(0, 0.7))
    x, y = x + amount * paint.clouds(rng, SIZE, 3, 3), y + amount * paint.clouds(rng, SIZE, 3, 3)
    return cv2.remap(card, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
