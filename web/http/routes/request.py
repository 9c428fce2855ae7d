"""What every route needs: the station, the request's values, and who is asking."""

from typing import Any

from flask import Response, abort, current_app, g, request
from werkzeug.local import LocalProxy

from referee.errors import InputError
from referee.match.match import MOVED_ON, Match
from referee.messages import message
from web.http import state_json
from web.http.pairing_state import PairingState
from web.http.state_types import State
from web.live.live_pictures import LivePictures
from web.live.station import Station

station: Station = LocalProxy(lambda: current_app.config["STATION"])  # type: ignore[assignment]
pairing: PairingState = LocalProxy(lambda: current_app.config["PAIRING"])  # type: ignore[assignment]
pictures: LivePictures = LocalProxy(lambda: current_app.config["PICTURES"])  # type: ignore[assignment]

PATIENCE = 2.0
"""Seconds that `?after=` waits for news. Short, so that a closed tab frees its thread."""
LARGEST_ID = 10**9 - 1
ID = f"<int(max={LARGEST_ID}):number>"
ANY_ID = f"<int(max={LARGEST_ID}, signed=True):number>"


def body() -> dict[str, Any]:
    try:
        values = request.get_json(silent=True) if request.get_data() else {}
    except RecursionError:
        values = None
    if not isinstance(values, dict):
        raise InputError("A command is a JSON object. Send {} if it needs no values.")
    return values


def upload(most: int) -> bytes:
    request.max_content_length = most
    if (request.content_length or 0) > most:
        abort(
            413,
            message("upload.too-large", "That picture is over {n} MB. Save a smaller copy.", n=most // 10**6),
        )
    return request.get_data()


def match() -> Match:
    return station.umpire.match


def is_guard() -> bool:
    """In a game without a guard, anyone keeps the score."""
    return station.devices.guard == g.device or (station.table is not None and not match().now.game.guarded)


def guard_only() -> None:
    if not is_guard():
        raise InputError(
            message("device.scoreboard", "This screen is a scoreboard. Tap I am the guard first.")
        )


def guard_only_in_a_game() -> None:
    if station.running:
        guard_only()


def fresh_only(command: dict[str, Any], moves_matter: bool = True) -> None:
    """Refuses a command that was made on a game which has moved on since. Call it under the lock."""
    if (made_on := command.get("game_revision")) is not None:
        parts = None if moves_matter else 1  # the game's number comes first
        if str(made_on).split(".")[:parts] != match().revision.split(".")[:parts]:
            raise InputError(MOVED_ON)


def state() -> State:
    with station.reading(request.args.get("after", type=int), PATIENCE):
        return state_json.state(station, is_guard(), g.is_laptop, pairing.edition)


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else abort(404, "There is no such picture.")
