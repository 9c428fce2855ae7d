"""A camera that sways or is knocked shows the table where it was set up."""

import cv2
import numpy as np
import pytest

from vision.table.stabiliser import Stabiliser


def room(right=0.0, contrast=1.0):
    patches = np.random.default_rng(0).uniform(-100, 100, (27, 48, 3))
    picture = cv2.resize(np.uint8(128 + contrast * patches), (1280, 720), interpolation=cv2.INTER_NEAREST)
    shift = np.float32([[1, 0, right], [0, 1, right / 3]])
    return cv2.warpAffine(
        cv2.GaussianBlur(picture, (0, 0), 2), shift, (1280, 720), borderMode=cv2.BORDER_REFLECT
    )


@pytest.mark.parametrize("contrast", [1, 0.2])
@pytest.mark.parametrize("pixels", [5, 8, 16, 27, 60])
def test_a_knock_of_any_size_is_undone(pixels, contrast):
    stabiliser = Stabiliser()
    before = stabiliser.update(0, room(0, contrast))
    after = stabiliser.update(0.1, room(pixels, contrast))
    left, of_a_pixel = (
        cv2.absdiff(before, it)[100:-100, 100:-100].mean() for it in (after, room(1, contrast))
    )
    assert left < of_a_pixel


def test_a_sway_is_left_alone():
    stabiliser, swayed = Stabiliser(), room(1.5)
    stabiliser.update(0, room())
    assert stabiliser.update(0.1, swayed) is swayed
