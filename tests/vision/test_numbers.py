"""Numbers with no deck. The network has seen none of our decks, nor their lettering."""

import json
from argparse import Namespace

import cv2
import numpy as np
import pytest

from models import DECKS, MATCHER, NUMBERS, WEIGHTS
from models.lab.sprites import paint
from models.lab.sprites.canvas import Canvas, rectangle
from referee.deck import NO_DECK, read_deck
from referee.errors import InputError
from tests.vision.test_faces import BOXED, MOTHS, laid
from vision.cards.photo_numbers import read_numbers
from vision.cards.photo_reader import Study
from vision.cards.snap_corners import snap
from vision.decks.group_faces import group_faces
from vision.decks.reference_pictures import cut_at
from vision.images.geometry import box_around
from vision.images.pixels import grey, read_picture
from vision.networks.detector import Card
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader
from web.commands import doctor, look


@pytest.fixture(scope="module")
def numbers():
    return NumberReader(NUMBERS)


def lettered(middle="", corners=""):
    card = paint.flat((180, 252), (240, 240, 240))
    paint.lettering(card, corners, (30, 32), 30, (30, 30, 170))
    card[126:] = cv2.flip(card[:126], -1)
    paint.lettering(card, middle, (90, 126), 90, (30, 30, 170))
    return card


@pytest.mark.parametrize("game", ["moths", "mogel", "mbogo"])
def test_our_decks_are_read_either_way_up_and_their_other_cards_have_no_number(numbers, game):
    for name, (path, *_) in read_deck(DECKS / game).pictures.items():
        card, last = read_picture(path), name.split("-")[-1]
        assert (
            numbers.read(card) == numbers.read(cv2.flip(card, -1)) == (int(last) if last.isdigit() else None)
        ), name


@pytest.mark.parametrize(
    ("middle", "corners", "number"),
    [("4", "", 4), ("", "4", 4), ("6", "6", 6), ("9", "9", 9), ("6", "", None), ("", "", None)]
    + [("", sign, None) for sign in ("+2", "K", "A")],
)
def test_the_middle_or_a_corner_tells_but_a_bare_six_needs_its_corner(numbers, middle, corners, number):
    card = lettered(middle, corners)
    assert numbers.read(card) == numbers.read(cv2.flip(card, -1)) == number


def test_a_nought_is_a_number_and_a_barred_ring_is_not(numbers):
    nought = cv2.ellipse(lettered(), ((90, 126), (52, 88), 0), (30, 30, 170), 14, cv2.LINE_AA)
    ring = cv2.circle(lettered(), (90, 126), 42, (30, 30, 170), 14, cv2.LINE_AA)
    cv2.line(ring, (62, 154), (118, 98), (30, 30, 170), 14, cv2.LINE_AA)
    assert (numbers.read(nought), numbers.read(ring)) == (0, None)


def test_copies_outvote_a_picture_that_shows_nothing(numbers):
    assert numbers.read_copies([lettered(), MOTHS["5"], MOTHS["5"]]) == 5
    assert numbers.read_copies([MOTHS["3"], MOTHS["5"]]) is None


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(InputError, match="no number reader"):
        NumberReader(tmp_path / "numbers.onnx")


@pytest.mark.parametrize("mirrored", [False, True])
def test_look_gives_numbers_with_no_deck(tmp_path, capsys, mirrored):
    picture, _ = laid([MOTHS["2"], MOTHS["9"], MOTHS["ant"], BOXED["moth-5"]], 170)
    cv2.imwrite(str(tmp_path / "photo.png"), cv2.flip(picture, 1) if mirrored else picture)
    quick = WEIGHTS.with_name("detector-quick.onnx")
    look.run(
        Namespace(
            images=[str(tmp_path / "photo.png")], deck=None, weights=quick, device=None, json=True, out=None
        )
    )
    seen = json.loads(capsys.readouterr().out)
    cards = sorted(seen["cards"], key=lambda card: card["box"], reverse=mirrored)
    assert ([card["number"] for card in cards], seen["mirrored"]) == ([2, 9, None, 5], mirrored)


def test_a_covered_card_does_not_get_the_number_of_the_one_on_it(numbers):
    canvas = Canvas(paint.flat((400, 400), (70, 110, 160)))
    quads = [rectangle(np.array(centre), 143, 200, 0) for centre in ((170.0, 170), (250.0, 170))]
    for face, quad in zip((lettered(), lettered("", "4")), quads, strict=True):
        canvas.lay(paint.rounded(face, 9), quad)
    studies = [
        Study(Card(box_around(quad), quad, 0.9, shown)) for quad, shown in zip(quads, (0.5, 1), strict=True)
    ]
    assert read_numbers(numbers, canvas.picture, studies).numbers == [None, 4]


def test_doctor_notices_a_mirror_and_a_night_picture(detector):
    picture, _ = laid([MOTHS["2"], MOTHS["5"]], 150)
    assert list(doctor._cards(grey(picture), NO_DECK, detector.quick)) == [(True, doctor.GREY)]
    assert list(doctor._cards(cv2.flip(picture, 1), NO_DECK, detector.quick)) == [(True, doctor.MIRRORED)]


def test_numbers_keep_a_scribbled_copy_with_its_face(numbers):
    scribbled = MOTHS["5"].copy()
    paint.doodle(np.random.default_rng(0), scribbled[205:240, 20:70], [(20, 20, 20), (240, 240, 240)], 14)
    picture, quads = laid([MOTHS["5"], BOXED["ant-3"], scribbled, BOXED["ant-5"]], 220)
    cards = [cut_at(picture, snap(picture, quad)).card for quad in quads]
    assert group_faces(cards, Matcher(MATCHER), numbers) == [[0, 2], [1], [3]]
