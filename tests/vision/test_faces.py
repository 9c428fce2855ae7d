"""Faces that differ in little, in a mirror, at night and in poor light. All pictures are rendered."""

from collections import Counter

import cv2
import numpy as np
import pytest

from models import DECKS, MATCHER
from models.lab.evaluation import rendered_photos
from models.lab.evaluation.cards_on_table import lay_out
from models.lab.sprites import furniture, paint, similar_decks
from referee.deck import read_deck
from vision.cards.face_reader import FaceReader
from vision.cards.light import is_colourless
from vision.cards.mirror import Mirror
from vision.cards.photo_reader import study_photo
from vision.cards.snap_corners import snap
from vision.decks.group_faces import group_faces
from vision.decks.reference_pictures import cut_at, is_scan
from vision.images.geometry import clockwise, quad_overlap
from vision.images.pixels import grey, read_picture, shrunk
from vision.networks.matcher import Matcher

WOOD = (70, 110, 160)


def scans(game, names):
    pictures = read_deck(DECKS / game).pictures
    return {name: shrunk(read_picture(pictures[name][0]), 250) for name in names}


BOXED = scans("mogel", [f"{kind}-{number}" for kind in ("ant", "moth") for number in range(1, 6)])
MOTHS = scans("moths", ["2", "3", "5", "6", "8", "9", "ant"])


def laid(faces, length=120, table=WOOD, seed=0):
    rng = np.random.default_rng(seed)
    sprites = [paint.rounded(face, 9) for face in faces]
    canvas, quads = lay_out(rng, sprites, length, 4, 20, table=furniture.wood(rng, (400, 300), table))
    return canvas.picture, [(quad + rng.normal(0, length / 70, (4, 2))).astype(np.float32) for quad in quads]


def reader_of(faces):
    return FaceReader(list(faces.items()), Matcher(MATCHER))


def noisy(picture, gains, noise):
    grain = np.random.default_rng(0).normal(0, noise, picture.shape)
    return np.clip(picture * np.array(gains) + grain, 0, 255).astype(np.uint8)


def in_mirror(picture, quads):
    return cv2.flip(picture, 1), [quad * (-1, 1) + (picture.shape[1], 0) for quad in quads]


CAMERAS = {
    "plain": lambda picture, quads: (picture, quads),
    "mirror": in_mirror,
    "night": lambda picture, quads: (noisy(grey(picture), (1, 0.88, 0.97), 2), quads),
    "warm and dim": lambda picture, quads: (noisy(picture, (0.1, 0.27, 0.45), 1.5), quads),
}


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("faces", [BOXED, MOTHS], ids=["boxed", "moths"])
def test_faces_are_read_whatever_the_camera_does(faces, camera):
    reader, (picture, quads) = reader_of(faces), CAMERAS[camera](*laid(faces.values()))
    assert [reader.read(picture, quad).reading.face for quad in quads] == list(faces)
    assert reader.mirror.mirrored == (camera == "mirror")


def test_a_camera_that_starts_to_mirror_is_followed():
    reader, (picture, quads) = reader_of(MOTHS), laid(MOTHS.values())
    for quad in quads:
        reader.read(picture, quad)
    assert not reader.mirror.in_doubt
    picture, quads = in_mirror(picture, quads)
    assert [reader.read(picture, quads[2]).reading.face for _ in range(8)][-2:] == ["5", "5"]


def test_a_slanted_hatching_is_not_taken_for_its_mirror_image():
    rng = np.random.default_rng([5, 3, 25])
    faces = similar_decks.invent_deck(rng, 7, "pattern")
    reader = reader_of({str(name): face for name, face in enumerate(faces[:6])})
    read = [rendered_photos.read_on_a_table(rng, reader, face) for face in faces[:6]]
    assert (read, reader.mirror.mirrored) == (list("012345"), False)


def test_one_unread_card_in_four_is_tried_in_the_mirror():
    mirror, trials = Mirror(), 0
    for _ in range(300):
        if mirror.in_doubt:
            trials += 1
            mirror.tried(False, False)
        mirror.read(named=False)
    assert 60 < trials < 90


def test_a_mirrored_photo_gives_clockwise_corners(detector):
    picture, _ = in_mirror(*laid([MOTHS["2"], MOTHS["5"]], 150))
    studies = study_photo(detector.quick, reader_of(MOTHS), picture)[1]
    assert {(it.face, it.mirrored) for it in studies} == {("2", True), ("5", True)}
    for corners in (it.card.corners.astype(np.float32) for it in studies):
        assert any(np.allclose(np.roll(corners, turn, axis=0), clockwise(corners)) for turn in range(4))


def test_at_night_cards_that_differ_only_in_colour_are_not_guessed():
    faces = dict(zip("abcd", similar_decks.invent_deck(np.random.default_rng(4), 4, "colour"), strict=True))
    picture, quads = CAMERAS["night"](*laid(faces.values()))
    by_colour = reader_of(faces)
    assert [by_colour.read(picture, quad).reading.face for quad in quads] == [None] * 4
    by_number = FaceReader([*(("7", face) for face in faces.values()), *MOTHS.items()], Matcher(MATCHER))
    assert [by_number.read(picture, quad).reading.face for quad in quads] == ["7"] * 4


def test_one_coloured_card_on_a_grey_table_is_no_night_picture():
    assert not is_colourless(laid([MOTHS["3"]], 60, (128, 128, 128))[0])


@pytest.mark.parametrize("only", ["corner", "pattern"])
def test_a_corner_number_or_a_hatching_tells_cards_apart(only):
    answers = rendered_photos.look_alikes(Matcher(MATCHER), only, decks=4)
    assert (answers["right"] >= 22, answers["wrong"]) == (True, 0), answers


def test_a_look_alike_that_was_never_taught_is_seldom_named():
    answers = sum(
        (rendered_photos.look_alikes(Matcher(MATCHER), it, 6) for it in rendered_photos.TRAITS), Counter()
    )
    assert (answers["stranger named"] <= 4, answers["right"] >= 158, answers["wrong"]) == (True, True, 0), (
        answers
    )


def test_a_card_whose_deciding_corners_are_hidden_is_unknown():
    hidden = BOXED["ant-3"].copy()
    for rows, columns in np.ndindex(2, 2):
        hidden[np.s_[-45:] if rows else np.s_[:45], np.s_[-36:] if columns else np.s_[:36]] = 16
    picture, (quad,) = laid([hidden])
    assert reader_of(BOXED).read(picture, quad).reading.face is None


@pytest.mark.parametrize("table", [WOOD, (235, 235, 235), (40, 70, 30), (16, 16, 16)])
def test_a_black_border_is_part_of_the_card(table):
    rng = np.random.default_rng(1)
    sprites = [paint.rounded(face, 9) for face in list(BOXED.values())[::3]]
    canvas, quads = lay_out(rng, sprites, 180, 4, 15, table=furniture.wood(rng, (400, 300), table))
    for quad in quads:
        assert quad_overlap(snap(canvas.picture, quad + rng.normal(0, 3, (4, 2))), quad) > 0.92


def test_a_scan_with_a_black_border_is_taken_whole():
    assert all(is_scan(face) for face in BOXED.values())
    assert not is_scan(cv2.copyMakeBorder(MOTHS["3"], 90, 90, 65, 65, cv2.BORDER_CONSTANT))


@pytest.mark.parametrize(
    "faces",
    [list(BOXED.values())[:5], similar_decks.invent_deck(np.random.default_rng(8), 5, "pattern")],
    ids=["corner", "pattern"],
)
def test_teaching_keeps_look_alikes_apart_and_copies_together(faces):
    picture, quads = laid(faces * 2, 220)
    cards = [cut_at(picture, snap(picture, quad)).card for quad in quads]
    assert group_faces(cards, Matcher(MATCHER)) == [[index, index + 5] for index in range(5)]
