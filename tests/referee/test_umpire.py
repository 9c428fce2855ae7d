"""Observations and taps become moves, alerts and a log. East starts, on a 3."""

import sqlite3
from pathlib import Path

import pytest

from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.game import Move
from referee.match import counting, guarding
from referee.match.log import Log
from referee.match.match import Match
from referee.observations import CardDrawn, PileSeen, Reading, Unobserved
from referee.rules.game_text import read_game
from tests.support.games import HEADER, cheat, started_match


@pytest.fixture
def umpire():
    return Umpire(started_match())


def laid(t, seat, face, **more):
    """With both piles in plain view since the last move, unless `more` says otherwise."""
    return PileSeen(t, Reading(face), seat, brought=True, **{"stock_stirred": 0, "pile_stirred": 0} | more)


def follow(umpire, *seen):
    """What `review` prints of these observations."""
    return [event for it in seen for event in umpire.observe(it)] + umpire.finish(seen[-1].t)


def fouls(umpire):
    return [(alert.player, *alert.rules) for alert in umpire.match.now.alerts]


def moves(umpire):
    return umpire.match.text().splitlines()[6:]


def answer(umpire, verdict):
    guarding.answer(umpire.match, umpire.match.now.alerts[0].id, verdict)


def test_nothing_is_judged_while_dealing_and_start_reads_the_starter():
    umpire = Umpire(Match.begin(Log(), read_game(HEADER).setup, ""))
    for seen in (CardDrawn(1, "East", True), cheat(2, "East"), laid(3, "North", "7")):
        assert umpire.observe(seen) == []
    umpire.match.start(umpire.starter)
    assert (umpire.match.now.game.top, umpire.match.now.steps, umpire.match.now.alerts) == ("7", [], [])


def test_a_low_card_is_called_at_once(umpire):
    umpire.observe(laid(1, "East", "2"))
    assert fouls(umpire) == [("East", "too-low")]


def test_a_play_out_of_turn_is_called_once_the_next_move_bears_the_arm_out(umpire):
    umpire.observe(laid(1, "South", "4"))
    assert fouls(umpire) == []
    events = follow(umpire, laid(3, "North", "5"))
    assert [it.get("rule", it["event"]) for it in events] == ["play", "out-of-turn", "play"]
    assert (fouls(umpire), events[1]["t"]) == ([("South", "out-of-turn")], 1)


def test_the_rules_settle_an_unclear_sight_and_the_guess_is_marked(umpire):
    (event,) = follow(umpire, PileSeen(1, Reading(None, ("2", "5")), None, brought=True))
    assert (event["player"], event["card"], event["guessed"]) == ("East", "5", True)


def test_play_goes_on_after_an_unread_card_and_its_name_can_show_a_foul(umpire):
    umpire.observe(laid(1, "East", None))
    umpire.observe(laid(3, "South", "4"))
    assert umpire.match.now.alerts == []
    umpire.match.correct(umpire.match.now.steps[0].id, Move("East", "plays", "9"))
    assert [(alert.player, alert.rules) for alert in umpire.match.now.alerts] == [("South", ("too-low",))]


def test_a_play_whose_hand_was_missed_is_caught_up_with(umpire):
    umpire.observe(PileSeen(1, Reading("8")))
    assert (moves(umpire), umpire.match.now.steps[0].guessed) == (["East plays 8"], True)


def test_a_pushed_pile_is_no_move_but_a_twin_is(umpire):
    umpire.observe(PileSeen(1, Reading("3"), "North", same_face=True))
    umpire.observe(laid(3, "East", "3", same_face=True))
    assert moves(umpire) == ["East plays 3"]


def test_a_player_who_seems_to_lay_a_twin_on_their_own_card_has_only_pushed_it(umpire):
    umpire.observe(laid(1, "East", "4"))
    umpire.observe(laid(3, "East", "4", same_face=True))
    assert (moves(umpire), umpire.match.now.alerts) == (["East plays 4"], [])
    follow(umpire, laid(8, "East", "5"), laid(10, "South", "6"))
    assert umpire.match.now.alerts[0].rules == ("out-of-turn",)


def test_a_reshuffle_is_no_move():
    umpire = Umpire(started_match(header=HEADER.replace("deal 8", "deal all")))
    for player, verb, card in (("East", "draws", None), ("South", "draws", None), ("North", "plays", "7")):
        umpire.match.enter(Move(player, verb, card))
    for seen in (PileSeen(1, Reading("3"), "East"), PileSeen(2, None, "East"), laid(3, "East", "7")):
        umpire.observe(seen)
    assert len(moves(umpire)) == 3


def test_a_hand_at_the_draw_pile_with_no_card_seen_counts_only_in_turn(umpire):
    umpire.observe(CardDrawn(1, "South", card_seen=False))
    umpire.observe(CardDrawn(2, "East", card_seen=False))
    assert moves(umpire) == ["East draws"]


def test_a_move_both_tapped_and_seen_counts_once_and_the_tap_wins(umpire):
    umpire.tap(Move("East", "plays", "6"), 1)
    umpire.observe(laid(2, "East", "9"))
    umpire.observe(laid(4, "South", "9"))
    umpire.tap(Move("South", "plays", "8"), 5)
    umpire.observe(CardDrawn(6, "North", True))
    umpire.tap(Move("North", "draws"), 7)
    assert moves(umpire) == ["East plays 6", "South plays 8", "North draws"]


def test_after_a_blind_spell_the_turn_follows_the_table_and_nobody_is_blamed(umpire):
    events = follow(
        umpire,
        Unobserved(5, since=1),
        PileSeen(5.1, Reading("4")),
        laid(7, "North", "5"),
        laid(9, "East", "6"),
    )
    assert [(it["event"], it["guessed"]) for it in events[:2]] in (
        [("play", True), ("draw", True)],
        [("draw", True), ("play", True)],
    )
    assert (moves(umpire)[-2:], umpire.match.now.alerts) == (["North plays 5", "East plays 6"], [])


@pytest.mark.parametrize(("stirred", "said"), [(3.5, ["draw", "play"]), (1.2, ["play", "foul"])])
def test_one_draw_is_filled_in_if_something_moved_at_the_draw_pile(umpire, stirred, said):
    events = follow(
        umpire, laid(1, "East", "4"), laid(6, "North", "5", stock_stirred=stirred), laid(8, "East", "6")
    )
    assert [it["event"] for it in events] == ["play", *said, "play"]


def test_a_twin_that_landed_unseen_is_filled_in_once_the_next_player_moves(umpire):
    umpire.observe(laid(1, "East", "4"))
    umpire.observe(PileSeen(4, Reading("4"), same_face=True))
    assert len(moves(umpire)) == 1
    umpire.observe(CardDrawn(6, "North", True, stock_stirred=0, pile_stirred=0))
    assert (moves(umpire)[1:], umpire.match.now.alerts) == (["South plays 4", "North draws"], [])


@pytest.mark.parametrize(
    ("then", "card"),
    [
        ([laid(5, "West", "7")], "ant"),
        ([laid(5, "North", "7")], "spider"),
        ([CardDrawn(5, "South", True, stock_stirred=0), laid(8, "South", "7")], "cockroach"),
    ],
)
def test_an_unread_card_is_named_by_what_it_does_to_the_turn(then, card):
    umpire = Umpire(started_match(header=HEADER.replace("South", "South West")))
    for seen in (laid(1, "East", None), *then):
        umpire.observe(seen)
    assert (umpire.match.now.steps[0].move.card, umpire.match.now.alerts) == (card, [])


def test_an_unread_card_is_asked_about_only_if_it_still_lies_on_top_two_turns_later(umpire):
    for seen in (laid(1, "East", None), CardDrawn(3, "South", True)):
        umpire.observe(seen)
        assert umpire.match.now.alerts == []
    umpire.observe(CardDrawn(5, "North", True))
    assert [it.says for it in umpire.match.now.alerts] == ["Which card did East play?"]
    umpire.observe(laid(7, "East", "7"))
    assert umpire.match.now.alerts == []


@pytest.mark.parametrize(("third", "card"), [("East", "ant"), ("South", "spider")])
def test_with_three_players_the_second_move_after_an_unread_card_names_it(umpire, third, card):
    seen = laid(1, "East", None), laid(3, "North", "5"), laid(5, third, "6")
    assert [event["event"] for event in follow(umpire, *seen)] == ["play"] * 3
    assert (moves(umpire)[0], umpire.match.now.alerts) == (f"East plays {card}", [])


def test_a_foul_that_no_card_would_explain_is_called_after_an_unread_one(umpire):
    follow(
        umpire,
        laid(1, "East", None, another=True),
        laid(3, "East", "5", another=True),
        laid(5, "South", "6"),
        laid(7, "North", "7"),
    )
    assert fouls(umpire) == [("East", "out-of-turn")]


@pytest.mark.parametrize(
    ("seen", "mended"),
    [
        ([laid(1, "East", None), PileSeen(2, Reading("5"))], "East plays 5"),
        ([laid(1, "South", "4"), laid(3, "South", "5")], "East plays 4"),
    ],
)
def test_what_the_camera_mends_is_no_tap_and_undo_passes_over_it(umpire, seen, mended):
    for it in seen:
        umpire.observe(it)
    first = umpire.match.now.steps[0]
    assert (moves(umpire)[0], first.by) == (mended, "camera")
    while umpire.match.now.undoing.to_undo.id != first.id:
        assert moves(umpire)[0] == mended
        umpire.match.undo_deed(umpire.match.now.undoing.to_undo.id)
    assert moves(umpire) == [mended]


def test_a_play_out_of_turn_was_the_neighbours_if_the_game_goes_on_from_the_neighbour(umpire):
    for seen in (laid(1, "East", "4"), laid(3, "East", "5"), laid(5, "North", "6")):
        umpire.observe(seen)
    assert (moves(umpire), umpire.match.now.alerts) == (
        ["East plays 4", "South plays 5", "North plays 6"],
        [],
    )


def test_a_foul_that_the_guard_has_answered_is_not_given_to_the_neighbour(umpire):
    for seen in (laid(1, "East", "4"), laid(3, "East", "5"), laid(5, "South", "6")):
        umpire.observe(seen)
    answer(umpire, "innocent")
    follow(umpire, laid(7, "East", "7"), laid(9, "South", "8"))
    assert moves(umpire)[:3] == ["East plays 4", "East plays 5", "South plays 6"]


def test_a_play_out_of_turn_stands_if_the_player_in_turn_goes_on(umpire):
    for seen in (laid(1, "East", "4"), laid(3, "East", "5"), laid(5, "South", "6")):
        umpire.observe(seen)
    assert moves(umpire) == ["East plays 4", "East plays 5", "South plays 6"]


def test_a_glimpse_of_an_unread_card_is_no_play_out_of_turn(umpire):
    umpire.observe(laid(1, "North", None, glimpsed=True))
    umpire.observe(laid(1, "East", "4"))
    assert (moves(umpire), umpire.match.now.alerts) == (["East plays 4"], [])


def test_an_arm_that_fits_two_seats_is_that_of_the_player_whose_turn_it_is(umpire):
    (event,) = follow(umpire, laid(1, "North", "4", or_seats=("East",)))
    assert event["player"] == "East"


def test_a_pile_that_was_picked_up_untold_makes_no_foul_of_a_low_card(umpire):
    events = follow(umpire, PileSeen(1, None), laid(5, "East", "1"))
    assert ([event["guessed"] for event in events], umpire.match.now.alerts) == ([True], [])


def test_the_player_in_turn_may_square_the_pile_up(umpire):
    assert follow(umpire, PileSeen(1, Reading("3"), "East", came_empty=True, same_face=True)) == []


def test_what_seemed_a_push_by_the_player_in_turn_was_a_twin_if_the_next_one_plays(umpire):
    umpire.observe(PileSeen(3, Reading("3"), "East", came_empty=True, same_face=True))
    events = follow(umpire, laid(6, "South", "5"))
    assert [(it["event"], it["player"], it["card"], it["guessed"]) for it in events] == [
        ("play", "East", "3", True),
        ("play", "South", "5", False),
    ]


def test_alerts_lapse_half_a_minute_after_the_guard_last_studied_one(umpire):
    umpire.observe(cheat(1, "East"))
    umpire.observe(cheat(2, "South"))
    waiting = {}
    for t in range(2, 100):
        if t == 20:
            umpire.hold()
        umpire.tick(t)
        waiting[t] = [alert.player for alert in umpire.match.now.alerts]
    assert (waiting[45], waiting[55]) == (["East", "South"], [])
    assert moves(umpire) == []


def test_a_shortfall_that_a_filled_in_draw_explains_is_told_apart(umpire):
    umpire.observe(laid(6, "South", "5", stock_stirred=3))
    umpire.observe(cheat(9, "East"))
    (alert,) = umpire.match.now.alerts
    for held, means in ((8, "maybe-guessed"), (7, "missing")):
        counting.count(umpire.match, alert.id, held)
        assert counting.counted(umpire.match.now, alert.id)[1] == means


def test_cards_that_are_laid_out_to_be_counted_are_no_cheat(umpire):
    umpire.lays_out("East", 0)
    assert [len(umpire.observe(cheat(t, who))) for t, who in ((3, "East"), (4, "South"), (20, "East"))] == [
        0,
        1,
        1,
    ]


def test_an_accident_costs_nothing_and_spares_only_that_player(umpire):
    umpire.observe(cheat(1, "East"))
    answer(umpire, "accident")
    assert umpire.match.now.chore.says == "East, put that card back in your hand."
    assert (umpire.observe(cheat(5, "East")), len(umpire.observe(cheat(6, "South")))) == ([], 1)
    umpire.observe(laid(7, "East", "5"))
    assert (moves(umpire), umpire.match.now.game.guard) == (["East plays 5"], "North")


def test_a_catch_takes_the_pile_as_it_is_now_and_closes_that_players_other_alerts(umpire):
    for seen in (cheat(1, "South"), laid(2, "East", "5"), cheat(6, "South")):
        umpire.observe(seen)
    answer(umpire, "caught")
    now = umpire.match.now
    assert (now.game.hands["South"], now.alerts) == (10, [])
    assert "(2 cards)" in now.chore.says and "take the tablet" in now.chore.says


def test_only_the_guards_own_wrong_accusation_costs_cards():
    umpire = Umpire(started_match(header=HEADER + "house false_accusation 2\n"))
    umpire.observe(cheat(1, "East"))
    answer(umpire, "innocent")
    for _ in range(2):
        guarding.accuse(umpire.match, "east", 5)
    answer(umpire, "innocent")
    assert (umpire.match.now.game.hands["North"], umpire.match.now.alerts) == (10, [])


def test_picking_up_the_pile_after_a_catch_is_not_judged(umpire):
    umpire.observe(laid(1, "East", "5"))
    umpire.observe(cheat(2, "South"))
    answer(umpire, "caught")
    for seen in (PileSeen(3, Reading("3"), "South"), CardDrawn(4, "South", True), cheat(5, "East")):
        umpire.observe(seen)
    umpire.observe(PileSeen(6, None))
    assert moves(umpire) == ["East plays 5", "caught South"]
    now = umpire.match.now
    assert (now.chore, now.game.guard, now.game.hands["South"], now.alerts) == (None, "South", 10, [])


def test_a_chore_that_is_never_seen_done_does_not_block_the_game(umpire):
    umpire.match.enter(Move("South", "caught"))
    umpire.observe(laid(1, "East", "9"))
    assert moves(umpire)[-1] == "East plays 9"
    umpire.match.enter(Move("East", "caught"))
    for t, stands in ((2, True), (30, True), (60, False)):
        umpire.tick(t)
        assert bool(umpire.match.now.chore) == stands


def test_a_card_played_between_the_catch_and_the_pick_up_goes_with_the_pile(umpire):
    umpire.match.enter(Move("South", "caught"))
    for seen in (laid(1, "East", "9"), PileSeen(5, None), laid(7, "South", "1"), PileSeen(9, None)):
        umpire.observe(seen)
    assert (moves(umpire), umpire.match.now.alerts) == (["East plays 9", "caught South", "South plays 1"], [])


def test_undoing_a_catch_opens_its_alert_again(umpire):
    umpire.observe(cheat(2, "South"))
    answer(umpire, "caught")
    umpire.match.undo()
    now = umpire.match.now
    assert (now.game.guard, len(now.alerts), now.chore) == ("North", 1, None)


def test_a_foul_taken_back_uncovers_a_card_that_is_no_new_play(umpire):
    umpire.observe(laid(1, "East", "1"))
    answer(umpire, "take-back")
    umpire.observe(PileSeen(3, Reading("3"), "East"))
    assert (moves(umpire), umpire.match.now.chore, umpire.match.now.game.turn) == ([], None, "East")


def test_a_missed_move_entered_later_clears_the_foul(umpire):
    follow(umpire, laid(1, "South", "4"), laid(3, "North", "5"))
    assert fouls(umpire) == [("South", "out-of-turn")]
    umpire.match.enter(Move("East", "draws"), before=umpire.match.now.steps[0].id)
    assert (moves(umpire)[:2], umpire.match.now.alerts) == (["East draws", "South plays 4"], [])


def test_a_win_waits_for_open_alerts_and_can_be_undone(umpire):
    match = umpire.match
    umpire.observe(cheat(1, "South"))
    match.enter(Move("East", "shows", count=0))
    with pytest.raises(InputError, match="open alerts"):
        match.confirm()
    answer(umpire, "caught")
    match.confirm()
    assert (match.now.phase, match.now.game.winner, match.judged()["fouls"]) == ("over", "East", [])
    match.undo()
    assert (match.now.phase, match.now.game.hands["East"]) == ("playing", 8)


def test_a_caught_winner_loses_the_win(umpire):
    umpire.observe(cheat(1, "East"))
    umpire.match.enter(Move("East", "shows", count=0))
    answer(umpire, "caught")
    assert (umpire.match.now.phase, moves(umpire)) == ("playing", ["caught East"])


def test_an_alert_is_answered_once(umpire):
    umpire.observe(cheat(1, "East"))
    (alert,) = umpire.match.now.alerts
    guarding.answer(umpire.match, alert.id, "innocent")
    with pytest.raises(InputError, match="answered already"):
        guarding.answer(umpire.match, alert.id, "caught")


def test_the_game_is_a_replay_of_its_log(tmp_path):
    umpire = Umpire(started_match(Log(tmp_path / "games.sqlite")))
    umpire.observe(laid(1, "East", "1", picture=b"jpeg"))
    umpire.observe(cheat(2, "South"))
    again = Match(Log(tmp_path / "games.sqlite"), umpire.match.number)
    assert (again.judged(), again.now.alerts) == (umpire.match.judged(), umpire.match.now.alerts)
    assert again.judged() == read_game(again.text()).judge()
    assert again.log.picture(again.now.alerts[0].picture) == b"jpeg"


def test_a_newer_or_damaged_log_is_refused_and_left_alone(tmp_path):
    newer, damaged = tmp_path / "newer.sqlite", tmp_path / "damaged.sqlite"
    sqlite3.connect(newer).execute("PRAGMA user_version = 2").connection.close()
    damaged.write_text("not a database" * 100)
    for path, cause in ((newer, "newer Mothguard"), (damaged, "not a database")):
        before = path.read_bytes()
        with pytest.raises(InputError, match=cause):
            Log(path)
        assert path.read_bytes() == before


def test_a_log_of_version_1_opens_whole(tmp_path):
    stored = (Path(__file__).parents[1] / "stored" / "games-1.sql").read_text()
    sqlite3.connect(tmp_path / "games.sqlite").executescript(stored).connection.close()
    match = Match(Log(tmp_path / "games.sqlite"), 1)
    assert moves(Umpire(match)) == [
        "East plays 9",
        "South draws",
        "North draws",
        "caught South",
        "East shows 0",
    ]
    assert (match.now.phase, match.now.game.winner, match.now.alerts) == ("over", "East", [])


def test_a_log_of_version_1_with_help_levels_opens_whole(tmp_path):
    stored = (Path(__file__).parents[1] / "stored" / "games-1-help.sql").read_text()
    sqlite3.connect(tmp_path / "games.sqlite").executescript(stored).connection.close()
    match = Match(Log(tmp_path / "games.sqlite"), 1)
    assert moves(Umpire(match)) == ["cleared South", "East plays 1"]
    assert (match.now.help.level, match.now.help.sensitivity, match.now.alerts) == ("challenge", "low", [])
    assert [alert.player for alert in match.now.suspicions] == ["South", "East", "South", "South", "East"]
