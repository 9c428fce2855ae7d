"""Moves and fouls as `mothguard review` prints them."""

from typing import Any

from referee.game import UNREAD, Move
from referee.match.history import Step

Event = dict[str, Any]
MOVES = ("play", "draw", "take", "herd", "add", "capture", "discard", "steal", "reset")
"""The events that a camera can see."""


def move_event(move: Move, t: float) -> Event:
    event: Event = {"t": t, "event": move.verb.split()[-1].removesuffix("s"), "player": move.player}
    if move.card:
        event["card"] = None if move.card == UNREAD else move.card
    if move.verb in ("herds", "adds"):
        event["size"] = move.count or 1
    return event | ({"owner": move.owner} if move.owner else {})


def step_events(step: Step, t: float) -> list[Event]:
    fouls = [
        {"t": t, "event": "foul", "player": f.player, "rule": f.rule, "says": f.says} for f in step.called
    ]
    return [move_event(step.move, t) | {"guessed": step.guessed}, *fouls]
