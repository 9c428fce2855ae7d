"""Two cards as one, in pictures of the pile before and after a play."""

import cv2
import numpy as np
import pytest

from vision.images.geometry import box_corners
from vision.zones.second_card import second_card

TOP = box_corners((60, 48, 105, 112)).astype(np.float32)


def table(*cards):
    picture = np.full((160, 160, 3), (40, 90, 30), np.uint8)
    for card in cards:
        cv2.fillConvexPoly(picture, card.astype(np.int32), (240, 240, 240))
    return picture


def test_a_card_that_shows_from_under_the_top_one_is_found():
    assert second_card(table(), table(TOP - (10, 0), TOP), TOP, TOP)
    assert not second_card(table(), table(TOP), TOP, TOP)


def test_one_card_does_not_pass_for_two_when_its_outline_is_askew():
    askew = TOP + np.array([(3, 0), (0, -12), (0, 0), (14, 0)], np.float32)
    assert not second_card(table(), table(TOP), TOP, askew)


def with_print(picture, card):
    for x, y in card[0] + np.array([(5, 8), (9, 30), (6, 52)]):
        cv2.circle(picture, (int(x), int(y)), 3, (30, 30, 200), -1)
    return picture


@pytest.mark.parametrize("pushed", range(4, 12))
def test_a_card_that_the_play_pushes_aside_is_no_second_card(pushed):
    old, moved = TOP - (7, 3), TOP - (7 + pushed, 3)
    before, after = with_print(table(old), old), with_print(table(moved, TOP), moved)
    assert not second_card(before, after, old, TOP)


def test_a_second_card_is_found_beside_one_that_was_pushed():
    old, moved = TOP - (14, 3), TOP - (22, 3)
    before, after = with_print(table(old), old), with_print(table(moved, TOP + (10, 0), TOP), moved)
    assert second_card(before, after, old, TOP)


@pytest.mark.parametrize("pushed", range(7, 12))
def test_a_card_that_is_pushed_out_from_lower_in_the_pile_is_no_second_card(pushed):
    lower, moved, old = TOP - (7, 3), TOP - (7 + pushed, 3), TOP + (8, 2)
    before, after = with_print(table(lower, old), lower), with_print(table(moved, old, TOP), moved)
    assert not second_card(before, after, old, TOP)
