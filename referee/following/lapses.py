"""Lets chores and alerts lapse, so that the game is never stuck."""

from referee.match import guarding
from referee.match.alerts import AlertKind
from referee.match.match import Match

CHORE_LAPSES, PUT_BACK_LAPSES = 45.0, 15.0
ALERT_LAPSES = 30.0
"""Seconds at the head of the queue, with nobody touching it."""


class Lapses:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._chore_since: float | None = None
        self._head: tuple[int, float] | None = None
        """The oldest alert that can lapse, and when its time began."""

    def hold(self) -> None:
        """The guard is studying the alert, so its time starts again."""
        self._head = None

    def tick(self, t: float) -> None:
        if self._match.now.paused:
            self._chore_since = self._head = None
            return
        chore = self._match.now.chore
        if not chore:
            self._chore_since = None
        elif self._chore_since is None:
            self._chore_since = t
        elif t - self._chore_since > (CHORE_LAPSES if chore.stops_play else PUT_BACK_LAPSES):
            self._match.finish_chore()
        alerts = self._match.now.alerts
        head = next((alert for alert in alerts if alert.kind != AlertKind.ACCUSATION), None)
        if head is None or self._head is None or self._head[0] != head.id:
            self._head = (head.id, t) if head else None
        elif any(alert.kind == AlertKind.ACCUSATION for alert in alerts):
            self.hold()
        elif t - self._head[1] > ALERT_LAPSES:
            guarding.lapse(self._match, head)
