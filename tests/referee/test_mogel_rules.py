"""Each rule and ruling of the boxed game. Ann is the guard, so she starts, on a 3."""

import json
import random
from collections import Counter

import pytest

from referee.errors import InputError
from referee.game import Move, Setup
from referee.games import new_game
from referee.games.mogel.cards import DECK, kind
from referee.games.mogel.rules import Mogel
from referee.rules.game_text import read_game, write_game
from referee.rules.registry import stands_for
from web.commands.main import main

HEADER = "game mogel\nplayers Ann Bo Cas Dee\nguard Ann\nstarter 3\n"
# One card is left to draw.
SMALL = "game mogel\nplayers Ann Bo Cas\nstarter 3\ncard 3 12\ncard 4 12\ncard ant-4 1\ncard moth-2 1\n"


def after(moves, header=HEADER):
    return read_game(header + moves.replace("; ", "\n")).judge()


def fouls(moves, header=HEADER):
    return [f"{foul['player']} {foul['rule']}" for foul in after(moves, header)["fouls"]]


def hands(moves, header=HEADER):
    return list(after(moves, header)["hands"].values())


def fair(moves, *keys, header=HEADER):
    state = after(moves, header)
    assert state["fouls"] == []
    return [list(state[key].values()) if key == "hands" else state[key] for key in keys]


def test_the_deck_has_71_cards_and_each_action_card_once_in_each_number():
    kinds = Counter(kind(card) for card, count in DECK.items() for _ in range(count))
    assert kinds == {None: 43, "moth": 8, "spider": 5, "mosquito": 5, "cockroach": 5, "ant": 5}
    assert [DECK[f"mosquito-{number}"] for number in range(1, 6)] == [1] * 5
    assert [stands_for("mogel", it) for it in ("Spider 3", "moth-5", "2")] == ["spider-3", "moth-5", "2"]


@pytest.mark.parametrize(("players", "left"), [("A B C", 46), ("A B C D", 38), ("A B C D E", 30)])
def test_eight_cards_each_one_turned_up_and_the_guard_starts(players, left):
    state = after("", f"game mogel\nplayers {players}\nguard B\nstarter 3")
    assert ({*state["hands"].values()}, state["draw"], state["discard"], state["turn"]) == ({8}, left, 1, "B")


@pytest.mark.parametrize("starter", ["spider-3", "mosquito-3", "cockroach-3", "ant-3", "moth-3"])
def test_an_action_card_as_the_starter_is_only_its_number(starter):
    header = HEADER.replace("starter 3", f"starter {starter}")
    assert fair("Ann plays 4; Bo plays 5", "hands", header=header) == [[7, 7, 8, 8]]
    assert fouls("Ann plays 1", header) == ["Ann not-neighbour"]
    assert {it.split()[1] for it in fouls("Ann gives Bo; Bo loses; Cas races 3", header)} == {"no-action"}


def test_play_goes_clockwise_and_on_from_a_move_out_of_turn():
    assert fair("Ann plays 4; Bo draws; Cas plays 5; Dee plays 1", "turn") == ["Ann"]
    assert fouls("Cas plays 4; Dee draws; Bo draws") == ["Cas out-of-turn", "Bo out-of-turn"]


@pytest.mark.parametrize(("top", "fit"), [(1, {5, 2}), (2, {1, 3}), (3, {2, 4}), (4, {3, 5}), (5, {4, 1})])
def test_a_card_is_one_higher_or_lower_and_1_and_5_are_neighbours(top, fit):
    header = HEADER.replace("starter 3", f"starter {top}")
    for card in DECK:
        assert fouls(f"Ann plays {card}", header) == ([] if int(card[-1]) in fit else ["Ann not-neighbour"])


def test_a_foul_card_stays_and_drawing_ends_the_turn():
    assert fouls("Ann plays 1; Bo plays 2") == ["Ann not-neighbour"]
    assert fair("Ann draws", "hands", "turn", "draw") == [[9, 8, 8, 8], "Bo", 37]
    assert fouls("Ann passes") == ["Ann no-draw"]


def test_the_spiders_player_gives_a_card_to_anyone():
    assert fair("Ann plays spider-4; Ann gives Dee", "hands", "turn") == [[6, 8, 8, 9], "Bo"]


def test_after_an_ant_everyone_else_draws_in_any_order_and_those_are_not_turns():
    drawn = "Ann plays ant-4; Dee draws; Bo draws; Cas draws"
    assert fair(drawn, "hands", "turn", "owing") == [[7, 9, 9, 9], "Bo", []]
    assert fair("Ann plays ant-4; Bo draws; Bo draws; Dee draws", "turn", "owing") == ["Cas", ["Cas"]]
    assert fouls("Ann plays ant-4; Dee draws; Dee draws") == ["Dee out-of-turn"]


def test_playing_before_the_ants_card_is_a_foul_that_ends_the_debt():
    state = after("Ann plays ant-4; Bo plays 5")
    assert (state["owing"], fouls("Ann plays ant-4; Bo plays 5")) == (["Cas", "Dee"], ["Bo owes-card"])


def test_two_ants_are_two_cards():
    moves = "Ann plays ant-4; Bo draws; Bo plays ant-5; Dee draws; Dee draws"
    assert fair(moves, "hands", "turn", "owing") == [[7, 8, 8, 10], "Cas", ["Ann", "Cas"]]


def test_the_slowest_to_slap_gets_a_card_from_each_other_player():
    assert fair("Ann plays mosquito-2; Cas loses", "hands", "turn") == [[6, 7, 11, 7], "Bo"]
    assert hands("Dee leaves; Ann plays mosquito-2; Cas loses") == [6, 7, 10, 0]


@pytest.mark.parametrize("racer", ["Ann", "Bo", "Dee"])
def test_anyone_may_race_and_the_turn_stays(racer):
    moves = f"Ann plays cockroach-4; {racer} races 4"
    assert fair(moves, "top", "discard", "turn") == ["4", 3, "Bo"]
    assert after(moves)["hands"][racer] == (6 if racer == "Ann" else 7)


def test_a_race_is_for_the_same_number():
    moves = "Ann plays cockroach-4; Cas races 5"
    assert (fouls(moves), after(moves)["top"]) == (["Cas wrong-number"], "5")


@pytest.mark.parametrize(
    ("before", "move"),
    [
        ("Ann plays 4", "Ann gives Bo"),
        ("Ann plays 4", "Bo loses"),
        ("Ann plays 4", "Bo races 4"),
        ("Ann plays spider-4", "Bo gives Cas"),
        ("Ann plays spider-4", "Bo loses"),
        ("Ann plays mosquito-4", "Ann loses"),
        ("Ann plays spider-4; Ann gives Bo", "Ann gives Cas"),
        ("Ann plays mosquito-4; Bo loses", "Cas loses"),
        ("Ann plays cockroach-4; Bo races 4", "Cas races 4"),
        ("Ann plays spider-4; Bo draws", "Ann gives Cas"),
        ("Ann plays mosquito-4; Bo plays 5", "Cas loses"),
        ("Ann plays cockroach-4; Bo draws", "Cas races 4"),
        ("Ann plays cockroach-4; Bo races spider-4", "Bo gives Cas"),
        ("Ann plays cockroach-4; Bo races mosquito-4", "Cas loses"),
    ],
)
def test_an_action_comes_straight_after_its_card_once_or_changes_nothing(before, move):
    assert fouls(f"{before}; {move}") == [f"{move.split()[0]} no-action"]
    assert after(f"{before}; {move}") | {"fouls": []} == after(before)


def test_a_raced_ant_has_no_action_and_a_gift_left_out_books_nothing():
    assert fair("Ann plays cockroach-4; Cas races ant-4; Bo plays 5", "owing") == [[]]
    assert fair("Ann plays spider-4; Bo plays mosquito-5; Cas draws", "hands") == [[7, 7, 9, 8]]


def test_a_catch_does_not_come_between_a_card_and_its_action():
    assert fair("Ann plays spider-4; caught Bo; Ann gives Cas", "hands") == [[5, 9, 9, 8]]


def test_only_the_guard_plays_a_moth_and_by_its_number():
    assert fouls("Ann plays moth-4; Bo plays moth-5") == ["Bo moth-played"]
    assert fouls("Ann plays moth-5") == ["Ann not-neighbour"]
    assert fouls("Ann plays cockroach-4; Ann races moth-4") == []
    assert fouls("Ann plays cockroach-4; Bo races moth-4") == ["Bo moth-played"]
    assert fouls("caught Bo; Ann plays moth-4; Bo plays moth-5") == ["Ann moth-played"]


def test_everyone_but_the_guard_may_cheat():
    assert fair("Bo shows 6", "hands", "vanished") == [[8, 6, 8, 8], {"Ann": 0, "Bo": 2, "Cas": 0, "Dee": 0}]
    assert (fouls("caught Ann"), hands("caught Ann")) == (["Ann guard-caught"], [8] * 4)
    assert (fouls("Bo shows 9"), hands("Bo shows 9")) == (["Bo wrong-count"], [8] * 4)


def test_a_cheat_gets_a_card_from_the_guard_and_becomes_the_guard():
    moves = "Ann plays 4; caught Cas"
    assert fair(moves, "hands", "guard", "turn", "discard") == [[6, 8, 9, 8], "Cas", "Bo", 2]


def test_a_wrong_accusation_books_the_guards_draw():
    assert fair("cleared Cas", "hands", "draw", "turn") == [[9, 8, 8, 8], 37, "Ann"]


def test_a_guard_who_does_not_play_stays_guard_and_the_cheat_draws():
    header = HEADER.replace("guard Ann", "guard Mum")
    moves = "caught Cas; cleared Bo"
    assert fair(moves, "hands", "guard", "turn", header=header) == [[8, 8, 9, 8], "Mum", "Ann"]


@pytest.mark.parametrize("card", ["4", "spider-4", "mosquito-4", "cockroach-4", "ant-4"])
def test_a_last_card_wins_at_once_without_its_action(card):
    moves = f"Ann shows 1; Ann plays {card}"
    assert fair(moves, "winner", "turn", "owing", "action") == ["Ann", None, [], None]
    assert fouls(f"{moves}; Bo loses") == ["Bo game-over"]


@pytest.mark.parametrize(
    ("moves", "winner"),
    [
        ("Ann shows 2; Ann plays spider-4; Ann gives Bo", "Ann"),
        ("Dee shows 1; Ann plays cockroach-4; Dee races 4", "Dee"),
        ("Ann shows 1; caught Bo", "Ann"),
        ("Ann shows 2; Dee shows 1; Ann plays 4; Bo plays mosquito-5; Cas loses", "Dee"),
        ("Ann shows 2; Bo shows 2; Dee shows 1; Ann plays 4; Bo plays mosquito-5; Cas loses", "Bo"),
        ("Cas shows 0", "Cas"),
    ],
)
def test_a_hand_emptied_otherwise_wins_the_first_clockwise_from_the_cards_player(moves, winner):
    assert fair(moves, "winner", "points") == [winner, {winner: 0}]


def test_cards_left_cost_1_5_or_10_and_count_as_shown():
    state = after("Bo shows 0; Ann holds 3 1 2; Dee holds 8 0 0")
    assert (state["points"], state["fouls"]) == ({"Ann": 28, "Bo": 0, "Dee": 8}, [])
    assert (state["hands"]["Ann"], state["vanished"]["Ann"], state["winner"]) == (6, 2, "Bo")
    assert after("Bo shows 0; Ann holds 0 0 0")["winner"] == "Bo"
    assert after("Bo shows 0; Ann holds 3 1 2; undo")["points"] == {"Bo": 0}


def test_holding_more_than_the_count_is_flagged_and_still_costs():
    moves = "Bo shows 0; Ann holds 9 0 1"
    assert (fouls(moves), hands(moves)[0], after(moves)["points"]["Ann"]) == (["Ann wrong-count"], 8, 19)


def test_holds_during_the_round_only_shows():
    assert fair("Ann holds 3 1 2", "hands", "points") == [[6, 8, 8, 8], {}]


def test_the_command_prints_the_points(tmp_path, capsys):
    (tmp_path / "round.txt").write_text(HEADER + "Bo shows 0\nAnn holds 3 1 2\n")
    assert main(["referee", str(tmp_path / "round.txt"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["points"] == {"Ann": 28, "Bo": 0}


def test_extra_card_is_called_on_plain_cards_and_moths_only_by_a_taught_deck():
    def rules(moves, header):
        return {it.split()[1] for it in fouls(moves, header)}

    assert "extra-card" in rules("Ann plays spider-4; Bo plays 3; Cas plays spider-4", HEADER)
    assert "extra-card" not in rules("Ann plays 3; " * 7 + "Bo plays 3; " * 7, HEADER)
    assert "extra-card" not in rules("Ann plays moth-2; " * 4, HEADER)
    assert "extra-card" in rules("Ann plays moth-2; " * 2, SMALL)


def test_an_empty_draw_pile_is_remade_and_with_nothing_to_draw_a_debt_is_forgiven():
    moves = "Ann plays 4; Bo draws; Cas draws"
    assert fair(moves, "hands", "discard", "draw", header=SMALL) == [[7, 9, 9], 1, 0]
    moves = "Ann draws; Bo plays ant-4; Ann draws; Cas plays 3"
    assert fair(moves, "hands", "owing", header=SMALL) == [[10, 7, 7], []]


def test_the_winner_guards_the_next_round():
    record = read_game(HEADER + "Cas shows 0")
    following = new_game(Mogel.rematch(record.play()[0], record.setup))
    assert (following.guard, following.turn, following.players) == ("Cas", "Cas", record.setup.players)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("Ann gives Ann", "another player"),
        ("Ann gives Zed", "Zed"),
        ("Ann holds 3 1", "PLAYER holds PLAIN ACTION MOTHS"),
        ("Ann holds 3 one 2", "A count of cards"),
        ("Ann plays spider", "spider"),
        ("card 7 40", "number from 1 to 5"),
        ("card 3 32", "cannot give 4 players 8 cards"),
    ],
)
def test_a_line_that_means_nothing_is_named(line, says):
    with pytest.raises(InputError, match=f"line 5: .*{says}"):
        after(line)


def test_random_rounds_with_every_action_keep_all_cards_and_read_back():
    rng, verbs = random.Random(0), set()
    for _ in range(40):
        game, moves = new_game(Setup("mogel", tuple("ABCDE"[: rng.randint(3, 5)]), starter="1")), []
        while not game.has_ended and len(moves) < 150:
            debts = [Move(player, "draws") for player in game.players if game.owes(player)]
            moves.append(rng.choice(game.reactions() or debts or game.legal_moves()))
            assert game.push(moves[-1]) == [] and game.card_total() == 71
            assert game.has_ended == (0 in game.hands.values())
        verbs |= {move.verb for move in moves}
        assert read_game(write_game(game.setup, moves)).play()[0].state() == game.state()
    assert verbs == {"plays", "draws", "gives", "loses", "races"}
