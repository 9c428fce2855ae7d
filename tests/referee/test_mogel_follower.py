"""The camera follows the boxed game. Ann is the guard, and starts on a 3."""

import pytest

from models.lab.evaluation.mogel_games import noisy
from referee.following.umpire import Umpire
from referee.game import Move
from referee.match import guarding, questions
from referee.observations import CardDrawn, CardLanded, HandDown, PileSeen, Reading, Visit
from tests.support.games import cheat, started_match

HEADER = "game mogel\nplayers Ann Bo Cas Dee\nguard Ann\nstarter 3\n"


class Players:
    def __init__(self):
        self.umpire, self.t = Umpire(started_match(header=HEADER)), 10.0
        self.match = self.umpire.match

    def wait(self, seconds):
        self.t += seconds
        self.umpire.tick(self.t)

    def see(self, kind, *values, after=1.0, **more):
        self.wait(after)
        watched = {} if kind is Visit else {"pile_stirred": 0}
        self.umpire.observe(kind(self.t, *values, **watched | more))

    def lays(self, seat, card, *maybe, **more):
        self.see(PileSeen, Reading(card, maybe), seat, brought=True, **more)

    def touches(self, seat, card, **more):
        self.see(PileSeen, Reading(card), seat, came_empty=True, **more)

    def draws(self, *seats, **more):
        for seat in seats:
            self.see(CardDrawn, seat, True, after=0.5, **more)

    @property
    def moves(self):
        return "; ".join(self.match.text().split("starter 3\n")[1].splitlines())

    @property
    def alerts(self):
        return [(alert.kind, *alert.rules) for alert in self.match.now.alerts]

    def choose(self, choice):
        questions.choose(self.match, self.match.now.alerts[0].id, choice)


@pytest.fixture
def table():
    return Players()


def test_a_wrong_number_and_a_moth_are_fouls(table):
    table.lays("Ann", "1")
    table.lays("Bo", "moth-2")
    assert table.alerts == [("foul", "not-neighbour"), ("foul", "moth-played")]


def test_the_ants_draws_come_in_any_order_even_before_it_is_read(table):
    table.draws("Dee")
    table.lays("Ann", "ant-4")
    table.draws("Bo", "Cas")
    table.lays("Bo", "5")
    assert (table.moves, table.alerts) == ("Ann plays ant-4; Dee draws; Bo draws; Cas draws; Bo plays 5", [])


def test_a_draw_lost_in_the_crowd_is_filled_in_and_a_late_one_counts_once(table):
    table.lays("Ann", "ant-4")
    table.draws("Cas")
    table.lays("Bo", "5")
    table.draws("Dee")
    table.wait(5)
    assert (table.moves, table.alerts) == ("Ann plays ant-4; Bo draws; Cas draws; Bo plays 5; Dee draws", [])


def test_with_no_hand_at_the_draw_pile_a_play_after_an_ant_is_a_foul(table):
    table.lays("Ann", "ant-4")
    table.lays("Bo", "5", stock_stirred=0)
    assert table.alerts == [("foul", "owes-card")]


def test_an_unread_card_that_everyone_draws_for_is_an_ant(table):
    table.lays("Ann", None)
    table.draws("Bo", "Dee", "Cas")
    table.wait(3)
    table.lays("Bo", "5")
    assert (table.moves, table.alerts) == ("Ann plays ant-4; Bo draws; Dee draws; Cas draws; Bo plays 5", [])


def test_a_draw_out_of_turn_is_still_called(table):
    table.draws("Cas", "Dee", "Ann", stock_stirred=0)
    assert table.alerts == [("foul", "out-of-turn")]


def test_an_arm_that_could_be_the_next_players_still_pays_its_own_debt(table):
    table.lays("Ann", "ant-4")
    table.draws("Dee", "Bo")
    table.draws("Cas", or_seats=("Bo",))
    table.wait(3)
    table.draws("Bo")
    assert (table.moves, table.alerts) == ("Ann plays ant-4; Dee draws; Bo draws; Cas draws; Bo draws", [])


def test_a_number_that_is_glimpsed_in_a_race_is_no_foul(table):
    table.lays("Ann", "cockroach-4")
    table.lays("Cas", "2", glimpsed=True)
    table.lays("Dee", "4", after=0)
    assert (table.moves, table.alerts) == ("Ann plays cockroach-4; Cas races 4", [])


def test_only_the_first_card_of_a_race_stays(table):
    table.lays("Ann", "cockroach-4")
    table.lays("Dee", "4")
    table.lays("Bo", "spider-4")
    table.touches("Bo", "4", uncovered=True)
    table.lays("Bo", "5")
    assert (table.moves, table.alerts) == ("Ann plays cockroach-4; Dee races 4; Bo plays 5", [])


@pytest.mark.parametrize(
    ("seat", "card", "move", "alerts"),
    [
        ("Bo", "5", "Bo plays 5", []),
        ("Bo", "4", "Bo races 4", []),
        ("Cas", "1", "Cas races 1", [("foul", "wrong-number")]),
    ],
)
def test_the_number_tells_a_race_from_a_turn(table, seat, card, move, alerts):
    table.lays("Ann", "cockroach-4")
    table.lays(seat, card)
    assert (table.moves, table.alerts) == (f"Ann plays cockroach-4; {move}", alerts)


def test_a_slap_is_no_play_and_no_draw_and_the_guess_can_be_changed(table):
    table.touches("Dee", "mosquito-4")
    table.see(PileSeen, Reading("mosquito-4"), "Bo", brought=True, same_face=True, after=0.3)
    table.touches("Cas", None)
    table.see(CardDrawn, "Bo", False, after=0.3)
    for giver in ("Ann", "Bo", "Dee"):
        table.see(Visit, giver, "Cas")
    table.wait(3)
    assert (table.moves, table.alerts) == ("Ann plays mosquito-4; Cas loses", [])
    table.match.correct(table.match.now.steps[-1].id, Move("Dee", "loses"))
    assert (table.moves, table.alerts) == ("Ann plays mosquito-4; Dee loses", [])


def test_hands_that_pass_the_pile_or_a_seat_after_a_slap_mislead_nobody(table):
    table.lays("Ann", "mosquito-4")
    table.see(Visit, "Cas", "Bo", after=0.5)
    table.see(PileSeen, Reading("mosquito-1"), "Dee")
    for seat, host in [("Ann", "Bo"), ("Dee", "Bo"), ("Ann", "Cas"), ("Bo", "Cas")]:
        table.see(Visit, seat, host)
    table.lays("Dee", None, after=3)
    assert (table.moves, table.alerts) == ("Ann plays mosquito-4; Cas loses", [])


def test_play_that_goes_on_after_a_guess_emptied_a_hand_mends_the_guess(table):
    table.umpire.tap(Move("Dee", "shows", count=1), table.t)
    table.lays("Ann", "mosquito-4")
    table.see(Visit, "Bo", "Cas", after=3)
    table.wait(3)
    assert table.match.now.game.winner == "Dee"
    table.lays("Bo", "5")
    assert table.moves == "Dee shows 1; Ann plays mosquito-4; Dee loses; Bo plays 5"


def test_two_draws_out_of_turn_are_both_called(table):
    table.draws("Bo", "Cas", "Ann", "Bo", "Cas", stock_stirred=0)
    assert table.alerts == [("foul", "out-of-turn")] * 2


def test_a_gift_is_guessed_even_as_play_goes_on_and_can_be_removed_for_good(table):
    table.lays("Ann", "spider-4")
    table.see(Visit, "Ann", "Bo")
    table.see(Visit, "Ann", "Cas", after=0.3)
    table.lays("Bo", "5")
    table.wait(3)
    assert table.moves == "Ann plays spider-4; Ann gives Cas; Bo plays 5"
    table.match.remove(table.match.now.steps[1].id)
    table.wait(5)
    assert (table.moves, table.alerts) == ("Ann plays spider-4; Bo plays 5", [])


def test_a_given_card_is_no_cheat_but_a_later_one_is(table):
    table.lays("Ann", "4")
    table.lays("Bo", "spider-5")
    table.see(Visit, "Bo", "Dee")
    assert table.umpire.observe(cheat(table.t + 1, "Bo")) == []
    assert [it["event"] for it in table.umpire.observe(cheat(table.t + 5, "Bo"))] == ["suspicion"]


@pytest.mark.parametrize(
    ("card", "seat", "also", "alerts"),
    [
        pytest.param("spider-4", "Bo", [], False, id="the giver"),
        pytest.param("spider-4", "Cas", [], True, id="another, during a gift"),
        pytest.param("spider-4", "Bo", [HandDown(12.5, "Bo")], True, id="the giver, toward the floor"),
        pytest.param("mosquito-4", "Cas", [], False, id="after a slap"),
        pytest.param("mosquito-4", "Cas", [HandDown(12.5, "Cas")], True, id="toward the floor after a slap"),
        pytest.param(
            "mosquito-4", "Cas", [HandDown(12.5, "Cas"), Visit(13, "Cas", "Dee")], False, id="a raised hand"
        ),
        pytest.param(
            "mosquito-4",
            "Cas",
            [Visit(13, "Cas", "Dee"), CardLanded(13.6, 13.2, ("Cas",))],
            True,
            id="it fell",
        ),
    ],
)
def test_an_action_card_blinds_the_camera_to_nobody(table, card, seat, also, alerts):
    table.umpire.tap(Move("Ann", "draws"), table.t)
    table.umpire.tap(Move("Bo", "plays", card), table.t)
    table.wait(1)
    said = [it for seen in (*also, cheat(14, seat)) for it in table.umpire.observe(seen)]
    assert [it["player"] for it in said if it["event"] == "suspicion"] == [seat] * alerts


def test_if_play_goes_on_without_a_gift_the_page_asks_once(table):
    for move in (Move("Ann", "plays", "spider-4"), Move("Bo", "draws")):
        assert table.alerts == []
        table.umpire.tap(move, table.t)
        table.wait(1)
    assert table.match.now.alerts[0].says == "Did Ann give a card? To whom?"
    table.choose(1)
    Umpire(table.match).tick(99)
    assert (table.moves, table.alerts) == ("Ann plays spider-4; Ann gives Cas; Bo draws", [])


def test_a_tapped_gift_is_not_asked_about(table):
    table.lays("Ann", "spider-4")
    table.see(Visit, "Ann", "Dee")
    table.umpire.tap(Move("Ann", "gives", owner="Dee"), table.t)
    table.lays("Bo", "5", after=6)
    table.wait(6)
    assert (table.moves, table.alerts) == ("Ann plays spider-4; Ann gives Dee; Bo plays 5", [])


def test_the_cards_of_a_verdict_are_no_move_and_no_cheat(table):
    guarding.accuse(table.match, "Bo", table.t)
    guarding.answer(table.match, table.match.now.alerts[0].id, "innocent")
    table.draws("Ann", "Ann")
    table.match.catch("Cas")
    table.umpire.observe(cheat(table.t + 2, "Ann"))
    assert (table.moves, table.alerts) == ("cleared Bo; Ann draws; caught Cas", [])


def test_a_guessed_number_is_mended_by_the_next_card(table):
    table.lays("Ann", None, "1", "2", "4")
    assert table.moves == "Ann plays 2"
    table.lays("Bo", "5")
    assert (table.moves, table.alerts) == ("Ann plays 4; Bo plays 5", [])


def test_a_skipped_player_and_a_skipped_number_are_a_missed_play(table):
    table.lays("Bo", "5", pile_stirred=9)
    assert (table.moves, table.alerts) == ("Ann plays ?; Bo plays 5", [])


def test_a_mistaken_arm_is_mended_when_play_goes_on(table):
    table.lays("Dee", "4", stock_stirred=0)
    assert table.alerts == []
    table.lays("Bo", "5", stock_stirred=0)
    assert (table.moves, table.alerts) == ("Ann plays 4; Bo plays 5", [])


def test_whole_rounds_are_followed_without_a_fault_from_perfect_observations():
    count = noisy(range(1, 7), share=0)
    for what in ("moves", "gifts and slaps", "fouls"):
        assert (count[f"{what} found"], count[f"{what} false"]) == (count[what], 0) and count[what]


def test_one_spoilt_observation_in_twenty_costs_few_moves_and_fouls():
    count = noisy(range(2000, 2012), share=0.05)
    assert count["moves found"] >= 0.96 * count["moves"] and count["fouls false"] <= 1
