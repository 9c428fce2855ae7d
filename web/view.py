"""The game as the page reads it: the JSON of `GET /api/state`."""

from dataclasses import asdict
from typing import Any

from referee.game import UNREAD
from referee.match import Match
from referee.moths import Moths, number
from web.station import Station
from web.table_file import describe

EARLIER_GAMES = 10


def state(station: Station) -> dict[str, Any]:
    frame = station.frame
    shared = {
        "revision": station.revision,
        "camera": {"trouble": station.trouble, "size": frame.picture.shape[1::-1] if frame else None},
        "options": {name: asdict(option) for name, option in Moths.options.items()},
        "table": _without_paths(describe(station.table)) if station.table else None,
    }
    if station.table is None:
        return shared | _NO_GAME
    match = station.umpire.match
    now, game = match.now, match.now.game
    starter = station.umpire.starter if now.phase == "dealing" else now.setup.starter
    return (
        shared
        | match.judged()
        | {
            "phase": now.phase,
            "game": match.number,
            "deal": game.deal,
            "starter": None if starter == UNREAD else starter,
            "cards": sorted((card for card, count in game.counts.items() if count), key=_in_order),
            "chore": now.chore.says if now.chore else None,
            "moves": [
                {
                    "id": step.id,
                    **step.move.as_json(),
                    "by": step.by,
                    "guessed": step.guessed,
                    "picture": step.picture,
                }
                | {"fouls": [foul.rule for foul in step.fouls]}
                for step in now.steps
            ],
            "alerts": [asdict(alert) | {"answers": match.answers(alert)} for alert in now.alerts],
        }
    )


_NO_GAME: dict[str, Any] = {
    "phase": "setup",
    **dict.fromkeys(("turn", "winner", "guard", "top")),
    "hands": {},
    "vanished": {},
    "discard": 0,
    "draw": 0,
    "fouls": [],
}


def _without_paths(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key != "deck"}


def _in_order(card: str) -> tuple[bool, int]:
    return number(card) is None, number(card) or 0


def earlier_games(station: Station) -> list[dict[str, Any]]:
    current = station.umpire.match.number
    listed = []
    for game, began in station.log.games()[:EARLIER_GAMES]:
        if game != current:
            match = Match(station.log, game)
            now = match.now
            listed.append(
                {"game": game, "began": began, "players": now.game.players, "moves": len(now.steps)}
                | {"over": now.phase == "over", "winner": now.game.winner, "fits": station.fits(match)}
            )
    return listed
