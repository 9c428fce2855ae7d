"""Whose hand it is. A card is 80 pixels long."""

from dataclasses import replace

import numpy as np

from tests.vision.test_hands import LAYOUT, hand_at
from vision.hands.tracker import Tracker
from vision.networks.detector import Sight
from vision.table.layout import Ruler
from vision.table.viewpoint import Viewpoint


def follow(seats, *looks):
    layout = replace(LAYOUT, seats={name: np.array(place, float) for name, place in seats.items()})
    tracker = Tracker(Ruler(layout, 80), Viewpoint(layout, 80))
    for number, hands in enumerate(looks):
        tracks = tracker.update(number / 10, Sight(hands=hands))
    return {tuple(it.centre): it.seat for it in tracks if it.in_sight}, [
        tuple(it.centre) for it in tracker.onlookers
    ]


def leading(x, y, to):
    way = np.subtract(to, (x, y)) / np.hypot(*np.subtract(to, (x, y)))
    return replace(hand_at(x, y), arm=np.array([-0.45 * way, way, way]))


THREE = {"North": (640, 115), "South": (640, 605), "West": (235, 360)}


def test_a_hand_from_a_side_where_nobody_sits_is_an_onlookers():
    reach = ([hand_at(x, 360, "East"), hand_at(640, 160, "North")] for x in range(1100, 899, -50))
    assert follow(THREE, *reach) == ({(640, 160): "North"}, [(900, 360)])


def test_a_third_hand_at_a_seat_is_an_onlookers():
    own = [hand_at(x, 170, "North") for x in (540, 740)]
    assert follow(THREE, own, own, [*own, hand_at(640, 260, "North")]) == (
        {(540, 170): "North", (740, 170): "North"},
        [(640, 260)],
    )


def test_neighbours_who_reach_across_each_other_keep_their_hands():
    seats = {"Left": (500, 605), "Right": (780, 605), "Far": (640, 115)}
    ways = zip(np.linspace((500, 540), (760, 400), 9), np.linspace((780, 560), (520, 470), 9), strict=True)
    looks = ([leading(*left, (500, 800)), leading(*right, (780, 800))] for left, right in ways)
    assert follow(seats, *looks) == ({(760, 400): "Left", (520, 470): "Right"}, [])
