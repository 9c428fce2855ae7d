"""Cards on a flatbed, on a sheet, and on the pages of a TIFF or a PDF."""

from io import BytesIO
from itertools import product

import cv2
import numpy as np
import pytest
from PIL import Image

from models import DECKS
from referee.deck import read_deck
from referee.errors import InputError
from vision.decks import sheets
from vision.decks.pages import MOST_PAGES, read_pages
from vision.decks.sheets import cut_out_page
from vision.images.pixels import read_picture, shrunk

FACES = {name: read_picture(paths[0]) for name, paths in read_deck(DECKS / "moths").pictures.items()}
COLOURS = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]


def file_of(colours, form):
    first, *others = (Image.new("RGB", (60, 40), colour) for colour in colours)
    first.save(file := BytesIO(), form, save_all=True, append_images=others)
    return BytesIO(file.getvalue())


@pytest.mark.parametrize(
    ("name", "cards"), [("flatbed-apart.jpg", 9), ("sheet.jpg", 10), ("scan3.tiff", 9), ("scan3.pdf", 9)]
)
def test_every_card_of_a_scan_is_found(shared, detector, name, cards):
    pages = [cut_out_page(page, detector) for page in read_pages(shared / "data/field" / name)]
    assert (sum(len(cuts) for cuts, _ in pages), sum(left_out for _, left_out in pages)) == (cards, 0)


def test_a_sheet_with_an_empty_place_gives_its_cards_in_order(detector, reader):
    names = ["1", "2", "ant", "4", "moth", "6", "7", "8", "spider", "10", "back"]
    cells = [shrunk(FACES[name], 264) for name in names]
    cells.append(np.full_like(cells[0], 255))
    cuts, _ = cut_out_page(np.vstack([np.hstack(cells[row : row + 4]) for row in (0, 4, 8)]), detector)
    assert [reader.resemblances(cut.card)[0].name for cut in cuts] == names


@pytest.mark.parametrize(
    ("deck", "look", "columns", "rows", "margin"),
    [("moths", -1, 13, 4, 0), ("mogel", 0, 13, 4, 0), ("mbogo", -1, 10, 6, 0), ("moths", 0, 13, 4, 60)],
)
def test_a_sheet_needs_no_outlines(deck, look, columns, rows, margin):
    """The last look of a card is the one with little ink."""
    faces = [shrunk(read_picture(it[look]), 176) for it in read_deck(DECKS / deck).pictures.values()]
    sheet = np.vstack([np.hstack([faces[it % len(faces)] for it in range(columns)])] * rows)
    cuts = sheets._edge_to_edge(np.pad(sheet, [(margin, margin)] * 2 + [(0, 0)], constant_values=255))
    assert [cut.length for cut in cuts] == pytest.approx([176] * columns * rows, rel=0.04)


@pytest.mark.parametrize(("columns", "rows"), [(2, 2), (3, 3)])
def test_the_gaps_between_a_cards_pips_are_no_seams(columns, rows):
    card = np.full((880, 630, 3), 255, np.uint8)
    for x, y in product(np.linspace(170, 460, columns), np.linspace(170, 710, rows)):
        cv2.circle(card, (int(x), int(y)), 55, (0, 0, 200), -1)
    assert sheets._edge_to_edge(card) == []


@pytest.mark.parametrize("table", [(90, 130, 175), (60, 110, 50)])
@pytest.mark.parametrize("turn", [0, 25])
def test_a_design_that_the_detector_does_not_know_is_cut_out_by_its_outline(detector, table, turn):
    back = cv2.resize(read_picture(DECKS / "mogel/back/back.png"), (315, 440))
    laid = cv2.getRotationMatrix2D((157, 220), turn, 1) + [[0, 0, 250], [0, 0, 230]]
    cuts, _ = cut_out_page(cv2.warpAffine(back, laid, (900, 900), borderValue=table), detector)
    assert [cut.length for cut in cuts] == pytest.approx([440], rel=0.04)


def test_a_round_or_a_long_thing_on_a_plain_table_is_no_card(detector):
    plate, pencil_case = np.full((2, 900, 900, 3), (90, 130, 175), np.uint8)
    cv2.ellipse(plate, (450, 450), (150, 210), 0, 0, 360, (40, 70, 30), -1)
    cv2.rectangle(pencil_case, (380, 150), (520, 750), (40, 70, 30), -1)
    assert [cut_out_page(it, detector)[0] for it in (plate, pencil_case)] == [[], []]


def test_the_scan_of_one_card_stays_one_card(detector):
    assert len(cut_out_page(FACES["back"], detector)[0]) == 1


@pytest.mark.parametrize(("form", "pages"), [("TIFF", 3), ("PDF", 3), ("MPO", 1)])
def test_pages_come_in_order_and_a_photos_previews_are_no_pages(form, pages):
    seen = [page[10, 10, ::-1] for page in read_pages(file_of(COLOURS, form))]
    assert np.allclose(seen, COLOURS[:pages], atol=6) and len(seen) == pages


@pytest.mark.parametrize("form", ["TIFF", "PDF"])
def test_a_file_that_is_too_long_or_cut_off_is_refused(form):
    with pytest.raises(InputError, match=f"over {MOST_PAGES} pages"):
        next(read_pages(file_of(COLOURS[:1] * (MOST_PAGES + 1), form)))
    whole = file_of(COLOURS, form).getvalue()
    with pytest.raises(InputError, match=r"damaged|Cannot read"):
        list(read_pages(BytesIO(whole[: len(whole) // 2])))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "BMP"])
def test_a_cut_off_photo_is_refused_in_plain_words(form):
    Image.fromarray(FACES["ant"]).save(file := BytesIO(), form)
    with pytest.raises(InputError, match=r"That file: it is damaged or cut off\. Check"):
        next(read_pages(BytesIO(file.getvalue()[:3000])))
