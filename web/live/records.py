"""Each player's records, from every finished game in the log."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from referee.errors import InputError
from referee.match.log import Log
from referee.match.match import Match
from referee.match.recap import recap
from referee.spelling import fold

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
    for number, _ in log.games()[:MOST_GAMES]:
        for name, game in _of_one_game(log, number, len(log.entry_numbers(number))).items():
            if record := found.get(fold(name)):
                record.games += game.games
                record.wins += game.wins
                record.catches += game.catches
                record.most_vanished = max(record.most_vanished, game.most_vanished)
    return {name: found[fold(name)] for name in players}


@lru_cache(2 * MOST_GAMES)
def _of_one_game(log: Log, number: int, _entries: int) -> dict[str, Record]:
    """A game is only ever appended to, so it is played through again only when it has more entries."""
    try:
        now = Match(log, number).now
    except InputError:
        return {}
    if now.phase != "over":
        return {}
    told = recap(now)
    return {
        name: Record(1, int(name == now.game.winner), told.catches_by[name], told.vanished.get(name, 0))
        for name in {*now.game.players, *told.catches_by}
    }
