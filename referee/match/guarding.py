"""Raises a match's alerts, and takes the guard's accusations and answers."""

import random
from dataclasses import replace

from referee.cheats.scoring import Suspicion
from referee.errors import InputError
from referee.game import Chore, ChoreKind, Game, Move
from referee.match.alerts import Alert, AlertKind
from referee.match.cheats import got_away
from referee.match.counting import GIVEN_BACK, PROOF, can_count, counted, just_shown
from referee.match.entries import (
    Accused,
    Answer,
    Answered,
    Corrected,
    Judged,
    Lost,
    Moved,
    SecretlySuspected,
    Suspected,
)
from referee.match.history import History
from referee.match.match import Match
from referee.messages import joined, message
from referee.spelling import choose
from referee.verbs import Verb

SEEN_EARLIER, SEEN_LATER = 15.0, 4.0
"""Seconds around an accusation in which a suspicion is about the same card. A guard can be the quicker."""


def lose(match: Match, seen: Suspicion) -> None:
    """In a game without cheating, a card that leaves the table is only lost."""
    why = message(
        "alert.lost",
        "A card has left the table near {player}. Look on the floor, and put it back.",
        player=seen.player,
    )
    match.write(Lost(seen.player, round(seen.t, 2), why, round(seen.began, 2)), seen.picture)


def suspect(match: Match, seen: Suspicion) -> None:
    kind = Suspected if match.now.help.level in ("full", "hint") else SecretlySuspected
    t = round(seen.t, 2)
    pair = _pair(match.now.game, seen.player, t)
    after = match.newest
    match.write(kind(seen.player, t, seen.why, round(seen.began, 2), seen.score, pair, after), seen.picture)


def _pair(game: Game, player: str, t: float) -> tuple[str, ...]:
    """The player and either neighbour who could cheat, by a coin toss that the guard cannot see."""
    seat = game.players.index(player)
    beside = [game.players[(seat + step) % len(game.players)] for step in (-1, 1)]
    beside = [name for name in beside if can_be_caught(game, name)] or beside
    return tuple(sorted([player, random.Random(t).choice(beside)]))


def can_be_caught(game: Game, player: str) -> bool:
    return player != game.guard and player not in game.left


def accuse(match: Match, player: str, t: float) -> None:
    """The guard's own suspicion. It takes up a hint that pointed that way, right or wrong."""
    match.require("playing", "ending")
    game, alerts = match.now.game, match.now.alerts
    player = choose(player, game.players, "player")
    if not game.guarded:
        raise InputError(f"{game.title} has no guard, so nobody is accused. Correct the move instead.")
    if not can_be_caught(game, player):
        raise InputError(f"{player} cannot be caught. Pick a player who is in the game and not the guard.")
    if any((alert.kind, alert.player) == (AlertKind.ACCUSATION, player) for alert in alerts):
        return
    hints = (alert.id for alert in alerts if alert.kind == AlertKind.HINT and player in alert.pair)
    match.write(Accused(player, round(t, 2), match.now.help.level == "challenge"), answers=next(hints, None))


def seen_too(now: History, accusation: Alert) -> Alert | None:
    """What the camera has kept quiet about, of that player at about that time."""
    secrets = (it for it in reversed(now.suspicions) if it.kind == AlertKind.SECRET)
    return next(
        (
            it
            for it in secrets
            if it.player == accusation.player and -SEEN_LATER < accusation.t - it.t < SEEN_EARLIER
        ),
        None,
    )


def opinion(now: History, alert: Alert) -> str | None:
    """The camera's, for a guard who gets help only on a challenge."""
    if not alert.binding or now.help.level != "challenge":
        return None
    if seen := seen_too(now, alert):
        return joined(message("opinion.agrees", "The camera thinks so too."), seen.says)
    return message("opinion.nothing", "The camera saw no card go, but it does not see everything.")


def withdraw(match: Match, number: int) -> None:
    """An accusation that was a slip costs nobody anything."""
    alert = match.open_alert(number)
    if alert.kind != AlertKind.ACCUSATION or alert.binding:
        raise InputError("That alert cannot be cancelled. Answer it instead.")
    last = match.now.undoing.to_undo
    if last and last.id == number:
        match.undo_deed(number)
    else:
        match.write(Answered(Answer.SKIP), answers=number)


def lapse(match: Match, alert: Alert) -> None:
    match.write(Answered(Answer.LAPSED), answers=alert.id)


def lapse_all(match: Match) -> None:
    while match.now.alerts:
        lapse(match, match.now.alerts[0])


def let_all_go(match: Match) -> None:
    """No verdict on any of them. The guard's own accusation stays."""
    if alerts := [it.id for it in match.now.alerts if it.kind != AlertKind.ACCUSATION]:
        match.write(Answered(Answer.SKIP, tuple(alerts[1:])), answers=alerts[0])


def answers_to(match: Match, alert: Alert) -> list[Answer]:
    """In the order in which they are offered."""
    if alert.kind in (AlertKind.QUESTION, AlertKind.CHOICE, AlertKind.HINT):
        return [Answer.SKIP]
    if alert.kind == AlertKind.LOST:
        return [Answer.FOUND, Answer.INNOCENT]
    game = match.now.game
    catchable = game.guarded and can_be_caught(game, alert.player)
    if alert.kind == AlertKind.FOUL:
        offered = {
            Answer.TAKE_BACK: alert.id == match.now.steps[-1].id,
            Answer.INNOCENT: True,
            Answer.CAMERA_WRONG: match.now.step(alert.id).by == "camera",
            Answer.CAUGHT: catchable,
        }
    else:
        offered = {
            Answer.CAUGHT: catchable,
            Answer.SKIP: alert.kind == AlertKind.SUSPICION,
            Answer.INNOCENT: True,
            Answer.ACCIDENT: True,
        }
    return [answer for answer, fits in offered.items() if fits]


def answer(match: Match, number: int, verdict: str) -> None:
    alert = match.open_alert(number)
    given = Answer(choose(verdict, answers_to(match, alert), "answer"))
    if given in GIVEN_BACK:
        _give_back(match, alert, given)
    elif given == Answer.TAKE_BACK:
        match.take_back(match.now.step(alert.id))
    elif given == Answer.CAMERA_WRONG:
        # The newest is answered first, and one slip of the camera's may have led to them all.
        others = [it.id for it in match.now.alerts if it != alert and given in answers_to(match, it)]
        match.write(Answered(given, tuple(others)), answers=alert.id)
    elif alert.kind == AlertKind.ACCUSATION:
        _clear(match, alert)
    else:
        match.write(Answered(given), answers=alert.id)


def _give_back(match: Match, alert: Alert, given: Answer) -> None:
    """One card returns to the hand. Any more that a count found missing have vanished."""
    before, player = match.now, alert.player
    shown = just_shown(before, alert) if can_count(before, alert) else []
    count = counted(before, alert.id)
    short = count[0].should - count[0].held if count and count[1] in PROOF else 0
    lacks = short - sum(gone for _, gone in shown)
    with match.one_tap():
        if given == Answer.CAUGHT:
            match.catch(player, answers=alert.id)
        else:
            says = message("chore.to-hand", "{player}, put that card back in your hand.", player=player)
            chore = None if before.chore else Chore(ChoreKind.PUT_BACK, player, says, ())
            match.write(Answered(given), answers=alert.id, chore=chore)
        catch = match.now.find(match.now.verdicts[alert.id].id)
        if shown and lacks <= 0 and (step := match.now.find(shown[0][0].id)):
            match.write(Corrected(step.id, replace(step.move, count=(step.move.count or 0) + 1)))
        elif short:
            booked = match.now.game_before(catch).holds(player)
            held = max(before.game.holds(player) - max(lacks, 0), 0) + 1
            if held < booked and (catch or match.now.phase == "playing"):
                match.write(
                    Moved(Move(player, Verb.SHOWS, count=held), "tap", before=catch.id if catch else None)
                )


def _clear(match: Match, alert: Alert) -> None:
    """A wrong accusation. One that is made on the winning move counts as made just before it."""
    now, move = match.now, Move(alert.player, Verb.CLEARED)
    win = now.last_move if now.phase == "ending" else None
    game, chore = now.game_before(win), None
    if (guard := game.guard) and guard in game.players:
        held = game.holds(guard)
        game.push(move)
        if cards := game.holds(guard) - held:
            says = message(
                "chore.guard-draws",
                "Wrongly accused! {player}, draw from the pile: {n}.",
                player=guard,
                n=cards,
            )
            chore = Chore(ChoreKind.PUT_BACK, guard, says, ())
    match.write(Moved(move, "tap", before=win.id if win else None), answers=alert.id, chore=chore)


def judge(match: Match, number: int, cheated: bool) -> None:
    """The family's word on a suspicion that the game left open. They can change their minds."""
    if not match.now.revealed or all(it.id != number for it in got_away(match.now)):
        raise InputError("That is no open suspicion of a game whose cheats are shown. Show them first.")
    match.write(Judged(number, cheated))
