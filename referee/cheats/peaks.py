"""Keeps the cheat spotter's opinions. One peak of suspicion at one seat is one incident."""

from dataclasses import dataclass

from referee.observations import CheatChance

RISES_WITHIN, SHORTEST = 1.0, 2.0
"""Seconds: from one rise to the next, and from the first until a hunch may be told."""
KEEP_PEAKS_SECONDS = 10.0


@dataclass(eq=False)
class Peak:
    top: CheatChance
    latest: float
    told: bool = False
    alarming_since: float | None = None

    def may_rise(self, t: float) -> bool:
        return t - self.top.t <= RISES_WITHIN or t - self.top.since <= SHORTEST


class Peaks:
    def __init__(self) -> None:
        self._peaks: dict[tuple[str, float], Peak] = {}

    def add(self, seen: CheatChance) -> None:
        self._peaks = {key: it for key, it in self._peaks.items() if seen.t - it.latest < KEEP_PEAKS_SECONDS}
        peak = self._peaks.setdefault((seen.seat, seen.since), Peak(seen, seen.t))
        peak.top, peak.latest = max(peak.top, seen, key=lambda it: it.chance), seen.t

    def at(self, seat: str, since: float) -> Peak | None:
        """The strongest that lasted until `since` or later. None if no spotter watches."""
        peaks = (it for it in self._peaks.values() if it.top.seat == seat and it.latest >= since)
        return max(peaks, key=lambda it: it.top.chance, default=None)

    def untold(self, t: float) -> list[Peak]:
        return [it for it in self._peaks.values() if not it.told and t - it.top.t < 2 * SHORTEST]
