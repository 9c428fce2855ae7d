"""Undo and Redo, corrected names, and what the recap takes for a cheat."""

import random
from contextlib import suppress

import pytest

from referee.cheats.scoring import weigh
from referee.errors import InputError
from referee.game import Move
from referee.match import counting, guarding
from referee.match.awards import awards
from referee.match.help_levels import Help
from referee.match.match import Match
from referee.match.recap import recap
from tests.support.games import cheat, started_match


def suspect(match, player, t=5):
    guarding.suspect(match, weigh(cheat(t, player), False, t))


def answer_last(match, verdict):
    guarding.answer(match, match.now.alerts[-1].id, verdict)


def looks(match):
    return match.text(), match.now.phase, match.now.alerts, match.now.chore


def any_deed(rng, match):
    now, player = match.now, rng.choice(match.now.game.players)
    deeds = [
        lambda: match.enter(rng.choice(now.game.legal_moves())),
        lambda: match.enter(Move(player, "plays", "1")),
        lambda: match.enter(Move(player, "shows", count=0)),
        lambda: match.enter(Move(player, "draws"), rng.choice(now.steps).id),
        lambda: match.correct(rng.choice(now.steps).id, Move(player, "draws")),
        lambda: match.remove(rng.choice(now.steps).id),
        lambda: match.catch(player),
        lambda: guarding.accuse(match, player, 0),
        lambda: answer_last(match, rng.choice(guarding.answers_to(match, now.alerts[-1]))),
        match.confirm,
    ]
    with suppress(InputError, IndexError):
        rng.choice(deeds)()


@pytest.mark.parametrize("seed", range(15))
def test_undo_walks_back_through_every_deed_and_redo_walks_on(seed):
    rng, match = random.Random(seed), started_match()
    seen = [looks(match)]
    for _ in range(30):
        any_deed(rng, match)
        seen[len(match.entries) - 1 :] = [looks(match)]
    for earlier in seen[-2::-1]:
        match.undo_deed(match.now.undoing.to_undo.id)
        assert looks(match) == earlier
    for later in seen[1:]:
        match.undo_deed(match.now.undoing.to_redo.id, undone=False)
        assert looks(match) == later
    assert looks(Match(match.log, match.number)) == seen[-1]


def test_a_corrected_name_holds_for_the_whole_game_and_after_a_restart():
    match = started_match()
    match.enter(Move("East", "plays", "5"))
    match.catch("East")
    match.rename({"East": "Eva", "North": "Noor"})
    match.enter(Move("Eva", "draws"))
    again = Match(match.log, match.number)
    assert again.text() == match.text() and "East" not in again.text() and len(again.now.steps) == 3
    assert (again.now.setup.guard, again.now.game.guard, again.now.chore.says[:4]) == ("Noor", "Eva", "Eva,")


def test_a_correction_sets_off_no_row_of_fouls():
    match = started_match()
    for t, (player, card) in enumerate([("East", "4"), ("South", "5"), ("North", "6")]):
        match.see(Move(player, "plays", card), t, False, None)
    match.correct(match.now.steps[0].id, Move("East", "plays", "spider"))
    assert (match.now.alerts, [bool(it.called) for it in match.now.steps]) == ([], [False, True, True])


@pytest.mark.parametrize("level", ["hint", "challenge"])
@pytest.mark.parametrize(
    ("accused", "verdict", "got_away"),
    [("East", "caught", 0), ("East", "accident", 0), ("South", "caught", 1)],
)
def test_a_cheat_that_is_settled_20_seconds_later_did_not_get_away(level, accused, verdict, got_away):
    match = started_match()
    match.set_help(Help(level))
    suspect(match, "East")
    guarding.accuse(match, accused, 25)
    answer_last(match, verdict)
    assert len(recap(match.now).uncaught) == got_away


def test_what_a_count_disproves_is_no_cheat():
    match = started_match()
    suspect(match, "South")
    counting.count(match, match.now.alerts[0].id, 8)
    guarding.lapse(match, match.now.alerts[0])
    match.set_help(Help("off"))
    suspect(match, "East", 10)
    suspect(match, "East", 20)
    match.enter(Move("East", "shows", count=7))
    suspect(match, "East", 30)
    told = recap(Match(match.log, match.number).now)
    assert len(told.uncaught) == 2 and {it.player for it in told.uncaught} == {"East"}
    assert 30 in [it.t for it in told.uncaught]


def test_an_alert_that_lapsed_may_explain_a_shortfall():
    match = started_match()
    suspect(match, "East")
    guarding.lapse(match, match.now.alerts[0])
    suspect(match, "East", 50)
    (alert,) = match.now.alerts
    for held, meaning in ((7, "maybe-older"), (6, "missing")):
        counting.count(match, alert.id, held)
        assert counting.counted(match.now, alert.id)[1] == meaning


def test_awards():
    match = started_match()
    for move in (
        ("East", "plays", "5"),
        ("South", "plays", "6"),
        ("North", "plays", "7"),
        ("East", "caught"),
    ):
        match.enter(Move(*move))
    match.enter(Move("East", "shows", count=0))
    assert {(it.kind, it.player, it.count) for it in awards(match.now, recap(match.now))} == {
        ("magician", "East", 11),
        ("eagle-eye", "North", 1),
        ("comeback", "East", 11),
        ("fair-play", "North", 1),
        ("fair-play", "South", 1),
    }
