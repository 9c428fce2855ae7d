"""Each player's records, from every finished game in the log."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from referee.match.log import Log
from referee.match.recap import recap
from referee.match.roster import everyone
from web.live.rematch import opened

MOST_GAMES = 5000


@dataclass
class Record:
    games: int = 0
    wins: int = 0
    catches: int = 0
    """As the guard."""
    most_vanished: int = 0
    """In one game."""


def records(log: Log, players: Mapping[str, str]) -> dict[str, Record]:
    """`players` has each one's identity. The first call takes seconds, so do not hold the game's lock."""
    found = {person: Record() for person in players.values()}
    for number, details in sorted(log.details.items())[-MOST_GAMES:]:
        seats = [found.get(person.id) for person in details.people]
        games = _of_one_game(log, number, len(log.entry_numbers(number))) if any(seats) else []
        for record, game in zip(seats, games, strict=False):
            if record:
                record.games += game.games
                record.wins += game.wins
                record.catches += game.catches
                record.most_vanished = max(record.most_vanished, game.most_vanished)
    return {name: found[person] for name, person in players.items()}


@lru_cache(2 * MOST_GAMES)
def _of_one_game(log: Log, number: int, _entries: int) -> list[Record]:
    """For each of its people. A game is only appended to, so it is replayed only when it has grown."""
    match = opened(log, number)
    if match is None or (now := match.now).phase != "over" or not now.steps:
        return []
    told = recap(now)
    return [
        Record(1, int(name == now.game.winner), told.catches_by[name], told.vanished.get(name, 0))
        for name in everyone(now.setup)
    ]
