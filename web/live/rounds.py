"""The points of a game that has as many rounds as players, over one evening."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.match.history import Step
from referee.match.match import Match

Points = Mapping[str, int]


@dataclass(frozen=True)
class Standings:
    round: int
    """The number of the round on the table, from 1."""
    rounds: int
    points: list[Points]
    """Of each round that has been won. A hand that nobody counted is left out."""
    games: list[int]
    """The numbers of those rounds in the log."""
    won_by: list[str]
    totals: Points
    winners: list[str]
    """Empty until the last round is won and every hand is counted."""


def standings(earlier: Sequence[Match], current: Match) -> Standings | None:
    """`earlier` has the evening's other games, the newest first. None for a game without points."""
    game = current.now.game
    if game.points() is None:
        return None
    names = {current.identities[player]: player for player in game.players}
    won: list[tuple[Points, set[str]]] = []
    numbers: list[tuple[int, str]] = []
    for match in (current, *earlier):
        now, who = match.now, match.identities
        if type(now.game) is type(game) and now.phase == "over" and now.game.winner:
            if {who[player] for player in now.game.players} != {*names}:
                break
            points = {names[who[player]]: it for player, it in (now.game.points() or {}).items()}
            numbers.insert(0, (match.number, names[who[now.game.winner]]))
            won.insert(0, (points, {names[who[player]] for player in now.game.left}))
    is_won = current.now.phase == "over" and game.winner is not None
    rounds = len(game.players)
    before = (len(won) - is_won) % rounds
    won = won[len(won) - is_won - before :]
    totals = {player: sum(points.get(player, 0) for points, _ in won) for player in game.players}
    stayed = [player for player in game.players if not any(player in left for _, left in won)]
    is_decided = len(won) == rounds and all(player in points for points, _ in won for player in stayed)
    lowest = min((totals[player] for player in stayed), default=0)
    winners = [player for player in stayed if is_decided and totals[player] == lowest]
    numbers = numbers[len(numbers) - len(won) :]
    games, won_by = [number for number, _ in numbers], [name for _, name in numbers]
    return Standings(before + 1, rounds, [points for points, _ in won], games, won_by, totals, winners)


def last_count(match: Match, player: str) -> Step | None:
    """Of what this player was left with when the round had been won."""
    now = match.now
    if player not in (now.game.points() or {}):
        return None
    counts = (it for it in reversed(now.steps) if now.game.may_follow_the_end(it.move))
    return next((it for it in counts if it.move.player == player), None)
