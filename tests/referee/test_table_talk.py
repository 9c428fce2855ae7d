"""What can be said at any table, and a catch's limit. East starts, on a 3."""

import pytest

from referee.errors import InputError
from referee.rules.game_text import read_game, write_game
from tests.support.games import HEADER

MBOGO, MOGEL = "game mbogo\nplayers Ann Bo Cas\n", "game mogel\nplayers Ann Bo Cas\nstarter 3\n"
THREE_PLAYS = "East plays 4; South plays 6; North plays 9"


def judged(moves, header=HEADER):
    return read_game(header + moves.replace("; ", "\n")).judge()


@pytest.mark.parametrize(
    ("house", "taken"),
    [
        ("", 4),
        ("house catch_limit 2", 2),
        ("house catch_limit 9", 4),
        ("house catch_limit 0", 0),
        ("house catch_limit 2; house catch_limit 1 for south", 1),
        ("house catch_limit 2; house catch_limit all for South", 4),
        ("house catch_limit 1 for East", 4),
    ],
)
def test_a_caught_player_takes_no_more_than_their_limit_and_anything_may_follow(house, taken):
    state = judged(f"{house}; {THREE_PLAYS}; caught South; East plays 1")
    assert (state["hands"]["South"], state["discard"], state["fouls"]) == (7 + taken, 5 - taken, [])
    assert state["lowest"] == 1


def test_a_players_own_limit_is_kept_in_game_text():
    setup = read_game(HEADER + "house catch_limit 3 for east").setup
    assert read_game(write_game(setup)).setup.personal == {"East": {"catch_limit": 3}}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("house deal 3 for East", "whole table"),
        ("house catch_limit 3 for Zed", "Zed"),
        ("house catch_limit 3 for East; house catch_limit 4 for east", "repeats"),
        ("East swaps with East", "another player"),
    ],
)
def test_a_slip_of_the_pen_names_its_cause(lines, cause):
    with pytest.raises(InputError, match=cause):
        judged(lines)


@pytest.mark.parametrize(
    ("moves", "header", "turn"),
    [
        ("East steps out", HEADER, "South"),
        ("South steps out; East plays cockroach; North draws; North plays 4", HEADER, "East"),
        (
            "East plays cockroach; South steps out; North plays 4; South comes back; East draws",
            HEADER,
            "South",
        ),
        ("South steps out; East plays 10; North draws; East draws; North plays 1", HEADER, "East"),
        ("East swaps with North; East plays 4", HEADER, "North"),
        ("North reverses; North plays 4", HEADER, "South"),
        ("North is next; North plays 4", HEADER, "East"),
        ("Ann draws; Ann steps out; Bo draws; Bo discards lion; Cas draws; Cas discards lion", MBOGO, "Bo"),
        ("Ann draws; Cas is next; Cas draws; Cas discards lion", MBOGO, "Ann"),
        ("Cas steps out; Ann plays ant-4; Bo draws; Cas comes back; Bo plays 5; Cas plays 1", MOGEL, "Ann"),
    ],
)
def test_the_turn_follows_the_table_with_no_foul(moves, header, turn):
    state = judged(moves, header)
    assert (state["turn"], state["fouls"]) == (turn, [])


def test_who_steps_out_keeps_their_cards_and_is_back_with_their_next_move():
    state = judged("South steps out")
    assert (state["away"], state["hands"]["South"]) == (["South"], 8)
    assert "away" not in judged("South steps out; East plays 4; South plays 5")


@pytest.mark.parametrize(("header", "player"), [(HEADER, "East"), (MBOGO, "Bo"), (MOGEL, "Bo")])
@pytest.mark.parametrize("cards", [5, 11])
def test_a_count_is_set_up_or_down_and_nothing_has_vanished(header, player, cards):
    state = judged(f"{player} has {cards}", header)
    assert (state["hands"][player], state["vanished"][player], state["fouls"]) == (cards, 0, [])


def test_a_count_that_the_piles_cannot_give_changes_nothing():
    state = judged("East has 59")
    assert (state["hands"]["East"], state["fouls"][0]["rule"]) == (8, "no-such-card")


@pytest.mark.parametrize(
    ("counted", "discard", "top"), [(9, 9, "9"), (2, 2, "9"), (0, 0, None), (99, 39, "9")]
)
def test_the_discard_pile_can_be_counted_and_no_card_is_lost(counted, discard, top):
    state = judged(f"{THREE_PLAYS}; East counts pile {counted}")
    assert (state["discard"], state["draw"], state["top"], state["fouls"]) == (discard, 39 - discard, top, [])
