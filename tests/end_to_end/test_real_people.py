"""Real people round a real table, held a little below what docs/results.md says."""

import cv2
import pytest

from tests.support.helpers import score
from vision.calibration.propose_layout import propose
from vision.images.geometry import quad_overlap
from vision.table.layout import Layout
from web.storage.table_file import read_table


def test_hands_are_found_in_photos(shared):
    scores = score(shared, "points", shared / "data/test/people")
    assert scores["hand_recall"] >= 0.85 and scores["hand_precision"] >= 0.9 and scores["cards_false"] <= 5


def test_hands_are_followed_to_their_owners(shared):
    scores = score(shared, "hands", shared / "data/real/meeting.mp4")
    assert scores["found"] >= 0.85 and scores["right_owner"] >= 0.92 and scores["false"] <= 3


@pytest.mark.parametrize(
    ("clip", "seated"), [("real/blackjack", False), ("room/moths-low", True), ("room/moths-overhead", True)]
)
def test_a_table_that_is_half_hidden_or_fills_the_picture_is_found(shared, detector, clip, seated):
    truth = read_table(shared / f"data/{clip}.toml").layout
    found = propose(cv2.VideoCapture(str(shared / f"data/{clip}.mp4")).read()[1], detector.quick)
    outline = Layout(truth.size, found.table, found.discard, found.draw, {}).outline
    assert found.found and quad_overlap(outline, truth.outline) > 0.85
    if seated:
        assert sorted(truth.seat_at(it)[0] for it in found.seats) == sorted(truth.seats)
