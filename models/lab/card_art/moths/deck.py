"""Lay out the printable False Moths deck. Run this module to rewrite the shipped pictures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from PIL import Image

from models import DECKS, picture_path
from models.lab.card_art.moths import backgrounds, creatures, motifs, pictograms
from models.lab.card_art.numerals import numeral
from models.lab.card_art.pen import CREAM, GOLD, INK, WHITE, Pen, Points, arc, burst
from referee.games.moths.rules import Moths

SIZE = (504, 704)
SHIPPED = DECKS / "moths"
COUNTS = Moths.own_deck

_SUPERSAMPLE = 3
# The corners of the picture inside the white border, from the centre of the card.
_PANEL = [*arc(209, -309, 18, 18, 0, 90), *arc(209, 309, 18, 18, 90, 180)]
_PANEL += [(-x, -y) for x, y in _PANEL]

Drawing = Callable[[Pen], None]


@dataclass(frozen=True)
class _Number:
    paper: str
    ground: Drawing
    colour: str
    outline: str
    motif: Drawing
    motif_scale: float
    lean: float = 10
    numeral_y: float = 0


_NUMBERS = {
    "1": _Number("#18214f", backgrounds.night_sky, CREAM, INK, motifs.moon, 2.3, numeral_y=120),
    "2": _Number("#ffb070", backgrounds.sunset, "#8f2c0c", WHITE, motifs.owl, 1.45, lean=0),
    "3": _Number("#ffcfc4", backgrounds.hill, "#b81f30", WHITE, motifs.toadstool, 1.3, numeral_y=-105),
    "4": _Number("#0c4a4d", backgrounds.garden_path, "#0c4a4d", WHITE, motifs.snail, 1.2, lean=4),
    "5": _Number("#ffbfdb", backgrounds.rosette, WHITE, "#5c0c3a", motifs.flower, 1.05),
    "6": _Number("#17452b", backgrounds.big_leaf, "#17452b", WHITE, motifs.ladybird, 0.95, lean=24),
    "7": _Number("#291763", backgrounds.milky_way, WHITE, INK, motifs.star, 1.05),
    "8": _Number("#fbeeb5", backgrounds.tree, "#ffe27a", INK, motifs.leaf, 1.05, lean=48),
    "9": _Number("#0d2f3d", backgrounds.meadow, "#e6fb7a", INK, motifs.firefly, 0.98, lean=16),
    "10": _Number(
        "#d9efff", backgrounds.rain_cloud, "#1b3a80", WHITE, motifs.raindrop, 0.88, lean=0, numeral_y=-25
    ),
}
_MOTIF_PLACES: dict[str, Points] = {
    "1": [(10, -170)],
    "2": [(136, -218), (-136, 222)],
    "3": [(-145, 165), (0, 235), (135, 115)],
    "4": [(-20, -240), (142, -175), (20, 240), (-142, 175)],
    "5": [(20, -245), (158, -165), (-165, -142), (-140, 195), (30, 240)],
    "6": [(80, -245), (148, -120), (148, 40), (-80, 245), (-148, 120), (-140, -40)],
    "7": [(-30, -250), (140, -235), (165, -55), (135, 115), (20, 250), (-140, 220), (-155, -10)],
    "8": [(x, y) for y in (-150, -50, 50, 150) for x in (162, -162)],
    "9": [(-50, -255), (58, -245), (166, -255), *((x, y) for y in (-125, 5, 135) for x in (-162, 162))],
    "10": [
        *((x, y) for y in (-100, 20) for x in (-182, 182)),
        *((x, 150) for x in (-171, -57, 57, 171)),
        *((x, 258) for x in (-114, 0)),
    ],
}


def _cockroach(pen: Pen) -> None:
    backgrounds.tiles(pen)
    creatures.cockroach(pen.at(0, 18, 1.03))


def _spider(pen: Pen) -> None:
    backgrounds.full_moon(pen)
    creatures.web(pen, "#a996dc")
    pen.stroke([(0, -340), (0, -100)], WHITE, 6)
    creatures.spider(pen.at(0, -4, 0.97))


def _ant(pen: Pen) -> None:
    backgrounds.sand(pen)
    creatures.ant(pen.at(0, 14, 1.06, 21))


def _moth(pen: Pen) -> None:
    backgrounds.lamplight(pen)
    creatures.moth(pen.at(0, 5, 1.0))


_SPECIALS: dict[str, tuple[str, Drawing, Drawing]] = {
    "cockroach": ("#a5e3c9", _cockroach, pictograms.plus_one),
    "spider": ("#33246b", _spider, pictograms.reverse),
    "ant": ("#ffd257", _ant, pictograms.skip),
    "moth": ("#281238", _moth, pictograms.never_play),
}


_CREATURES: dict[str, Drawing] = {
    "cockroach": lambda pen: creatures.cockroach(pen.at(-6, 20, 0.88, 22).paled(0.6)),
    "spider": lambda pen: creatures.spider(pen.at(0, 0, 0.9, 16).paled(0.6)),
    "ant": lambda pen: creatures.ant(pen.at(0, 10, 0.95, -4).paled(0.7)),
    "moth": lambda pen: creatures.moth(pen.at(-4, 8, 0.88, 14)),
}
# On bare paper each card needs a colour that shows on white.
_LOW_INK_COLOURS = {
    "1": "#3f58c4", "2": "#e8681a", "3": "#dd3338", "4": "#149189", "5": "#d6308f",
    "6": "#3d9a2e", "7": "#7a4fd6", "8": "#a8642c", "9": "#1d7f9e", "10": "#2b7de0",
    "cockroach": "#2fa877", "spider": "#7a4fd6", "ant": "#f0a010", "moth": "#a03aa8",
}  # fmt: skip


def draw_card(name: str, low_ink: bool = False) -> Image.Image:
    """The picture of a card named in `COUNTS`, or of the `back`."""
    if name not in (*COUNTS, "back"):
        raise ValueError(f"False Moths has no card named {name!r}")
    if name == "back":
        return printed(_draw_low_ink_back if low_ink else _draw_back, symmetric=True)
    if low_ink:
        return printed(lambda pen: _draw_low_ink(pen, name))
    return printed(lambda pen: (_draw_number if name in _NUMBERS else _draw_special)(pen, name))


def printed(draw: Drawing, symmetric: bool = False) -> Image.Image:
    image = Image.new("RGB", (SIZE[0] * _SUPERSAMPLE, SIZE[1] * _SUPERSAMPLE), WHITE)
    draw(Pen(image).at(image.width / 2, image.height / 2, _SUPERSAMPLE))
    if symmetric:
        # Pillow rounds towards one corner; copying a half makes the symmetry exact.
        top = image.crop((0, 0, image.width, image.height // 2))
        image.paste(top.rotate(180), (0, top.height))
    return image.reduce(_SUPERSAMPLE)


def write_deck(
    folder: Path, cards: Mapping[str, int], draw: Callable[[str, bool], Image.Image], low_ink: bool = True
) -> None:
    """Write a folder with `deck.toml` and each card's picture, and with `low_ink` its pale one too."""
    for name, pale in product((*cards, "back"), {False, low_ink}):
        (folder / name).mkdir(parents=True, exist_ok=True)
        # Median cut would spend its palette on the large flat areas and lose the smooth edges.
        picture = draw(name, pale).quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        picture.save(picture_path(folder, name, pale), optimize=True, dpi=(203.2, 203.2))
    counts = "".join(f"{name} = {count}\n" for name, count in cards.items())
    (folder / "deck.toml").write_text(f"version = 1\n\n[counts]\n{counts}", encoding="utf-8")


def _draw_number(pen: Pen, name: str) -> None:
    card = _NUMBERS[name]
    with pen.inside(_PANEL, card.paper) as panel:
        card.ground(panel)
        _draw_motifs(panel, name)
    centre = _centre(pen, name)
    numeral(centre, name, card.outline, spread=8)
    numeral(centre, name, card.colour)
    _draw_indices(pen, name)


def _draw_motifs(pen: Pen, name: str) -> None:
    card = _NUMBERS[name]
    for i, (x, y) in enumerate(_MOTIF_PLACES[name]):
        card.motif(pen.at(x, y, card.motif_scale, -card.lean if i % 2 else card.lean))


def _centre(pen: Pen, name: str) -> Pen:
    return pen.at(0, _NUMBERS[name].numeral_y, 1.85 if name == "10" else 2.05)


def _draw_indices(pen: Pen, name: str) -> None:
    for corner in _corners(pen):
        numeral(corner.at(scale=0.66 if name == "10" else 0.72), name, INK)


def _draw_special(pen: Pen, name: str) -> None:
    paper, picture, pictogram = _SPECIALS[name]
    with pen.inside(_PANEL, paper) as panel:
        picture(panel)
    for corner in _corners(pen):
        pictogram(corner)


def _draw_low_ink(pen: Pen, name: str) -> None:
    """Numerals are hollow and creatures turned: on the pile, a change of look passes for a new card."""
    colour = _LOW_INK_COLOURS[name]
    pen.stroke([*_PANEL, _PANEL[0]], colour, 6)
    if name in _NUMBERS:
        _draw_motifs(pen, name)
        centre = _centre(pen, name).at(scale=0.96)
        numeral(centre, name, colour, spread=9)
        numeral(centre.paled(0.1), name, colour, spread=-6)
        _draw_indices(pen, name)
        return
    _CREATURES[name](pen)
    for corner in _corners(pen):
        _SPECIALS[name][2](corner)


def _corners(pen: Pen) -> list[Pen]:
    """Clear both index corners, and give a pen centred on each."""
    for end in pen.both_ends():
        end.box(-194, -289, 76, 81, 30, WHITE)
    return [end.at(-178, -272) for end in pen.both_ends()]


def _draw_back(pen: Pen) -> None:
    with pen.inside(_PANEL, "#141538") as panel:
        for row in range(-7, 8):
            for column in range(-5, 6):
                if (row + column) % 2:
                    panel.at(column * 45, row * 47).fill(burst(44, 17, 4), "#292d66")
                else:
                    panel.dot(column * 45, row * 47, 3.5, "#b99a4a")
        panel.stroke([(x * 0.94, y * 0.958) for x, y in (*_PANEL, _PANEL[0])], "#b99a4a", 4)
        panel.oval(0, 0, 170, 262, "#b99a4a")
        panel.oval(0, 0, 165, 257, "#141538")
        for x, y in arc(0, 0, 153, 245):
            panel.dot(x, y, 2.5, GOLD)
        panel.fill(burst(20, 7, 4), GOLD)
        for end in panel.both_ends():
            creatures.moth_emblem(end.at(0, 128, 0.42), "#b99a4a", "#141538")


def _draw_low_ink_back(pen: Pen) -> None:
    blue = "#3a43a0"
    with pen.inside(_PANEL, WHITE) as panel:
        for row, column in product(range(-7, 8), range(-5, 6)):
            if (row + column) % 2:
                panel.at(column * 45, row * 47).fill(burst(26, 8, 4), "#6f78cc")
    pen.stroke([*_PANEL, _PANEL[0]], blue, 6)
    pen.fill(arc(0, 0, 168, 260), WHITE, 14, blue)
    pen.fill(burst(20, 7, 4), blue)
    for end in pen.both_ends():
        creatures.moth_emblem(end.at(0, 122, 0.46), blue, "#c9cdf0")


if __name__ == "__main__":
    write_deck(SHIPPED, COUNTS, draw_card)
