"""Names as keyboards type them, and game text that is long in odd ways."""

import random

import pytest

from referee.errors import InputError
from referee.files import MOST_BYTES, read_text
from referee.rules.game_text import read_game

LOOK_ALIKES = [
    "'\u2019\u2018\u02bc`\u00b4",
    "-\u2010\u2011\u2013",
    ["", "\u200b", "\u00ad", "\u200e", "\u2060"],
]


def test_a_name_is_one_player_on_any_keyboard():
    rng = random.Random(0)

    def typed():
        return "Mary{1}Jo{2} O{0}Neil".format(*map(rng.choice, LOOK_ALIKES))

    for _ in range(200):
        name = typed()
        record = read_game(f'game moths\nplayers Ann "{name}" Cas\nguard "{typed()}"\n"{typed()}" draws\n')
        assert (record.setup.guard, record.moves[0].player) == (name, name)


def test_the_apostrophe_of_an_ipad(shared):
    record = read_game(read_text(shared / "data/field/apostrophe.txt"))
    assert "O\u2019Neil" in [move.player for move in record.moves]


@pytest.mark.parametrize("piece", ["\u2018a ", "\u201ea ", "'a ", "\u201ca ", "card a 1\n", "house {} 1\n"])
def test_a_file_full_of_one_mistake_is_refused(piece):
    """If each piece had all the others read again, this would take a quarter of an hour."""
    text = "".join(piece.format(n) for n in range(MOST_BYTES // (len(piece.encode()) + 4)))
    with pytest.raises(InputError, match=r"line \d"):
        read_game(f"game moths\nplayers Ann Bo Cas\n{text}")
