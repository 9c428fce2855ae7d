"""Whether the camera still sees the table that was set up."""

from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from models import DEMOS
from tests.support.flat_games import demo_table
from tests.support.helpers import PICTURE
from tests.support.moved_camera import placeholder, turned, warped
from vision.sources.open_source import Frame, Recording
from web.commands.serve import lay_saved_table
from web.live import usual_view
from web.live.blindness import SAYS
from web.live.station import Station
from web.storage.table_file import read_table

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
    station.saved_table.in_use, station.camera_thread.frame = True, Frame(0, before)
    station.accept_view()
    with station.reading():  # which keeps the clock out
        station.camera_thread.frame = Frame(1, after)
        station.deal_again()
        assert (station.phase, station.saved_table.view_changed) == ("dealing", changed)


@pytest.fixture(scope="module")
def pictures():
    """A second apart."""
    return [it.picture for it in islice(Recording(DEMOS / "moths.mp4").frames(), 0, 90, 10)]


def show(station, t, picture):
    station.camera_thread.frame = Frame(t, picture)
    station.see(station.camera_thread.frame)
    with station.changing():
        return station.view.eyes


def set_up(station, picture):
    station.lay_table(read_table(DEMOS / "moths.toml"))
    station.saved_table.in_use, station.camera_thread.frame = True, Frame(0, picture)
    station.keep_table()
    station.accept_view()


def is_put_back(eyes, picture):
    return np.median(np.abs(eyes.frame.picture.astype(int) - picture)) < 3


@pytest.mark.parametrize("playing", [False, True], ids=["a new evening", "a restart"])
@pytest.mark.parametrize(("degrees", "asked"), [(3, False), (176, True)])
def test_a_camera_that_was_hung_up_anew_is_turned_back(tmp_path, detector, pictures, playing, degrees, asked):
    with closing(Station(tmp_path, detector)) as station:
        set_up(station, pictures[0])
        if playing:
            with station.changing():
                station.umpire.match.start("3")
    hung = warped(pictures[8], turned(pictures[8], degrees, 0.95, 40, -20))
    with closing(Station(tmp_path, detector)) as station:
        lay_saved_table(station)
        assert is_put_back(show(station, 0, hung), pictures[8])
        assert (station.running, station.saved_table.view_changed) == (playing, asked and not playing)
        station.accept_view()
        station.deal_again()
        assert is_put_back(show(station, 1, hung), pictures[8]) and not station.saved_table.view_changed


def test_a_table_that_is_drawn_anew_lies_in_the_picture_as_it_is(station, pictures):
    set_up(station, pictures[0])
    show(station, 0, hung := pictures[1][::-1, ::-1].copy())
    layout = station.table.layout
    station.lay_table(replace(station.table, layout=replace(layout, table=layout.size - layout.table)))
    station.accept_view()
    assert show(station, 1, hung).frame.picture is hung and not station.saved_table.view_changed


@pytest.mark.parametrize("landmarks", [None, {"version": 1, "arrays": "damaged"}, {"version": 2}])
def test_a_thumbnail_alone_tells_a_turn_too(station, pictures, landmarks):
    """It is all that earlier releases kept."""
    halves = np.vstack([pictures[0][:540], pictures[0][539::-1, ::-1]])
    picture = np.uint8(0.7 * halves + 0.3 * pictures[0])
    set_up(station, picture)
    station.settings.set("landmarks", landmarks)
    assert [usual_view.has_changed(station.settings, it) for it in (picture, picture[::-1, ::-1])] == [
        False,
        True,
    ]


def test_the_page_is_told_of_a_lost_picture_and_then_of_its_length(station, pictures):
    set_up(station, pictures[0])
    with station.changing():
        station.umpire.match.start("3")
    zero = station.now
    for half, picture in enumerate([pictures[0], *[placeholder(pictures[0])] * 5]):
        show(station, zero + half / 2, picture)
    assert "cannot find the table" in SAYS[station.view.eyes.blind]
    show(station, zero + 3, pictures[3])
    assert any("lost the picture for 3 seconds" in it for it in station.warnings)
