"""Invented card designs, so that the detector learns "card" and not one deck."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from models.lab.sprites.paint import Colour, pick
from vision.images.geometry import Picture

WIDTH, HEIGHT = 112, 160
MIDDLE = (WIDTH / 2, HEIGHT / 2)
BLACK, WHITE, RED = (25, 22, 22), (245, 245, 245), (40, 35, 200)
RANKS = [*"0123456789AKQJ", "10", "+2"]


@dataclass(frozen=True)
class Design:
    """A few cards of one deck, as sprites."""

    faces: list[Picture]
    back: Picture
    aspect: float
    """Width over height."""


def invent(rng: Generator) -> Design:
    paper = paint.paper_colour(rng) if rng.random() < 0.88 else paint.any_colour(rng)
    border = int(rng.integers(4, 11)) if rng.random() < 0.92 else 0
    style = pick(rng, [_suited, _suited, _numbered, _numbered, illustrated])
    radius = rng.uniform(3, 10)
    faces = [paint.rounded(style(rng, paper, border), radius) for _ in range(4)]
    return Design(faces, paint.rounded(_back(rng, paper, border), radius), rng.uniform(0.62, 0.74))


def _framed(art: Picture, paper: Colour, border: int) -> Picture:
    card = paint.flat((WIDTH, HEIGHT), paper)
    inside = np.s_[border : HEIGHT - border, border : WIDTH - border]
    card[inside] = art[inside]
    return card


def _two_way(card: Picture) -> Picture:
    card[HEIGHT // 2 :] = card[: HEIGHT // 2][::-1, ::-1]
    return card


def _suited(rng: Generator, paper: Colour, border: int) -> Picture:
    ink = pick(rng, [BLACK, RED, BLACK, RED, paint.bold_colour(rng)])
    suit = int(rng.integers(1, 5))
    card = paint.flat((WIDTH, HEIGHT), paper)
    kind = rng.random()
    if kind < 0.4:
        court = paint.flat((WIDTH - 38, HEIGHT - 34), paper)
        paint.doodle(rng, court, [BLACK, RED, (40, 200, 235), (150, 70, 30), paper, paper], 70)
        card[17:-17, 19:-19] = court
        cv2.rectangle(card, (19, 17), (WIDTH - 20, HEIGHT - 18), pick(rng, [BLACK, (150, 70, 30)]))
    elif kind < 0.8:
        for y in pick(rng, [[32], [32, 80], [30, 63], [30, 63]]):
            for x in (34, WIDTH - 34):
                paint.emblem(card, (x, y), 12, suit, ink)
        paint.emblem(card, (WIDTH / 2, pick(rng, [47, 80])), 12, suit, ink)
    height = rng.uniform(12, 20)
    paint.lettering(card, pick(rng, RANKS), (11, 15), height, ink)
    paint.emblem(card, (11, 21 + height * 0.7), 6, suit, ink)
    _two_way(card)
    if kind >= 0.8:
        paint.emblem(card, MIDDLE, rng.uniform(11, 30), suit, ink)
    return card


def _numbered(rng: Generator, paper: Colour, border: int) -> Picture:
    ground = paint.bold_colour(rng) if rng.random() < 0.9 else BLACK
    art = paint.flat((WIDTH, HEIGHT), ground)
    kind = rng.random()
    if kind < 0.55:
        oval = (MIDDLE, (rng.uniform(60, 90), rng.uniform(90, 150)), rng.uniform(-40, 40))
        cv2.ellipse(art, oval, paper, pick(rng, [-1, 3, 5]), cv2.LINE_AA)
    elif kind < 0.8:
        paint.emblem(art, MIDDLE, rng.uniform(35, 60), int(rng.integers(7)), paint.any_colour(rng))
    else:
        paint.doodle(rng, art, [paint.any_colour(rng), ground], 14)
    rank = pick(rng, RANKS)
    paint.lettering(art, rank, (border + 12, border + 14), rng.uniform(14, 24), WHITE)
    _two_way(art)
    height = rng.uniform(40, 70)
    for shift, ink in ((3, BLACK), (0, pick(rng, [WHITE, WHITE, ground, paint.bold_colour(rng)]))):
        if kind * 100 % 1 < 0.8:
            paint.lettering(art, rank, (WIDTH / 2 + shift, HEIGHT / 2 + shift), height, ink)
        else:
            paint.emblem(art, (WIDTH / 2 + shift, HEIGHT / 2 + shift), height / 2.5, int(height) % 7, ink)
    if rng.random() < 0.15:
        # A drawing of cards, as on one that makes the next player draw, is not a card itself.
        for step in (-1, 1):
            drawn = (WIDTH / 2 + 9 * step, HEIGHT / 2 - 13 * step), (24, 40), kind * 40
            corners = [cv2.boxPoints(drawn).astype(np.int32)]
            cv2.fillPoly(art, corners, ground, cv2.LINE_AA)
            for ink, weight in ((BLACK, 6), (paper, 3)):
                cv2.polylines(art, corners, True, ink, weight, cv2.LINE_AA)
    return _framed(art, paper, border)


def illustrated(rng: Generator, paper: Colour, border: int) -> Picture:
    art = paint.flat((WIDTH, HEIGHT), pick(rng, [paper, paint.any_colour(rng), paint.any_colour(rng)]))
    art = paint.shade(art, 1 + 0.15 * paint.clouds(rng, (WIDTH, HEIGHT), 3, 4))
    figure = art[18 : int(rng.integers(90, 145)), 12:-12]
    paint.doodle(rng, figure, [paint.any_colour(rng) for _ in range(5)], int(rng.integers(5, 40)))
    if rng.random() < 0.5:
        art[108:148, 12:-12] = paper
        for y in range(115, 146, 9):
            paint.lettering(art, paint.gibberish(rng, 15), (WIDTH / 2, y), 6, BLACK)
    paint.lettering(art, pick(rng, RANKS), (border + 12, border + 14), 20, pick(rng, [BLACK, WHITE]))
    return _framed(art, paper, border)


def _back(rng: Generator, paper: Colour, border: int) -> Picture:
    ground = pick(rng, [paint.bold_colour(rng), paint.any_colour(rng), BLACK, RED, (130, 60, 30)])
    ink = pick(rng, [paper, paper, paint.any_colour(rng)])
    art = paint.flat((WIDTH, HEIGHT), ground)
    kind, pitch = rng.random(), int(rng.integers(5, 16))
    if kind < 0.4:
        for x in range(-HEIGHT, WIDTH, pitch):
            cv2.line(art, (x, 0), (x + HEIGHT, HEIGHT), ink, 1, cv2.LINE_AA)
            cv2.line(art, (x + HEIGHT, 0), (x, HEIGHT), ink, 1, cv2.LINE_AA)
    elif kind < 0.75:
        paint.doodle(rng, art, [ink, ground, ground], 70)
        art[:, WIDTH // 2 :] = art[:, : WIDTH // 2][:, ::-1]
    if rng.random() < 0.5:
        inset = border + int(rng.integers(4, 22))
        far = (WIDTH - inset, HEIGHT - inset)
        cv2.rectangle(art, (inset, inset), far, pick(rng, [ink, ground]), pick(rng, [-1, 1, 2]))
    _two_way(art)
    if rng.random() < 0.55:
        paint.emblem(art, MIDDLE, rng.uniform(14, 44), int(rng.integers(7)), paint.any_colour(rng))
        paint.lettering(art, paint.gibberish(rng, int(rng.integers(4))), MIDDLE, 22, paint.bold_colour(rng))
    return _framed(art, paper, border)
