"""Lay out the cards. They lie in overlapping rows, so every side must name its card alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PIL import Image

from models import DECKS
from models.lab.card_art.mbogo import animals, borders, signs, specials
from models.lab.card_art.mbogo.lettering import title
from models.lab.card_art.mbogo.parts import rounded, shoulders
from models.lab.card_art.moths.deck import Drawing, printed
from models.lab.card_art.pen import CREAM, GOLD, INK, WHITE, Pen, arc, burst, polar
from referee.games.mbogo.rules import Mbogo

SHIPPED = DECKS / "mbogo"
COUNTS = Mbogo.own_deck

_PANEL = rounded(227, 327, 18)
_WINDOW = rounded(165, 265, 10)


@dataclass(frozen=True)
class _Face:
    ground: str
    trim: str
    sky: str
    rays: str
    border: Callable[[Pen, str], None]
    sign: Callable[[Pen, str, str], None]
    head: Drawing
    # The frame crops what is `behind`, while the head may reach over it.
    behind: Drawing
    dark: bool = False
    # The low-ink card's colour, where the ground's would not show on white.
    on_white: str | None = None


# From the darkest ground to the lightest: the steps are for eyes and cameras that miss the hue.
_FACES = {
    "mbogo": _Face(
        "#17121f", GOLD, "#c4761a", "#e09a26", borders.stars, signs.buffalo, specials.buffalo,
        partial(shoulders, width=175, coat=specials.HIDE, bib=specials.HIDE), dark=True,
    ),
    "hunter": _Face(
        "#38127f", "#c9adff", "#6a3fc0", "#7a52cc", borders.tracks, signs.hunter, specials.hunter,
        specials.hunter_chest, dark=True,
    ),
    "gorilla": _Face(
        "#095e30", "#8fdb5a", "#3d9e4a", "#52b057", borders.leaves, signs.gorilla, animals.gorilla,
        animals.gorilla_chest, dark=True,
    ),
    "trap": _Face(
        "#d01a2c", "#ffe3d6", "#e8453f", "#f05c50", borders.bars, signs.trap, specials.trap, specials.rope,
        dark=True,
    ),
    "elephant": _Face(
        "#1f8be8", "#e0f4ff", "#5cb4f7", "#78c3fa", borders.waves, signs.elephant, animals.elephant,
        partial(shoulders, width=140, coat="#8089a3", bib="#8089a3"), dark=True,
    ),
    "antelope": _Face(
        "#f97c14", "#6b2408", "#ffab5c", "#ffbc7a", borders.chevrons, signs.antelope, animals.antelope,
        partial(shoulders, width=72, coat=animals.TAN),
    ),
    "warthog": _Face(
        "#fc8ac8", "#a8125e", "#ffc2e2", "#ffd4eb", borders.spots, signs.warthog, animals.warthog,
        partial(shoulders, width=135, coat="#7d5440", bib="#b58568"), on_white="#ec4fa4",
    ),
    "lion": _Face(
        "#ffd814", "#4c8a14", "#ffe65c", "#fff08f", borders.teeth, signs.lion, animals.lion,
        partial(shoulders, width=125, coat=animals.TAWNY), on_white="#e0a800",
    ),
    "rhinoceros": _Face(
        "#c2fbee", "#0f9490", "#a3f0e0", "#c2fbee", borders.checks, signs.rhinoceros, animals.rhinoceros,
        animals.rhinoceros_chest, on_white="#0f9490",
    ),
}  # fmt: skip


def draw_card(name: str, low_ink: bool = False) -> Image.Image:
    """The picture of a card named in `COUNTS`, or of the `back`."""
    if name not in (*COUNTS, "back"):
        raise ValueError(f"MBOGO has no card named {name!r}")
    if name == "back":
        return printed(_draw_low_ink_back if low_ink else _draw_back, symmetric=True)
    return printed(lambda pen: (_draw_low_ink if low_ink else _draw_face)(pen, _FACES[name]))


def _draw_face(pen: Pen, face: _Face) -> None:
    pen.fill(_PANEL, face.ground)
    for place in _border_places(pen):
        face.border(place, face.trim)
    with pen.inside(_WINDOW, face.sky) as window:
        for angle in range(0, 360, 30):
            window.fill([(0, 0), polar(400, angle - 7.5), polar(400, angle + 7.5)], face.rays)
        face.behind(window)
    pen.stroke([*_WINDOW, _WINDOW[0]], face.trim, 5)
    for end in pen.both_ends():
        for side in end.both_sides():
            corner = side.at(-175, -275)
            # Lined on the inner sides only, so that the card's edge stays one colour.
            corner.fill(rounded(52, 52, 18), face.ground)
            corner.stroke([(52, -49), *arc(34, 34, 18, 18, 90, 180), (-49, 52)], face.trim, 5)
            face.sign(corner, WHITE if face.dark else INK, face.ground)
    face.head(pen)


def _draw_low_ink(pen: Pen, face: _Face) -> None:
    colour = face.on_white or face.ground
    for place in _border_places(pen):
        face.border(place.at(0, -6, 0.72), colour)
    with pen.inside(_WINDOW, WHITE) as window:
        face.behind(window.paled(0.22))
    pen.stroke([*_WINDOW, _WINDOW[0]], colour, 4)
    for end in pen.both_ends():
        for side in end.both_sides():
            corner = side.at(-175, -275)
            corner.fill(rounded(52, 52, 18), WHITE, 4, colour)
            face.sign(corner.at(scale=0.88), INK, WHITE)
    face.head(pen.paled(0.62))


def _border_places(pen: Pen) -> Iterator[Pen]:
    for end in pen.both_ends():
        yield from (end.at(x, -296) for x in (-90, -30, 30, 90))
        yield from (end.at(196, y, turn=90) for y in range(-180, 181, 60))


def _draw_back(pen: Pen) -> None:
    """Woven cloth from edge to edge: no face is brown, and every face has a frame."""
    with pen.inside(_PANEL, "#d9bd8c") as panel:
        for y in range(-352, 45, 44):
            zigzag = [(38 * i, y + (13 if i % 2 else -13)) for i in range(-7, 8)]
            panel.stroke(zigzag, "#5c3018", 21)
        panel.fill([(0, -262), (205, 0), (0, 262), (-205, 0)], "#5c3018", 9, CREAM)
        for end in panel.both_ends():
            title(end.at(0, -44, 0.42), CREAM)
            end.at(0, -142).fill(burst(52, 34, 12), "#d9bd8c")
            end.dot(0, -142, 27, "#5c3018")
            end.dot(0, -142, 21, CREAM)


def _draw_low_ink_back(pen: Pen) -> None:
    """Without the name: the detector does not take lettering on white for a card."""
    brown = "#8a4f26"
    pen.stroke([*_PANEL, _PANEL[0]], brown, 6)
    pen.fill(burst(134, 90, 12), brown)
    pen.dot(0, 0, 70, WHITE)
    pen.dot(0, 0, 51, GOLD)
    for end in pen.both_ends():
        for y in (-280, -225, -170):
            end.stroke([(38 * i, y + (12 if i % 2 else -12)) for i in range(-5, 6)], brown, 9)
