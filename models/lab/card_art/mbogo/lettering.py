"""The game's name as pen strokes, so that no machine's fonts are needed."""

from models.lab.card_art.pen import Pen, Points, arc

_M: list[Points] = [[(-44, 50), (-42, -50), (0, 22), (42, -50), (44, 50)]]
_B: list[Points] = [
    [(-30, -3), *arc(3, -26.5, 25, 23.5, 180, 0), (-30, -50), (-30, 50), *arc(6, 23.5, 28, 26.5, 180, 0)]
]
_O: list[Points] = [arc(0, 0, 40, 51)]
_G: list[Points] = [[*arc(0, 0, 41, 51, 42, -260), (8, 8)]]


def title(pen: Pen, colour: str) -> None:
    """Write MBOGO around the origin, about 580 wide and 125 tall."""
    for x, letter in ((-236, _M), (-116, _B), (0, _O), (120, _G), (240, _O)):
        for path in letter:
            pen.at(x, 0).stroke(path, colour, 25)
