"""Border patterns. Each draws one repeat, 60 long and 60 deep, with the card's edge above it.

The shapes are coarse, so that they survive a camera that gives a repeat seven pixels.
"""

from models.lab.card_art.mbogo.parts import leaf_shape
from models.lab.card_art.pen import Pen, burst


def chevrons(pen: Pen, colour: str) -> None:
    pen.fill([(-24, -22), (-4, -22), (22, 0), (-4, 22), (-24, 22), (2, 0)], colour)


def waves(pen: Pen, colour: str) -> None:
    swell = [(x, 13 * (1 - (x / 30) ** 2) ** 2 * 2 - 13) for x in range(-30, 31, 2)]
    pen.stroke(swell, colour, 14)


def leaves(pen: Pen, colour: str) -> None:
    pen.at(-22, 19, turn=50).fill(leaf_shape(60, 14), colour)


def teeth(pen: Pen, colour: str) -> None:
    pen.fill([(-30, 31), (0, -18), (30, 31)], colour)


def checks(pen: Pen, colour: str) -> None:
    pen.box(-15, -12, 13, 12, 2, colour)
    pen.box(15, 12, 13, 12, 2, colour)


def spots(pen: Pen, colour: str) -> None:
    pen.dot(0, 0, 18, colour)


def bars(pen: Pen, colour: str) -> None:
    for x in (-15, 15):
        pen.stroke([(x, -19), (x, 19)], colour, 11)


def tracks(pen: Pen, colour: str) -> None:
    paw = pen.at(turn=90)
    paw.oval(0, 9, 13, 10, colour)
    for x, y in ((-17, -5), (-7, -14), (7, -14), (17, -5)):
        paw.oval(x, y, 5.5, 7, colour)


def stars(pen: Pen, colour: str) -> None:
    pen.at(0, 2).fill(burst(24, 10.5, 5), colour)
