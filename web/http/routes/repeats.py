"""A tap that arrives twice counts once, also across a restart."""

import hashlib
import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

from flask import Blueprint, Response, abort, current_app, g, jsonify, request

from referee.match.details import Command
from referee.match.log import under_way
from web.http.routes.request import body, state

blueprint = Blueprint("repeats", __name__)

MOST_KEYS, MOST_ANSWERS = 2000, 200


@dataclass
class Tap:
    asks: str
    done: bool = False
    answer: tuple[str, bytes, int] | None = None
    """The device that got it, its body and its status."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while it is carried out. Only its own repeats wait for that."""


class Taps:
    def __init__(self, logged: Iterable[Command]) -> None:
        self._latest = {it.key: Tap(it.asks, done=True) for it in logged}
        self._lock = threading.Lock()

    def of(self, command: Command) -> Tap:
        with self._lock:
            if command.key not in self._latest:
                self._latest[command.key] = Tap(command.asks)
                keys = list(self._latest)
                for old in keys[-MOST_ANSWERS - 1 : -MOST_ANSWERS]:
                    if (answer := self._latest[old].answer) and answer[2] == 200:
                        self._latest[old].answer = None
                for old in keys[:-MOST_KEYS]:
                    del self._latest[old]
            return self._latest[command.key]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


@blueprint.before_app_request
def answer_again() -> Response | None:
    """A page that hears no answer sends its tap again, under the same key."""
    if request.method != "POST" or not (key := request.headers.get("Idempotency-Key")):
        return None
    values = body() | {"game_revision": None} if request.is_json else {}
    command = Command(_digest(key), _digest([request.full_path, values]))
    tap: Tap = current_app.config["TAPS"].of(command)
    if tap.asks != command.asks:
        abort(422, "That Idempotency-Key was used for another command. Give each command a key of its own.")
    tap.lock.acquire()
    g.tap = tap
    if not tap.done:
        under_way.set(command)
        return None
    device, data, status = tap.answer or (None, b"", 200)
    if status == 200 and device != g.device:
        data = jsonify(state()).get_data()
    return Response(data, status, {"Idempotent-Replayed": "true"}, mimetype="application/json")


@blueprint.after_app_request
def remember(response: Response) -> Response:
    if "tap" in g and not g.tap.done:
        g.tap.done, g.tap.answer = True, (g.device, response.get_data(), response.status_code)
    return response


@blueprint.teardown_app_request
def let_its_repeat_in(_: BaseException | None) -> None:
    if tap := g.pop("tap", None):
        under_way.set(None)
        tap.lock.release()
