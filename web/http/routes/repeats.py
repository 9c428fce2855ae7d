"""A tap that arrives twice counts once."""

import threading
from dataclasses import dataclass, field

from flask import Blueprint, Response, current_app, g, request

blueprint = Blueprint("repeats", __name__)

REMEMBERED = 200


@dataclass
class Taps:
    answers: dict[str, tuple[bytes, int]] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


def _taps() -> Taps:
    taps: Taps = current_app.config["TAPS"]
    return taps


@blueprint.before_app_request
def answer_again() -> Response | None:
    """A page that hears no answer sends its tap again, under the same key."""
    if request.method == "POST" and (key := request.headers.get("Idempotency-Key")):
        taps = _taps()
        taps.lock.acquire()
        g.tap = f"{g.device} {request.path} {key}"
        if g.tap in taps.answers:
            return Response(*taps.answers[g.tap], mimetype="application/json")
    return None


@blueprint.after_app_request
def remember(response: Response) -> Response:
    if "tap" in g:
        answers = _taps().answers
        answers[g.tap] = response.get_data(), response.status_code
        if len(answers) > REMEMBERED:
            del answers[next(iter(answers))]
    return response


@blueprint.teardown_app_request
def let_the_next_in(_: BaseException | None) -> None:
    if g.pop("tap", None):
        _taps().lock.release()
