"""Raises a match's alerts, and takes the guard's accusations and answers."""

import random

from referee.cheats.scoring import Suspicion
from referee.errors import InputError
from referee.game import Chore, ChoreKind, Game, Move
from referee.match.alerts import Alert, AlertKind
from referee.match.entries import Accused, Answer, Answered, Lost, Moved, SecretlySuspected, Suspected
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
    match.write(Accused(player, round(t, 2)), answers=next(hints, None))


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
    if (alert.kind, now.help.level) != (AlertKind.ACCUSATION, "challenge"):
        return None
    if seen := seen_too(now, alert):
        return joined(message("opinion.agrees", "The camera thinks so too."), seen.says)
    return message("opinion.nothing", "The camera saw no card go, but it does not see everything.")


def withdraw(match: Match, number: int) -> None:
    """An accusation that was a slip costs nobody anything."""
    if open_alert(match, number).kind != AlertKind.ACCUSATION:
        raise InputError("Only an accusation can be cancelled. Answer this alert instead.")
    last = match.now.undoing.to_undo
    if last and last.id == number:
        match.undo_deed(number)  # which also brings back a hint that it took up
    else:
        match.write(Answered(Answer.SKIP), answers=number)


def lapse(match: Match, alert: Alert) -> None:
    match.write(Answered(Answer.LAPSED), answers=alert.id)


def answers_to(match: Match, alert: Alert) -> list[Answer]:
    if alert.kind in (AlertKind.QUESTION, AlertKind.CHOICE, AlertKind.HINT):
        return [Answer.SKIP]
    if alert.kind == AlertKind.LOST:
        return [Answer.FOUND, Answer.INNOCENT]
    game, is_foul = match.now.game, alert.kind == AlertKind.FOUL
    offered = {
        Answer.CAUGHT: game.guarded and can_be_caught(game, alert.player),
        Answer.TAKE_BACK: is_foul and alert.id == match.now.steps[-1].id,
        Answer.INNOCENT: True,
        Answer.ACCIDENT: not is_foul,
        Answer.CAMERA_WRONG: is_foul and match.now.step(alert.id).by == "camera",
    }
    return [answer for answer, fits in offered.items() if fits]


def open_alert(match: Match, number: int) -> Alert:
    alert = next((alert for alert in match.now.alerts if alert.id == number), None)
    if alert is None:
        raise InputError(message("alert.gone", "That alert has been answered already, or has lapsed."))
    return alert


def answer(match: Match, number: int, verdict: str) -> None:
    alert = open_alert(match, number)
    given = Answer(choose(verdict, answers_to(match, alert), "answer"))
    if given == Answer.CAUGHT:
        match.catch(alert.player, answers=alert.id)
    elif given == Answer.TAKE_BACK:
        match.take_back(match.now.step(alert.id))
    elif given == Answer.ACCIDENT:
        says = message("chore.to-hand", "{player}, put that card back in your hand.", player=alert.player)
        chore = None if match.now.chore else Chore(ChoreKind.PUT_BACK, alert.player, says, ())
        match.write(Answered(given), answers=alert.id, chore=chore)
    elif alert.kind == AlertKind.ACCUSATION and match.now.phase == "playing":
        match.write(Moved(Move(alert.player, Verb.CLEARED), "tap"), answers=alert.id)
    else:
        match.write(Answered(given), answers=alert.id)
