"""The try-out before the deal: who has been seen to play a card and to drop one, and with which deck."""

from collections import deque
from collections.abc import Collection
from typing import Any, Literal

from referee.cheats.incidents import Incidents
from referee.match.help_levels import ALERT_FROM
from referee.observations import Observation, PileSeen

Grade = Literal["untried", "poor", "fair", "good"]
LAST_CARDS, UNREAD_CARDS = 4, 2
"""It is the wrong deck if at least this many of the last cards were unread, and more than were read."""


class Practice:
    def __init__(self) -> None:
        self.played: set[str] = set()
        self.dropped: set[str] = set()
        self._read: deque[bool] = deque(maxlen=LAST_CARDS)
        self._incidents = Incidents()

    def observe(self, observations: list[Observation], t: float) -> None:
        suspicions = self._incidents.due(t, ALERT_FROM["normal"])
        for seen in observations:
            if not isinstance(seen, PileSeen):
                suspicions += self._incidents.add(seen, ALERT_FROM["normal"])
            elif seen.top:
                player = None if seen.came_empty else seen.seat
                # One unread card on another has the same face.
                if not seen.uncovered and (player or not seen.same_face):
                    self._read.append(seen.top.face is not None)
                if player:
                    self.played.add(player)
                    self._incidents.played_at[player] = seen.t
        self.dropped |= {it.player for it in suspicions}

    @property
    def wrong_deck(self) -> bool:
        return self._read.count(False) >= max(UNREAD_CARDS, self._read.count(True) + 1)

    def grade(self, player: str, guarded: bool, blind: Collection[str]) -> Grade:
        """`blind` are the seats that the camera cannot see well from where it stands."""
        seen = [player in self.played, *([player in self.dropped] if guarded else [])]
        if player in blind:
            return "fair" if all(seen) else "poor"
        return "good" if all(seen) else "fair" if any(seen) else "untried"

    def results(self) -> dict[str, Any]:
        return {"played": sorted(self.played), "dropped": sorted(self.dropped), "wrong_deck": self.wrong_deck}
