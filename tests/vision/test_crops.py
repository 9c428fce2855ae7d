"""Several looks at once."""

import numpy as np
import pytest

from models import DECKS
from vision.images import cpu
from vision.images.pixels import read_picture, scaled
from vision.networks.detector import LARGE, Crop


def boxes(sight):
    return [it.box for it in (*sight.cards, *sight.hands, *sight.fans)]


@pytest.mark.parametrize("cores", [1, 2])
def test_crops_side_by_side_give_what_each_gives_alone_and_in_their_order(detector, monkeypatch, cores):
    monkeypatch.setattr(cpu, "cores", lambda: cores)
    table, card = np.full((600, 800, 3), 90, np.uint8), read_picture(DECKS / "moths" / "7" / "7.png")
    card = scaled(card, 90 / len(card))
    for x in (60, 360, 660):
        table[250 : 250 + len(card), x : x + card.shape[1]] = card
    regions = (20, 200, 180, 380), None, (0, 0, 90, 90), (300, 180, 500, 400), (900, 0, 990, 90)
    crops = [Crop(table, 0.6, it) for it in regions]
    found = [boxes(it) for it in detector.quick.find_each(crops)]
    assert [it.pixels > LARGE for it in crops] == [False, True, False, False, False]
    assert [len(it) for it in found] == [1, 3, 0, 1, 0]
    assert found == [boxes(detector.quick.find(table, 0.6, it)) for it in regions]
