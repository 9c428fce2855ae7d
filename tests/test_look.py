"""The shipped model and the face reader, on rendered scenes."""

import json

import cv2
import numpy as np
import pytest
from PIL import Image

from models import DECKS, WEIGHTS
from models.synthetic import designs, furniture, hands
from models.synthetic.canvas import Canvas, rectangle
from models.synthetic.room import card_sprites
from referee.deck import read_deck
from tests.helpers import mothguard
from vision.detector import Detector
from vision.faces import FaceReader
from vision.geometry import quad_overlap
from vision.looks import cut_out_looks
from vision.photo import look_at

SPRITES = card_sprites()


def table_with(sprites, seed=0):
    rng = np.random.default_rng(seed)
    canvas = Canvas(furniture.wood(rng, (800, 600), (70, 110, 160)))
    quads = [
        rectangle(np.array([150.0 + 250 * i, 200]), 107, 150, rng.uniform(0, 7)) for i in range(len(sprites))
    ]
    for sprite, quad in zip(sprites, quads, strict=True):
        canvas.lay(sprite, quad)
    canvas.lay(
        hands.draw_hand(rng, hands.skin_tone(rng, 0.6), 0.2), rectangle(np.array([400.0, 510]), 130, 180, 0.2)
    )
    return canvas.picture, quads


@pytest.fixture(scope="module")
def reader():
    return FaceReader([(name, sprite[..., :3]) for name, sprite in SPRITES.items()])


@pytest.mark.parametrize("seed", range(3))
def test_cards_of_a_deck_never_seen_are_found_and_not_named(detector, reader, seed):
    picture, quads = table_with(designs.invent(np.random.default_rng(9000 + seed)).faces[:3], seed)
    sight = look_at(detector, picture)
    assert (len(sight.cards), len(sight.hands)) == (3, 1)
    for quad in quads:
        assert max(quad_overlap(quad, card.corners) for card in sight.cards) > 0.7
        assert reader.read(picture, quad).reading.face is None


@pytest.mark.parametrize(("seed", "name"), list(enumerate(SPRITES)))
def test_each_of_our_faces_is_read_from_rough_corners(reader, seed, name):
    picture, (quad,) = table_with([SPRITES[name]], seed)
    face = reader.read(cv2.blur(picture, (3, 3)), quad + np.random.default_rng(seed).uniform(-10, 10, (4, 2)))
    assert face.reading.face == name
    assert quad_overlap(face.corners, quad) > 0.93


def test_the_export_sees_what_ultralytics_sees(detector):
    picture, _ = table_with([SPRITES["6"], SPRITES["moth"]])
    light, full = (it.find(picture, 0.5) for it in (detector, Detector(WEIGHTS.with_suffix(".pt"))))
    assert len(light.cards) >= 2
    for a, b in zip(light.cards + light.hands, full.cards + full.hands, strict=True):
        assert a.box == pytest.approx(b.box, abs=0.1)
        assert a.score == pytest.approx(b.score, abs=1e-3)
    for a, b in zip(light.cards, full.cards, strict=True):
        assert a.corners == pytest.approx(b.corners, abs=0.1)


def test_look_reads_photos_as_phones_save_them_and_goes_on_past_a_bad_file(tmp_path):
    upright = Image.fromarray(table_with([SPRITES["6"], SPRITES["9"], SPRITES["back"]])[0][..., ::-1])
    exif = Image.Exif()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(tmp_path / "café.jpg", exif=exif)
    upright.convert("RGBA").save(tmp_path / "alpha.png")
    (tmp_path / "notes.jpg").write_text("no picture")
    photos = [tmp_path / name for name in ("café.jpg", "notes.jpg", "alpha.png")]
    done = mothguard("look", *photos, "--deck", "moths", "--json", "--out", tmp_path / "seen")

    assert (done.returncode, "notes.jpg is not a picture" in done.stderr) == (1, True)
    left_to_right = [
        sorted(json.loads(line)["cards"], key=lambda c: c["box"]) for line in done.stdout.splitlines()
    ]
    assert [[card["face"] for card in cards] for cards in left_to_right] == [["6", "9", "back"]] * 2
    assert sorted(path.name for path in (tmp_path / "seen").iterdir()) == ["alpha-seen.jpg", "café-seen.jpg"]


def test_a_decks_scans_are_taken_whole_and_its_photos_are_cut_out(detector, tmp_path):
    deck = read_deck(DECKS / "moths")
    cv2.imwrite(str(tmp_path / "photo.jpg"), table_with([SPRITES["7"]])[0][:380, :420])
    deck.pictures["7"].append(tmp_path / "photo.jpg")
    for name, look in cut_out_looks(deck, detector):
        small, true = (
            cv2.resize(it, (20, 28), interpolation=cv2.INTER_AREA) for it in (look, SPRITES[name][..., :3])
        )
        assert min(cv2.absdiff(np.rot90(small, turn).copy(), true).mean() for turn in (0, 2)) < 12
