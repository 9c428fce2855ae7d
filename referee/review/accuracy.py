"""Compares what the referee said with what happened."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

EARLY, LATE = 2.5, 4.0
"""Seconds by which an event may be said before or after its time."""

AnyEvent = TypeVar("AnyEvent", bound=Mapping[str, Any])
Said = TypeVar("Said", bound=Mapping[str, Any])


def only(events: Iterable[AnyEvent], *kinds: str) -> list[AnyEvent]:
    return [event for event in events if event["event"] in kinds]


def pair_off(true: list[AnyEvent], said: list[Said]) -> list[tuple[AnyEvent, Said]]:
    """Each true event with a said one of the same player, card and rule; as many pairs as can be."""
    left, pairs = sorted(said, key=lambda event: event["t"]), []
    for event in sorted(true, key=lambda event: event["t"]):
        keys = (
            ["player"]
            if event["event"] in ("cheat", "innocent")
            else ["event", "player", "card", "size", "rule"]
        )
        for other in left:
            if -max(EARLY, event.get("within", 0)) <= other["t"] - event["t"] <= LATE and all(
                event.get(key) == other.get(key) for key in keys
            ):
                pairs.append((event, other))
                left.remove(other)
                break
    return pairs
