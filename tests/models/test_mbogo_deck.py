"""The shipped MBOGO deck is what the code draws, and any side of a card tells which it is."""

import tomllib
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from models import picture_path
from models.lab.card_art.mbogo.deck import COUNTS, SHIPPED, draw_card
from models.lab.card_art.moths import deck as moths_deck

NAMES = [*COUNTS, "back"]
ANIMALS = ["antelope", "elephant", "gorilla", "lion", "rhinoceros", "warthog"]
# The outer quarter of a card 57 by 80, less the white rim, which all cards share.
STRIPS = {
    "top": np.s_[3:20, 3:-3],
    "bottom": np.s_[-20:-3, 3:-3],
    "left": np.s_[3:-3, 3:14],
    "right": np.s_[3:-3, -14:-3],
}


def shipped(name, folder=SHIPPED, low_ink=False):
    with Image.open(picture_path(folder, name, low_ink)) as picture:
        return picture.convert("RGB")


def pixels(picture):
    return np.asarray(picture, dtype=np.float32)


def small(picture, mode="RGB"):
    return pixels(picture.convert(mode).resize((57, 80), Image.Resampling.BOX))


@pytest.mark.parametrize("low_ink", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_shipped_picture_is_what_the_code_draws(name, low_ink):
    picture = shipped(name, low_ink=low_ink)
    assert picture.size == moths_deck.SIZE
    error = np.abs(pixels(picture) - pixels(draw_card(name, low_ink)))
    assert error.mean() < 2
    assert (error > 40).mean() < 0.001


def test_deck_has_sixty_one_cards():
    deck = tomllib.loads((SHIPPED / "deck.toml").read_text(encoding="utf-8"))
    assert deck == {"version": 1, "counts": COUNTS}
    assert deck["counts"] == dict.fromkeys(ANIMALS, 7) | {"trap": 11, "hunter": 7, "mbogo": 1}


def test_pictures_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*/*.png")) < 1_000_000


@pytest.mark.parametrize("side", STRIPS)
@pytest.mark.parametrize(("mode", "least"), [("RGB", 45), ("L", 30)])
def test_cards_differ_in_each_strip_either_way_up(side, mode, least):
    cards, strip = {name: small(shipped(name), mode) for name in NAMES}, STRIPS[side]
    for a, b in combinations(NAMES, 2):
        for other in (cards[b], np.rot90(cards[b], 2)):
            assert np.abs(cards[a][strip] - other[strip]).mean() > least, (a, b)


def test_grounds_differ_in_lightness():
    # Just inside the rim, where no pattern reaches.
    greys = sorted(shipped(name).convert("L").getpixel((27, 352)) for name in COUNTS)
    assert np.diff(greys).min() >= 10


def test_back_is_the_same_either_way_up_and_unlike_the_moths_back():
    back = shipped("back")
    assert np.array_equal(pixels(back), np.rot90(pixels(back), 2))
    assert np.abs(small(back) - small(shipped("back", moths_deck.SHIPPED)))[3:-3, 3:-3].mean() > 45


def test_unknown_card_is_refused():
    with pytest.raises(ValueError, match="'zebra'"):
        draw_card("zebra")
