"""Invented decks whose cards differ in little: a colour, a count, a small index, one sign, a hatching."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from models.lab.sprites import paint
from models.lab.sprites.invented_decks import BLACK, WHITE
from models.lab.sprites.paint import Colour, pick
from vision.images.geometry import Picture

WIDTH, HEIGHT = SIZE = 128, 184
HUES = [0, 0.075, 0.145, 0.33, 0.56, 0.76, 0.9, None]
"""Red, orange, yellow, green, blue, purple, pink and black."""
SIGNS = [*"0123456789" * 3, *"AKQJBCDEGOPRS?", "10", "11", "12", "+2", "+4", *["#"] * 14]
"""`#` is a drawn sign."""
KINDRED = ["38", "56", "568", "689", "0689", "3589", "127", "BEFPR", "CGOQ", "HKMN", "ce", "bh"]
"""Signs that differ by one stroke."""


@dataclass(frozen=True)
class Traits:
    """What a card can differ in from the others of its deck."""

    colour: int
    sign: str
    count: int
    suit: int
    art: int
    """Seeds the drawings."""


def invent_deck(rng: Generator, cards: int, only: str | None = None) -> list[Picture]:
    """Different cards of one layout. `only` names the one trait that they differ in."""
    layout = _LAYOUTS[only] if only else pick(rng, [_bold, _bold, _bold, _counted, _pictured])
    inks = [_ink(rng, hue) for hue in HUES]
    signs = (
        list("0123456789")
        if only == "corner"
        else SIGNS
        if only or rng.random() < 0.5
        else list(pick(rng, KINDRED))
    )
    seed, first = int(rng.integers(2**31)), _traits(rng, signs)
    traits = [_TRAITS.get(only, only)] if only else pick(rng, _DIFFERENCES[layout])
    deck: list[Picture] = []
    tried = set()
    for _ in range(cards * 12):
        other = _traits(rng, signs)
        changed = [trait for trait in traits if rng.random() < 0.7] or traits
        card = replace(first, **{trait: getattr(other, trait) for trait in changed})
        if card.sign == "#" and layout is _bold and "sign" in changed:
            card = replace(card, art=other.art)
        if card in tried:
            continue
        tried.add(card)
        face = layout(default_rng(seed), card, inks[card.colour])
        if all(cv2.countNonZero(differences(face, known)) > 24 for known in deck):
            deck.append(face)
        if len(deck) == cards:
            break
    return deck


def differences(a: Picture, b: Picture) -> Picture:
    blue, green, red = cv2.split(cv2.absdiff(a, b))[:3]
    return cv2.threshold(cv2.max(cv2.max(blue, green), red), 45, 255, cv2.THRESH_BINARY)[1]


def _ink(rng: Generator, hue: float | None) -> Colour:
    if hue is None:
        return paint.hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.06, 0.2))
    value = rng.uniform(0.88, 1) if 0.05 < hue < 0.2 else rng.uniform(0.5, 0.95)
    return paint.hsv(hue + rng.normal(0, 0.04 if 0.2 < hue < 0.7 else 0.008), rng.uniform(0.65, 1), value)


def _traits(rng: Generator, signs: list[str]) -> Traits:
    colour, count, suit, art = rng.integers((0, 1, 0, 0), (len(HUES), 11, 7, 2**31)).tolist()
    return Traits(colour, pick(rng, signs), count, suit, art)


def _stamp(rng: Generator, card: Traits) -> Picture:
    """The card's sign as a mask of 96 x 96, in the deck's own lettering."""
    mask: Picture = np.zeros((96, 96), np.uint8)
    slant, wide, weight = pick(rng, [0, 0, 0.2]), rng.uniform(0.75, 1.1), int(rng.integers(-4, 3))
    if card.sign == "#":
        drawing = default_rng(card.art)
        for _ in range(int(drawing.integers(1, 4))):
            kind, size = drawing.integers(3), drawing.uniform(16, 56, 2)
            box = drawing.uniform(38, 58, 2).tolist(), size.tolist(), drawing.uniform(0, 180)
            if kind == 0:
                cv2.ellipse(mask, box, (255,), int(drawing.integers(4, 10)), cv2.LINE_AA)
            else:
                corners = cv2.boxPoints(box).astype(np.int32)[: 2 + kind]
                cv2.fillPoly(mask, [corners], (255,), cv2.LINE_AA)
                cv2.polylines(mask, [corners], True, (0,), 2, cv2.LINE_AA)
    else:
        paint.lettering(mask, card.sign, (48, 46), 54 if len(card.sign) == 1 else 44, (255, 255, 255))
        if card.sign in "69" and slant:
            mask[79:85, 30:64] = 255
        thicken = cv2.dilate if weight > 0 else cv2.erode
        mask = thicken(mask, np.ones((abs(weight) + 1, abs(weight) + 1), np.uint8))
    return cv2.warpAffine(mask, np.array([[wide, -slant, 48 * (1 - wide + slant)], [0, 1, 0]]), (96, 96))


def _print(face: Picture, mask: Picture, centre: tuple[float, float], size: float, ink: Colour) -> None:
    small = cv2.resize(mask, (int(size), int(size)), interpolation=cv2.INTER_AREA)
    shift = np.array([[1, 0, centre[0] - size / 2], [0, 1, centre[1] - size / 2]])
    alpha = cv2.warpAffine(small, shift, SIZE).astype(np.float32) / 255
    face[:] = cv2.blendLinear(paint.flat(SIZE, ink), face, alpha, 1 - alpha)


def _indexed(rng: Generator, face: Picture, stamp: Picture, inset: float, ink: Colour) -> None:
    size = rng.uniform(26, 42)
    at = inset + size * 0.26, inset + size * 0.38
    _print(face, stamp, at, size, ink)
    if rng.random() < 0.8:
        _print(face, stamp[::-1, ::-1], (WIDTH - at[0], HEIGHT - at[1]), size, ink)


def _panel(rng: Generator, paper: Colour, ground: Colour, border: int) -> Picture:
    face = paint.flat(SIZE, paper)
    panel = paint.rounded(paint.flat((WIDTH - 2 * border, HEIGHT - 2 * border), ground), rng.uniform(1, 10))
    face[border : HEIGHT - border, border : WIDTH - border][panel[..., 3] > 127] = ground
    return face


def _bold(rng: Generator, card: Traits, ink: Colour) -> Picture:
    """A large sign on a coloured ground."""
    paper, border = paint.paper_colour(rng), int(rng.integers(0, 13))
    ground = ink if rng.random() < 0.8 else paper
    face, kind = _panel(rng, paper, ground, border), rng.random()
    middle = WIDTH / 2, HEIGHT / 2
    if kind < 0.6:
        oval = middle, (rng.uniform(70, 105), rng.uniform(100, 170)), rng.uniform(-40, 40)
        cv2.ellipse(face, oval, paper, -1 if kind < 0.45 else 4, cv2.LINE_AA)
    elif kind < 0.8:
        paint.doodle(rng, face, [ground, paint.colour(np.array(ground) * 0.7), paper], 12)
    stamp, size = _stamp(rng, card), rng.uniform(60, 125)
    if rng.random() < 0.65:
        outline = cv2.dilate(stamp, np.ones((int(rng.integers(2, 6)),) * 2, np.uint8))
        for shift in np.linspace(0, rng.uniform(0, 4), 2):
            _print(face, outline, (middle[0] + shift, middle[1] + shift), size, BLACK)
    _print(face, stamp, middle, size, ink if kind < 0.45 or ground == paper else WHITE)
    if rng.random() < 0.85:
        _indexed(rng, face, stamp, border + 3, ink if ground == paper else WHITE)
    return face


def _counted(rng: Generator, card: Traits, ink: Colour) -> Picture:
    """Pips in rows or a ring, with or without an index."""
    paper = paint.paper_colour(rng)
    ground, ink = (paper, ink) if rng.random() < 0.8 else (ink, paper)
    face, radius = _panel(rng, paper, ground, 6), rng.uniform(7, 14)
    rows = [40, 144, 92] if card.count < 8 else [40, 144, 75, 109, 57]
    places = [(x, y) for y in rows for x in (40, 88)][: card.count // 2 * 2] + [(64, 66)] * (card.count % 2)
    if (kind := rng.random()) < 0.3:
        places = [(36 + 28 * (pip % 3), 46 + 30 * (pip // 3)) for pip in range(card.count)]
    elif kind < 0.45:
        ring = (paint.heading(2 * np.pi * pip / card.count) * (34, 50) for pip in range(card.count))
        places = [(64 + x, 92 + y) for x, y in ring]
    for place in places:
        paint.emblem(face, place, radius, card.suit, ink)
    if rng.random() < 0.6:
        _indexed(rng, face, _stamp(rng, replace(card, sign=str(card.count))), 5, ink)
    return face


def _pictured(rng: Generator, card: Traits, ink: Colour) -> Picture:
    """A drawing, and a small index."""
    paper = paint.paper_colour(rng) if rng.random() < 0.8 else paint.hsv(rng.random(), 0.3, 0.9)
    face = _panel(rng, paper, pick(rng, [paper, paint.hsv(rng.random(), 0.35, 0.9)]), 5)
    top, side = int(rng.integers(24, 55)), int(rng.integers(16, 30))
    inks = [ink, ink, BLACK, paper, paint.any_colour(rng), paint.any_colour(rng)]
    drawing = face[top:-top, side:-side]
    paint.doodle(default_rng(card.art), drawing, inks, int(paint.log_uniform(rng, 8, 120)))
    if rng.random() < 0.4:
        face[HEIGHT // 2 :] = face[: HEIGHT // 2][::-1, ::-1]
    letters = pick(rng, [BLACK, paint.colour(np.array(ink) * 0.75)])
    _indexed(rng, face, _stamp(rng, card), 5, letters)
    if rng.random() < 0.5:
        paint.emblem(face, (13, 44), rng.uniform(6, 9), card.suit, letters)
    return face


def _ragged(rng: Generator, card: Traits, ink: Colour) -> Picture:
    """A drawing in a black, ragged border, with a small number in each corner."""
    face, size = paint.flat(SIZE, BLACK), rng.uniform(30, 40)
    rim, nook = rng.uniform(6, 11), size * np.array([0.7, 0.9])
    bend = [(rim, HEIGHT / 2), (rim, nook[1]), nook, (nook[0], rim), (WIDTH / 2, rim)]
    quarter = np.concatenate([np.linspace(a, b, 5, endpoint=False) for a, b in pairwise(bend)])
    top = np.concatenate([quarter, (quarter * (-1, 1) + (WIDTH, 0))[::-1]])
    outline = np.concatenate([top, SIZE - top]) + rng.normal(0, 1.5, (2 * len(top), 2))
    cv2.fillPoly(face, [outline.astype(np.int32)], paint.hsv(rng.random(), 0.55, 0.9), cv2.LINE_AA)
    paint.doodle(default_rng(card.art), face[40:-40, 28:-28], [ink, BLACK, WHITE, paint.any_colour(rng)], 25)
    stamp = _stamp(rng, card)
    for x in (0.38 * size, WIDTH - 0.38 * size):
        _print(face, stamp, (x, 0.48 * size), size, WHITE)
        _print(face, stamp[::-1, ::-1], (x, HEIGHT - 0.48 * size), size, WHITE)
    return face


def _hatched(rng: Generator, card: Traits, ink: Colour) -> Picture:
    """The same shapes on every card: open, solid, or filled with fine lines that run one way or two."""
    paper, pitch, shape = paint.paper_colour(rng), rng.uniform(5.5, 8), int(rng.integers(7))
    y, x = np.indices(SIZE[::-1])
    across, down, rising, falling = (
        it % pitch < 0.35 * pitch for it in (y, x, (x + y) * 0.71, (x - y) * 0.71)
    )
    filling = [x < 0, x >= 0, across, down, rising, falling, across | down][card.suit]
    shapes, count = paint.flat(SIZE, (0, 0, 0)), int(rng.integers(1, 4))
    for place in np.arange(count) - (count - 1) / 2:
        paint.emblem(shapes, (WIDTH / 2, HEIGHT / 2 + 54 * place), 25, shape, WHITE)
    inside = (shapes[..., 0] > 127).astype(np.uint8)
    face = paint.flat(SIZE, paper)
    face[(inside > 0) & (filling | (cv2.erode(inside, np.ones((5, 5), np.uint8)) == 0))] = ink
    return face


_LAYOUTS = {"colour": _bold, "count": _counted, "sign": _pictured, "corner": _ragged, "pattern": _hatched}
_TRAITS = {"corner": "sign", "pattern": "suit"}
_DIFFERENCES: dict[Callable[..., Picture], list[list[str]]] = {
    _bold: [["sign"], ["sign"], ["sign"], ["sign"], ["sign"], ["colour"], ["sign", "colour"]],
    _counted: [["count"], ["count"], ["suit"], ["colour"], ["count", "suit", "colour"]],
    _pictured: [["sign"], ["sign"], ["art"], ["colour"], ["suit", "colour"], ["art", "sign"]],
}
