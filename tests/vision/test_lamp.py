"""Poor light is undone before anything is looked for."""

import cv2
import numpy as np
import pytest

from models import DEMOS
from vision.images.pixels import halved
from vision.table.lamp import Lamp

ROOM = halved(cv2.VideoCapture(str(DEMOS / "moths.mp4")).read()[1], 720)


def mended(pictures):
    lamp = Lamp()
    return [lamp.update(it, halved(it, 320)) for it in pictures]


def test_good_light_is_left_alone_when_somebody_walks_past():
    pictures = [
        cv2.rectangle(ROOM.copy(), (x, 300), (x + 200, 540), (20, 20, 20), -1) for x in range(0, 500, 25)
    ]
    assert all(after is before for before, after in zip(pictures, mended(pictures), strict=True))


@pytest.mark.parametrize("lamp", [(0.2, 0.33, 0.45), (0.3, 0.3, 0.3), (0.45, 0.35, 0.25)])
def test_white_is_white_again_under_a_dim_lamp(lamp):
    (picture,) = mended([cv2.transform(ROOM, np.diag(lamp))])
    assert np.quantile(picture, 0.999, axis=(0, 1)) == pytest.approx([215] * 3, abs=22)


@pytest.mark.parametrize("shape", [(-1, 1, 1), (1, -1, 1)], ids=["lying", "upright"])
def test_rolling_bands_come_to_rest(shape):
    along = np.linspace(0, 20, ROOM.shape[shape.index(-1)]).reshape(shape)
    banded = [(ROOM * (0.85 + 0.15 * np.sin(along + 1.1 * look))).astype(np.uint8) for look in range(20)]
    assert cv2.absdiff(*mended(banded)[-2:]).mean() < cv2.absdiff(*banded[-2:]).mean() / 5
