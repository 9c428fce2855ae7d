"""A black, ragged border, and a small number in each corner: all that parts the five of a creature."""

import random

from PIL import Image

from models import DECKS
from models.lab.card_art.mogel.mosquito import mosquito
from models.lab.card_art.moths import creatures, motifs
from models.lab.card_art.moths.deck import SIZE, Drawing, printed
from models.lab.card_art.numerals import numeral
from models.lab.card_art.pen import WHITE, Pen, Point, burst
from referee.games.mogel.cards import DECK

SHIPPED = DECKS / "mogel"

_BLACK = "#0e0d10"
_CORNER = (192, 280)
"""Where a number stands, from the centre of the card."""
_NUMBER_SCALE = 0.56
"""Makes a number 9 mm tall."""

# The plain cards share one picture too, which is the harder case for a camera.
_KINDS: dict[str, tuple[str, Drawing]] = {
    "": ("#e6d9ae", lambda pen: motifs.ladybird(pen.at(0, 6, 3.2, -14))),
    "spider": ("#e58f45", lambda pen: creatures.spider(pen.at(0, -6, 0.9))),
    "mosquito": ("#79bfe3", lambda pen: mosquito(pen.at(0, 10, 0.92))),
    "cockroach": ("#9cc95a", lambda pen: creatures.cockroach(pen.at(0, 22, 0.86))),
    "ant": ("#f2cf4a", lambda pen: creatures.ant(pen.at(0, 8, 0.92, 12))),
    "moth": ("#8f5fa8", lambda pen: creatures.moth(pen.at(0, 10, 0.9))),
}


def draw_card(name: str) -> Image.Image:
    """The picture of a card named in `DECK`, or of the `back`."""
    if name == "back":
        return printed(_draw_back, symmetric=True)
    if name not in DECK:
        raise ValueError(f"The boxed game has no card named {name!r}")
    kind, _, number = name.rpartition("-")
    return printed(lambda pen: _draw_face(pen, kind, number))


def _draw_face(pen: Pen, kind: str, number: str) -> None:
    paper, picture = _KINDS[kind]
    _draw_paper(pen, paper)
    picture(pen)
    for end in pen.both_ends():
        for x in (-_CORNER[0], _CORNER[0]):
            corner = end.at(x, -_CORNER[1])
            corner.fill(burst(68, 57, 13), _BLACK)
            numeral(corner.at(scale=_NUMBER_SCALE), number, WHITE, spread=-4)


def _draw_back(pen: Pen) -> None:
    _draw_paper(pen, "#27553f")
    for end in pen.both_ends():
        creatures.moth_emblem(end.at(0, 150, 0.56), "#c8dca0", "#27553f")


def _draw_paper(pen: Pen, colour: str) -> None:
    pen.box(0, 0, SIZE[0], SIZE[1], 1, _BLACK)
    pen.fill(_torn_edge(), colour)


def _torn_edge() -> list[Point]:
    """The same on every card, and either way up."""
    chance = random.Random(0)
    top = [(x + 0.0, -318 + chance.uniform(-13, 13)) for x in range(-218, 218, 14)]
    right = [(218 + chance.uniform(-13, 13), y + 0.0) for y in range(-318, 318, 14)]
    return [*top, *right, *((-x, -y) for x, y in (*top, *right))]
