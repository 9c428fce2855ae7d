"""Numerals as pen strokes, so that no machine's fonts are needed."""

from models.lab.card_art.pen import Pen, Points, arc

_SIX: list[Points] = [arc(0, 19, 30, 31), arc(22, 19, 52, 69, -90, -3)]

# Centre lines, 100 tall around the origin.
_STROKES: dict[str, list[Points]] = {
    "0": [arc(0, 0, 27, 50)],
    "1": [[(-16, -32), (8, -50), (8, 50)]],
    "2": [[*arc(0, -23, 28, 27, -75, 128), (-28, 50), (30, 50)]],
    "3": [[*arc(-1, -27, 26, 23, -65, 180), (-6, -4)], arc(-1, 23, 30, 27, 0, 245)],
    "4": [[(17, 50), (17, -50), (10, -50), (-37, 23), (36, 23)]],
    "5": [[(25, -50), (-20, -50), *arc(-2, 18, 32, 32, -44, 232)]],
    "6": _SIX,
    "7": [[(-30, -50), (30, -50), (-10, 50)]],
    "8": [arc(0, -27, 25, 23), arc(0, 23, 30, 27)],
    "9": [[(-x, -y) for x, y in path] for path in _SIX],
}
_WEIGHT = 25


def numeral(pen: Pen, text: str, colour: str, spread: float = 0) -> None:
    """Write a number from 1 to 10 around the origin. `spread` fattens it, to make an outline."""
    if text in ("6", "9"):
        pen = pen.at(0, -11, 0.9)
        pen.stroke([(-30, 80), (30, 80)], colour, 13 + spread)
    places = [pen] if len(text) == 1 else [pen.at(-45, 0, 0.92), pen.at(27, 0, 0.92)]
    for digit, place in zip(text, places, strict=True):
        for path in _STROKES[digit]:
            place.stroke(path, colour, _WEIGHT + spread)
