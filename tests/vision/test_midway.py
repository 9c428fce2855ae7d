"""The extra look that a quick hand gets, midway between two others."""

import itertools
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from models import DEMOS
from tests.vision.test_video_files import number, write
from vision.eyes import Stages
from vision.sources import newest_frame
from vision.sources.frames import Frame, Midway, in_time, midway_to
from vision.sources.newest_frame import Connection, Live
from vision.sources.open_source import Recording
from web.pipeline import Pipeline
from web.storage.table_file import read_table

PICTURE = np.zeros((4, 6, 3), np.uint8)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("b.avi", "mjpeg")])
def test_a_video_keeps_the_frame_midway_before_each_look(tmp_path, name, codec):
    first, *frames = Recording(write(tmp_path / name, codec)).frames()
    assert first.midway() is None
    assert [number(it.midway().picture) for it in frames] == list(range(2, 29, 3))
    assert [it.midway().ago for it in frames] == pytest.approx([1 / 30] * 9, abs=0.001)


def test_a_video_of_ten_frames_a_second_has_none():
    with closing(Recording(DEMOS / "moths.mp4")) as video:
        assert [it.midway() for it in itertools.islice(video.frames(), 20)] == [None] * 20


@pytest.mark.parametrize("between", [None, (0.95, None), (0.95, PICTURE[:2]), (0.5, PICTURE)])
def test_nor_has_a_look_after_damage_another_size_or_a_gap(between):
    assert midway_to(1, PICTURE, between) is None
    assert midway_to(1, PICTURE, (0.95, PICTURE)).picture is PICTURE


def test_eyes_that_are_behind_get_no_extra_look():
    midway = Midway(0.05, PICTURE)
    frame = Frame(0, PICTURE, midway=lambda: midway)
    now = time.monotonic()
    assert [in_time(replace(frame, came=now + it)).midway() for it in (60, -0.1)] == [midway, None]


class Thirty:
    """A camera on its own clock, which counts the frames that were turned into pictures."""

    label = cure = ""

    def __init__(self):
        self.now, self.made = 0.0, []

    def shots(self):
        yield lambda: PICTURE

    def second(self):
        for _ in range(30):
            self.now += 1 / 30
            yield lambda: self.made.append(self.now) or PICTURE


def test_a_live_camera_decodes_the_frames_midway_only_for_a_while_after_one_was_asked_for(monkeypatch):
    camera = Thirty()
    monkeypatch.setattr(Live, "_keep", lambda *_: None)
    monkeypatch.setattr(newest_frame, "time", SimpleNamespace(monotonic=lambda: camera.now))

    def decoded_in_a_second():
        camera.made = []
        live._listen(Connection(), camera.second())
        return len(camera.made)

    with closing(Live(camera)) as live:
        assert (decoded_in_a_second(), live._newest.midway()) == (10, None)
        assert [decoded_in_a_second() for _ in range(3)] == [20, 20, 10]


@pytest.mark.parametrize(("game", "asks"), [("moths", True), ("watch", True), ("mbogo", False)])
def test_only_a_quick_hand_in_a_game_with_a_guard_gets_the_extra_look(detector, monkeypatch, game, asks):
    table, times, update = read_table(DEMOS / "moths.toml"), [], Stages.update
    monkeypatch.setattr(Stages, "update", lambda self, t, *it: times.append(t) or update(self, t, *it))
    eyes = Pipeline(detector, table.deck).eyes(game, table.layout)
    with closing(Recording(DEMOS / "moths.mp4")) as video:
        for frame in itertools.islice(video.frames(), 60):
            eyes.update(replace(frame, midway=partial(Midway, 0.05, frame.picture.copy())))
    extra = sum(round(100 * t) % 10 == 5 for t in times)
    assert times == sorted(times)
    assert (0 < extra < 45) if asks else extra == 0
