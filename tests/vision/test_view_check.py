from dataclasses import replace

import cv2
import numpy as np
import pytest

from models.lab.simulator.moths.short_game import ShortGame
from models.lab.simulator.renderer import Room
from models.lab.sprites import paint
from vision.calibration.view_check import Finding, check_light, check_picture, check_view
from vision.images.pixels import scaled
from web.storage.table_file import read_table


@pytest.fixture(scope="module")
def game():
    """From overhead, with a seat at each side and large cards."""
    return ShortGame(39)


@pytest.fixture(scope="module")
def picture(game):
    return game.room.draw(game.moment)


@pytest.fixture(scope="module")
def layout(game):
    return game.stage.layout


def on_a_plain_table(game, level, **changes):
    top, floor = paint.flat((800, 800), (level,) * 3), paint.flat(game.stage.lens.size, (60, 80, 110))
    return Room(np.random.default_rng(0), game.stage, top, floor).draw(replace(game.moment, **changes))


def with_a_lamp(picture, place):
    y, x = np.ogrid[: picture.shape[0], : picture.shape[1]]
    shine = 300 * np.exp(-((x - place[0]) ** 2 + (y - place[1]) ** 2) / 130**2)
    return (picture + shine[..., None]).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("level", [20, 130, 255])
def test_a_table_of_any_shade_is_fine_in_good_light(game, layout, detector, level):
    picture = on_a_plain_table(game, level)
    assert check_view(picture, layout, detector) == check_light(picture) == []


def test_a_bare_dark_table_lacks_cards_and_not_light(game, layout, detector):
    picture = on_a_plain_table(game, 20, players=[], discard=[], draw=0)
    assert check_view(picture, layout, detector) == [Finding("no-cards")]


@pytest.mark.parametrize("pile", ["discard", "draw"])
def test_each_piles_mark_needs_a_card_under_it(picture, layout, detector, pile):
    def off_by(pixels):
        return replace(layout, **{pile: getattr(layout, pile) + (0, pixels)})

    assert check_view(picture, off_by(20), detector) == []
    assert check_view(picture, off_by(100), detector) == [Finding("bare-pile")]


def test_too_little_light(picture, layout, detector):
    assert check_light(picture // 2) == []
    assert check_light(picture // 5) == [Finding("dark")]
    assert Finding("dark") in check_view(picture // 5, layout, detector)


def test_glare_counts_on_the_table_and_not_on_the_floor(game, layout, detector):
    picture = on_a_plain_table(game, 90)
    on_the_table = with_a_lamp(picture, layout.discard + (220, 0))
    assert check_view(on_the_table, layout, detector) == check_light(on_the_table) == [Finding("glare")]
    assert check_view(with_a_lamp(picture, (100, 100)), layout, detector) == []


def test_a_white_plate_is_no_glare(game, layout, detector):
    plate = paint.pixel(layout.discard + (220, 0))
    picture = cv2.circle(on_a_plain_table(game, 90), plate, 90, (255, 255, 255), -1)
    assert check_view(picture, layout, detector) == []


def test_small_cards(picture, layout, detector):
    assert check_view(scaled(picture, 0.6), layout, detector) == [Finding("small-cards")]


def test_names_the_seats_with_no_room_beyond_the_edge(picture, layout, detector):
    width, height = (layout.table.max(axis=0) + 20).astype(int).tolist()
    findings = check_view(picture[:height, :width], replace(layout, size=(width, height)), detector)
    assert findings == [Finding("no-room", ("East", "South"))]


@pytest.mark.parametrize("clip", ["moths-1", "moths-2", "moths-3", "mbogo-1", "mbogo-2"])
def test_a_staged_clip_starts_with_nothing_to_change(shared, detector, clip):
    staged = shared / "data" / "staged"
    picture = cv2.VideoCapture(str(staged / f"{clip}.mp4")).read()[1]
    # The MBOGO clips are staged at the same tables as the others.
    layout = read_table(staged / f"moths-{clip[-1]}.toml").layout
    # MBOGO begins with no card on the discard pile.
    assert check_view(picture, layout, detector) == [Finding("bare-pile")] * clip.startswith("mbogo")
    assert check_light(picture) == []


def test_a_picture_is_good_only_with_a_card_on_a_table(game, picture, layout, detector):
    bare, watched = (
        on_a_plain_table(game, 130, players=[], discard=[], draw=0),
        replace(layout, has_piles=False),
    )
    assert check_picture(picture, detector) == check_view(picture, watched, detector) == []
    assert check_picture(bare, detector) == check_view(bare, watched, detector) == [Finding("bare")]
    assert check_picture(np.full_like(picture, 130), detector) == [Finding("no-table")]


def test_a_sofa_from_eye_level_is_never_good(shared, detector):
    photos = sorted((shared / "data/test/hands-at-tables/images").glob("*LIVINGROOM*"))[::25]
    assert len(photos) == 4
    for photo in photos:
        kinds = {it.kind for it in check_picture(cv2.imread(str(photo)), detector)}
        assert kinds & {"no-table", "too-low", "too-near"}, photo.name
