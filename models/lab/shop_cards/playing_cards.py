"""Invented playing cards: any type for the index, pips in their usual places, and free art for the courts."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.glyphs import Glyphs, written
from models.lab.shop_cards.press import HEIGHT, MIDDLE, SIZE, WIDTH, both_ways, fattened, ink, placed, sized
from models.lab.sprites import paint
from models.lab.sprites.paint import Colour, pick
from vision.images.geometry import Picture

LETTERS = {"jack": "JJJBB", "queen": "QQQVVD", "king": "KKKHH", "ace": "AAAAA1"}
"""English, Dutch and German. A French jack would pass for a Dutch queen."""
COURTS = ("jack", "queen", "king")
_CORNERS = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX, _EIGHT = [*_CORNERS, (-1, 0), (1, 0)], [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
PIPS: dict[str, Sequence[Sequence[tuple[float, float]]]] = {
    "2": [[(0, -1), (0, 1)]],
    "3": [[(0, -1), (0, 0), (0, 1)]],
    "4": [_CORNERS],
    "5": [[*_CORNERS, (0, 0)]],
    "6": [_SIX],
    "7": [[*_SIX, (0, -0.5)]],
    "8": [[*_SIX, (0, -0.5), (0, 0.5)]] * 5 + [_EIGHT],
    "9": [[*_EIGHT, (0, 0)]],
    "10": [[*_EIGHT, (0, -2 / 3), (0, 2 / 3)]],
}


def playing_card(rng: Generator, glyphs: Glyphs, rank: str, art: Mapping[str, Sequence[Picture]]) -> Picture:
    """`art` has whole free cards of each court, and jokers."""
    suit, card = pick(rng, "♠♣♥♦"), paint.flat(SIZE, paint.paper_colour(rng))
    red = paint.hsv(rng.normal(0.995, 0.012), rng.uniform(0.7, 1), rng.uniform(0.6, 1))
    colour = red if suit in "♥♦" else paint.hsv(rng.random(), 0.3, rng.uniform(0.03, 0.22))
    pip, jumbo = glyphs.suit(rng, suit), rng.random() < 0.12
    height = rng.uniform(32, 46) if jumbo else rng.uniform(17, 30)
    inset = rng.uniform(32, 42) if jumbo else rng.uniform(18, 28)
    if rank == "joker":
        _picture(rng, card, pick(rng, art[rank]), inset, colour)
        return _joker(rng, glyphs, card, colour)
    if rank in COURTS:
        # The letter has to count for more than the picture, which is new in every deck.
        _picture(rng, card, pick(rng, art[pick(rng, [rank, rank, *COURTS])]), inset, colour)
        at = inset + rng.uniform(10, 18), rng.uniform(28, 42)
        ink(card, both_ways(placed(pip, at, (rng.uniform(17, 25), rng.uniform(20, 30)))), colour)
    elif rank == "ace":
        _ace(rng, glyphs, card, pip, colour, art)
    else:
        _pips(rng, card, rank, pip, jumbo, colour)
    if rank not in PIPS or rng.random() < 0.9:
        mask = written(glyphs.any_font(rng), pick(rng, LETTERS[rank]) if rank in LETTERS else rank)
        size = sized(mask, height, rng.uniform(0.6, 1.1), inset - rng.uniform(2, 6))
        x, y = inset / 2 + rng.uniform(0, 4), height / 2 + rng.uniform(5, 13)
        small = rng.uniform(0.5, 0.75) * inset
        index = np.maximum(
            fattened(placed(mask, (x, y), size), rng.uniform(0, 1.6)),
            placed(pip, (x, y + height / 2 + 0.6 * small + rng.uniform(1, 5)), (small, 1.15 * small)),
        )
        if rng.random() < 0.4:
            index = np.maximum(index, np.roll(index, round(WIDTH - 2 * x), 1))
        ink(card, both_ways(index), colour)
    return card


def _pips(rng: Generator, card: Picture, rank: str, pip: Picture, jumbo: bool, colour: Colour) -> None:
    reach = np.array([rng.uniform(26, 38), rng.uniform(58, 76)]) * (rng.uniform(0.55, 0.75) if jumbo else 1)
    tall = reach[1] * rng.uniform(0.4, 0.6)
    size = min(tall * rng.uniform(0.75, 1), 1.08 * reach[0]), tall
    for x, y in pick(rng, PIPS[rank]):
        at = MIDDLE[0] + x * reach[0], MIDDLE[1] + y * reach[1]
        ink(card, placed(pip[::-1] if y > 0 else pip, at, size), colour)
    if jumbo and rng.random() < 0.6:
        half = reach + np.array(size) * 0.7
        cv2.rectangle(card, paint.pixel(MIDDLE - half), paint.pixel(MIDDLE + half), paint.bold_colour(rng))


def _ace(
    rng: Generator,
    glyphs: Glyphs,
    card: Picture,
    pip: Picture,
    colour: Colour,
    art: Mapping[str, Sequence[Picture]],
) -> None:
    """Plain, or ornate as the spades are, or with a view of a town as in a Dutch deck."""
    kind, tall = rng.random(), pick(rng, [rng.uniform(28, 48), rng.uniform(40, 115)])
    if kind < 0.15:
        view = card[28:-28, 26:-26].copy()
        paint.doodle(rng, view, [paint.any_colour(rng) for _ in range(5)], 50)
        card[28:-28, 26:-26] = cv2.addWeighted(
            view, 0.7, cv2.resize(pick(rng, art["joker"]), (98, 154)), 0.3, 0
        )
    ink(card, placed(pip, MIDDLE, (tall * rng.uniform(0.75, 0.95), tall)), colour)
    if kind > 0.6 and tall > 55:
        ink(card, placed(glyphs.drawing(rng), MIDDLE, (0.55 * tall, 0.6 * tall)), paint.paper_colour(rng))
        for line in range(int(rng.integers(4))):
            paint.lettering(
                card, paint.gibberish(rng, 11), (MIDDLE[0], 112 + tall / 2 + 11 * line), 6, colour
            )


def _picture(rng: Generator, card: Picture, art: Picture, inset: float, colour: Colour) -> None:
    """The middle of a free card, without its own index."""
    height, width = art.shape[:2]
    art = art[round(0.07 * height) : round(0.93 * height), round(0.2 * width) : round(0.8 * width)]
    x, y = round(inset), int(rng.integers(10, 26))
    art = cv2.resize(art[:, :: pick(rng, [1, -1])], (WIDTH - 2 * x, HEIGHT - 2 * y))
    card[y:-y, x:-x] = cv2.multiply(card[y:-y, x:-x], art, scale=1 / max(np.quantile(art, 0.95), 150))
    if rng.random() < 0.7:
        cv2.rectangle(card, (x, y), (WIDTH - x, HEIGHT - y), pick(rng, [colour, (120, 60, 30)]))


def _joker(rng: Generator, glyphs: Glyphs, card: Picture, colour: Colour) -> Picture:
    font, tall, x = glyphs.any_font(rng), rng.uniform(10, 17), rng.uniform(10, 16)
    if rng.random() < 0.2:
        signs = [placed(written(glyphs.symbols, pick(rng, "★✪")), (x + 3, 19), (20, 20))]
    else:
        signs = [
            placed(written(font, letter), (x, 15 + 1.2 * tall * line), (0.85 * tall, tall))
            for line, letter in enumerate("JOKER")
        ]
    ink(card, both_ways(np.max(signs, axis=0)), colour)
    return card
