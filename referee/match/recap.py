"""The story of a game that is over."""

from collections import Counter
from dataclasses import dataclass

from referee.match.alerts import Alert
from referee.match.cheats import got_away, was_a_cheat
from referee.match.counting import unbooked
from referee.match.history import History, Step
from referee.rules.registry import new_game
from referee.verbs import Verb


@dataclass(frozen=True)
class Recap:
    sizes: dict[str, list[int]]
    """Of each hand: after the deal, and after each move."""
    highlights: list[tuple[int, Step]]
    """Each with the number of moves up to it."""
    vanished: dict[str, int]
    """By a count of the hand, or by the family's word. Never by the camera's alone."""
    catches: int
    catches_by: Counter[str]
    """For each who was the guard."""
    wrong_accusations: int
    uncaught: list[Alert]
    to_find: int
    """The cards to look for before the next game. None are known of where cards are not counted."""


def recap(now: History) -> Recap:
    game = new_game(now.setup)
    sizes = {player: [game.holds(player)] for player in game.players}
    catches_by: Counter[str] = Counter()
    for step in now.steps:
        if step.move.verb == Verb.CAUGHT and game.guard:
            catches_by[game.guard] += 1
        game.push(step.move)
        for player, so_far in sizes.items():
            so_far.append(game.holds(player))
    everyday = [verb for verb, usage in game.verbs.items() if usage.everyday]
    highlights = [
        (number, step)
        for number, step in enumerate(now.steps, 1)
        if step.called or step.move.verb not in everyday or step is now.steps[-1]
    ]
    uncaught = got_away(now)
    booked = game.state()["vanished"]
    cheats = Counter(it.player for it in uncaught if was_a_cheat(now, it))
    vanished = {name: max(booked[name] + unbooked(now, name), cheats[name]) for name in game.players}
    verbs = [step.move.verb for step in now.steps]
    to_find = sum(vanished.values()) if game.counts else 0
    return Recap(
        sizes,
        highlights,
        vanished,
        verbs.count(Verb.CAUGHT),
        catches_by,
        verbs.count(Verb.CLEARED),
        uncaught,
        to_find,
    )
