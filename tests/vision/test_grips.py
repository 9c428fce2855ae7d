"""The close look at what a hand holds."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from models import GRIPS
from models.lab.datasets.real_photos import read_set
from referee.errors import InputError
from referee.observations import CardGone
from tests.vision.test_hands import EAST, LAP, RULER, hand_at, watch
from vision.cards.photo_reader import study_photo
from vision.hands.honest_plays import HonestPlays
from vision.networks.detector import Fan, Sight
from vision.networks.grip_reader import BEYOND, SIDE, GripReader, close_up
from vision.table.motion_scanner import Scanner


@pytest.mark.parametrize("across", [40, 64, 100, 190, 333])
def test_a_close_up_has_the_hand_in_its_middle_and_loses_no_thin_card(across):
    picture = np.zeros((600, 800, 3), np.uint8)
    picture[:, 500] = picture[200] = 255
    part = close_up(picture, np.array([500.0, 200]), across)[..., 0]
    for line in (part[0], part[:, 0]):
        assert np.average(range(SIDE), weights=line) == pytest.approx((SIDE - 1) / 2, abs=0.05)
        assert line.sum() == pytest.approx(255 * SIDE / across, rel=0.25)


def test_a_close_up_is_grey_past_the_edge_of_the_picture():
    part = close_up(np.zeros((600, 800, 3), np.uint8), np.zeros(2), 128)
    assert (tuple(part[0, 0]), tuple(part[-1, -1])) == (BEYOND, (0, 0, 0))


def test_each_sighting_of_a_hand_is_read_once():
    reader, read, hand = GripReader(GRIPS), [], hand_at(*EAST)
    grips = SimpleNamespace(read=lambda *what: read.append(what) or reader.read(*what))
    scanner = Scanner(
        SimpleNamespace(find_each=lambda crops: [Sight([], [hand]) for _ in crops]), RULER, grips
    )
    table = np.full((720, 1280, 3), 90, np.uint8)
    first = scanner.update(0, table).hands
    later = scanner.update(0.1, cv2.circle(table.copy(), (300, 360), 50, (255, 255, 255), -1)).hands
    assert (len(read), later) == (1, first)
    assert 0 <= first[0].close_up <= 1


@pytest.mark.parametrize(("chance", "shown"), [(0.98, True), (0.02, False)])
def test_a_card_that_only_the_close_up_shows_bears_witness(chance, shown):
    def leg(start, end, chance):
        fan, holder = Fan((900, 400, 980, 480), 0.9), hand_at(980, 440, with_fan=1)
        for place in np.linspace(start, end, 8):
            yield Sight([], [hand_at(*place, close_up=chance), holder], [fan])

    seen, _ = watch(leg(EAST, EAST, 0), leg(EAST, LAP, chance), leg(LAP, EAST, 0), leg(EAST, EAST, 0))
    assert any(isinstance(it, CardGone) and it.looks > 1 for it in seen) == shown


@pytest.mark.parametrize(
    ("card", "empty", "read"),
    [
        pytest.param(0.3, 0.03, (True, False), id="cards that it hardly sees"),
        pytest.param(0.97, 0.7, (True, False), id="hands that always seem to hold one"),
        pytest.param(0.2, 0.2, (False, False), id="a reader that cannot tell is left as it is"),
    ],
)
def test_the_threshold_follows_the_tables_own_plays(card, empty, read):
    plays, hand = HonestPlays(), object()
    for look in range(8 * 30):
        t, step = look / 10, look % 30
        plays.adapted(t, hand, card if step < 15 else empty)
        if step == 18:
            plays.played(hand, t - 0.3)
    assert tuple(plays.adapted(25, hand, it) > 0.5 for it in (card, empty)) == read


def test_real_fans_on_their_edge_are_found_and_the_close_look_invents_none_in_chess(shared, detector):
    photos, grips = read_set(shared / "data/train/hands-at-tables"), GripReader(GRIPS)
    holding = [it for it in photos if "fan" in it.holds.values()][::25]
    chess = [it for it in photos if it.name.startswith("CHESS")][::10]

    def with_a_fan(some, grips):
        return sum(bool(study_photo(detector, None, it.picture, grips)[0].fans) for it in some)

    assert with_a_fan(holding, grips) >= 0.9 * len(holding) > 0
    assert with_a_fan(chess, grips) == with_a_fan(chess, None) <= 1


def test_a_missing_grip_reader_is_named(tmp_path):
    with pytest.raises(InputError, match="Install Mothguard again"):
        GripReader(tmp_path / "grips.onnx")
