"""Lays a card on a table, among others, and films it as the rank reader gets it: in a frame that is off."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models import DECKS, WEIGHTS
from models.lab.datasets.glyphs import Glyphs
from models.lab.shop_cards.colour_cards import colour_back, colour_card
from models.lab.shop_cards.free_cards import WITHIN, drawn_cards, real_cards
from models.lab.shop_cards.playing_cards import COURTS, playing_card
from models.lab.sprites import glare_and_blur, paint
from models.lab.sprites.invented_decks import illustrated, invent
from models.lab.sprites.paint import log_uniform, pick
from vision.images.geometry import Picture, Points, own_corners
from vision.networks.detector import Detector
from vision.networks.rank_reader import A_BACK, FRAME, LABELS, NO_CARD, PAINT, RANKS, SIZE, STRANGER, Label

SPRITE = (84, 118)
OF_EACH_RANK = 300
LEAST_SHOWN = 0.14
"""Less of a card is no card."""
_MIDDLE, _SIDES = FRAME.mean(axis=0), np.ptp(FRAME, axis=0)
Card = tuple[Label, Picture]


@dataclass(frozen=True)
class Stock:
    sprites: dict[str, list[Card]]
    """By where they come from."""
    real: list[Card]
    tables: list[Picture]
    hands: list[Picture]


@dataclass(frozen=True, eq=False)
class View:
    picture: Picture
    label: int
    corners: Points
    covered: float
    exact: bool
    """The corners and the cover are known."""


def gather(glyphs: Glyphs, sources: Path, more: Path, cut_outs: Path) -> Stock:
    rng, free = np.random.default_rng(1), list(drawn_cards(sources))
    art = {rank: [it.picture for it in free if it.label == ("52", rank)] for rank in (*COURTS, "joker")}

    def sprite(card: Picture) -> Picture:
        return paint.rounded(
            cv2.resize(card[..., :3], SPRITE, interpolation=cv2.INTER_AREA), rng.uniform(3, 7)
        )

    ours = [
        np.asarray(cv2.imread(str(it))) for it in sorted(DECKS.glob("*/*/*.png")) if "back" not in it.name
    ]
    strangers = [it.picture for it in free if it.label == STRANGER] + ours * 3
    strangers += [illustrated(rng, paint.paper_colour(rng), 6) for _ in range(100)]
    backs = [it.picture for it in free if it.label == A_BACK] + [invent(rng).back for _ in range(150)]
    backs += [colour_back(rng, glyphs) for _ in range(150)]
    sprites = {
        "uno": [(("uno", it), sprite(colour_card(rng, glyphs, it))) for it in RANKS["uno"] * OF_EACH_RANK],
        "52": [
            (("52", it), sprite(playing_card(rng, glyphs, it, art)))
            for it in (RANKS["52"] + COURTS * 2) * OF_EACH_RANK
        ],
        "free": [(it.label, sprite(it.picture)) for it in free if it.whole and it.label[0]],
        "other": [(A_BACK, sprite(it)) for it in backs] + [(STRANGER, sprite(it)) for it in strangers],
    }
    photos = [
        it for kind in ("floors", "people", "phones") for it in sorted(more.glob(f"{kind}/images/*"))[:80]
    ]
    tables = [
        cv2.resize(np.asarray(cv2.imread(str(it))), (256, 256)) for it in [*photos, *more.glob("surfaces/*")]
    ]
    hands = [
        np.asarray(cv2.imread(str(it), cv2.IMREAD_UNCHANGED))
        for it in sorted(cut_outs.glob("hand-*.png"))[:300]
    ]
    real = [(it.label, it.picture) for it in real_cards(sources, Detector(WEIGHTS).quick)]
    return Stock(sprites, real, tables, hands)


def make_view(rng: Generator, stock: Stock) -> View:
    corners, kind = _off_the_frame(rng), rng.random()
    covers = np.zeros(SIZE[::-1], np.uint8)
    if real := kind < 0.12:
        (label, around), pack = pick(rng, stock.real), stock.sprites["free"]
        warp = cv2.getPerspectiveTransform(WITHIN, corners)
        view = cv2.warpPerspective(around, warp, SIZE, borderMode=cv2.BORDER_REPLICATE)
    else:
        pack = stock.sprites[
            "uno" if kind < 0.48 else "52" if kind < 0.79 else "free" if kind < 0.92 else "other"
        ]
        (label, sprite), view, edge = pick(rng, pack), _table(rng, stock), rng.random() < 0.7
        if rng.random() < 0.03:
            label, corners = NO_CARD, _moved(FRAME, rng.normal(0, 0.05, 2), rng.normal(np.pi / 2, 0.2))
        absent = rng.random() < 0.05
        for _ in range(0 if absent else pick(rng, [0, 0, 0, 1, 2, 3])):
            under = _moved(corners, rng.normal(0, pick(rng, [0.08, 0.3, 0.5]), 2), rng.normal(0, 0.25))
            _lay(view, pick(rng, pack)[1], under, edge)
        if absent:
            label = NO_CARD
        else:
            _lay(view, sprite, corners, edge)
    painted = _cover(rng, stock, pack, view, corners, covers, label == NO_CARD, 0.15 if real else 0.42)
    view = _filmed(rng, view, label[1] in COURTS)
    for outline in painted:
        cv2.fillConvexPoly(view, outline.astype(np.int32), PAINT)
    own = cv2.fillConvexPoly(np.zeros_like(covers), corners.astype(np.int32), (1,))
    covered = cv2.countNonZero(own & covers) / max(cv2.countNonZero(own), 1)
    label = NO_CARD if covered > 1 - LEAST_SHOWN else label
    return View(view, LABELS.index(label), corners, covered, not real and label != NO_CARD)


def _off_the_frame(rng: Generator) -> Points:
    error = pick(rng, [0.015, 0.015, 0.03, 0.03, 0.05, 0.1])
    corners = FRAME + rng.normal(0, 0.6 * error, (4, 2)) * _SIDES
    corners = (corners - _MIDDLE) * np.exp(rng.normal(0, 1.1 * error, 2)) + _MIDDLE
    return _moved(corners, rng.normal(0, error, 2), rng.normal(0, 2 * error))


def _moved(corners: Points, shift: Points, turn: float) -> Points:
    """`shift` is in the card's own sides."""
    middle, cos, sin = corners.mean(axis=0), np.cos(turn), np.sin(turn)
    return np.asarray((corners - middle) @ [[cos, sin], [-sin, cos]] + middle + shift * _SIDES, np.float32)


def _table(rng: Generator, stock: Stock) -> Picture:
    if rng.random() < 0.3:
        return paint.flat(SIZE, pick(rng, [paint.any_colour, paint.any_colour, paint.paper_colour])(rng))
    x, y = rng.integers(256 - SIZE[0]), rng.integers(256 - SIZE[1])
    return pick(rng, stock.tables)[y : y + SIZE[1], x : x + SIZE[0]].copy()


def _lay(view: Picture, sprite: Picture, corners: Points, edge: bool) -> Picture:
    """Gives where it lies. With no `edge`, a white card on another has no outline."""
    laid = cv2.warpPerspective(sprite, cv2.getPerspectiveTransform(own_corners(sprite), corners), SIZE)
    where = (laid[..., 3] > 250).view(np.uint8)
    if edge:
        cv2.subtract(view, np.array([40.0, 40, 40, 0]), view, cv2.dilate(where, np.ones((3, 3), np.uint8)))
    cv2.copyTo(cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR), where, view)
    return where


def _cover(
    rng: Generator,
    stock: Stock,
    pack: list[Card],
    view: Picture,
    corners: Points,
    covers: Picture,
    no_card: bool,
    chance: float,
) -> list[Points]:
    """Lays a hand or other cards on it, and marks them in `covers`. Gives those to be painted out."""
    if rng.random() < 0.13:
        hand = _moved(FRAME, paint.heading(rng.uniform(0, 7)) * rng.uniform(0.45, 0.9), rng.uniform(0, 7))
        covers |= _lay(view, pick(rng, stock.hands), hand, False)
    painted = []
    for _ in range((rng.random() < chance) * pick(rng, [1, 1, 1, 1, 2])):
        if in_a_row := rng.random() < 0.5:
            shift = np.array([pick(rng, [-1, 1]) * rng.uniform(0.1, 1), rng.normal(0, 0.05)])
            over = _moved(corners, shift[:: pick(rng, [1, 1, 1, -1])], rng.normal(0, 0.07))
        else:
            over = _moved(
                corners, paint.heading(rng.uniform(0, 7)) * rng.uniform(0.45, 1.1), rng.normal(0, 0.6)
            )
        # Unpainted, a card that fills most of the frame would be the one that is meant.
        near = np.abs((over.mean(axis=0) - _MIDDLE) / _SIDES).max() < 0.45
        covers |= _lay(view, pick(rng, pack)[1], over, True)
        if near or no_card or rng.random() < (0.6 if in_a_row else 0.4):
            painted.append(over + rng.normal(0, 1.2, (4, 2)))
    return painted


def _filmed(rng: Generator, view: Picture, fine_print: bool) -> Picture:
    light = 1 + rng.uniform(0, 0.15) * paint.clouds(rng, SIZE, 2, 3)
    if rng.random() < 0.15:
        light *= 1 - rng.uniform(0.1, 0.6) * np.clip(paint.clouds(rng, SIZE, 3, 3) * rng.uniform(2, 14), 0, 1)
    view = paint.shade(view, light * log_uniform(rng, 0.5, 1.35))
    if rng.random() < 0.12:
        view = glare_and_blur.in_glare(rng, view)
    warmth, colour = rng.normal(0.02, 0.1), rng.uniform(0.55, 1.25) * (rng.random() < 0.95)
    balance = np.diag([1 - warmth, 1 + rng.normal(0, 0.04), 1 + warmth])
    view = cv2.transform(view, balance @ (np.eye(3) * colour + (1 - colour) / 3))
    if rng.random() < 0.6:
        least = 0.42 if fine_print else 0.3
        small = tuple(round(it * rng.uniform(least, 1)) for it in SIZE)
        view = cv2.resize(cv2.blur(view, (2, 2), anchor=rng.integers(2, size=2).tolist()), small)
    if rng.random() < 0.25:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 90))]
        view = np.asarray(cv2.imdecode(cv2.imencode(".jpg", view, quality)[1], cv2.IMREAD_COLOR))
    return cv2.resize(view, SIZE)
