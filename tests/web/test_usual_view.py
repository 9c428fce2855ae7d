"""Whether the camera still sees the table that was set up."""

import numpy as np
import pytest

from tests.support.flat_games import demo_table
from tests.support.helpers import PICTURE
from vision.sources.open_source import Frame

SQUARES = np.kron(np.random.default_rng(0).integers(30, 220, (9, 16, 1)), np.ones((80, 80, 3))).astype(
    np.uint8
)


def bare(level, noise, seed):
    return np.random.default_rng(seed).normal(level, noise, PICTURE.shape).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        (PICTURE, PICTURE, False),
        (bare(120, 6, 1), bare(60, 6, 2), False),
        (SQUARES, SQUARES // 3, False),
        (SQUARES, SQUARES[::-1], True),
        (SQUARES, PICTURE, True),
        (PICTURE, SQUARES, True),
    ],
    ids=["bare", "bare and noisy", "dimmed", "turned", "covered", "uncovered"],
)
def test_a_new_game_knows_from_its_first_moment(station, before, after, changed):
    station.lay_table(demo_table(), dealt=True)
    station.is_saved, station.camera_thread.frame = True, Frame(0, before)
    station.accept_view()
    with station.reading():  # which keeps the clock out
        station.camera_thread.frame = Frame(1, after)
        station.deal_again()
        assert (station.phase, station.view_changed) == ("dealing", changed)
