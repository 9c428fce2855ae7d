"""The try-out before the deal: who has been seen to play a card, and to drop one."""

from referee.cheats.incidents import Incidents
from referee.match.help_levels import ALERT_FROM
from referee.observations import Observation, PileSeen


class Practice:
    def __init__(self) -> None:
        self.played: set[str] = set()
        self.dropped: set[str] = set()
        self._incidents = Incidents()

    def observe(self, observations: list[Observation], t: float) -> None:
        suspicions = self._incidents.due(t, ALERT_FROM["normal"])
        for seen in observations:
            if not isinstance(seen, PileSeen):
                suspicions += self._incidents.add(seen, ALERT_FROM["normal"])
            elif seen.seat and seen.top and not seen.came_empty:
                self.played.add(seen.seat)
                self._incidents.played_at[seen.seat] = seen.t
        self.dropped |= {it.player for it in suspicions}

    def results(self) -> dict[str, list[str]]:
        return {"played": sorted(self.played), "dropped": sorted(self.dropped)}
