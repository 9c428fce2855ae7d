"""A game that is added to, entry by entry, is the game that is replayed from its log."""

import random
from contextlib import suppress

import pytest

from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.game import Move
from referee.games import GAMES
from referee.match import guarding, questions
from referee.match.history import History
from referee.match.log import Log
from referee.match.match import Match
from tests.referee.test_random_play import any_move, any_setup
from tests.support.games import cheat, started_match


def all_of(now):
    steps = [vars(it) for it in now.steps]
    checklist = now.checklist and (now.checklist.step.id, now.checklist.tasks, now.checklist.ticked)
    before = [now.game_before(it).state() for it in now.steps[-2:]]
    return steps, now.game.state(), before, now.alerts, checklist, now.chore, now.phase, vars(now.undoing)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(3))
def test_after_any_commands_it_is_as_if_replayed(game, seed):
    rng = random.Random(seed)
    match = Match.begin(Log(), any_setup(rng, game), "")
    umpire = Umpire(match)
    match.start()
    for t in range(60):
        now, was = match.now, all_of(match.now)
        move, alert = any_move(rng, now.game), rng.choice(now.alerts or [None])
        with suppress(InputError):
            match rng.randrange(12):
                case 0 if alert:
                    guarding.answer(match, alert.id, rng.choice(guarding.answers_to(match, alert)))
                case 1 if alert:
                    questions.choose(match, alert.id, rng.randrange(2))
                case 2 if now.steps:
                    match.correct(rng.choice(now.steps).id, move)
                case 3 if now.undoing.to_undo:
                    match.undo_deed(now.undoing.to_undo.id)
                case 4:
                    umpire.observe(cheat(10 * t, rng.choice(now.game.players)))
                case _:
                    match.see(move, t, rng.random() < 0.2, None, rng.random() < 0.2)
        umpire.tick(10 * t)
        assert all_of(match.now) == all_of(Match(match.log, match.number).now)
        assert all_of(now) == was, "the earlier state is left as it was"


def test_a_move_replays_no_earlier_one(monkeypatch):
    match = started_match()
    monkeypatch.delattr(History, "__init__")
    for _ in range(5):
        match.enter(Move(match.now.game.turn, "draws"))
    assert len(match.now.steps) == 5


def test_a_log_with_pictures_opens_and_one_that_is_cut_off_is_refused(tmp_path):
    match = started_match(Log(tmp_path / "games.sqlite"))
    match.see(Move("East", "draws"), 0, False, bytes(9000))
    assert Match(Log(tmp_path / "games.sqlite"), 1).text() == match.text()
    (tmp_path / "cut.sqlite").write_bytes((tmp_path / "games.sqlite").read_bytes()[:5000])
    with pytest.raises(InputError, match="malformed"):
        Log(tmp_path / "cut.sqlite")
