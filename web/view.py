"""The game as the page reads it: the JSON of `GET /api/state`."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from referee.game import UNREAD
from referee.help import LEVELS
from referee.history import Alert
from referee.match import Match
from referee.moths import Moths, number
from web.evidence import may_see
from web.station import Station
from web.table_file import describe

EARLIER_GAMES = 10
SIDES = ("right", "bottom right", "bottom", "bottom left", "left", "top left", "top", "top right")


def state(station: Station) -> dict[str, Any]:
    frame = station.frame
    shared = {
        "revision": station.revision,
        "camera": {"trouble": station.trouble, "size": frame.picture.shape[1::-1] if frame else None},
        "warnings": station.warnings,
        "recording": station.recording,
        "levels": LEVELS,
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
            "help": now.help.level,
            "sensitivity": now.help.sensitivity,
            "alerts": [_alert(station, alert) | {"answers": match.answers(alert)} for alert in now.alerts],
            "afterwards": [
                _alert(station, replace(alert, kind="suspicion"))
                for alert in now.suspicions
                if now.phase == "over" and alert.kind != "accusation"
            ],
        }
    )


def _alert(station: Station, alert: Alert) -> dict[str, Any]:
    """Built up from what may be told, so that nothing else slips out."""
    assert station.table
    if alert.kind == "hint":
        layout = station.table.layout
        spot = np.mean([layout.seats[name] for name in alert.pair], axis=0)
        x, y = (spot - layout.outline.mean(axis=0)) / np.ptp(layout.outline, axis=0)
        says = f"Keep an eye on the {SIDES[round(np.arctan2(y, x) * 4 / np.pi) % 8]} of the table."
        return {"id": alert.id, "kind": "hint", "says": says, "spot": spot.round().tolist()}
    told = {key: getattr(alert, key) for key in ("id", "kind", "player", "says", "picture", "rules")}
    return told | {
        "replay": station.replays.status(alert.id) if may_see(station.umpire.match, alert.id) else None
    }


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
