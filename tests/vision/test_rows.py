"""Our MBOGO cards are read from the strips that show in a row."""

import cv2
import numpy as np
import pytest

from models import DECKS
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites import furniture
from models.lab.sprites.canvas import Canvas, rectangle
from models.lab.sprites.paint import heading
from referee.deck import read_deck
from vision.cards.strip_reader import Laid, StripReader
from vision.zones.row_memory import RowMemory
from vision.zones.row_reader import is_plain
from web.pipeline import Pipeline

SPRITES = card_sprites("mbogo")
FACES = [name for name in SPRITES if name != "back"]


@pytest.fixture(scope="module")
def reader(detector):
    return Pipeline(detector, read_deck(DECKS / "mbogo")).reader


@pytest.mark.parametrize(("way", "shows"), [(1, 0.3), (-1, 0.5), (0, 0.3), (2, 0.25)])
def test_every_card_is_read_under_another_and_the_table_is_no_card(reader, way, shows):
    """The row runs in quarter turns from the cards' top, and that share of each shows."""
    rng, strips = np.random.default_rng([way + 1]), StripReader(reader)
    for names in np.array_split(rng.permutation(FACES), 3):
        names, angle = [*names, names[-1]], rng.uniform(0, 6)
        canvas = Canvas(furniture.wood(rng, (500, 500), (40, 90, 150)))
        step = heading(angle + way * np.pi / 2) * shows * (63 if way % 2 else 88)
        for place, name in enumerate(names):
            quad = rectangle(
                250 + step * (place - 1.5), 63, 88, angle + rng.normal(0, 0.04) + np.pi * rng.integers(2)
            )
            canvas.lay(SPRITES[name], quad)
        picture = cv2.GaussianBlur(canvas.picture, (0, 0), 0.7)
        top = reader.read(picture, quad.astype(np.float32))
        under = strips.beside(picture, Laid(top.reading.face, top.corners, top.look), [])
        assert [top.reading.face, *(card.face for card in under)] == names[::-1]


LIKE_THE_WOOD = pytest.mark.xfail(strict=True, reason="the table itself fits this card better")


@pytest.mark.parametrize(
    "name", [pytest.param("antelope", marks=LIKE_THE_WOOD), "elephant", "gorilla", "hunter"]
)
def test_a_row_is_read_to_its_end_with_a_fan_over_its_top(reader, name):
    canvas = Canvas(furniture.wood(np.random.default_rng(FACES.index(name)), (400, 300), (40, 90, 150)))
    for place in range(3):
        quad = rectangle(np.array([220.0 - 33 * place, 150]), 63, 88, 0.15 * (place % 2))
        canvas.lay(SPRITES[name], quad)
    for place in range(3):
        canvas.lay(SPRITES["back"], rectangle(np.array([222.0 + 8 * place, 82]), 63, 88, 0.15 * place))
    picture = cv2.GaussianBlur(canvas.picture, (0, 0), 0.7)
    top = reader.read(picture, quad.astype(np.float32))
    under = StripReader(reader).beside(picture, Laid(top.reading.face, top.corners, top.look), [])
    assert [card.face for card in under] == [name] * 2


def row_of_lions(count, sway=0):
    canvas = Canvas(furniture.wood(np.random.default_rng(0), (400, 300), (40, 90, 150)))
    quads = [rectangle(np.array([150.0 + 20 * place + sway, 150]), 63, 88, 0) for place in range(count)]
    for quad in quads:
        canvas.lay(SPRITES["lion"], quad)
    return canvas.picture, quads


@pytest.mark.parametrize(
    ("count", "sway", "is_recalled"), [(3, 0, True), (3, 2, True), (4, 0, False), (2, 0, False)]
)
def test_a_row_is_recalled_until_a_card_comes_or_goes(count, sway, is_recalled):
    memory, (picture, quads) = RowMemory(), row_of_lions(3)
    cards = [Laid("lion", quad, 0) for quad in quads]
    memory.keep(picture, cards, 88)
    assert memory.recall(row_of_lions(count, sway)[0], quads, cards) == (cards if is_recalled else None)


def test_the_end_of_a_row_is_not_searched_twice_in_vain_until_a_card_comes(reader, monkeypatch):
    strips, searches = StripReader(reader), []
    guesses = strips._guesses
    monkeypatch.setattr(strips, "_guesses", lambda *it: searches.append(it) or guesses(*it))

    def under_the_top(*names):
        canvas = Canvas(furniture.wood(np.random.default_rng(0), (400, 300), (40, 90, 150)))
        cv2.putText(canvas.picture, "#", (236, 170), cv2.FONT_HERSHEY_SIMPLEX, 2, (255, 255, 255), 3)
        for place, name in enumerate(names, 1 - len(names)):
            canvas.lay(SPRITES[name], quad := rectangle(np.array([200.0 + 24 * place, 150]), 63, 88, 0))
        top = reader.read(canvas.picture, quad.astype(np.float32))
        searches.clear()
        return [it.face for it in strips.beside(canvas.picture, Laid("lion", top.corners, top.look), [])]

    assert (under_the_top("lion"), len(searches)) == ([], 1)
    assert (under_the_top("lion"), len(searches)) == ([], 0)
    assert under_the_top("elephant", "lion") == ["elephant"]


def laid_out(*cards):
    """Each is a sprite and how far along the row it lies. The last is on top."""
    canvas = Canvas(furniture.wood(np.random.default_rng(0), (400, 300), (40, 90, 150)))
    for sprite, along in cards:
        canvas.lay(sprite, rectangle(np.array([150.0 + along, 150]), 63, 88, 0))
    return cv2.GaussianBlur(canvas.picture, (0, 0), 0.7)


def read_at(reader, picture, along):
    face = reader.read(picture, rectangle(np.array([150.0 + along, 150]), 63, 88, 0).astype(np.float32))
    return Laid(face.reading.face, face.corners, face.look)


def test_a_card_between_two_known_ones_is_still_there_until_it_goes(reader):
    cards = [(SPRITES["gorilla"], 0), (SPRITES["elephant"], 28), (SPRITES["lion"], 56)]
    strips, picture = StripReader(reader), laid_out(*cards)
    top = read_at(reader, picture, 56)
    middle, lowest = row = strips.beside(picture, top, [])
    assert strips.still_there(picture, middle, [top, lowest], [top, *row])
    assert not strips.still_there(laid_out(*cards[::2]), middle, [top, lowest], [top, *row])


@pytest.mark.parametrize("name", ["elephant", "gorilla", "hunter", None])
def test_a_card_that_shows_only_on_a_known_one_is_read_and_a_sleeve_there_is_none(reader, name):
    sleeve, lion = np.full((88, 63, 4), (160, 60, 40, 255), np.uint8), (SPRITES["lion"], 0)
    strips, known = StripReader(reader), read_at(reader, laid_out(lion), 0)
    picture = laid_out(lion, (SPRITES.get(name, sleeve), 34), (sleeve, 64))
    assert strips.still_there(picture, known, [])
    assert [it.face for it in strips.beside(picture, known, [], [known])] == [name] * bool(name)


@pytest.mark.parametrize("light", [1, 0.4])
def test_any_card_is_worth_a_close_look_and_a_sleeve_is_not(light):
    def passed_over(sprite):
        canvas = Canvas(furniture.wood(np.random.default_rng(0), (400, 300), (40, 90, 150)))
        canvas.lay(sprite, rectangle(np.array([200.0, 150]), 63, 88, 0))
        picture = cv2.convertScaleAbs(cv2.GaussianBlur(canvas.picture, (0, 0), 1), alpha=light)
        return is_plain(picture, (175, 112, 225, 188), 88)

    assert [name for name in FACES if passed_over(SPRITES[name])] == []
    assert passed_over(np.full((88, 63, 4), (160, 60, 40, 255), np.uint8))
