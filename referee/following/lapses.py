"""Lets chores and alerts lapse, so that the game is never stuck."""

from referee.match import guarding
from referee.match.alerts import AlertKind
from referee.match.match import Match

CHORE_LAPSES, PUT_BACK_LAPSES = 45.0, 15.0
ALERT_LAPSES = 30.0
"""Seconds with nobody touching it."""


class Lapses:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._chore_since: float | None = None
        self._since: dict[int, float] = {}
        """When each open alert's time began."""

    def hold(self) -> None:
        """The guard is studying an alert, so their time starts again."""
        self._since.clear()

    def tick(self, t: float) -> None:
        if self._match.now.paused:
            self._chore_since = None
            self.hold()
            return
        chore = self._match.now.chore
        if not chore:
            self._chore_since = None
        elif self._chore_since is None:
            self._chore_since = t
        elif t - self._chore_since > (CHORE_LAPSES if chore.stops_play else PUT_BACK_LAPSES):
            self._match.finish_chore()
        alerts = self._match.now.alerts
        if any(alert.kind == AlertKind.ACCUSATION for alert in alerts):
            self.hold()
            return
        self._since = {alert.id: self._since.get(alert.id, t) for alert in alerts}
        for alert in alerts:
            if t - self._since[alert.id] > ALERT_LAPSES and alert in self._match.now.alerts:
                guarding.lapse(self._match, alert)
