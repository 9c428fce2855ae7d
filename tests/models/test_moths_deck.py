"""The shipped False Moths deck is what the code draws, and a camera can tell its cards apart."""

import tomllib
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from models import picture_path
from models.lab.card_art.moths.deck import COUNTS, SHIPPED, SIZE, draw_card
from referee.deck import read_deck

NAMES = [*COUNTS, "back"]


def shipped(name, low_ink=False):
    with Image.open(picture_path(SHIPPED, name, low_ink)) as picture:
        return picture.convert("RGB")


def pixels(picture):
    return np.asarray(picture, dtype=np.float32)


def thumbnail(name):
    return pixels(shipped(name).convert("L").resize((50, 70), Image.Resampling.BOX))


@pytest.mark.parametrize("low_ink", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_shipped_picture_is_what_the_code_draws(name, low_ink):
    picture = shipped(name, low_ink)
    assert picture.size == SIZE
    error = np.abs(pixels(picture) - pixels(draw_card(name, low_ink)))
    assert error.mean() < 2
    assert (error > 40).mean() < 0.001


def test_deck_has_sixty_cards():
    deck = tomllib.loads((SHIPPED / "deck.toml").read_text(encoding="utf-8"))
    assert deck == {"version": 1, "counts": COUNTS}
    assert sum(COUNTS.values()) == 60


def test_the_full_colour_picture_comes_first():
    looks = {name: [picture_path(SHIPPED, name), picture_path(SHIPPED, name, low_ink=True)] for name in NAMES}
    assert read_deck(SHIPPED).pictures == looks


def test_pictures_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*/*.png")) < 1_000_000


def test_cards_differ_in_grey_either_way_up():
    # Without the border, which all cards share.
    small = {name: thumbnail(name)[3:-3, 3:-3] for name in NAMES}
    for a, b in combinations(NAMES, 2):
        for other in (small[b], np.rot90(small[b], 2)):
            assert np.abs(small[a] - other).mean() > 35, (a, b)
            assert np.corrcoef(small[a].ravel(), other.ravel())[0, 1] < 0.7, (a, b)


def test_back_is_dark_and_the_same_either_way_up():
    back = pixels(shipped("back"))
    assert np.array_equal(back, np.rot90(back, 2))
    assert np.median(thumbnail("back")) < 64


def test_unknown_card_is_refused():
    with pytest.raises(ValueError, match="'11'"):
        draw_card("11")
