"""Guards against too many requests."""

import threading
import time
from dataclasses import dataclass, field

from flask import abort, current_app, request

RATE, BURST = 200, 2000
"""Requests from one address: a second, and at once. An open page makes about ten a second."""
MOST_ADDRESSES = 200


@dataclass
class Traffic:
    allowances: dict[str, tuple[float, float]] = field(default_factory=dict)
    counting: threading.Lock = field(default_factory=threading.Lock)


def _traffic() -> Traffic:
    traffic: Traffic = current_app.config["TRAFFIC"]
    return traffic


def limit_rate() -> None:
    traffic, now, address = _traffic(), time.monotonic(), request.remote_addr or ""
    with traffic.counting:
        left, then = traffic.allowances.pop(address, (BURST, now))
        left = min(BURST, left + (now - then) * RATE)
        traffic.allowances[address] = max(left - 1, 0), now
        if len(traffic.allowances) > MOST_ADDRESSES:
            del traffic.allowances[next(iter(traffic.allowances))]
    if left < 1:
        abort(429, f"That is over {RATE} requests a second. Wait a moment.")
