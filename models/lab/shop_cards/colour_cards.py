"""Invented cards in the manner of UNO and its kin: a colour, a slanting oval, and a number or a sign."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.glyphs import Glyphs, written
from models.lab.shop_cards.press import (
    HEIGHT,
    MIDDLE,
    SIZE,
    WIDTH,
    Place,
    both_ways,
    fattened,
    filled,
    ink,
    placed,
    sized,
)
from models.lab.sprites import paint
from models.lab.sprites.invented_decks import BLACK, WHITE
from models.lab.sprites.paint import Colour, pick
from vision.images.geometry import Picture, Points

HUES = (0.99, 0.58, 0.14, 0.32)
PLAIN_FONTS = ("NimbusSans-Bold", "LiberationSans-Bold", "FreeSansBold", "Cabin-Bold", "OpenSans-Bold")
"""Most printings have a bold type with no serifs."""
WORDS = {
    "draw two": ("Draw Two", "D"),
    "reverse": ("Reverse", "R"),
    "skip": ("Skip", "S"),
    "wild": ("Wild", "W"),
    "wild draw four": ("Wild 4", "W"),
}
"""The first printings had these in the middle and the corners, in place of signs."""
Layers = list[tuple[Picture, Colour]]
"""Masks and their inks, from the bottom up."""


@dataclass(frozen=True)
class Style:
    font: Path
    colours: list[Colour]
    """The card's own comes first."""
    paper: Colour
    oval: str
    """`white`, `ring` or `none`."""
    slant: float
    in_words: bool


def colour_card(rng: Generator, glyphs: Glyphs, rank: str) -> Picture:
    style, wild = _style(rng, glyphs), rank.startswith("wild")
    field = BLACK if wild or (style.oval == "ring" and rng.random() < 0.04) else style.colours[0]
    card, border = _field(rng, style, field, WHITE)
    on_white = style.oval == "white" and rng.random() < 0.93
    height = rng.uniform(62, 98)
    face = style.colours[0] if on_white or field == BLACK else style.paper
    _print(rng, card, _sign(rng, style, rank, MIDDLE, height, face, large=True), height, face == style.paper)
    height = rng.uniform(19, 34)
    corner = border + rng.uniform(3, 8) + height * (0.6 if "draw" in rank else 0.42), border + 0.55 * height
    small = _sign(rng, style, rank, (corner[0], corner[1] + rng.uniform(2, 7)), height, style.paper, False)
    _print(rng, card, [(both_ways(mask), colour) for mask, colour in small], height, False)
    return card


def colour_back(rng: Generator, glyphs: Glyphs) -> Picture:
    style = _style(rng, glyphs)
    style = Style(style.font, style.colours, style.paper, "white", style.slant, False)
    card, _ = _field(rng, style, BLACK, paint.hsv(rng.normal(0, 0.02), 0.9, rng.uniform(0.7, 1)))
    word = written(style.font, "".join(pick(rng, "UUNNOODAE") for _ in range(3)))
    mask = placed(word, MIDDLE, (rng.uniform(100, 135), rng.uniform(42, 62)), rng.uniform(10, 35))
    _print(rng, card, [(mask, pick(rng, [paint.hsv(0.14, 0.9, 1)] * 3 + [WHITE]))], 70, True)
    return card


def _style(rng: Generator, glyphs: Glyphs) -> Style:
    plain = [it for family in glyphs.families for it in family if it.stem in PLAIN_FONTS]
    font = pick(rng, plain) if plain and rng.random() < 0.5 else glyphs.any_font(rng)
    while _marks_its_nought(font):
        font = glyphs.any_font(rng)
    colours = [
        paint.hsv(hue + rng.normal(0, 0.025), rng.uniform(0.65, 1), rng.uniform(0.3 + 0.45 * (at == 2), 1))
        for at, hue in enumerate(HUES)
    ]
    colours = [colours[it] for it in rng.permutation(4)]
    oval = pick(rng, ["white"] * 6 + ["ring"] * 6 + ["none"])
    in_words = oval == "white" and rng.random() < 0.15
    return Style(font, colours, paint.paper_colour(rng), oval, rng.uniform(20, 40), in_words)


def _marks_its_nought(font: Path) -> bool:
    """With a slash or a dot, which would teach that a skip is a 0."""
    return bool(cv2.resize(written(font, "0"), (9, 5), interpolation=cv2.INTER_AREA)[2, 4] > 20)


def _field(rng: Generator, style: Style, field: Colour, oval_ink: Colour) -> tuple[Picture, int]:
    """The card with no signs, and the width of its border."""
    border = int(rng.integers(3, 13))
    card = paint.flat(SIZE, BLACK if rng.random() < 0.1 else style.paper)
    inside = paint.rounded(card[border:-border, border:-border], rng.uniform(4, 12))[..., 3]
    inside = np.pad(inside, border)
    ink(card, inside, field)
    if style.oval != "none":
        axes = (WIDTH - 2 * border) * rng.uniform(0.76, 0.95), (HEIGHT - 2 * border) * rng.uniform(0.9, 1.08)
        weight = -1 if style.oval == "white" else int(rng.integers(2, 7))
        oval = cv2.ellipse(np.zeros_like(inside), (MIDDLE, axes, style.slant), (255,), weight, cv2.LINE_AA)
        ink(card, np.minimum(oval, inside), style.paper if oval_ink == WHITE else oval_ink)
    return card, border


def _print(rng: Generator, card: Picture, layers: Layers, height: float, needs_edge: bool) -> None:
    edge = rng.uniform(1.5, 2 + 0.07 * height) if rng.random() < (0.93 if needs_edge else 0.75) else 0
    shadow = np.rint(rng.normal(0, 0.04 * height, 2) * (rng.random() < 0.7)).astype(int)
    for mask, colour in layers:
        if edge and (len(layers) == 1 or colour == WHITE):
            outline = fattened(mask, edge)
            ink(card, np.maximum(outline, np.roll(outline, shadow, (0, 1))), BLACK)
        ink(card, mask, colour)


def _sign(
    rng: Generator, style: Style, rank: str, at: Place, height: float, colour: Colour, large: bool
) -> Layers:
    def text(words: str, tall: float, turn: float = 0) -> Picture:
        mask = written(style.font, words)
        size = sized(mask, tall, rng.uniform(0.85, 1.3), 125 if large else 1.45 * height)
        return fattened(placed(mask, at, size, turn, rng.normal(0, 0.04)), rng.uniform(0, 0.06) * tall)

    if rank in "69":
        digit, y = np.roll(text(rank, 0.88 * height), -round(0.05 * height), 0), at[1] + 0.52 * height
        half = np.array([rng.uniform(0.22, 0.34), rng.uniform(0.03, 0.06)]) * height
        line = filled(np.array([at[0], y]) + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)])
        return [(np.maximum(digit, line) if large or rng.random() < 0.8 else digit, colour)]
    if rank.isdecimal():
        return [(text(rank, height), colour)]
    if style.in_words:
        words = WORDS[rank][not large]
        return [
            (text(words, 0.45 * height, pick(rng, [0, 35, 55])) if large else text(words, height), colour)
        ]
    if rank == "skip":
        return [(placed(_barred_ring(rng), at, (height * rng.uniform(0.85, 1.05), height)), colour)]
    if rank == "reverse":
        size = height * rng.uniform(0.55, 0.9), height * rng.uniform(1, 1.35)
        return [(placed(_arrows(rng), at, size, -rng.uniform(25, 52)), colour)]
    if rank == "wild":
        layers = _four_colours(rng, style, at, height * (rng.uniform(1.7, 2.2) if large else 1.2))
        named = large and rng.random() < 0.35
        return layers + [(text("WILD", 0.5 * height, rng.uniform(0, 40)), WHITE)] * named
    # Other makers' decks print the sum large, where UNO draws small cards.
    if not large or rng.random() < 0.35:
        return [(text("+2" if rank == "draw two" else "+4", 0.85 * height), colour)]
    return _small_cards(rng, at, height, [colour] * 2 if rank == "draw two" else style.colours)


def _barred_ring(rng: Generator) -> Picture:
    weight, reach = int(rng.integers(7, 15)), paint.heading(rng.uniform(0.55, 1.05)) * 33
    mask: Picture = cv2.circle(np.zeros((80, 80), np.uint8), (40, 40), 39 - weight // 2, (255,), weight)
    return cv2.line(mask, paint.pixel(40 - reach), paint.pixel(40 + reach), (255,), weight)


def _arrows(rng: Generator) -> Picture:
    """One points up and one down, each with a tail that curls toward the other."""
    x, shaft, head = rng.uniform(40, 52), rng.uniform(14, 22), rng.uniform(34, 42)
    neck, tail, curl = rng.uniform(45, 65), rng.uniform(125, 165), rng.uniform(0, 35)
    left, right = x - shaft, x + shaft
    outline = [(x, 0), (x + head, neck), (right, neck), (right, tail), (left + curl / 3, tail - curl / 3)]
    outline += [(left, tail - curl), (left, neck), (x - head, neck)]
    return both_ways(filled(np.array(outline)))


def _four_colours(rng: Generator, style: Style, at: Place, height: float) -> Layers:
    """An oval in quarters, on a white one."""
    spin = cv2.getRotationMatrix2D((0, 0), -style.slant, 1)[:, :2]
    axes = np.array([rng.uniform(0.26, 0.34), 0.5]) * height

    def arc(first: float, last: float) -> Points:
        turns = np.linspace(first, last, 24) * 2 * np.pi
        return np.asarray(np.stack([np.cos(turns), np.sin(turns)], axis=1) * axes @ spin.T + at)

    start, rim = rng.uniform(-0.08, 0.02), fattened(filled(arc(0, 1)), rng.uniform(2, 3 + 0.04 * height))
    quarters = (filled(np.vstack([arc(start + it / 4, start + (it + 1) / 4), at])) for it in range(4))
    return [(rim, WHITE), *zip(quarters, style.colours, strict=True)]


def _small_cards(rng: Generator, at: Place, height: float, colours: list[Colour]) -> Layers:
    places = [(0.16, -0.2), (-0.16, 0.2)]
    if len(colours) == 4:
        places = [(0.36, -0.1), (0.1, -0.38), (-0.1, 0.38), (-0.36, 0.1)]
    size = np.array([rng.uniform(0.36, 0.52), rng.uniform(0.58, 0.8)]) * height * (1.1 - len(colours) / 16)
    slant, spread, rim = rng.uniform(0, 0.45), rng.uniform(0.75, 1.2) * height, rng.uniform(2, 8)
    layers: Layers = []
    for (x, y), colour in zip(places, colours, strict=True):
        centre = at[0] + x * spread, at[1] + y * spread
        mask = placed(np.full((8, 8), 255, np.uint8), centre, (size[0], size[1]), slant=slant)
        layers += [(fattened(mask, rim), WHITE), (mask, colour)]
    return layers
