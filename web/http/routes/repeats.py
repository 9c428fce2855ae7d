"""A tap that arrives twice counts once."""

import threading
from dataclasses import dataclass, field

from flask import Blueprint, Response, current_app, g, request

blueprint = Blueprint("repeats", __name__)

MOST_KEYS = 200


@dataclass
class Tap:
    answer: tuple[bytes, int] | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while it is carried out. Only its own repeats wait for that."""


class Taps:
    def __init__(self) -> None:
        self._latest: dict[str, Tap] = {}
        self._lock = threading.Lock()

    def called(self, name: str) -> Tap:
        with self._lock:
            if name not in self._latest and len(self._latest) >= MOST_KEYS:
                del self._latest[next(iter(self._latest))]
            return self._latest.setdefault(name, Tap())


@blueprint.before_app_request
def answer_again() -> Response | None:
    """A page that hears no answer sends its tap again, under the same key."""
    if request.method == "POST" and (key := request.headers.get("Idempotency-Key")):
        tap: Tap = current_app.config["TAPS"].called(f"{g.device} {request.path} {key}")
        tap.lock.acquire()
        g.tap = tap
        if tap.answer:
            return Response(*tap.answer, mimetype="application/json")
    return None


@blueprint.after_app_request
def remember(response: Response) -> Response:
    if "tap" in g:
        g.tap.answer = response.get_data(), response.status_code
    return response


@blueprint.teardown_app_request
def let_its_repeat_in(_: BaseException | None) -> None:
    if tap := g.pop("tap", None):
        tap.lock.release()
