"""Questions to the guard. East starts, on a 3."""

import pytest

from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.game import Move
from referee.match.entries import Choice, ChoiceForm, Place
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


@pytest.mark.parametrize(
    ("plays", "asks"),
    [
        ([("South", "5")], ["Did East draw?"]),
        ([("South", "2")], ["Did East play a card?"]),
        ([("East", "cockroach"), ("South", "5")], ["Did South draw?"]),
        ([("East", "2")], [("East", "too-low")]),
        ([("North", "5")], [("North", "out-of-turn")]),
    ],
)
def test_only_a_foul_that_one_hidden_move_explains_is_a_question(umpire, plays, asks):
    for t, (player, card) in enumerate(plays):
        events = umpire.observe(laid(t, player, card, stock_stirred=0))
    assert (shown(umpire), events[-1]["event"]) == (asks, "foul")


def test_two_fouls_that_come_at_once_are_both_asked_about(umpire):
    for t, move in enumerate([Move("South", "plays", "5"), Move("East", "plays", "6")]):
        umpire.match.see(move, t, False, None)
    umpire.observe(laid(3, "South", "7"))
    assert [it.kind for it in umpire.match.now.alerts] == ["choice"] * 2


def test_the_same_number_laid_on_a_hidden_pile_is_a_play_once_the_next_player_moves(umpire):
    umpire.observe(laid(1, "East", "4"))
    umpire.observe(PileSeen(2, None))
    umpire.observe(laid(4, "South", "4"))
    assert moves(umpire) == ["East plays 4"]  # a mug may have stood on it
    umpire.observe(CardDrawn(6, "North", True, stock_stirred=0))
    assert (moves(umpire), shown(umpire)) == (["East plays 4", "South plays 4", "North draws"], [])


def test_yes_books_the_move_no_calls_the_foul_and_both_can_be_undone(umpire):
    match = umpire.match
    umpire.observe(laid(1, "South", "5"))
    umpire.observe(laid(3, "North", "6"))
    pick(umpire, 0)
    assert (moves(umpire), shown(umpire)) == (["East draws", "South plays 5", "North plays 6"], [])
    match.undo_deed(match.now.undoing.to_undo.id)
    pick(umpire, 1)
    assert shown(umpire) == [("South", "out-of-turn")]
    match.undo_deed(match.now.undoing.to_undo.id)
    assert shown(umpire) == ["Did East draw?"]
    with pytest.raises(InputError, match="choices 0 to 1"):
        pick(umpire, 2)


def test_with_no_answer_the_foul_is_only_listed(umpire):
    umpire.observe(laid(1, "South", "5"))
    for t in (2, 40):
        umpire.tick(t)
    assert (shown(umpire), len(umpire.match.now.steps[0].called)) == ([], 1)


def test_a_draw_that_is_seen_late_answers_the_question(umpire):
    umpire.observe(laid(2, "South", "5"))
    umpire.observe(CardDrawn(2.5, "East", True, began=0.5))
    assert (moves(umpire), shown(umpire)) == (["East draws", "South plays 5"], [])


def test_a_question_outlasts_a_restart_and_a_new_name(umpire):
    umpire.observe(laid(1, "South", "5"))
    umpire.match.rename({"East": "Sam"})
    again = Umpire(Match(umpire.match.log, umpire.match.number))
    assert shown(again) == ["Did Sam draw?"]
    pick(again, 0)
    assert moves(again)[0] == "Sam draws"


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
    match.see_again(step, Move("East", "plays", "6"))
    assert shown(umpire) == []


@pytest.mark.parametrize("first", [None, "4"])
def test_a_correction_that_turns_the_game_round_sets_off_no_row_of_fouls(first):
    seats = ["East", "South", "West", "North"]
    umpire = Umpire(started_match(header=HEADER.replace("South", "South West")))
    for turn, card in enumerate([first, *"44556677889"]):
        if turn == 4:
            umpire.match.correct(umpire.match.now.steps[0].id, Move("East", "plays", "spider"))
        umpire.observe(laid(3 * turn, seats[turn % 4], card, same_face=True))
    assert sum(bool(step.called) for step in umpire.match.now.steps) == 11
    assert len(shown(umpire)) == 1
