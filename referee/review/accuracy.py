"""Compares what the referee said with what happened."""

from referee.match.events import Event

EARLY, LATE = 2.5, 4.0
"""Seconds by which an event may be said before or after its time."""


def only(events: list[Event], *kinds: str) -> list[Event]:
    return [event for event in events if event["event"] in kinds]


def pair_off(true: list[Event], said: list[Event]) -> list[tuple[Event, Event]]:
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
