"""The story of a game that is over, and what the next one takes from it."""

from dataclasses import dataclass, replace

from referee.game import Setup
from referee.games import new_game
from referee.match.history import Alert, History, Step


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


def recap(now: History) -> Recap:
    game = new_game(now.setup)
    sizes = {player: [game.holds(player)] for player in game.players}
    for step in now.steps:
        game.push(step.move)
        for player, so_far in sizes.items():
            so_far.append(game.holds(player))
    everyday = ("plays", "draws", "takes", "discards", "passes", "adds")
    highlights = [
        (number, step)
        for number, step in enumerate(now.steps, 1)
        if step.called or step.move.verb not in everyday or step is now.steps[-1]
    ]
    uncaught = [
        it for it in now.suspicions if it.kind in ("suspicion", "hint", "secret") and not _settled(now, it)
    ]
    booked = game.state()["vanished"]
    vanished = {name: max(booked[name], sum(it.player == name for it in uncaught)) for name in game.players}
    verbs = [step.move.verb for step in now.steps]
    return Recap(sizes, highlights, vanished, verbs.count("caught"), verbs.count("cleared"), uncaught)


def _settled(now: History, alert: Alert) -> bool:
    """Caught, by this alert or by an accusation soon after; or found to be no cheat."""
    if alert.id in now.verdicts and now.verdicts[alert.id].kind != "accusation":
        return now.verdicts[alert.id].body.get("verdict") not in ("lapsed", "skip")
    return any(
        (it.kind, it.player) == ("accusation", alert.player)
        and abs(it.t - alert.t) < 15
        and it.id in now.verdicts
        and now.verdicts[it.id].body.get("move", {}).get("verb") == "caught"
        for it in now.suspicions
    )


def next_setup(last: Setup, following: Setup) -> Setup:
    """`following`, at the seats of the `last` game, with the guard's role or the deal passed to the left."""
    players = last.players
    if not new_game(replace(following, guard=None)).guarded:
        again = last.game == following.game
        return replace(following, players=players[again:] + players[:again], guard=None)
    guard = last.guard or players[-1]
    return replace(
        following,
        players=players,
        guard=players[(players.index(guard) + 1) % len(players)] if guard in players else guard,
    )
