"""Each rule and ruling of False Moths. North is the guard, so East starts, on a 3, with eight cards each."""

import pytest

from referee.errors import InputError
from referee.rules.game_text import read_game
from tests.support.games import HEADER


def after(moves, header=HEADER):
    return read_game(header + moves.replace("; ", "\n")).judge()


def fouls(moves, header=HEADER):
    return [f"{foul['player']} {foul['rule']}" for foul in after(moves, header)["fouls"]]


def deal(cards):
    return HEADER.replace("deal 8", f"deal {cards}")


ONE_TO_DRAW = deal("all") + "card 3 4\ncard 5 2\ncard cockroach 2\n"
NONE_TO_DRAW = deal("all") + "card 3 3\ncard 5 2\ncard cockroach 2\n"


def test_a_whole_game():
    state = after(
        "East plays 5; South plays cockroach; North draws; North plays 2; East draws; "
        "caught South; cleared East; North shows 6; East shows 0"
    )
    expected = {
        "turn": None,
        "winner": "East",
        "guard": "South",
        "hands": {"North": 6, "East": 0, "South": 11},
        "vanished": {"North": 2, "East": 8, "South": 0},
        "discard": 0,
        "top": None,
        "draw": 33,
        "fouls": [],
    }
    assert {key: state[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("players", "each", "left"), [("A B C", 19, 2), ("A B C D", 14, 3), ("A B C D E", 11, 4)]
)
def test_all_but_the_starter_is_shared_and_the_rest_is_the_draw_pile(players, each, left):
    state = after("", f"game moths\nplayers {players}\nguard A\nstarter 3")
    assert (set(state["hands"].values()), state["draw"], state["discard"]) == ({each}, left, 1)


def test_the_same_or_a_higher_number_is_played_clockwise():
    assert fouls("East plays 3; South plays 10; North plays 10") == []


def test_a_low_card_is_flagged_and_stays_down():
    state = after("East plays 2")
    assert (state["top"], state["turn"], state["hands"]["East"]) == ("2", "South", 7)
    assert [(foul["line"], foul["rule"]) for foul in state["fouls"]] == [(6, "too-low")]


def test_play_goes_on_from_whoever_moved_out_of_turn():
    assert fouls("South plays 4; North plays 5") == ["South out-of-turn"]
    assert fouls("South draws; North passes") == ["South out-of-turn", "North no-draw"]


def test_drawing_ends_the_turn():
    state = after("East draws")
    assert (state["turn"], state["hands"]["East"], state["draw"], state["fouls"]) == ("South", 9, 34, [])


def test_a_cockroach_is_paid_before_the_turn():
    assert after("East plays cockroach; South draws")["turn"] == "South"
    assert after("East plays cockroach; South draws; South draws")["turn"] == "North"


def test_the_debt_ends_with_the_next_move():
    moves = "East plays cockroach; South plays 4; North plays 4; East plays 4; South plays 5"
    assert fouls(moves) == ["South owes-card"]


def test_a_spider_turns_the_direction():
    assert fouls("East plays spider; North plays 1; South plays spider; North plays 1") == []


def test_an_ant_skips_a_player_in_either_direction():
    assert after("East plays ant")["turn"] == "North"
    assert after("East plays spider; North plays ant")["turn"] == "East"


def test_a_moth_is_never_played():
    assert fouls("East plays moth; South plays 1; North plays moth") == [
        "East moth-played",
        "North moth-played",
    ]


def test_the_guard_may_play_a_moth_by_house_rule():
    header = HEADER + "house guard_plays_moths on\n"
    assert fouls("East plays moth; South plays 10; North plays moth", header) == ["East moth-played"]


@pytest.mark.parametrize("starter", ["cockroach", "spider", "ant", "moth"])
def test_a_special_starter_has_no_effect(starter):
    assert fouls("East plays 1; South plays 1", HEADER.replace("starter 3", f"starter {starter}")) == []


def test_numbered_specials_obey_the_number_rule():
    header = HEADER + "card 3 30\ncard spider-2 2\ncard spider-7 2\n"
    assert fouls("East plays spider-2", header) == ["East too-low"]
    assert fouls("East plays spider-7; North plays 3", header) == ["North too-low"]


def test_a_parent_as_guard_holds_no_cards_and_stays_guard():
    header = HEADER.replace("guard North", "guard Mum") + "house false_accusation 2\n"
    state = after("North plays 4; caught East; cleared South; caught Mum", header)
    assert (state["guard"], state["hands"]) == ("Mum", {"North": 7, "East": 10, "South": 8})
    assert [foul["rule"] for foul in state["fouls"]] == ["guard-caught"]


def test_an_empty_draw_pile_is_remade_from_under_the_top_card():
    state = after("East draws; South plays 3; North plays 5; East draws", ONE_TO_DRAW)
    assert (state["draw"], state["discard"], state["top"], state["hands"]["East"]) == (1, 1, "5", 4)


def test_with_nothing_to_draw_a_player_passes():
    state = after("East passes; South draws", NONE_TO_DRAW)
    assert (state["turn"], state["hands"]["South"], state["fouls"]) == ("North", 2, [])


def test_with_nothing_to_draw_an_owed_card_is_forgiven():
    assert fouls("caught South; East plays cockroach; South plays 3", NONE_TO_DRAW) == []
    assert after("caught South; East plays cockroach; South draws", NONE_TO_DRAW)["turn"] == "North"


def test_a_ten_cannot_lock_the_game():
    assert fouls("East plays 10; South draws; North draws; East plays 1") == ["East too-low"]
    assert fouls("East plays 10; South draws; North draws; East draws; South plays 1") == []


def test_a_caught_player_takes_the_pile_and_the_guards_role():
    state = after("East plays spider; caught South")
    assert (state["hands"]["South"], state["guard"], state["turn"]) == (10, "South", "North")
    assert not state["clockwise"]
    assert fouls("East plays 10; caught East; South plays 1") == []


def test_the_guard_cannot_be_caught():
    assert after("caught North") | {"fouls": []} == after("")
    assert fouls("caught North") == ["North guard-caught"]


def test_a_wrong_accusation_costs_what_the_house_says():
    assert after("cleared East") == after("")
    assert after("cleared East", HEADER + "house false_accusation 2\n")["hands"]["North"] == 10


def test_showing_more_than_the_count_changes_nothing():
    assert after("East shows 9")["hands"]["East"] == 8
    assert fouls("East shows 9") == ["East wrong-count"]


def test_a_win_by_a_foul_stands_until_it_is_undone():
    assert after("East plays moth", deal(1))["winner"] == "East"
    assert after("East plays moth; undo", deal(1)) == after("", deal(1))


@pytest.mark.parametrize("move", ["South plays 5", "South draws", "caught South", "South shows 0"])
def test_a_move_after_the_win_changes_nothing(move):
    assert after(f"East shows 0; {move}") | {"fouls": []} == after("East shows 0")
    assert fouls(f"East shows 0; {move}") == ["South game-over"]


def test_a_fifth_copy_is_an_extra_card():
    assert fouls("East plays 3; South plays 3; North plays 3; East plays 3") == ["East extra-card"]


def test_a_player_who_leaves_puts_their_cards_under_the_draw_pile():
    state = after("East leaves; South plays 4; North plays 4; East plays 9")
    assert (state["draw"], state["turn"], state["winner"], state["top"]) == (43, "South", None, "4")
    assert [foul["rule"] for foul in state["fouls"]] == ["no-such-card"]


def test_undo_can_be_repeated_and_takes_the_fouls_along():
    assert after("East plays 1; caught South; North shows 2; undo; undo; undo") == after("")
    with pytest.raises(InputError, match=r"line 8: .*nothing left to undo"):
        after("East draws; undo; undo")
