"""The game as the page reads it: the JSON of `GET /api/state`, and of the earlier games."""

from collections import Counter
from typing import Any

import numpy as np

from referee.game import UNREAD
from referee.match.history import Alert, Step
from referee.match.match import Match
from referee.match.recap import recap
from vision.table.layout import Layout
from web.live.rematch import earlier
from web.live.station import Station
from web.replays.stills import may_see
from web.storage.table_file import describe

SIDES = ("right", "bottom right", "bottom", "bottom left", "left", "top left", "top", "top right")
_NO_GAME: dict[str, Any] = {
    "phase": "setup",
    **dict.fromkeys(("turn", "winner", "guard", "top", "table")),
    "hands": {},
    "vanished": {},
    "discard": 0,
    "draw": 0,
    "fouls": [],
}


def state(station: Station, is_guard: bool, is_laptop: bool) -> dict[str, Any]:
    frame, devices = station.camera_thread.frame, station.devices
    shared = {
        "revision": station.revision,
        "camera": {"trouble": station.trouble, "size": frame.picture.shape[1::-1] if frame else None}
        | {"working": station.cameras.working}
        | station.cameras.chosen,
        "warnings": station.warnings,
        "recording": station.recording,
        "device": {
            "guard": is_guard,
            "laptop": is_laptop,
            "tablets": devices.tablets,
            "guard_here": devices.guard_is_here,
        },
    }
    if (table := station.table) is None:
        return shared | _NO_GAME
    umpire = station.umpire
    match, now, game = umpire.match, umpire.match.now, umpire.match.now.game
    starter = umpire.starter if now.phase == "dealing" else now.setup.starter
    wins = (station.evening.wins if station.evening else Counter()) + Counter(
        [game.winner] * (now.phase == "over")
    )
    return (
        shared
        | match.judged()
        | {
            "phase": now.phase,
            "paused": now.paused,
            "game": match.number,
            "table": describe(table) | {"deck": station.decks.name_of(table.deck_name)},
            "rules": {
                "title": game.title,
                "phrases": game.phrases,
                "guarded": game.guarded,
                "played_to": game.played_to,
            },
            "deal": game.deal,
            "starter": None if starter == UNREAD else starter,
            "on_top": umpire.on_top,
            "cards": game.cards_in_order(),
            "advice": game.advice() if game.turn else "",
            "legal": [move.as_json() for move in game.legal_moves()],
            "chore": now.chore.says if now.chore else None,
            "laid_mbogo": umpire.laid_mbogo,
            "checklist": now.checklist
            and {
                "move": now.checklist.step.move.as_json(),
                "tasks": [
                    vars(task) | {"done": task.player in now.checklist.ticked} for task in now.checklist.tasks
                ],
            },
            "moves": [_move(step) for step in now.steps],
            "help": now.help.level,
            "sensitivity": now.help.sensitivity,
            "alerts": [
                _alert(station, alert) | {"answers": match.answers(alert) * is_guard}
                for alert in now.alerts
                if is_guard or alert.kind == "foul"
            ],
            "wins": {player: wins[player] for player in game.players},
            "look_for": station.evening.look_for if station.evening else 0,
            "to_find": sum(recap(now).vanished.values()) if now.phase == "over" else 0,
            "practice": station.practice and station.practice.results(),
        }
    )


def _move(step: Step) -> dict[str, Any]:
    seen = {"by": step.by, "guessed": step.guessed, "picture": step.picture}
    return {"id": step.id, **step.move.as_json(), **seen, "fouls": [foul.rule for foul in step.called]}


def _alert(station: Station, alert: Alert) -> dict[str, Any]:
    """Built up from what may be told, so that nothing else slips out."""
    if alert.kind == "hint":
        return {"id": alert.id, "kind": "hint"} | _hint(
            alert.pair, station.table.layout if station.table else None
        )
    told = {key: getattr(alert, key) for key in ("id", "kind", "player", "says", "picture", "rules")}
    return told | {
        "replay": station.replays.status(alert.id) if may_see(station.umpire.match, alert.id) else None
    }


def _hint(pair: tuple[str, ...], layout: Layout | None) -> dict[str, Any]:
    if layout is None:
        return {"says": "Keep an eye on the table."}
    spot = np.mean([layout.seats[name] for name in pair], axis=0)
    x, y = (spot - layout.outline.mean(axis=0)) / np.ptp(layout.outline, axis=0)
    side = SIDES[round(np.arctan2(y, x) * 4 / np.pi) % 8]
    return {"says": f"Keep an eye on the {side} of the table.", "spot": spot.round().tolist()}


def story(station: Station, match: Match) -> dict[str, Any]:
    """An unfinished game can be taken up again, so its secrets stay."""
    now, told = match.now, recap(match.now)
    over = now.phase == "over"
    return {
        "game": match.number,
        "title": now.game.title,
        "over": over,
        "guarded": now.game.guarded,
        "winner": now.game.winner if over else None,
        "players": now.game.players,
        "sizes": told.sizes,
        "highlights": [_move(step) | {"number": number} for number, step in told.highlights],
        "vanished": told.vanished if over else now.game.state()["vanished"],
        "catches": told.catches,
        "wrong_accusations": told.wrong_accusations,
        "uncaught": [
            {"id": it.id, "player": it.player, "says": it.says, "replay": station.replays.status(it.id)}
            for it in told.uncaught * over
        ],
    }


def earlier_games(station: Station, most: int) -> list[dict[str, Any]]:
    return [
        {
            "game": match.number,
            "began": began,
            "name": match.now.setup.game,
            "title": match.now.game.title,
            "players": match.now.game.players,
        }
        | {"moves": len(match.now.steps), "over": match.now.phase == "over", "winner": match.now.game.winner}
        | {"fits": station.fits(match)}
        for match, began in earlier(station.log, station.umpire.match.number, most)
    ]
