"""The demo's game through a camera that fails. Its pictures are rendered."""

import json
from contextlib import closing

import cv2
import numpy as np
import pytest

from models import DEMOS
from referee.errors import InputError
from referee.observations import CardGone, CheatChance, TwoCardsLaid, Unobserved
from tests.support.moved_camera import placeholder, turned, warped
from vision.eyes import Eyes
from vision.images.pixels import scaled
from vision.output.video_writer import VideoWriter
from vision.sources.frames import Frame
from vision.sources.video_file import Recording
from vision.table.outages import Blind, Outages
from web.commands.main import main
from web.review.in_order import in_order
from web.review.lost_seconds import lost_seconds
from web.review.run import review
from web.storage.table_file import read_table

TABLE = DEMOS / "moths.toml"
WIDTH, HEIGHT = 720, 540


@pytest.fixture(scope="module")
def game():
    return [scaled(it.picture, 0.5) for it in Recording(DEMOS / "moths.mp4").frames()]


def looked_at(detector, pictures):
    """A picture of None is missing."""
    eyes = Eyes(detector, None, read_table(TABLE).layout)
    frames = (Frame(tenth / 10, it) for tenth, it in enumerate(pictures) if it is not None)
    return eyes, [seen for frame in frames for seen in eyes.update(frame)]


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        (lambda it, _: cv2.GaussianBlur(it, (0, 0), 3.5), Blind.BLURRED),
        (lambda _, last: last.copy(), Blind.FROZEN),
        (lambda *_: None, Blind.FROZEN),
        (lambda it, _: placeholder(it), Blind.NO_TABLE),
        (lambda it, _: it // 40, Blind.DARK),
    ],
    ids=["blurred", "frozen", "missing", "placeholder", "dark"],
)
def test_a_stretch_with_no_good_picture_is_told_once(detector, game, spoilt, cause):
    eyes, seen = looked_at(
        detector, [*game[10:21], *(spoilt(it, game[20]) for it in game[21:40]), *game[40:43]]
    )
    assert [it for it in seen if isinstance(it, Unobserved)] == [Unobserved(3, 1)]
    assert [it.cause for it in eyes.outages.so_far] == [cause]
    assert "at 0:01.0-0:03.0." in lost_seconds(eyes.outages)


def test_a_video_that_is_held_on_purpose_is_not_frozen(detector, game):
    eyes, _ = looked_at(detector, [*game[10:21], *[game[20]] * 15, *game[21:24]])
    assert eyes.outages.so_far == []


def test_a_seat_that_a_zoom_cuts_off_is_not_judged(detector, game):
    eyes, _ = looked_at(detector, [game[0], warped(game[1], turned(game[1], zoom=1.3, right=130))])
    assert list(eyes.outages.cut_off_at) == ["West"]
    assert [eyes.outages.spoil(CardGone(1, seat, began=0)) for seat in ("West", "East")] == [True, False]


def test_nobody_is_accused_of_what_began_before_the_picture_was_back():
    outages = Outages()
    outages.see(4)
    outages.lose(5, Blind.BLURRED)
    outages.see(6)
    for began, spoilt in ((3, True), (5.9, True), (9, False)):
        clues = CardGone(10, "Ann", began), TwoCardsLaid(10, "Ann", began), CheatChance(10, "Ann", 1, began)
        assert [outages.spoil(it) for it in clues] == [spoilt] * 3


def test_a_time_lapse_is_refused_before_anyone_is_judged(detector, game):
    frames = (Frame(tenth / 10, it) for tenth, it in enumerate(game[::5]))
    with pytest.raises(InputError, match="too fast"):
        next(review(frames, read_table(TABLE), detector))


def test_an_alert_is_told_between_the_moves_that_it_came_between():
    told = [(8, "suspicion"), (4, "play"), (20, "hunch"), (9, "draw")]
    assert [it["t"] for it in in_order({"t": t, "event": kind} for t, kind in told)] == [4, 8, 9, 20]


def test_two_files_are_one_game_though_the_second_is_turned(game, tmp_path, capsys):
    parts = {tmp_path / "a.mp4": game[:40], tmp_path / "b.mp4": [it[::-1, ::-1] for it in game[40:65]]}
    for path, pictures in parts.items():
        with closing(VideoWriter(path, (WIDTH, HEIGHT), 18)) as writer:
            for tenth, picture in enumerate(pictures):
                writer.write(tenth / 10, np.ascontiguousarray(picture))
    assert main(["review", *map(str, parts), "--table", str(TABLE), "--json", "--hands"]) == 0
    said = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    moves = [(it["event"], it["player"], it["card"]) for it in said if "player" in it]
    assert moves == [("play", "East", "2"), ("play", "South", "2")]

    def norths(t):
        look = min((it for it in said if it["event"] == "hands"), key=lambda it: abs(it["t"] - t))
        return np.reshape([it["box"] for it in look["hands"] if it["player"] == "North"], (-1, 2)).mean(
            axis=0
        )

    assert norths(3.9) + norths(4.1) == pytest.approx((WIDTH, HEIGHT), abs=20), "in the video's own pixels"
