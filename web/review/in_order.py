"""A move is told only once later ones can no longer change it, so alerts wait for the moves before them."""

from collections import deque
from collections.abc import Iterable, Iterator

from referee.match.events import Event, EventKind

ALERTS = EventKind.SUSPICION, EventKind.HUNCH, EventKind.LOST


def in_order(events: Iterable[Event]) -> Iterator[Event]:
    alerts = deque[Event]()
    for event in events:
        if event["event"] in ALERTS:
            alerts.append(event)
            continue
        while alerts and alerts[0]["t"] <= event["t"]:
            yield alerts.popleft()
        yield event
    yield from alerts
