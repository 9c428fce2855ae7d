"""However the camera moves, the table stays where it was set up; and nothing else moves it."""

from itertools import islice

import cv2
import numpy as np
import pytest

from models import DEMOS
from tests.support.moved_camera import panned, placeholder, turned, under_leaves, warped
from vision.images.geometry import box_corners, project
from vision.images.pixels import grey, scaled
from vision.sources.video_file import Recording
from vision.table.layout import Layout
from vision.table.registration import Registration
from web.storage.table_file import read_table

SIZE = 480, 360
LAYOUT = read_table(DEMOS / "moths.toml").layout.fitted(SIZE)
SQUARES = Layout(
    (1280, 720), box_corners((300, 150, 980, 570)), np.array([600, 360]), np.array([680, 360]), {}
)


@pytest.fixture(scope="module")
def game():
    """Twelve seconds of the demo."""
    return [scaled(it.picture, 1 / 3) for it in islice(Recording(DEMOS / "moths.mp4").frames(), 120)]


def misses(pictures, warps):
    """For each look, the pixels by which the table's corners are off at most; infinite if it is lost."""
    registration, found = Registration(LAYOUT), []
    for tenth, (picture, warp) in enumerate(zip(pictures, warps, strict=True)):
        known = registration.update(tenth / 10, picture)
        back = np.linalg.inv(registration.warp(SIZE, picture.shape[1::-1])) @ warp
        off = np.linalg.norm(project(LAYOUT.table, back) - LAYOUT.table, axis=1).max()
        found.append(off if known else np.inf)
    return found


@pytest.mark.parametrize(
    "move",
    [
        lambda it, t: turned(it, right=0.7 * t, down=0.4 * t),
        lambda it, t: turned(it, degrees=0.4 * t),
        lambda it, t: panned(it, 0.5 * t),
        lambda it, t: turned(it, zoom=1.2 - 0.2 * np.cos(t), right=30 * np.sin(t)),
        lambda it, t: turned(it, degrees=180 * (t > 3)),
        lambda it, t: turned(it, degrees=90 * (t > 3), zoom=0.75 if t > 3 else 1),
        lambda it, t: turned(it, *((25, 1.3, 20, -15) if 3 < t < 8 else ())),
        lambda it, t: panned(it, 6 * (t > 3)),
        lambda it, t: np.array([[-1, 0, SIZE[0] - 1], [0, 1, 0], [0, 0, 1.0]]) if t > 3 else np.eye(3),
    ],
    ids=["creep", "twist", "sag", "framing", "half turn", "quarter turn", "knock", "swing", "mirror"],
)
def test_a_move_of_the_camera_is_undone(game, move):
    warps = [move(picture, tenth / 10) for tenth, picture in enumerate(game)]
    assert max(misses(map(warped, game, warps), warps)) < 2


def test_a_picture_that_turns_with_its_frame_is_put_back(game):
    registration = Registration(LAYOUT)
    registration.update(0, game[0])
    upright = cv2.rotate(game[30], cv2.ROTATE_90_CLOCKWISE)
    assert registration.update(0.1, upright) and registration.is_turned
    assert cv2.absdiff(registration.undone(upright, SIZE), game[30]).mean() < 1.5


@pytest.mark.parametrize("colours", [lambda it: it, grey], ids=["colour", "grey"])
@pytest.mark.parametrize("creep", [0, 0.7])
def test_swaying_shadows_are_not_followed(game, colours, creep):
    warps = [turned(picture, right=creep * tenth / 10) for tenth, picture in enumerate(game)]
    shaded = (colours(under_leaves(picture, tenth / 10)) for tenth, picture in enumerate(game))
    assert max(misses(map(warped, shaded, warps), warps)) < (2 if creep else 1e-3)


@pytest.mark.parametrize(
    "light",
    [
        lambda it: it // 4,
        lambda it: np.uint8(it * np.array([0.3, 0.6, 0.9])),
        grey,
        lambda it: np.uint8(255 * (it / 255) ** 0.5),
        lambda it: under_leaves(it, 0),
    ],
    ids=["dim", "warm", "night", "lifted", "new shadows"],
)
def test_other_light_is_the_same_view(game, light):
    assert max(misses(game[:20] + [light(it) for it in game[20:40]], [np.eye(3)] * 40)) < 1e-3


@pytest.mark.parametrize(
    "other",
    [
        placeholder,
        np.zeros_like,
        lambda it: np.random.default_rng(0).integers(0, 255, it.shape, np.uint8),
        lambda it: scaled(next(Recording(DEMOS / "mbogo.mp4").frames()).picture, 1 / 3),
    ],
    ids=["placeholder", "black", "snow", "another table"],
)
def test_another_picture_is_not_the_view_and_does_not_become_it(game, other):
    found = misses(game[:10] + [other(game[0])] * 110 + game[110:], [np.eye(3)] * 130)
    assert min(found[10:120]) == np.inf and max(found[120:]) < 1e-3


def test_a_title_before_the_game_is_not_kept_as_the_view(game):
    registration = Registration(LAYOUT)
    for tenth, picture in enumerate([placeholder(game[0]), room()[:360, :480], *game[:7]]):
        assert registration.update(tenth / 2, picture, may_begin=True)
    assert registration.update(5, game[10][::-1, ::-1].copy()) and registration.is_turned


def room(right=0.0, contrast=1.0):
    patches = np.random.default_rng(0).uniform(-100, 100, (27, 48, 3))
    picture = cv2.resize(np.uint8(128 + contrast * patches), (1280, 720), interpolation=cv2.INTER_NEAREST)
    shift = np.float32([[1, 0, right], [0, 1, right / 3]])
    return cv2.warpAffine(
        cv2.GaussianBlur(picture, (0, 0), 2), shift, (1280, 720), borderMode=cv2.BORDER_REFLECT
    )


def steadied(before, after):
    registration = Registration(SQUARES)
    assert registration.update(0, before) and registration.update(0.1, after)
    return registration.undone(after, SQUARES.size)


@pytest.mark.parametrize("contrast", [1, 0.2])
@pytest.mark.parametrize("pixels", [5, 8, 16, 27, 60])
def test_a_knock_of_any_size_is_undone(pixels, contrast):
    before = room(0, contrast)
    left, of_a_pixel = (
        cv2.absdiff(before, it)[100:-100, 100:-100].mean()
        for it in (steadied(before, room(pixels, contrast)), room(1, contrast))
    )
    assert left < of_a_pixel


def test_a_sway_is_left_alone():
    swayed = room(1.5)
    assert steadied(room(), swayed) is swayed
