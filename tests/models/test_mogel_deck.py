"""The invented deck has the layout of the boxed game, and is what the code draws."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from models.lab.card_art.mogel.deck import SHIPPED, draw_card
from referee.deck import read_deck
from referee.games.mogel.cards import DECK


def shipped(name):
    with Image.open(SHIPPED / name / f"{name}.png") as picture:
        return np.asarray(picture.convert("RGB"), dtype=np.float32)


@pytest.mark.parametrize("name", ["1", "spider-2", "mosquito-3", "cockroach-4", "ant-5", "moth-1", "back"])
def test_shipped_picture_is_what_the_code_draws_and_has_a_black_border(name):
    picture = shipped(name)
    assert np.abs(picture - np.asarray(draw_card(name))).mean() < 2
    assert max(picture[:12].max(), picture[-12:].max(), picture[:, :10].max(), picture[:, -10:].max()) < 30


def test_the_folder_holds_the_71_cards():
    assert read_deck(SHIPPED).counts == DECK
    assert sum(DECK.values()) == 71


@pytest.mark.parametrize("kind", ["", "spider-", "mosquito-", "cockroach-", "ant-", "moth-"])
def test_five_of_a_kind_differ_in_their_corners_alone(kind):
    for one, other in combinations([shipped(f"{kind}{number}") for number in range(1, 6)], 2):
        differs = np.abs(one - other).max(axis=2) > 60
        assert not differs[115:-115].any() and not differs[:, 100:-100].any()
        assert all(np.rot90(differs, turns)[:115, :115].any() for turns in range(4))
