"""Wordless signs for what the special cards do, each within a radius of 50."""

from models.lab.card_art.numerals import numeral
from models.lab.card_art.pen import INK, RED, WHITE, Pen, arc, polar


def plus_one(pen: Pen) -> None:
    # Light on a dark badge, so that it is not taken for the index of the 1.
    pen.dot(0, 0, 50, INK)
    pen.stroke([(-33, 0), (-3, 0)], WHITE, 11)
    pen.stroke([(-18, -15), (-18, 15)], WHITE, 11)
    numeral(pen.at(16, 0, 0.5), "1", WHITE)


def reverse(pen: Pen) -> None:
    pen.dot(0, 0, 50, INK)
    for end in pen.both_ends():
        end.stroke(arc(0, 0, 27, 27, -72, 35), WHITE, 10)
        _arrowhead(end.at(*polar(27, 35), turn=45))


def skip(pen: Pen) -> None:
    """An arrow that hops over a player."""
    pen.dot(0, 0, 50, INK)
    pen.stroke(arc(-3, 2, 30, 33, -95, 68), WHITE, 9)
    _arrowhead(pen.at(26, -8, 0.9, 78))
    pen.dot(-4, 4, 9, WHITE)
    pen.fill(arc(-4, 34, 14, 19, -90, 90), WHITE, 3, WHITE)


def never_play(pen: Pen) -> None:
    """Cards behind a road sign's bar."""
    pen.dot(0, 0, 50, RED)
    pen.dot(0, 0, 39, WHITE)
    # A fan with a pip, because one plain rectangle reads as "no phones".
    for card in (pen.at(-9, 0, turn=-18), pen.at(8, 1, turn=14)):
        card.box(0, 0, 18, 25, 5, INK)
        card.box(0, 0, 14.5, 21.5, 2, WHITE)
    card.fill([(0, -14), (10, 0), (0, 14), (-10, 0)], INK)
    pen.stroke([(-30, -30), (30, 30)], RED, 8)


def _arrowhead(pen: Pen) -> None:
    pen.fill([(0, -13), (19, 0), (0, 13)], WHITE, 4, WHITE)
