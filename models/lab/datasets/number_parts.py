"""What the number reader learns from: the middle or a corner of an invented card, as a camera gives it."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.glyphs import Glyphs, written
from models.lab.sprites import glare_and_blur, paint
from models.lab.sprites.camera_noise import compressed, grainy
from models.lab.sprites.invented_decks import BLACK
from models.lab.sprites.paint import Colour, log_uniform, pick
from vision.images.geometry import Picture, Points
from vision.images.pixels import grey
from vision.networks.number_reader import HIGHEST, NOTHING, OTHER_SIGN, SIDE, UNDERLINED_6, UNDERLINED_9

DRAWN = 2 * SIDE
"""A part is drawn this large, and then shrunk."""
SIZE = DRAWN, DRAWN
NUMBERS = [*range(10)] * 6 + [6, 9, 10] * 3 + [11, 12] * 2 + [*range(13, HIGHEST + 1)]
NO_NUMBERS = [*"AJQK" * 3, *"BDHRVW?!", *["+1", "+2", "+2", "+4"] * 4, "+3", "+5", "-1", "-2", "x2"]


def make_part(rng: Generator, glyphs: Glyphs) -> tuple[Picture, int, Points]:
    """A part of `SIDE`, what it shows, and where, from 0 to 1."""
    corner = rng.random() < 0.6
    part, ground = _ground(rng, glyphs)
    if corner:
        height = log_uniform(rng, 16, 58)
        rim = _edges(rng, part, ground)
        ground = BLACK if rim > 30 else ground
        centre = (0 if rim > 30 else rim) + np.array([0.4, 0.55]) * height + rng.uniform(0, 24, 2)
        if rng.random() < 0.4:
            part, centre[0] = cv2.flip(part, 1), DRAWN - centre[0]
    else:
        height, centre = rng.uniform(30, 84), rng.normal(DRAWN / 2, 7, 2)
    mask, label = _subject(rng, glyphs)
    if mask is not None:
        width = min(height * mask.shape[1] / mask.shape[0] * log_uniform(rng, 0.75, 1.3), 0.9 * DRAWN)
        size = np.array([width, height])
        centre = np.clip(centre, 0.46 * size, DRAWN - 0.46 * size)
        if rng.random() < 0.04:
            # Half a number could be any number.
            centre[rng.integers(2)], label = pick(rng, [0, DRAWN]), NOTHING
        elif rng.random() < 0.6:
            ground = _badge(rng, part, centre, size, ground)
        ink = _print(rng, part, _placed(rng, mask, centre, size), height, ground)
        if corner and rng.random() < 0.3:
            below = centre[0], centre[1] + height * rng.uniform(0.95, 1.2)
            paint.emblem(part, below, height * rng.uniform(0.22, 0.38), int(rng.integers(7)), ink)
    return _photographed(rng, part, height), label, centre / DRAWN


def _subject(rng: Generator, glyphs: Glyphs) -> tuple[Picture | None, int]:
    kind, font = rng.random(), glyphs.any_font(rng)
    if kind < 0.07:
        return None, NOTHING
    if kind < 0.17:
        drawn = glyphs.drawing(rng) if kind < 0.12 else _barred_ring(rng) if kind < 0.14 else glyphs.sign(rng)
        return np.rot90(drawn, pick(rng, [0, 0, 1, 2])), NOTHING
    if kind < 0.19:
        word = "".join(pick(rng, string.ascii_letters) for _ in range(int(rng.integers(3, 6))))
        return np.rot90(written.__wrapped__(font, word), pick(rng, [0, 2])), NOTHING
    if kind < 0.3:
        text = pick(rng, NO_NUMBERS) if kind < 0.275 else str(rng.integers(HIGHEST + 1, 105))
        upright = rng.random() < 0.9
        return np.rot90(written(font, text), 0 if upright else 2), OTHER_SIGN if upright else NOTHING
    number = pick(rng, NUMBERS)
    mask, way = written(font, str(number)), rng.random()
    underlined = rng.random() < (0.55 if number in (6, 9) else 0.03)
    if underlined:
        mask = _underlined(rng, mask)
    if way < 0.17:
        on_its_head = {0: 0, 8: 8, 6: 9, 9: 6}
        return mask[::-1, ::-1], NOTHING if underlined else on_its_head.get(number, NOTHING)
    if way < 0.24 and number not in (0, 1, 8, 11):
        return (mask[:, ::-1] if way < 0.22 or number == 3 else mask[::-1]), NOTHING
    if 0.24 < way < 0.27:
        return np.rot90(mask, pick(rng, [1, 3])), NOTHING
    return mask, {6: UNDERLINED_6, 9: UNDERLINED_9}.get(number, number) if underlined else number


def _underlined(rng: Generator, mask: Picture) -> Picture:
    """With a line below it, or a full stop after it."""
    gap, weight = int(rng.integers(3, 9)), int(rng.integers(3, 9))
    if rng.random() < 0.12:
        mask = np.pad(mask, ((0, 0), (0, 14)))
        return cv2.circle(mask, (mask.shape[1] - 6, len(mask) - 6), 5, (255,), -1)
    mask, inset = np.pad(mask, ((0, gap + weight), (0, 0))), int(rng.integers(0, 4))
    mask[-weight:, inset : mask.shape[1] - inset] = 255
    return mask


def _barred_ring(rng: Generator) -> Picture:
    """The sign for a lost turn, which is much like a nought."""
    weight, reach = (
        int(rng.integers(4, 11)),
        paint.heading(rng.uniform(0.4, 1.2) * pick(rng, [1, 1, -1])) * 24,
    )
    mask: Picture = cv2.circle(np.zeros((60, 60), np.uint8), (30, 30), 29 - weight // 2, (255,), weight)
    return cv2.line(mask, paint.pixel(30 - reach), paint.pixel(30 + reach), (255,), weight)


def _any_ink(rng: Generator) -> Colour:
    return pick(rng, [paint.paper_colour, paint.bold_colour, paint.bold_colour, paint.any_colour])(rng)


def _ground(rng: Generator, glyphs: Glyphs) -> tuple[Picture, Colour]:
    """What lies around the number: a plain colour, pips, a drawing, or the rim of a large oval."""
    ground, kind = _any_ink(rng), rng.random()
    part = paint.flat(SIZE, ground)
    if kind < 0.2:
        paint.doodle(rng, part, [_any_ink(rng), _any_ink(rng), ground, BLACK], int(rng.integers(2, 12)))
    elif kind < 0.35:
        drawing = _placed(rng, glyphs.drawing(rng), rng.uniform(50, 120, 2), rng.uniform(50, 120, 2))
        _ink(part, drawing, _any_ink(rng))
    elif kind < 0.5:
        suit, ink, radius = int(rng.integers(7)), _any_ink(rng), rng.uniform(8, 24)
        for x, y in rng.uniform(30, 110, (int(rng.integers(1, 5)), 2)):
            paint.emblem(part, (x, y), radius, suit, ink)
    elif kind < 0.75:
        oval = rng.uniform(90, 150, 2).tolist(), rng.uniform(110, 260, 2).tolist(), rng.uniform(0, 180)
        cv2.ellipse(part, oval, _any_ink(rng), pick(rng, [-1, -1, 6]))
    return part, ground


def _edges(rng: Generator, part: Picture, ground: Colour) -> float:
    """Draws the card's border at the top and the left, and the table beyond it. Gives their width."""
    table, kind = max(0, rng.normal(0, 7)), rng.random()
    rim, ink, ragged = table + rng.uniform(0, 16), paint.paper_colour(rng), 0.0
    if kind < 0.2:
        rim, ink, ragged = rng.uniform(31, 60), BLACK, rng.uniform(1, 6)
    elif kind < 0.45:
        rim, ink = table, ground
    for depth, colour, rough in ((rim, ink, ragged), (table, paint.any_colour(rng), 0)):
        along = np.linspace(depth + 6, DRAWN, 10)
        left, top = (
            depth + np.linspace(rng.normal(0, 2), rng.normal(0, 2), 10) + rng.normal(0, rough, 10)
            for _ in "xy"
        )
        inner = [*zip(along[::-1], top, strict=True), *zip(left, along, strict=True)]
        cv2.fillPoly(part, [np.array([(-9, DRAWN), (-9, -9), (DRAWN, -9), *inner], np.int32)], colour)
    return rim


def _badge(rng: Generator, part: Picture, centre: Points, size: Points, ground: Colour) -> Colour:
    """An oval, a box or a ragged blot behind the number. Gives its colour."""
    ground = ground if rng.random() < 0.35 else _any_ink(rng)
    room = np.maximum(size, size[1] * 0.8) * rng.uniform(1.35, 2.1, 2)
    box = centre.tolist(), room.tolist(), rng.uniform(-45, 45)
    if rng.random() < 0.25:
        ground = pick(rng, [ground, BLACK])
        reach = [paint.heading(turn) * rng.uniform(0.43, 0.62) for turn in np.linspace(0, 2 * np.pi, 18)]
        cv2.fillPoly(part, [(centre + room * reach).astype(np.int32)], ground)
    elif rng.random() < 0.8:
        cv2.ellipse(part, box, ground, -1)
        if rng.random() < 0.25:
            cv2.ellipse(part, box, _any_ink(rng), int(rng.integers(2, 6)))
    else:
        cv2.rectangle(part, paint.pixel(centre - room * 0.45), paint.pixel(centre + room * 0.45), ground, -1)
    return ground


def _placed(rng: Generator, mask: Picture, centre: Points, size: Points) -> Picture:
    mask = cv2.resize(np.ascontiguousarray(mask), paint.pixel(np.maximum(size, 2)))
    middle = np.array(mask.shape[::-1]) / 2
    spin = cv2.getRotationMatrix2D((0, 0), rng.normal(0, pick(rng, [3, 3, 10])), 1)[:, :2]
    spin = spin @ [[1, rng.normal(-0.03, 0.09)], [0, 1]]
    return cv2.warpAffine(mask, np.column_stack([spin, centre - spin @ middle]), SIZE)


def _print(rng: Generator, part: Picture, mask: Picture, height: float, ground: Colour) -> Colour:
    """Plain, or with an outline and a shadow. Gives the ink."""

    def fattened(mask: Picture, share: float) -> Picture:
        return cv2.dilate(
            mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (1 + round(share * height),) * 2)
        )

    mask = fattened(mask, rng.uniform(0, 0.09) * (rng.random() < 0.55))
    ink, outlined = _any_ink(rng) if rng.random() < 0.8 else BLACK, rng.random() < 0.45
    if outlined:
        edge = BLACK if sum(ground) > 200 and rng.random() < 0.85 else paint.paper_colour(rng)
        outline = fattened(mask, rng.uniform(0.05, 0.13))
        shadow = np.roll(outline, np.rint(rng.normal(0, 0.035 * height, 2)).astype(int), (0, 1))
        _ink(part, np.maximum(outline, shadow) if rng.random() < 0.6 else outline, edge)
    elif abs(sum(ink) - sum(ground)) < 170:
        ink = BLACK if sum(ground) > 380 else paint.paper_colour(rng)
    _ink(part, mask, ink)
    return ink


def _ink(part: Picture, mask: Picture, ink: Colour) -> None:
    alpha = mask * np.float32(1 / 255)
    part[:] = cv2.blendLinear(paint.flat(SIZE, ink), part, alpha, 1 - alpha)


def _photographed(rng: Generator, part: Picture, height: float) -> Picture:
    """Never so blurred that a number of this height is lost."""
    size = SIDE, SIDE
    part = cv2.resize(part, size, interpolation=cv2.INTER_AREA)
    light = 1 + rng.uniform(0, 0.15) * paint.clouds(rng, size, 2, 2)
    if rng.random() < 0.25:
        light *= 1 - rng.uniform(0.1, 0.6) * np.clip(paint.clouds(rng, size, 2, 3) * rng.uniform(2, 14), 0, 1)
    part = paint.shade(part, light * log_uniform(rng, 0.4, 1.3))
    if rng.random() < 0.2:
        part = glare_and_blur.in_glare(rng, part)
    if rng.random() < 0.12:
        part = grey(part)
    if rng.random() < 0.65:
        pixels = round(SIDE * min(1, rng.uniform(6, 18) / (height / 2)))
        part = cv2.resize(cv2.GaussianBlur(part, (0, 0), 0.4 * SIDE / pixels), (pixels, pixels))
    if rng.random() < 0.4:
        part = grainy(rng, part, most=6)
    if rng.random() < 0.25:
        part = compressed(part, int(rng.integers(50, 95)))
    return cv2.resize(part, size)
