"""Numbers, letters and drawings as masks, from a folder of fonts. `fonts.txt` lists Debian's packages."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from models.lab.sprites.paint import pick
from referee.errors import InputError
from vision.images.geometry import Picture

SYMBOLS = "Symbola"
"""The font whose animals, plants and faces stand in for a card's artwork."""
DRAWINGS = [
    chr(code) for code in (*range(0x1F330, 0x1F393), *range(0x1F400, 0x1F43F), *range(0x1F600, 0x1F640))
]
SIGNS = "⊘⊘⊘⦸∅⇄⇅⇆↺↻⤢♠♥♦♣★☆✱✚✖➜☺☀☾⚡⚑☠♛♞◆▲■"
WITH_SUITS = ("DejaVuSans", "DejaVuSerif", "FreeSerif", "FreeSans", "FreeMono", "LiberationSans-Regular")
NO_DIGITS = ("D050000L", "StandardSymbols")


class Glyphs:
    def __init__(self, folder: Path) -> None:
        paths = sorted(path for path in folder.rglob("*.[ot]tf") if not path.is_symlink())
        symbols = [path for path in paths if path.name.startswith(SYMBOLS)]
        if not symbols:
            raise InputError(f"{folder} has no font {SYMBOLS}. Unpack the packages of fonts.txt there.")
        self.symbols = symbols[0]
        families: dict[str, list[Path]] = {}
        for path in paths:
            if _is_legible(path):
                families.setdefault(path.stem.split("-")[0][:10], []).append(path)
        self.families = list(families.values())
        self._with_suits = [path for path in paths if path.stem in WITH_SUITS] + symbols

    def any_font(self, rng: Generator) -> Path:
        """A family of many weights gets no more turns than a family of one."""
        return pick(rng, pick(rng, self.families))

    def drawing(self, rng: Generator) -> Picture:
        return written(self.symbols, pick(rng, DRAWINGS))

    def suit(self, rng: Generator, suit: str) -> Picture:
        return written(pick(rng, self._with_suits), suit)

    def sign(self, rng: Generator) -> Picture:
        return written(self.symbols, pick(rng, SIGNS))


def _is_legible(font: Path) -> bool:
    """A sign that a font lacks is drawn as a box, and a hairline is lost on a card."""
    signs = {written(font, sign).tobytes() for sign in "12+KQ\uffff"}
    return len(signs) == 6 and written(font, "8").mean() > 65 and not font.name.startswith(NO_DIGITS)


@cache
def written(font: Path, text: str) -> Picture:
    """Cropped to its ink."""
    page = Image.new("L", (64 * len(text) + 64, 160))
    ImageDraw.Draw(page).text((24, 24), text, 255, _opened(font))
    return np.asarray(page.crop(page.getbbox()))


@cache
def _opened(font: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, 64, layout_engine=ImageFont.Layout.BASIC)
