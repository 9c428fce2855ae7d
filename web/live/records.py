"""Each player's records, from every finished game in the log."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.match.log import Log
from referee.match.recap import recap
from referee.spelling import fold
from web.live.rematch import earlier

MOST_GAMES = 1000


@dataclass
class Record:
    games: int = 0
    wins: int = 0
    catches: int = 0
    """As the guard."""
    most_vanished: int = 0
    """In one game."""


def records(log: Log, players: Sequence[str]) -> dict[str, Record]:
    found = {fold(name): Record() for name in players}
    for _, _, match in earlier(log, None, MOST_GAMES):
        if match is None or match.now.phase != "over":
            continue
        told, game = recap(match.now), match.now.game
        for name in {*game.players, *told.catches_by}:
            if record := found.get(fold(name)):
                record.games += 1
                record.wins += name == game.winner
                record.catches += told.catches_by[name]
                record.most_vanished = max(record.most_vanished, told.vanished.get(name, 0))
    return {name: found[fold(name)] for name in players}
