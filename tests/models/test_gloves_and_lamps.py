"""What training scenes do to a hand's colours, which must leave its label true."""

import cv2
import numpy as np
import pytest

from models.lab.sprites.gloves import with_gloves
from models.lab.sprites.labels import CARD, HAND, Drawn, Label
from models.lab.sprites.lamps import in_evening_light

SKIN = (120, 150, 210)


def hand_and_card(hand_area=2400):
    picture, owner = np.full((100, 140, 3), SKIN, np.uint8), np.zeros((100, 140), np.uint8)
    owner[20:80, 20:60], owner[20:80, 80:120] = 1, 2
    drawn = [Drawn(Label(HAND, forearm=np.array([0, 1])), hand_area), Drawn(Label(CARD), 2400)]
    return picture, owner, drawn


def changed(seed, picture, owner, drawn):
    return (with_gloves(np.random.default_rng(seed), picture, owner, drawn, 1) != picture).any(axis=2)


def test_a_glove_covers_the_back_of_a_hand_and_nothing_beside_it():
    picture, owner, drawn = hand_and_card()
    worn = [changed(seed, picture, owner, drawn) for seed in range(30)]
    beside = cv2.dilate((owner == 1).view(np.uint8), np.ones((3, 3), np.uint8)) == 0
    assert all(it[62, 40] and not it[beside].any() for it in worn)
    assert {bool(it[25, 40]) for it in worn} == {True, False}, "some leave the fingers bare"


def test_a_hand_that_is_mostly_hidden_gets_no_glove():
    assert not any(changed(seed, *hand_and_card(hand_area=6000)).any() for seed in range(10))


@pytest.mark.parametrize("seed", range(10))
def test_evening_light_is_uneven_but_draws_no_edge(seed):
    wall = np.full((200, 300, 3), 150, np.uint8)
    lit = in_evening_light(np.random.default_rng(seed), wall, 1).astype(int)
    assert np.ptp(lit, axis=(0, 1)).max() > 40
    assert max(np.abs(np.diff(lit, axis=axis)).max() for axis in (0, 1)) < 20
