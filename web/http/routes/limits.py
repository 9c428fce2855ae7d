"""Guards against too many requests, and against a tap that arrives twice."""

import threading
import time
from dataclasses import dataclass, field

from flask import Blueprint, Response, abort, current_app, g, request

blueprint = Blueprint("traffic", __name__)

RATE, BURST = 200, 2000
"""Requests from one address: a second, and at once. An open page makes about ten a second."""
REMEMBERED = 200


@dataclass
class Traffic:
    allowances: dict[str, tuple[float, float]] = field(default_factory=dict)
    taps: dict[str, tuple[bytes, int]] = field(default_factory=dict)
    """The answers to the latest taps."""
    counting: threading.Lock = field(default_factory=threading.Lock)
    tapping: threading.Lock = field(default_factory=threading.Lock)


def _traffic() -> Traffic:
    traffic: Traffic = current_app.config["TRAFFIC"]
    return traffic


def limit_rate() -> None:
    traffic, now, address = _traffic(), time.monotonic(), request.remote_addr or ""
    with traffic.counting:
        left, then = traffic.allowances.pop(address, (BURST, now))
        left = min(BURST, left + (now - then) * RATE)
        traffic.allowances[address] = max(left - 1, 0), now
        if len(traffic.allowances) > REMEMBERED:
            del traffic.allowances[next(iter(traffic.allowances))]
    if left < 1:
        abort(429, f"That is over {RATE} requests a second. Wait a moment.")


@blueprint.before_app_request
def answer_again() -> Response | None:
    """A page that hears no answer sends its tap again, under the same key."""
    if request.method == "POST" and (key := request.headers.get("Idempotency-Key")):
        traffic = _traffic()
        traffic.tapping.acquire()
        g.tap = f"{g.device} {request.path} {key}"
        if g.tap in traffic.taps:
            return Response(*traffic.taps[g.tap], mimetype="application/json")
    return None


@blueprint.after_app_request
def remember(response: Response) -> Response:
    if "tap" in g:
        taps = _traffic().taps
        taps[g.tap] = response.get_data(), response.status_code
        if len(taps) > REMEMBERED:
            del taps[next(iter(taps))]
    return response


@blueprint.teardown_app_request
def let_the_next_in(_: BaseException | None) -> None:
    if g.pop("tap", None):
        _traffic().tapping.release()
