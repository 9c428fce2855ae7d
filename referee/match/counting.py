"""Counting a hand settles what no picture can, as the log knows how many cards it should have."""

from enum import StrEnum

from referee.errors import InputError
from referee.game import Move
from referee.match.alerts import Alert, AlertKind
from referee.match.entries import Answer, Counted
from referee.match.guarding import open_alert
from referee.match.history import History
from referee.match.match import Match
from referee.verbs import Verb

GIVEN_BACK = (Answer.CAUGHT, Answer.ACCIDENT)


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


def can_count(now: History, alert: Alert) -> bool:
    return bool(now.game.counts) and alert.kind in (AlertKind.SUSPICION, AlertKind.ACCUSATION)


def countable(match: Match, number: int) -> Alert:
    alert = open_alert(match, number)
    if not can_count(match.now, alert):
        raise InputError("A count does not settle this alert. Answer it instead.")
    return alert


def count(match: Match, number: int, held: int) -> None:
    alert = countable(match, number)
    match.write(Counted(alert.id, alert.player, held, match.now.game.holds(alert.player)))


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
        if (step.move.verb, step.move.player) == (Verb.SHOWS, last.player) and step.id < before
    ]
    known += [
        (number, max(it.should - it.held - (now.answer_to(it.alert) in GIVEN_BACK), 0))
        for number, it in now.counts
        if it.player == last.player and it.alert != last.alert and number < before
    ]
    return max(known)
