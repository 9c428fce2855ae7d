"""The whole game by camera, and counts with their doubt. East starts, on a 3."""

import random
from dataclasses import replace

import pytest

from referee.following.umpire import Umpire
from referee.game import Move
from referee.match.log import Log
from referee.match.match import Match
from referee.observations import CardDrawn, PileSeen, Reading, SeatsEmpty, Unobserved
from referee.rules.game_text import read_game
from tests.referee.test_umpire import follow, fouls, laid, moves
from tests.support.games import HEADER, cheat, started_match
from web.pipeline import video_umpire

FOUR = HEADER.replace("South", "South West")


@pytest.fixture
def umpire():
    return Umpire(started_match())


def drawn(t, seat):
    return CardDrawn(t, seat, True, stock_stirred=0, pile_stirred=0)


def test_a_tossed_card_of_the_same_name_is_a_play_and_a_tidied_pile_is_none(umpire):
    tossed = PileSeen(1, Reading("3"), "East", same_face=True, another=True, tossed=True)
    follow(umpire, tossed, laid(3, "South", "3", same_face=True, another=False))
    assert (moves(umpire), fouls(umpire)) == (["East plays 3"], [])


def test_a_card_that_is_held_over_the_pile_and_taken_back_is_no_play(umpire):
    back = PileSeen(2, Reading("3"), another=False, uncovered=True)
    follow(umpire, laid(1, "East", "spider"), back, laid(4, "East", "7"))
    assert (moves(umpire), fouls(umpire)) == (["East plays 7"], [])


def test_a_guess_is_taken_back_in_silence_and_undo_passes_over_it(umpire):
    umpire.observe(laid(1, "East", "4"))
    umpire.observe(laid(3, "South", "4", same_face=True))
    assert len(moves(umpire)) == 2
    follow(umpire, laid(5, "South", "6"), laid(7, "North", "7"))
    assert (moves(umpire), fouls(umpire)) == (["East plays 4", "South plays 6", "North plays 7"], [])
    for left in (2, 1, 0):
        umpire.match.undo_deed(umpire.match.now.undoing.to_undo.id)
        assert len(moves(umpire)) == left


def test_a_catch_that_nobody_told_is_seen_by_the_pile_that_is_picked_up(umpire):
    gone = PileSeen(3, None, "South", came_empty=True, bare=True)
    follow(umpire, laid(1, "East", "9"), gone, laid(8, "South", "1"))
    game = umpire.match.now.game
    assert (moves(umpire), fouls(umpire)) == (["East plays 9", "caught South", "South plays 1"], [])
    assert (game.guard, game.holds("South")) == ("South", 9)


def test_a_pile_that_is_covered_or_lifted_and_put_back_is_no_catch(umpire):
    gone = PileSeen(3, None, "South", came_empty=True, bare=True)
    follow(umpire, laid(1, "East", "9"), gone, PileSeen(6, Reading("9"), "South"), laid(8, "South", "10"))
    assert moves(umpire) == ["East plays 9", "South plays 10"]


def test_after_a_catch_with_a_limit_the_card_that_shows_again_is_no_play():
    umpire = Umpire(started_match(header=HEADER + "house catch_limit 1\n"))
    follow(umpire, laid(1, "East", "8"), laid(3, "South", "9"))
    umpire.match.catch("East")
    follow(umpire, PileSeen(8, Reading("8"), "East", uncovered=True), laid(10, "North", "1"))
    assert (moves(umpire)[-2:], fouls(umpire)) == (["caught East", "North plays 1"], [])


@pytest.mark.parametrize("order", ["West North East South", "South East North West"])
def test_a_video_may_begin_in_the_middle_of_a_game(order):
    umpire = video_umpire(read_game(FOUR).setup)
    plays = [laid(3 * at + 2, seat, str(4 + at)) for at, seat in enumerate(order.split())]
    said = follow(umpire, PileSeen(0.1, Reading("3")), *plays)
    assert [(it["event"], it["player"]) for it in said[1:]] == [("play", seat) for seat in order.split()]


def test_an_empty_seat_is_skipped_with_no_foul_and_stepping_out_is_offered(umpire):
    follow(
        umpire, SeatsEmpty(1, ("South",)), laid(2, "East", "4"), laid(4, "North", "5"), laid(6, "East", "6")
    )
    assert umpire.absent == []
    umpire.tick(20)
    assert (fouls(umpire), umpire.match.now.game.holds("South"), umpire.absent) == ([], 8, ["South"])
    umpire.tap(Move("South", "steps out"), 7)
    assert umpire.absent == []


def test_two_players_who_changed_seats_are_followed_and_watched_there(umpire):
    umpire.tap(Move("East", "swaps with", owner="South"), 0)
    said = follow(
        umpire, laid(1, "South", "4"), laid(3, "North", "5"), laid(5, "East", "6"), cheat(9, "East")
    )
    assert moves(umpire)[1:] == ["East plays 4", "North plays 5", "South plays 6"]
    assert [it["player"] for it in said if it["event"] in ("foul", "suspicion")] == ["South"]


def test_with_the_cameras_fouls_off_its_alerts_still_come(umpire):
    umpire.match.set_help(replace(umpire.match.now.help, camera_fouls=False))
    said = follow(umpire, laid(1, "East", "1"), cheat(4, "South"))
    assert [it.kind for it in umpire.match.now.alerts] == ["suspicion"]
    assert sorted(it["event"] for it in said) == ["play", "suspicion"]


@pytest.mark.parametrize(("shown", "vanished"), [(9, 0), (8, 0), (7, 0), (6, 1)])
def test_a_count_that_the_cameras_doubt_explains_is_no_vanished_card_and_no_foul(umpire, shown, vanished):
    follow(umpire, Unobserved(2, since=0.5), laid(3, "South", "4"), laid(5, "North", "5"))
    assert [umpire.count_range(it) for it in ("East", "North")] == [(7, 9), (7, 7)]
    umpire.tap(Move("East", "shows", count=shown), 6)
    state = umpire.match.now.game.state()
    assert (state["hands"]["East"], state["vanished"]["East"], fouls(umpire)) == (shown, vanished, [])


def test_play_that_goes_on_after_a_win_by_a_wrong_count_is_followed():
    umpire = Umpire(started_match(header=HEADER.replace("deal 8", "deal 1")))
    follow(
        umpire,
        laid(1, "East", "4"),
        drawn(3, "South"),
        drawn(5, "North"),
        drawn(7, "East"),
        drawn(9, "South"),
    )
    assert (umpire.match.now.game.turn, fouls(umpire)) == ("North", [])


def test_the_deal_has_ended_once_a_starter_is_turned_up_and_left_alone():
    umpire = Umpire(Match.begin(Log(), read_game(HEADER).setup, ""))
    for seen in (PileSeen(0, Reading("9")), PileSeen(5, None), drawn(9, "North")):
        umpire.observe(seen)
        assert not umpire.sees_deal_end(seen.t + 4)
    umpire.observe(laid(20, "North", "7"))
    assert [umpire.sees_deal_end(t) for t in (21, 24)] == [False, True]


def foul_in(rng, game):
    """Of each kind that the piles can show."""
    player = rng.choice([game.turn, game.turn, *game.players])
    move = Move(player, "plays", rng.choice(list(game.counts)))
    rules = [foul.rule for foul in game.copy().push(move)]
    return move if len(rules) == 1 and rules != ["extra-card"] else None


def test_true_fouls_of_every_kind_are_called_within_two_turns_and_nothing_else_is():
    true, called = [], []
    for seed in range(12):
        rng, umpire = random.Random(seed), Umpire(started_match(header=FOUR))
        game, due = umpire.match.now.game.copy(), {}
        for turn in range(1, 26):
            if game.has_ended:
                break
            move = (turn % 8 == 2 and foul_in(rng, game)) or rng.choice(game.legal_moves())
            top, t = game.top, 3 * turn
            due[turn + 2] = [(it.player, it.rule) for it in game.push(move)]
            twin = {"same_face": move.card == top, "another": True}
            umpire.observe(laid(t, move.player, move.card, **twin) if move.card else drawn(t, move.player))
            true += due.get(turn, [])
            called += [it for it in due.get(turn, []) if it in fouls(umpire)]
            assert set(fouls(umpire)) <= {it for made in due.values() for it in made}
    assert {rule for _, rule in called} >= {"out-of-turn", "too-low", "moth-played"}
    assert len(called) >= 0.9 * len(true) > 10


def test_the_draws_for_a_wrong_accusation_are_booked_once():
    umpire = Umpire(started_match(header=HEADER + "house false_accusation 2\n"))
    umpire.match.enter(Move("East", "cleared"))
    follow(umpire, drawn(2, "North"), drawn(4, "North"), drawn(6, "East"))
    assert (moves(umpire)[-2:], umpire.match.now.game.holds("North")) == (["cleared East", "East draws"], 10)
