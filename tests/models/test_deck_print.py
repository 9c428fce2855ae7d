"""The printable decks, judged as paper: rasterised, measured, cut along the marks and photographed."""

from collections import Counter
from functools import cache, reduce
from itertools import pairwise, product

import cv2
import numpy as np
import pypdfium2
import pytest

from models import DECKS, picture_path
from models.lab.evaluation.cards_on_table import lay_out
from models.lab.sprites import camera_noise, furniture, paint
from referee.deck import read_deck
from referee.errors import InputError
from vision.cards.photo_reader import study_photo
from vision.images.geometry import quad_overlap
from vision.images.pixels import read_picture
from web.pipeline import Pipeline
from web.printing import LANGUAGES, deck_pdf
from web.printing.wording import read_wording

GAMES = ["moths", "mbogo"]
FORMS = list(product(GAMES, [False, True]))
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
POINT = 25.4 / 72
ROUGH, FINE = 3, 10
"""Pixels a millimetre."""


@cache
def document(game, paper="a4", low_ink=False, language="en"):
    return pypdfium2.PdfDocument(deck_pdf(game, paper, low_ink, language))


def raster(page, scale):
    return page.render(scale=scale * POINT).to_numpy().copy()


def darkest(picture):
    """Of each pixel's colours: any ink lowers it."""
    return reduce(cv2.min, cv2.split(picture))


def middles(marked):
    """Of each run of True."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).mean(axis=1)


def extent(marked):
    """The left, top, right and bottom of all that is True."""
    x, y, width, height = cv2.boundingRect(marked.astype(np.uint8))
    return np.array([x, y, x + width, y + height])


@cache
def cuts(paper):
    """The x and the y of the cut marks in millimetres: black strokes that face each other over the page."""
    black = cv2.inRange(raster(document("moths", paper)[0], FINE), (0, 0, 0), (99, 99, 99))
    found = []
    for across in (black, black.T):
        strokes = cv2.erode(across, np.ones((int(3.5 * FINE), 1), np.uint8))
        rows = np.flatnonzero(strokes.any(axis=1))
        first, last = (middles(strokes[row] > 0) / FINE for row in rows[[0, -1]])
        found.append(first[np.abs(first[:, None] - last).min(axis=1) < 0.11])
    return found


def cut(picture, paper, scale):
    """The pieces between the marks."""
    xs, ys = (np.round(marks * scale).astype(int) for marks in cuts(paper))
    return [picture[y0:y1, x0:x1] for x0, x1 in pairwise(xs) for y0, y1 in pairwise(ys)]


def sheet(pdf, number, paper, scale=ROUGH, slip=(0, 0)):
    """Both sides of each upright piece, when the printer puts the backs `slip` millimetres off."""
    faces, backs = (raster(pdf[2 * number + side], scale) for side in (0, 1))
    through_the_paper = np.roll(cv2.flip(backs, 1), np.multiply(slip, scale), axis=(0, 1))
    return [
        (cv2.rotate(face, cv2.ROTATE_90_CLOCKWISE), cv2.flip(cv2.rotate(back, cv2.ROTATE_90_CLOCKWISE), 1))
        for face, back in zip(cut(faces, paper, scale), cut(through_the_paper, paper, scale), strict=True)
    ]


def thumbnail(picture):
    return cv2.resize(picture, (21, 29), interpolation=cv2.INTER_AREA).astype(float)


@cache
def thumbnails(game, low_ink):
    names = read_deck(DECKS / game).pictures
    return {name: thumbnail(read_picture(picture_path(DECKS / game, name, low_ink))) for name in names}


def name_of(piece, game, low_ink):
    if piece[6:-6, 6:-6].min() == 255:
        return "blank"
    small = thumbnail(piece)
    gap, name = min((np.abs(small - it).mean(), name) for name, it in thumbnails(game, low_ink).items())
    return name if gap < 8 else "rules"


@cache
def pieces(game, low_ink):
    """One form on each paper, as rasterising a whole deck is slow."""
    paper = "letter" if low_ink else "a4"
    pdf = document(game, paper, low_ink)
    return [piece for number in range(len(pdf) // 2) for piece in sheet(pdf, number, paper)]


@cache
def reader_of(game, detector):
    return Pipeline(detector, read_deck(DECKS / game)).reader


@pytest.mark.parametrize("paper", PAPERS)
def test_the_marks_cut_poker_cards_with_the_picture_at_its_true_size(paper):
    pdf = document("moths", paper)
    assert np.multiply(pdf[0].get_size(), POINT) == pytest.approx(PAPERS[paper], abs=0.01)
    xs, ys = cuts(paper)
    assert np.diff(xs) == pytest.approx([88] * 2, abs=0.11)
    assert np.diff(ys) == pytest.approx([63] * 4, abs=0.11)
    for face, back in sheet(pdf, 0, paper, FINE):
        for side in (face, back):
            picture = read_picture(picture_path(DECKS / "moths", name_of(side, "moths", False)))
            expected = extent(darkest(picture) < 195) * 63 / picture.shape[1]
            assert extent(darkest(side) < 195) / FINE == pytest.approx(expected, abs=0.25)


@pytest.mark.parametrize(("paper", "language"), list(product(PAPERS, LANGUAGES)))
def test_nothing_is_printed_where_a_home_printer_cannot(paper, language):
    pdf = document("moths", paper, language=language)
    for page in (pdf[0], pdf[1], pdf[len(pdf) - 2], pdf[len(pdf) - 1]):
        box = extent(darkest(raster(page, ROUGH)) < 250) / ROUGH
        assert min(*box[:2], *(PAPERS[paper] - box[2:])) > 6.35


@pytest.mark.parametrize(("language", "words"), [("en", "actual size"), ("nl", "ware grootte")])
def test_each_page_asks_for_actual_size_and_has_a_true_scale(language, words):
    pdf = document("moths", language=language)
    for page in pdf:
        text = page.get_textpage().get_text_range()
        assert f"100% ({words})" in text
        assert "50 mm" in text
    margin = raster(pdf[0], FINE)[:, int(cuts("a4")[0][-1] + 6) * FINE :].max(axis=2) < 200
    lengths = cv2.connectedComponentsWithStats(margin.astype(np.uint8))[2][1:, cv2.CC_STAT_HEIGHT]
    assert lengths.max() / FINE == pytest.approx(50, abs=0.4)


@pytest.mark.parametrize(("game", "low_ink"), FORMS)
def test_every_copy_is_there_with_a_back_behind_it(game, low_ink):
    sides = Counter(tuple(name_of(side, game, low_ink) for side in piece) for piece in pieces(game, low_ink))
    assert sides.pop(("blank", "blank")) > 0, "no partly filled sheet is tested"
    assert sides.pop(("rules", "rules")) == 2
    assert sides == {(name, "back"): count for name, count in read_deck(DECKS / game).counts.items()}


@pytest.mark.parametrize(("game", "low_ink"), FORMS)
def test_backs_that_slip_two_millimetres_keep_a_white_rim(game, low_ink):
    for slip in ((2, -2), (-2, 2)):
        for _, back in sheet(document(game, "a4", low_ink), 0, "a4", slip=slip):
            box = extent(darkest(back) < 200)
            assert min(*box[:2], *(back.shape[1::-1] - box[2:])) >= 1


@pytest.mark.parametrize(("game", "language"), list(product(GAMES, LANGUAGES)))
def test_the_rules_are_whole_and_within_their_frames(game, language):
    pdf, wording = document(game, language=language), read_wording(game, language)
    printed = " ".join(pdf[len(pdf) - 2].get_textpage().get_text_range().split())
    for rule in (rule for card in wording.cards for rule in card.rules):
        assert " ".join(rule.text.replace("**", "").split()) in printed
    last = sheet(pdf, len(pdf) // 2 - 1, "a4")
    cards = [face for face, _ in last if name_of(face, game, False) == "rules"]
    assert len(cards) == len(wording.cards)
    for card in cards:
        left, top, right, bottom = (
            extent(card[4 * ROUGH : -4 * ROUGH, 4 * ROUGH : -4 * ROUGH, 0] < 120) / ROUGH
        )
        assert 0 < left < right < 63 - 8
        assert 0 < top < 50 < bottom < 88 - 8


@pytest.mark.parametrize("game", GAMES)
def test_the_low_ink_form_takes_far_less_ink_and_both_are_small(game):
    full, low = (sum(255 - np.mean(it) for piece in pieces(game, form) for it in piece) for form in (0, 1))
    assert low / full < 0.4
    assert max(len(deck_pdf(game, low_ink=form)) for form in (False, True)) < 1_000_000


@pytest.mark.parametrize(("game", "low_ink"), FORMS)
def test_printed_cards_are_read_in_a_photo(game, low_ink, detector):
    deck = read_deck(DECKS / game)
    cards = {name_of(face, game, low_ink): face for face, _ in pieces(game, low_ink)}
    cards["back"] = sheet(document(game, "a4", low_ink), 0, "a4", slip=(1, 2))[0][1]
    rng = np.random.default_rng(1)
    # Ink on plain paper is never black, nor the paper white.
    sprites = [paint.rounded(cv2.convertScaleAbs(cards[it], alpha=0.8, beta=30), 1) for it in deck.pictures]
    canvas, quads = lay_out(rng, sprites, 110, 4, 20, table=furniture.wood(rng, (800, 600), (70, 110, 160)))

    _, studies = study_photo(detector, reader_of(game, detector), camera_noise.film(rng, canvas.picture))
    read = [[it.face for it in studies if quad_overlap(it.card.corners, quad) > 0.7] for quad in quads]
    assert read == [[name] for name in deck.pictures]
    assert len(studies) == len(quads)


def test_one_form_is_not_read_as_the_other(detector):
    """The pile would take a change of look for a new card."""
    rng, names = np.random.default_rng(2), list(read_deck(DECKS / "moths").pictures)
    for low_ink in (False, True):
        pictures = [read_picture(picture_path(DECKS / "moths", name, low_ink)) for name in names]
        sprites = [
            paint.rounded(cv2.resize(it, (126, 176), interpolation=cv2.INTER_AREA), 1) for it in pictures
        ]
        canvas, quads = lay_out(rng, sprites, 70, 5, 25)
        photo = camera_noise.film(rng, canvas.picture)
        looks = [reader_of("moths", detector).read(photo, quad.astype(np.float32)).look for quad in quads]
        assert looks == [2 * index + low_ink for index in range(len(names))]


@pytest.mark.parametrize("choice", [{"game": "../moths"}, {"paper": "a3"}, {"language": "de"}, {"game": ""}])
def test_an_unknown_choice_is_refused(choice):
    with pytest.raises(InputError, match=f"no {next(iter(choice))} .*Choose from"):
        deck_pdf(**{"game": "moths"} | choice)


def test_choices_may_be_in_capitals():
    pdf = pypdfium2.PdfDocument(deck_pdf("Moths", "Letter", language="NL"))
    assert (pdf.get_metadata_value("Title"), pdf[0].get_size()) == ("Valse Motten", (612, 792))
