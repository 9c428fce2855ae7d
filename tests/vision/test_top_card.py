"""The card on top of a pile, in pictures, with the real detector and reader."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from models import DECKS, WEIGHTS
from models.lab.room.games import SeatedGame
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites.canvas import Canvas, rectangle
from referee.deck import read_deck
from vision.networks.detector import Detector, Sight
from vision.table.viewpoint import Viewpoint
from vision.zones.flight import came_from
from vision.zones.same_card import has_other_print, is_another
from vision.zones.top_card import AS_IT_IS, TopCard, same_print
from web.pipeline import Pipeline

MIDDLE = np.array([112.0, 112.0])


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(Detector(WEIGHTS), read_deck(DECKS / "moths"))


def place(turn, shift=0):
    return rectangle(MIDDLE + shift, 57, 80, turn).astype(np.float32)


def pile(*cards):
    canvas = Canvas(np.full((224, 224, 3), (60, 110, 50), np.uint8))
    for name, corners in cards:
        canvas.lay(card_sprites("moths")[name], corners)
    return canvas.picture


def test_the_stretch_makes_a_card_under_a_low_camera_oblong_again():
    game = SeatedGame(1103)
    camera, layout = game.filming.camera, game.layout
    card = np.c_[rectangle(np.zeros(2), 0.063, 0.088, 0.7), np.zeros(4)] + game.filming.room.discard
    seen = camera.project(card)

    def diagonals(corners):
        return np.linalg.norm(corners[0] - corners[2]) / np.linalg.norm(corners[1] - corners[3])

    assert diagonals(seen) != pytest.approx(1, abs=0.1)
    assert diagonals(seen @ Viewpoint(layout, 40).stretch_at(layout.discard).T) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("turn", [0.3, 1.0, 2.2])
def test_a_card_under_a_slant_is_read_and_its_corners_are_the_pictures(pipeline, turn):
    corners = (place(turn) - MIDDLE) * (1.25, 0.7) + MIDDLE
    under = (place(turn + 0.8, 6) - MIDDLE) * (1.25, 0.7) + MIDDLE
    top_card = TopCard(pipeline.detector.quick, pipeline.reader, MIDDLE, 75, np.diag([1, 1.25 / 0.7]))
    face = top_card.read(pile(("2", under), ("5", corners)), 0)
    assert face.reading.face == "5"
    assert np.linalg.norm(face.corners[:, None] - corners, axis=2).min(axis=1).max() < 5


def test_a_card_that_the_detector_misses_is_read_where_the_pile_changed(pipeline):
    top_card = TopCard(SimpleNamespace(find=lambda *_: Sight()), pipeline.reader, MIDDLE, 80, AS_IT_IS)
    before, after = pile(("9", place(0))), pile(("9", place(0)), ("3", place(0.9, 9)))
    assert top_card.read(after, 1, before).reading.face == "3"
    assert top_card.read(after, 1, after) is None


def test_a_card_has_stayed_in_other_light_and_partly_hidden_but_not_under_its_twin():
    before = pile(("6", place(0.2)))
    hidden = cv2.circle(before.copy(), (40, 112), 62, (40, 40, 50), -1)
    assert same_print(before, before // 2, place(0.2))
    assert same_print(before, hidden, place(0.2))
    assert not same_print(before, pile(("6", place(0.2)), ("6", place(0.3, 4))), place(0.3, 4))


def test_on_a_loose_pile_the_top_card_is_the_one_that_was_not_there(pipeline):
    top_card = TopCard(pipeline.detector.quick, pipeline.reader, MIDDLE, 80, AS_IT_IS)
    left, right = ("9", place(0.1, (-34, 0))), ("3", place(0.2, (36, 4)))
    for old, new in ((left, right), (right, left)):
        assert top_card.read(pile(old, new), 0, pile(old)).reading.face == new[0]


def test_a_twin_is_another_card_and_a_pushed_one_is_not():
    old, new = place(0.2), place(0.7, (22, 10))
    before = pile(("6", old))
    assert is_another(before, old, pile(("6", old), ("6", new)), new) is True
    assert is_another(before, old, pile(("6", new)), new) is False


def test_a_card_exactly_on_the_first_is_told_by_its_print_and_a_turned_one_is_not():
    before, turned = pile(("6", place(0.2))), place(0.6 + np.pi)
    assert has_other_print(before, place(0.2), pile(("3", place(0.2))), place(0.2)) is True
    assert has_other_print(before, place(0.2), pile(("6", turned)), place(0.6) + 1.5) is False


def test_a_card_of_another_colour_is_another_card_even_exactly_on_the_first():
    def two(ink):
        return cv2.circle(np.full((224, 224, 3), 235, np.uint8), (112, 112), 12, ink, -1)

    assert is_another(two((30, 30, 30)), place(0), two((40, 40, 220)), place(0)) is True
    assert is_another(two((40, 40, 220)), place(0), two((40, 40, 220)) // 4 * 3, place(0)) is None


@pytest.mark.parametrize("way", [(1, 0), (0, -1), (-0.7, 0.7)])
def test_a_tossed_card_came_from_where_it_first_showed(way):
    under = "9", place(0)
    flight = [pile(under, ("3", place(1, np.multiply(way, far)))) for far in (85, 40, 5, 5)]
    back = came_from([pile(under), *flight], MIDDLE + np.multiply(way, 5), 80)
    assert back @ way / np.hypot(*back) > 0.9
    assert came_from([pile(under), *flight[2:]], MIDDLE, 80) is None
