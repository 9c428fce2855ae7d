"""The story of a game that is over."""

from dataclasses import dataclass

from referee.match.alerts import Alert, AlertKind
from referee.match.entries import Accused, Entry, Moved
from referee.match.history import History, Step
from referee.rules.registry import new_game
from referee.verbs import Verb

SAME_CHEAT_WITHIN = 15.0
"""Seconds between a suspicion and an accusation that are about the same card."""


@dataclass(frozen=True)
class Recap:
    sizes: dict[str, list[int]]
    """Of each hand: after the deal, and after each move."""
    highlights: list[tuple[int, Step]]
    """Each with the number of moves up to it."""
    vanished: dict[str, int]
    """By a count of the hand, or else by what the camera saw."""
    catches: int
    wrong_accusations: int
    uncaught: list[Alert]
    to_find: int
    """The cards to look for before the next game. None are known of where cards are not counted."""


def recap(now: History) -> Recap:
    game = new_game(now.setup)
    sizes = {player: [game.holds(player)] for player in game.players}
    for step in now.steps:
        game.push(step.move)
        for player, so_far in sizes.items():
            so_far.append(game.holds(player))
    everyday = [verb for verb, usage in game.verbs.items() if usage.everyday]
    highlights = [
        (number, step)
        for number, step in enumerate(now.steps, 1)
        if step.called or step.move.verb not in everyday or step is now.steps[-1]
    ]
    uncaught = [it for it in now.suspicions if it.is_suspicion and not _settled(now, it)]
    booked = game.state()["vanished"]
    vanished = {name: max(booked[name], sum(it.player == name for it in uncaught)) for name in game.players}
    verbs = [step.move.verb for step in now.steps]
    to_find = sum(vanished.values()) if game.counts else 0
    return Recap(
        sizes, highlights, vanished, verbs.count(Verb.CAUGHT), verbs.count(Verb.CLEARED), uncaught, to_find
    )


def _settled(now: History, alert: Alert) -> bool:
    """Caught, by this alert or by an accusation soon after; or found to be no cheat."""
    verdict = now.verdicts.get(alert.id)
    if verdict and not isinstance(verdict.body, Accused):
        return not verdict.left_open
    return any(
        (it.kind, it.player) == (AlertKind.ACCUSATION, alert.player)
        and abs(it.t - alert.t) < SAME_CHEAT_WITHIN
        and _is_catch(now.verdicts.get(it.id))
        for it in now.suspicions
    )


def _is_catch(entry: Entry | None) -> bool:
    return entry is not None and isinstance(entry.body, Moved) and entry.body.move.verb == Verb.CAUGHT
