"""What has been on the floor all along is no new card."""

import cv2
import numpy as np
import pytest

from models.lab.simulator.renderer import card_sprites
from models.lab.sprites import furniture
from models.lab.sprites.canvas import Canvas, rectangle
from vision.images.geometry import box_around
from vision.images.pixels import halved
from vision.table.past import Past

SPRITES = card_sprites("moths") | {"plain": np.full((88, 63, 4), (90, 50, 40, 255), np.uint8)}


def was_there(seed, name, lies_from, light=1.0, sway=0):
    """At six seconds, for a thing that lies there from then on."""
    rng, past = np.random.default_rng(seed), Past()
    floor = furniture.wood(rng, (1280, 720), (60, 110, 160))
    angle = rng.uniform(0, 7) * (seed % 2)
    for t in np.arange(13) / 2:
        canvas, quad = (
            Canvas(floor.copy()),
            rectangle(np.array([400.0 + sway * (t == 6), 300]), 40, 56, angle),
        )
        if t >= lies_from:
            canvas.lay(SPRITES[name], quad)
        picture = cv2.convertScaleAbs(canvas.picture, alpha=light if t == 6 else 1)
        past.update(t, picture, halved(picture, 320))
    return past.was_there(box_around(quad))


@pytest.mark.parametrize("name", ["back", "moth", "plain"])
@pytest.mark.parametrize("seed", range(2))
def test_only_what_has_just_come_is_new(seed, name):
    assert not was_there(seed, name, lies_from=5)
    assert was_there(seed, name, lies_from=0)
    assert was_there(seed, name, lies_from=0, light=0.7, sway=4)
