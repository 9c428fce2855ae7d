"""The points of the boxed game, over the rounds of an evening."""

import pytest

from referee.errors import InputError
from referee.game import Move
from referee.match.log import Log
from referee.match.match import Match
from tests.support.games import started_match
from web.live.rounds import standings

BOX = "game mogel\nplayers Ann Bo Cas\nstarter 3\n"


def holds(player, plain):
    return Move(player, "holds", counts=(plain, 0, 0))


def won(winner, header=BOX, **left_with):
    match = started_match(Log(), header)
    match.enter(Move(winner, "shows", count=0))
    match.confirm()
    for player, plain in left_with.items():
        match.enter(holds(player, plain))
    return match


def after(*games):
    return standings(games[-2::-1], games[-1])


def three_rounds():
    return won("Ann", Bo=1, Cas=5), won("Ann", Bo=1, Cas=2), won("Cas", Ann=7, Bo=1)


def test_after_as_many_rounds_as_players_the_lowest_total_wins_and_a_new_count_begins():
    rounds = three_rounds()
    assert (after(*rounds[:2]).round, after(*rounds[:2]).winners) == (2, [])
    assert (after(*rounds).totals, after(*rounds).winners) == ({"Ann": 7, "Bo": 3, "Cas": 7}, ["Bo"])
    fresh = after(*rounds, started_match(Log(), BOX))
    assert (fresh.round, fresh.points) == (1, [])
    assert after(*rounds, won("Bo", Ann=2)).totals == {"Ann": 2, "Bo": 0, "Cas": 0}


def test_equal_totals_share_the_win_and_an_uncounted_hand_decides_nothing():
    first, second, _ = three_rounds()
    assert after(first, second, won("Cas", Ann=3, Bo=1)).winners == ["Ann", "Bo"]
    assert after(first, second, won("Cas", Ann=3)).winners == []


def test_only_the_rounds_that_these_players_finished_count():
    first, second, _ = three_rounds()
    moths = won("Ann", BOX.replace("mogel", "moths"))
    assert after(first, moths, started_match(Log(), BOX), second).round == 2
    assert after(first, won("Dee", BOX.replace("Cas", "Dee")), second).round == 1
    assert after(first, moths) is None


def test_points_follow_a_corrected_name():
    second = started_match(Log(), BOX)
    second.rename({"Cas": "Kas"})
    assert after(won("Ann", Bo=1, Cas=5), second).totals == {"Ann": 0, "Bo": 1, "Kas": 5}


def test_a_count_is_kept_corrected_and_undone_without_undoing_the_win():
    match = won("Ann", Bo=1)
    match.correct(match.now.steps[-1].id, holds("Bo", 4))
    assert Match(match.log, match.number).judged()["points"] == {"Ann": 0, "Bo": 4}
    with pytest.raises(InputError, match="The game is over"):
        match.correct(match.now.steps[0].id, holds("Bo", 4))
    match.undo()
    assert (match.now.phase, match.judged()["points"]) == ("over", {"Ann": 0})


def test_a_catch_after_a_winning_slap_keeps_the_slap():
    match = started_match(Log(), BOX)
    for move in (Move("Cas", "shows", count=1), Move("Ann", "plays", "mosquito-4"), Move("Bo", "loses")):
        match.enter(move)
    match.enter(holds("Ann", 3))
    match.catch("Bo")
    assert [step.move.verb for step in match.now.steps][2:] == ["caught", "loses", "holds"]
    assert (match.now.game.winner, match.now.game.guard) == ("Cas", "Bo")
