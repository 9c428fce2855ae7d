"""Two cards as one, in pictures of the pile before and after a play."""

import cv2
import numpy as np

from vision.images.geometry import box_corners
from vision.zones.second_card import second_card

TOP = box_corners((60, 48, 105, 112)).astype(np.float32)


def table(*cards):
    picture = np.full((160, 160, 3), (40, 90, 30), np.uint8)
    for card in cards:
        cv2.fillConvexPoly(picture, card.astype(np.int32), (240, 240, 240))
    return picture


def test_a_card_that_shows_from_under_the_top_one_is_found():
    assert second_card(table(), table(TOP - (10, 0), TOP), TOP)
    assert not second_card(table(), table(TOP), TOP)


def test_one_card_does_not_pass_for_two_when_its_outline_is_askew():
    askew = TOP + np.array([(3, 0), (0, -12), (0, 0), (14, 0)], np.float32)
    assert not second_card(table(), table(TOP), askew)
