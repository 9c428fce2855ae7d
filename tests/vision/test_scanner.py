"""Where the detector is sent to look."""

import cv2
import numpy as np
import pytest

from models.lab.simulator.renderer import card_sprites
from models.lab.sprites.canvas import Canvas, rectangle
from tests.vision.test_hands import RULER
from vision.images.geometry import box_area, box_gap
from vision.networks.detector import Sight
from vision.table.motion_scanner import Scanner, has_detail

TABLE = np.full((720, 1280, 3), 90, np.uint8)


class Notes:
    def find_each(self, crops):
        self.regions[-1] += [it.region for it in crops]
        return [Sight() for _ in crops]


def regions(pictures):
    """For each look after the first, which takes in everything."""
    detector = Notes()
    scanner, detector.regions = Scanner(detector, RULER), []
    for look, picture in enumerate([TABLE, *pictures]):
        detector.regions.append([])
        scanner.update(look / 10, picture)
    return detector.regions[1:]


def covers(boxes, *point):
    return any(box_gap(box, np.array(point)) == 0 for box in boxes)


def test_a_moving_card_is_looked_at_in_every_frame_and_little_else_is():
    places = range(300, 900, 40)
    looks = regions(cv2.rectangle(TABLE.copy(), (x, 300), (x + 57, 380), (250,) * 3, -1) for x in places)
    assert all(covers(boxes, x + 28, 340) for x, boxes in zip(places, looks, strict=True))
    assert np.mean([sum(map(box_area, boxes)) for boxes in looks]) < 0.2 * 1280 * 720


@pytest.mark.parametrize("floor", [40, 130, 220])
def test_a_falling_card_has_detail_and_the_edge_of_a_shadow_has_none(floor):
    ground, box = np.full((300, 300, 3), floor, np.uint8), (115, 110, 185, 190)
    for sprite in card_sprites().values():
        canvas = Canvas(ground.copy())
        canvas.lay(sprite, rectangle(np.array([150.0, 150]), 57, 80, 0.4))
        assert has_detail(cv2.blur(canvas.picture, (1, 15)), box, 80)
    assert not has_detail(cv2.circle(ground, (20, 120), 130, (floor // 3,) * 3, -1), box, 80)


def test_a_still_table_is_swept_all_over_in_a_few_seconds():
    swept = [box for boxes in regions([TABLE] * 60) for box in boxes]
    assert len(swept) <= 20
    assert all(covers(swept, x, y) for x in range(240, 1045, 80) for y in range(120, 605, 80))
