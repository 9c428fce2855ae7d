"""How large cards are in a game with no piles, which may begin on a bare table."""

import numpy as np
import pytest

from models.lab.sprites.canvas import rectangle
from vision.eyes import Eyes
from vision.images.geometry import box_around
from vision.networks.detector import Card, Hand, Sight
from vision.sources.open_source import Recording
from vision.table import card_size
from vision.table.card_size import HAND, CardSize, guess_length
from vision.table.layout import Layout
from web.storage.table_file import read_table

MIDDLE = np.array([400.0, 400])
TABLE = np.array([[0.0, 0], [800, 0], [800, 800], [0, 800]])
LAYOUT = Layout((800, 800), TABLE, MIDDLE, MIDDLE, {}, has_piles=False)
FINGERTIPS = Hand((300, 0, 330, 15), 0.8)


def card(length):
    corners = rectangle(MIDDLE, 63 / 88 * length, length, 0)
    return Card(box_around(corners), corners, 0.9, 1)


def hand(length):
    return Hand((200, 200, 200 + HAND * length, 200 + HAND * length), 0.9)


@pytest.fixture
def lengths(monkeypatch):
    """The length after each of these sights. They stand in for the pictures."""
    monkeypatch.setattr(card_size, "look_at", lambda _, sight, from_afar: sight)

    def after(*sights):
        size = CardSize(None, LAYOUT)
        for index, sight in enumerate(sights):
            size.update(2 * index, sight)
            yield size.length and round(size.length)

    return lambda *sights: list(after(*sights))


def test_fingertips_at_the_edge_start_the_watch_but_do_not_set_its_scale(lengths):
    assert lengths(Sight(), Sight(hands=[FINGERTIPS])) == [None, guess_length(LAYOUT)]


def test_a_guess_is_put_right_by_hands_and_then_by_cards(lengths):
    hands, cards = Sight(hands=[hand(60), hand(60), FINGERTIPS]), Sight([card(45), card(45)], [hand(60)])
    assert lengths(Sight(hands=[FINGERTIPS]), hands, hands, cards, cards) == [100, 100, 60, 60, 45]


def test_a_print_that_passes_for_a_small_card_is_outvoted_by_hands(lengths):
    with_hands = Sight([card(20)], [hand(60), hand(60)])
    assert lengths(Sight([card(20)]), with_hands, with_hands, with_hands) == [20, 20, 60, 60]


def test_a_board_is_no_card(lengths):
    assert lengths(Sight([card(600)])) == [None]


def test_a_length_that_is_nearly_right_stays_and_three_cards_settle_it(lengths):
    assert lengths(Sight([card(50)]), Sight([card(55)] * 3), Sight([card(90)] * 3)) == [50, 50, 50]


@pytest.mark.parametrize("name", ["blackjack.mp4", "chess.avi", "duel.mp4"])
def test_the_clear_hands_of_a_real_video_are_followed(shared, detector, name):
    video = shared / "data/real" / name
    eyes, clear, followed = Eyes(detector, None, read_table(video.with_suffix(".toml")).layout), 0, 0
    for frame in Recording(video).frames():
        eyes.update(frame)
        if stages := eyes.stages:
            boxes = [it.box for it in stages.people.tracks if it.in_sight]
            hands = [it.box for it in stages.scanner.sight.hands if it.score > 0.7]
            clear, followed = clear + len(hands), followed + sum(it in boxes for it in hands)
    assert followed >= 0.9 * clear > 20, (followed, clear)
