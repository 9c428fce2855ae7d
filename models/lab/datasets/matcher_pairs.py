"""What the matcher learns from: a card in play, beside a picture of itself and one of a look-alike."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets import card_crops
from models.lab.sprites import furniture, hands, invented_decks, paint, similar_decks
from models.lab.sprites.canvas import rectangle
from models.lab.sprites.paint import heading, pick
from vision.images.geometry import Picture, Points, box_corners
from vision.images.pixels import grey
from vision.networks.matcher import SIZE, prepared

MAP = (SIZE[0] // 8, SIZE[1] // 8)
MOST_COVERED = 0.5
"""Past this the print that shows may be the cover's, so the answer is no."""


@dataclass
class Stock:
    decks: list[list[Picture]]
    hands: list[Picture]
    things: list[Picture]


@dataclass
class Pair:
    look: Points
    card: Points
    same: bool
    maps: Points
    """Where the prints differ in sight, and where the card is covered."""


def gather_stock(rng: Generator, decks: int, real_hands: list[Picture]) -> Stock:
    def sprite(face: Picture) -> Picture:
        small = cv2.resize(face[..., :3], (SIZE[0] * 5 // 4, SIZE[1] * 5 // 4), interpolation=cv2.INTER_AREA)
        return paint.rounded(small, 5)

    invented = [similar_decks.invent_deck(rng, 5) for _ in range(decks)]
    invented += [similar_decks.invent_deck(rng, 5, "sign") for _ in range(decks // 4)]
    invented += [
        [*design.faces, design.back] for design in (invented_decks.invent(rng) for _ in range(decks // 5))
    ]
    fingers = [
        hands.draw_arm(rng, hands.skin_tone(rng, rng.random())) for _ in range(len(real_hands) // 2 + 9)
    ]
    return Stock(
        [[sprite(face) for face in deck] for deck in invented if len(deck) > 1],
        real_hands + fingers,
        [furniture.clutter(rng) for _ in range(decks // 10 + 1)],
    )


def make_pairs(rng: Generator, stock: Stock) -> list[Pair]:
    deck = pick(rng, stock.decks)
    true, rival = (deck[index] for index in rng.permutation(len(deck))[:2])
    odd = rng.random()
    if odd < 0.08:
        rival = pick(rng, pick(rng, stock.decks))
    elif odd < 0.16:
        rival = cv2.flip(true, -1)
    if rng.random() < 0.5:
        true, rival = cv2.flip(true, -1), cv2.flip(rival, -1)
    # Both pictures share the error of the deck photo's corners; alignment leaves a smaller one.
    off = rng.normal(0, pick(rng, [0.3, 1.2, 2.5]), (4, 2))
    card = card_crops.framed(rng, true, off + rng.normal(0, pick(rng, [0.3, 0.5, 0.8, 1.3]), (4, 2)))
    astray = rng.random() < 0.04
    if astray:
        turn = rng.choice([-1, 1]) * rng.uniform(0.3, 1.5)
        middle, size = rng.normal(0.5, 0.1, 2) * SIZE, rng.uniform(0.8, 1.6)
        askew = rectangle(middle, SIZE[0] * size, SIZE[1] * size, turn)
        card = card_crops.framed(rng, true, askew - box_corners((0, 0, *SIZE)))
    card, cover = _perhaps_covered(rng, card_crops.bent(rng, card), deck, stock)
    shown = _shown(rng) if cover.mean() < 0.1 else np.ones(SIZE[::-1], np.float32)
    colourless = rng.random() < 0.03
    if colourless:
        true, rival = (np.dstack([grey(it[..., :3]), it[..., 3]]) for it in (true, rival))
    card = card_crops.photographed(rng, card, pick(rng, [0.4, 1, 1]))
    seen = prepared(grey(card) if colourless else card) * shown
    black = paint.flat(SIZE, (0, 0, 0))
    pairs = []
    for printed in (true, rival):
        look = card_crops.framed(rng, printed, off)
        if rng.random() < 0.1:
            look = card_crops.covered(rng, look, pick(rng, stock.hands), False, rng.uniform(0.88, 1))[0]
        if rng.random() < 0.85:
            look = card_crops.photographed(rng, look, 0.4)
        clash = similar_decks.differences(*(card_crops.framed(rng, it, off, black) for it in (true, printed)))
        clash = (clash / np.float32(255) + astray / 20) * (1 - cover) * shown
        maps = np.array([cv2.resize(it, MAP, interpolation=cv2.INTER_AREA) for it in (clash, cover)])
        maps[0] = np.minimum(maps[0] * 10, 1)
        same = clash.sum() < 5 and cover.mean() < MOST_COVERED
        pairs.append(Pair(prepared(grey(look) if colourless else look) * shown, seen, bool(same), maps))
    return pairs


def _perhaps_covered(
    rng: Generator, card: Picture, deck: list[Picture], stock: Stock
) -> tuple[Picture, Picture]:
    choice = rng.random()
    if choice < 0.2:
        return card_crops.covered(rng, card, pick(rng, deck), True, rng.uniform(0.3, 0.9))
    if choice < 0.42:
        return card_crops.covered(rng, card, pick(rng, stock.hands), False, rng.uniform(0.3, 0.95))
    if choice < 0.48:
        return card_crops.covered(rng, card, pick(rng, stock.things), False, rng.uniform(0, 0.9))
    return card, np.zeros(SIZE[::-1], np.float32)


def _shown(rng: Generator) -> Picture:
    """1 where the card is in the picture. The reader blanks the rest in both."""
    if rng.random() < 0.85:
        return np.ones(SIZE[::-1], np.float32)
    y, x = np.indices(SIZE[::-1], dtype=np.float32)
    way = heading(rng.uniform(0, 7) if rng.random() < 0.5 else rng.integers(4) * np.pi / 2)
    along = x * way[0] + y * way[1]
    return np.asarray(along <= np.quantile(along[::4, ::4], rng.uniform(0.3, 0.98)), np.float32)
