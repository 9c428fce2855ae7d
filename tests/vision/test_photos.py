"""The shipped model and the face reader, on rendered scenes."""

import json
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from models import DECKS, MATCHER, WEIGHTS
from models.lab.evaluation import rendered_photos
from models.lab.evaluation.rendered_photos import corner_error
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites import furniture, hands, invented_decks
from models.lab.sprites.canvas import Canvas, rectangle
from referee.deck import read_deck
from referee.errors import InputError
from tests.support.games import mothguard
from vision.cards.face_reader import FaceReader
from vision.decks.reference_pictures import cut_out_references
from vision.images.geometry import box_around, box_overlap, cards_in, quad_overlap
from vision.images.pixels import out_of_shadow
from vision.networks.detector import Detector, Fan, Hand, Sight
from vision.networks.matcher import Matcher
from vision.networks.multi_scale import hidden_fans, look_at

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
    return FaceReader([(name, sprite[..., :3]) for name, sprite in SPRITES.items()], Matcher(MATCHER))


@pytest.mark.parametrize("seed", range(3))
def test_cards_of_a_deck_never_seen_are_found_and_not_named(detector, reader, seed):
    picture, quads = table_with(invented_decks.invent(np.random.default_rng(9000 + seed)).faces[:3], seed)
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
    picture, quads = table_with([SPRITES["6"], SPRITES["9"], SPRITES["back"]])
    upright, exif = Image.fromarray(picture[..., ::-1]), Image.Exif()
    exif[0x0112] = 6
    for name in ("café.jpg", "IMG_1.HEIC"):
        upright.rotate(90, expand=True).save(tmp_path / name, exif=exif.tobytes(), quality=90)
    upright.convert("RGBA").save(tmp_path / "alpha.png")
    upright.convert("L").save(tmp_path / "grey.jpg")
    upright.convert("CMYK").save(tmp_path / "print.jpg")
    upright.resize((8000, 6000)).save(tmp_path / "huge.jpg")
    good = ["café.jpg", "IMG_1.HEIC", "alpha.png", "grey.jpg", "print.jpg", "huge.jpg"]
    (tmp_path / "notes.jpg").write_text("no picture")
    (tmp_path / "half.heic").write_bytes((tmp_path / "IMG_1.HEIC").read_bytes()[:3000])
    Image.new("1", (10_000, 9000)).save(tmp_path / "poster.png")
    photos = [tmp_path / name for name in ["notes.jpg", "half.heic", "poster.png", *good]]
    done = mothguard("look", *photos, "--deck", "moths", "--json", "--out", tmp_path / "seen")

    assert done.returncode == 1
    notes, half, poster = done.stderr.splitlines()
    assert ("notes.jpg is not a picture" in notes, "half.heic" in half, "80 megapixels" in poster) == (
        True,
    ) * 3
    for name, line in zip(good, done.stdout.splitlines(), strict=True):
        cards = sorted(json.loads(line)["cards"], key=lambda card: card["box"])
        assert [card["face"] for card in cards] == ["6", "9", "back"], name
        for card, quad in zip(cards, quads, strict=True):
            assert corner_error(np.array(card["corners"]) / (10 if name == "huge.jpg" else 1), quad) < 0.03
        assert (tmp_path / "seen" / f"{name.split('.')[0]}-seen.jpg").exists()


@pytest.mark.parametrize(("only", "of_thirty"), [("colour", 26), ("count", 26), ("sign", 23)])
def test_decks_that_differ_in_one_trait_are_told_apart(only, of_thirty):
    answers = rendered_photos.look_alikes(Matcher(MATCHER), only, decks=5)
    assert answers["right"] >= of_thirty
    assert answers["wrong"] <= 1


def test_a_card_with_a_third_covered_is_read():
    answers = rendered_photos.covered_cards(Matcher(MATCHER), rounds=1)
    assert answers["right"] >= 0.85 * answers.total()
    assert answers["wrong"] == 0


def test_corners_are_exact_in_perspective(detector):
    assert np.median(rendered_photos.corner_errors(detector, scenes=4)) < 0.03


def test_the_top_card_of_a_pile_is_told_from_those_under_it(detector):
    assert rendered_photos.top_cards_told(detector, scenes=10) >= 0.7


def test_a_decks_scans_are_taken_whole_and_its_photos_are_cut_out(detector, tmp_path):
    deck = read_deck(DECKS / "moths")
    cv2.imwrite(str(tmp_path / "photo.jpg"), table_with([SPRITES["7"]])[0][:380, :420])
    for paths in deck.pictures.values():
        del paths[1:]
    deck.pictures["7"].append(tmp_path / "photo.jpg")
    for name, look in cut_out_references(deck, detector):
        small, true = (
            cv2.resize(it, (20, 28), interpolation=cv2.INTER_AREA) for it in (look, SPRITES[name][..., :3])
        )
        assert min(cv2.absdiff(np.rot90(small, turn).copy(), true).mean() for turn in (0, 2)) < 12


def test_weights_tuned_with_the_first_release_are_refused_with_the_cure(monkeypatch):
    """Their output has no fans and no arms."""
    monkeypatch.setattr("vision.networks.detector._onnx_network", lambda *_: lambda _: np.zeros((18, 84)))
    with pytest.raises(InputError, match=r"before the detector knew fans and arms.*fine-tune again"):
        Detector(WEIGHTS)


@pytest.mark.parametrize("turn", np.linspace(0, np.pi, 13))
def test_one_of_the_two_cards_in_a_box_is_the_one_that_it_was_drawn_around(turn):
    card = rectangle(np.array([200.0, 150.0]), 63, 88, turn).astype(np.float32)
    assert max(quad_overlap(card, it) for it in cards_in(box_around(card))) > 0.97


@pytest.mark.parametrize(("level", "lifted"), [(20, 64), (45, 64), (64, 64), (180, 180), (0, 0)])
def test_a_dark_photo_is_lifted_and_keeps_its_white(level, lifted):
    photo = np.full((80, 80, 3), level, np.uint8)
    photo[:10] = 255
    assert out_of_shadow(photo)[[0, -1], 0, 0].tolist() == [255, lifted]


def test_a_hand_that_holds_a_fan_gives_one_only_where_none_shows():
    holder, empty = Hand((100, 100, 190, 190), 0.8, with_fan=0.7), Hand((300, 100, 390, 190), 0.8)
    (fan,) = hidden_fans(Sight([], [holder, empty]))
    assert fan.box == (115, 115, 175, 175)
    assert hidden_fans(Sight([], [holder], [Fan((140, 90, 220, 150), 0.6)])) == []


@pytest.mark.parametrize("turns", range(4))
def test_fingertips_that_only_just_reach_into_a_photo_get_a_box_of_their_size(detector, turns):
    rng = np.random.default_rng(turns)
    canvas = Canvas(furniture.wood(rng, (1600, 900), (170, 190, 200)))
    fist = hands.draw_hand(rng, hands.skin_tone(rng, 0.5), 1)
    canvas.lay(fist, rectangle(np.array([700.0, 950]), 130, 150, 0), tag=1)
    picture, shown = (np.rot90(it, turns).copy() for it in (canvas.picture, canvas.owner))
    x, y, width, height = cv2.boundingRect(shown)
    (hand,) = look_at(detector, picture).hands
    assert box_overlap(hand.box, (x, y, x + width, y + height)) > 0.6


def short_sighted(picture, scale):
    """Anything white is a hand to it, and from afar two things that are close run together."""
    reach = np.ones((1 + 2 * round(3 / scale),) * 2, np.uint8)
    outlines = cv2.findContours(
        cv2.morphologyEx(picture[..., 0], cv2.MORPH_CLOSE, reach), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    x, y, width, height = cv2.boundingRect(max(outlines, key=cv2.contourArea))
    return Sight([], [Hand((x, y, x + width, y + height), 0.6)])


@pytest.mark.parametrize("turns", range(4))
def test_a_look_from_near_parts_a_fingertip_from_what_lies_beside_it(turns):
    fingertip = np.zeros((700, 1200, 3), np.uint8)
    fingertip[675:, 300:330] = 255
    picture = fingertip.copy()
    picture[680:, 340:360] = 255
    picture, fingertip = (np.rot90(it, turns).copy() for it in (picture, fingertip))
    x, y, width, height = cv2.boundingRect(fingertip[..., 0].copy())
    quick = SimpleNamespace(
        find=short_sighted, find_each=lambda crops: [short_sighted(it.picture, it.scale) for it in crops]
    )
    (hand,) = look_at(SimpleNamespace(quick=quick), picture).hands
    assert hand.box == pytest.approx((x, y, x + width, y + height), abs=1)
