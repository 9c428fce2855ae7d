"""A picture in which Mothguard cannot work is said to be so."""

from contextlib import closing

import cv2
import numpy as np
import pytest

from models import DEMOS
from tests.support.flat_games import demo_game, demo_table
from tests.support.games import mothguard
from vision.eyes import Eyes
from vision.output.video_writer import VideoWriter
from vision.sources.frames import Frame
from vision.table.outages import Blind

BARE = np.full((720, 1280, 3), 120, np.uint8)


def piles_only():
    picture = BARE.copy()
    picture[290:430, 520:760] = next(demo_game("moths").frames()).picture[290:430, 520:760]
    return picture


@pytest.mark.parametrize(
    ("picture", "why"),
    [
        (lambda: BARE // 8, Blind.DARK),
        (lambda: BARE, Blind.NO_CARDS),
        (piles_only, Blind.NO_HANDS),
        (lambda: next(demo_game("moths").frames()).picture, None),
    ],
)
def test_the_eyes_know_why_they_see_no_game(detector, reader, picture, why):
    eyes, still = Eyes(detector, reader, demo_table().layout), picture()
    for second in range(8):
        eyes.update(Frame(second, still))
    assert eyes.blind is why


def test_review_and_look_say_that_it_is_too_dark(tmp_path):
    dark = np.full((270, 360, 3), 12, np.uint8)
    with closing(VideoWriter(tmp_path / "dark.mp4", (360, 270), quality=30)) as writer:
        for tenth in range(30):
            writer.write(tenth / 10, dark)
    cv2.imwrite(str(tmp_path / "dark.png"), dark)
    assert "too dark" in mothguard("review", tmp_path / "dark.mp4", "--table", DEMOS / "moths.toml").stderr
    assert "too dark" in mothguard("look", tmp_path / "dark.png").stderr
