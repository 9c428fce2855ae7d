"""An invented deck with the cards and the counts of UNO, and photos of any cards."""

from functools import cache

import cv2
import numpy as np
from PIL import Image

from models.lab.card_art.numerals import numeral
from models.lab.card_art.pen import INK, WHITE, Pen, arc, burst
from models.lab.evaluation.cards_on_table import lay_out
from models.lab.sprites import furniture, paint

COLOURS = {"red": "#d72a26", "yellow": "#eab308", "green": "#3d9a35", "blue": "#1f5fc4"}
SIGNS = [*"123456789", "skip", "reverse", "draw two"]
WHOLE = [(colour, sign) for colour in COLOURS for sign in ["0", *SIGNS * 2]]
WHOLE += [("black", "wild"), ("black", "wild draw four")] * 4 + [("black", "back")]


def _sign(pen, sign, colour, spread=0):
    if sign.isdecimal():
        numeral(pen, sign, colour, spread)
    elif sign == "skip":
        pen.stroke(arc(0, 0, 46, 46), colour, 17 + spread)
        pen.stroke([(-30, 30), (30, -30)], colour, 17 + spread)
    elif sign == "reverse":
        for end in pen.at(turn=-45).both_ends():
            end.stroke([(-20, -17), (50, -17), (28, -40)], colour, 18 + spread)
    elif sign == "wild":
        pen.fill(burst(62, 26, 6), colour, spread, colour)
    elif sign == "back":
        for y in range(-60, 61, 30):
            pen.stroke([(-45, y + 12), (0, y - 12), (45, y + 12)], colour, 10 + spread)
    else:
        _plus(pen.at(-38), colour, spread)
        numeral(pen.at(30, 0, 0.85), "2" if sign == "draw two" else "4", colour, spread)


def _plus(pen, colour, spread):
    for way in (pen, pen.at(turn=90)):
        way.stroke([(-20, 0), (20, 0)], colour, 17 + spread)


@cache
def sprite(colour, sign):
    image = Image.new("RGB", (378, 528), WHITE)
    pen = Pen(image).at(189, 264, 1.5)
    pen.box(0, 0, 112, 162, 14, COLOURS.get(colour, INK))
    pen.at(turn=28).stroke(arc(0, 0, 82, 148), WHITE, 7)
    _sign(pen, sign, INK, 12)
    _sign(pen, sign, WHITE)
    for end in pen.both_ends():
        _sign(end.at(-80, -124, 0.36), sign, WHITE)
    return paint.rounded(np.asarray(image.reduce(2))[..., ::-1].copy(), 10)


def photograph(path, sprites, seed=0, columns=4, sway=0.3):
    """On a wooden table, from a little aslant."""
    rng = np.random.default_rng(seed)
    table = furniture.wood(rng, (800, 600), (70, 110, 160))
    cv2.imwrite(str(path), lay_out(rng, sprites, 170, columns, 10, sway, table)[0].picture)
    return path
