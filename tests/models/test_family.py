"""The simulator's family, with no pictures."""

import pytest

from models.lab.room.games import FamilyMoths
from models.lab.simulator.habits import HONEST, NO_HABITS, Habit
from models.lab.simulator.mbogo.game import MbogoGame
from models.lab.simulator.mogel.round import MogelRound
from referee.review.accuracy import only


def played(habits, seed=3105, seconds=300):
    """The game, and where every hand and pile card was in it."""
    game = FamilyMoths(seed, frozenset(habits), seconds)
    moments = game.filming.moments(game.acts())
    places = (
        [it.hand for it in game.players.values()] + [it.fan for it in game.players.values()] for _ in moments
    )
    return game, [sum(it).sum() + sum(card.centre[0] for card in game.moment.discard) for it in places]


def test_a_whole_game_has_a_catch_a_reshuffle_and_a_winner_and_no_habit_is_a_foul():
    game, _ = played(HONEST)
    assert game.game.winner and only(game.truth, "caught") and only(game.truth, "reshuffle")
    assert only(game.truth, "foul", "cheat") == []


@pytest.mark.parametrize("habit", Habit)
def test_each_habit_can_be_switched_on_alone(habit):
    game, places = played({habit}, seconds=45)
    assert places != played(NO_HABITS, seconds=45)[1]
    assert only(game.truth, "foul") == []


@pytest.mark.parametrize("make", [MogelRound, MbogoGame])
def test_the_other_games_take_the_habits_too(make):
    game = make(3102, habits=frozenset(Habit))
    list(game.whole_game())
    assert {"second thoughts", "tidies", "points"} <= {it["how"] for it in only(game.truth, "innocent")}
