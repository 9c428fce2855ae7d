"""Counting a hand settles what no picture can, as the log knows how many cards it should have."""

from enum import StrEnum
from itertools import takewhile

from referee.errors import InputError
from referee.game import Move
from referee.match.alerts import Alert, AlertKind
from referee.match.entries import Answer, Counted
from referee.match.history import History, Step
from referee.match.match import Match
from referee.verbs import TABLE_VERBS, Verb

GIVEN_BACK = (Answer.CAUGHT, Answer.ACCIDENT)
RECOUNTS = (Verb.SHOWS, Verb.HAS)


class Meaning(StrEnum):
    ALL_THERE = "all-there"
    TOO_MANY = "too-many"
    MISSING = "missing"
    OLDER = "older"
    """An earlier count was as short."""
    MAYBE_OLDER = "maybe-older"
    """Earlier alerts that nobody settled could explain it."""
    MAYBE_GUESSED = "maybe-guessed"
    """Or draws that the camera filled in, and that may not have happened."""


PROOF = (Meaning.MISSING, Meaning.OLDER, Meaning.MAYBE_OLDER)
"""Cards are gone for certain, whenever that was."""


def can_count(now: History, alert: Alert) -> bool:
    return bool(now.game.counts) and alert.kind in (AlertKind.SUSPICION, AlertKind.ACCUSATION)


def countable(match: Match, number: int) -> Alert:
    alert = match.open_alert(number)
    if not can_count(match.now, alert):
        raise InputError("A count does not settle this alert. Answer it instead.")
    return alert


def count(match: Match, number: int, held: int) -> None:
    alert = countable(match, number)
    should = should_hold(match.now, alert)
    match.write(Counted(alert.id, alert.player, held, should, should - match.now.game.holds(alert.player)))


def should_hold(now: History, alert: Alert) -> int:
    """A player who drops a card cannot make it right by being quick to show what is left."""
    return now.game.holds(alert.player) + sum(gone for _, gone in just_shown(now, alert))


def just_shown(now: History, alert: Alert) -> list[tuple[Step, int]]:
    """The newest first: each time since their last turn, or since the alert, that cards proved to be gone."""
    aside = (Verb.SHOWS, Verb.CLEARED, *TABLE_VERBS)
    own = (it for it in reversed(now.steps) if it.move.player == alert.player)
    recent = takewhile(
        lambda it: it.move.verb in aside or (it.id > alert.id and it.move.verb != Verb.CAUGHT), own
    )
    shown = [
        (it, now.game_before(it).holds(alert.player) - (it.move.count or 0))
        for it in recent
        if it.move.verb == Verb.SHOWS and not it.fouls
    ]
    return [(step, gone) for step, gone in shown if gone]


def unbooked(now: History, player: str) -> int:
    """The cards that the last count of this hand found missing, and that the log still has in it."""
    number, last = next(((at, it) for at, it in reversed(now.counts) if it.player == player), (0, None))
    if last is None or now.answer_to(last.alert) == Answer.INNOCENT:
        return 0
    if any(it.id > number and it.move.player == player and it.move.verb in RECOUNTS for it in now.steps):
        return 0
    count = counted(now, last.alert)
    return _left_short(now, last) if count and count[1] in PROOF else 0


def _left_short(now: History, count: Counted) -> int:
    booked = count.should - count.shown
    return max(booked - count.held - (now.answer_to(count.alert) in GIVEN_BACK), 0)


def counted(now: History, alert: int) -> tuple[Counted, Meaning, int] | None:
    """The last count for this alert, what it means, and the cards that this is about."""
    counts = [(number, it) for number, it in now.counts if it.alert == alert]
    if not counts:
        return None
    number, last = counts[-1]
    short = last.should - last.held
    if short <= 0:
        return last, Meaning.TOO_MANY if short else Meaning.ALL_THERE, -short
    since, known = _known_shortfall(now, last, number)
    if short <= known:
        return last, Meaning.OLDER, short
    # Only alerts that named the player, or this would give a secret away.
    unsettled = sum(
        (it.kind, it.player) == (AlertKind.SUSPICION, last.player)
        and since < it.id < alert
        and now.answer_to(it.id) in (None, Answer.LAPSED)
        for it in now.suspicions
    )
    if short - known <= unsettled:
        return last, Meaning.MAYBE_OLDER, short - known
    filled_in = sum(
        it.move == Move(last.player, Verb.DRAWS) and it.guessed and not it.picture and since < it.id < number
        for it in now.steps
    )
    return (
        last,
        Meaning.MAYBE_GUESSED if short - known <= unsettled + filled_in else Meaning.MISSING,
        short - known,
    )


def _known_shortfall(now: History, last: Counted, before: int) -> tuple[int, int]:
    """When this hand was last counted, and how many cards it has lacked since without that being booked."""
    known = [(0, 0)]
    known += [
        (step.id, 0)
        for step in now.steps
        if step.move.verb in RECOUNTS and step.move.player == last.player and step.id < before
    ]
    known += [
        (number, _left_short(now, it))
        for number, it in now.counts
        if it.player == last.player and it.alert != last.alert and number < before
    ]
    return max(known)
