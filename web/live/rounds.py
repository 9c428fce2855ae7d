"""The points of a game that has as many rounds as players, over one evening."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.match.match import Match

Points = Mapping[str, int]


@dataclass(frozen=True)
class Standings:
    round: int
    """The number of the round on the table, from 1."""
    rounds: int
    points: list[Points]
    """Of each round that has been won. A hand that nobody counted is left out."""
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
    for match in (current, *earlier):
        now, who = match.now, match.identities
        if type(now.game) is type(game) and now.phase == "over" and now.game.winner:
            if {who[player] for player in now.game.players} != {*names}:
                break
            points = {names[who[player]]: it for player, it in (now.game.points() or {}).items()}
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
    return Standings(before + 1, rounds, [points for points, _ in won], totals, winners)
