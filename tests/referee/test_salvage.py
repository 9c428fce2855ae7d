"""What is sound is never taken for damage. tests/web/test_stored_data.py does the damaging."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.games import GAMES
from referee.match.entries import Moved
from referee.match.log import Log
from referee.match.match import Match
from tests.referee.test_random_play import any_move, any_setup


@pytest.mark.parametrize("name", GAMES)
def test_no_move_that_a_game_can_have_is_left_out(name):
    rng = random.Random(0)
    for _ in range(10):
        match = Match.begin(Log(), any_setup(rng, name), "")
        match.start()
        for _ in range(40):
            legal = rng.random() < 0.5 and match.now.game.legal_moves()
            match.write(Moved(rng.choice(legal) if legal else any_move(rng, match.now.game), "tap"))
        again = Match(match.log, match.number)
        assert (again.damaged, again.text()) == (0, match.text())


@pytest.mark.parametrize(
    "script", sorted(Path(__file__).parents[1].glob("stored/games-*.sql")), ids=lambda it: it.stem
)
def test_nothing_of_an_earlier_versions_log_is_left_out(tmp_path, script):
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database:
        database.executescript(script.read_text("utf-8"))
        (count,) = database.execute("SELECT count(*) FROM entries WHERE game = 1").fetchone()
    with closing(Log(tmp_path / "games.sqlite")) as log:
        assert len(Match(log, 1).entries) == count > 5
