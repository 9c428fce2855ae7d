"""Questions to the guard. East starts, on a 3."""

import math

import pytest

from referee.errors import InputError
from referee.following import costs
from referee.following.umpire import Umpire
from referee.game import Move
from referee.match.entries import Choice, ChoiceForm, Corrected, Place
from referee.match.match import Match
from referee.match.questions import ask, choose
from referee.observations import CardDrawn, PileSeen
from tests.referee.test_umpire import laid, moves
from tests.support.games import HEADER, started_match


@pytest.fixture
def umpire():
    return Umpire(started_match())


def shown(umpire):
    return [it.says if it.kind == "choice" else (it.player, *it.rules) for it in umpire.match.now.alerts]


def pick(umpire, choice):
    choose(umpire.match, umpire.match.now.alerts[0].id, choice)


def in_doubt(umpire):
    """South seems not to draw for a Cockroach, but the draw pile was not in view."""
    umpire.observe(laid(2, "East", "cockroach"))
    umpire.observe(laid(4, "South", "5", stock_stirred=math.inf))
    umpire.observe(laid(6, "North", "6"))
    assert shown(umpire) == []
    umpire.observe(laid(8, "East", "7"))


@pytest.fixture
def dear_draws(monkeypatch):
    """So that the foul is the best reading, and the draw a likely one."""
    monkeypatch.setattr(costs, "UNWATCHED", costs.FOUL + 1)


def test_a_foul_that_one_hidden_move_would_explain_is_a_question_after_two_turns(umpire, dear_draws):
    in_doubt(umpire)
    assert shown(umpire) == ["Did South draw?"]


def test_a_hidden_move_that_is_likelier_than_the_foul_is_booked_with_no_question(umpire):
    in_doubt(umpire)
    assert (moves(umpire)[1], shown(umpire)) == ("South draws", [])


def test_the_same_number_laid_on_a_hidden_pile_is_a_play_once_the_next_player_moves(umpire):
    umpire.observe(laid(1, "East", "4"))
    umpire.observe(PileSeen(2, None))
    umpire.observe(laid(4, "South", "4"))
    assert moves(umpire) == ["East plays 4"]  # a mug may have stood on it
    umpire.observe(CardDrawn(6, "North", True, stock_stirred=0))
    assert (moves(umpire), shown(umpire)) == (["East plays 4", "South plays 4", "North draws"], [])


def test_yes_books_the_move_no_calls_the_foul_and_both_can_be_undone(umpire, dear_draws):
    match = umpire.match
    in_doubt(umpire)
    pick(umpire, 0)
    assert (moves(umpire)[1:3], shown(umpire)) == (["South draws", "South plays 5"], [])
    match.undo_deed(match.now.undoing.to_undo.id)
    pick(umpire, 1)
    assert shown(umpire) == [("South", "owes-card")]
    match.undo_deed(match.now.undoing.to_undo.id)
    assert shown(umpire) == ["Did South draw?"]
    with pytest.raises(InputError, match="choices 0 to 1"):
        pick(umpire, 2)


def test_with_no_answer_nobody_is_blamed(umpire, dear_draws):
    in_doubt(umpire)
    for t in (9, 49):
        umpire.tick(t)
    assert (shown(umpire), umpire.match.now.steps[1].called) == ([], [])


def test_a_draw_that_is_seen_late_goes_before_the_next_play(umpire):
    umpire.observe(laid(2, "South", "5"))
    umpire.observe(CardDrawn(2.5, "East", True, began=0.5))
    assert (moves(umpire), shown(umpire)) == (["East draws", "South plays 5"], [])


def test_a_question_outlasts_a_restart_and_a_new_name(umpire, dear_draws):
    in_doubt(umpire)
    umpire.match.rename({"South": "Sam"})
    again = Umpire(Match(umpire.match.log, umpire.match.number))
    assert shown(again) == ["Did Sam draw?"]
    pick(again, 0)
    assert moves(again)[1] == "Sam draws"


@pytest.mark.parametrize(
    ("place", "move", "booked"),
    [
        (Place.INSTEAD, Move("East", "plays", "6"), ["East plays 6", "South plays 9"]),
        (Place.INSTEAD, None, ["South plays 9"]),
        (Place.AFTER, Move("East", "shows", count=6), ["East plays 9", "East shows 6", "South plays 9"]),
    ],
)
def test_a_choice_is_booked_in_its_place_though_play_went_on(umpire, place, move, booked):
    umpire.observe(laid(1, "East", "9"))
    ask(umpire.match, umpire.match.now.steps[0], "East", "What?", place, [Choice(ChoiceForm.YES, move)])
    umpire.observe(laid(3, "South", "9", same_face=True))
    pick(umpire, 0)
    assert (moves(umpire), shown(umpire)) == (booked, [])


def test_a_question_goes_when_the_game_settles_it(umpire):
    match, shows = umpire.match, Move("East", "shows", count=6)
    umpire.observe(laid(1, "East", "9"))
    (step,) = match.now.steps
    ask(match, step, "East", "Which?", Place.INSTEAD, [Choice(ChoiceForm.CARD, step.move)])
    ask(match, step, "East", "And then?", Place.AFTER, [Choice(ChoiceForm.YES, shows)])
    match.enter(shows)
    assert shown(umpire) == ["Which?"]
    match.write(Corrected(step.id, Move("East", "plays", "6")))
    assert shown(umpire) == []


@pytest.mark.parametrize("first", [None, "4"])
def test_a_correction_that_turns_the_game_round_sets_off_no_row_of_fouls(first):
    seats = ["East", "South", "West", "North"]
    umpire = Umpire(started_match(header=HEADER.replace("South", "South West")))
    for turn, card in enumerate([first, *"44556677889"]):
        if turn == 4:
            umpire.match.correct(umpire.match.now.steps[0].id, Move("East", "plays", "spider"))
        umpire.observe(laid(3 * turn, seats[turn % 4], card, same_face=True, another=True))
    assert len(shown(umpire)) <= 1
    assert umpire.match.now.game.turn == "East" and not umpire.match.now.steps[-1].fouls
