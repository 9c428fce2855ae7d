"""Keeps the cheat spotter's opinions. One spell of rising suspicion at one seat is one incident."""

from dataclasses import dataclass

from referee.observations import Sleight

RISES_WITHIN, SHORTEST = 1.0, 2.0
"""Seconds: from one rise to the next, and from the first until a hunch may be told."""
REMEMBERED = 10.0


@dataclass(eq=False)
class Spell:
    peak: Sleight
    latest: float
    told: bool = False
    alarming_since: float | None = None

    def may_rise(self, t: float) -> bool:
        return t - self.peak.t <= RISES_WITHIN or t - self.peak.since <= SHORTEST


class Spells:
    def __init__(self) -> None:
        self._spells: dict[tuple[str, float], Spell] = {}

    def add(self, seen: Sleight) -> None:
        self._spells = {key: it for key, it in self._spells.items() if seen.t - it.latest < REMEMBERED}
        spell = self._spells.setdefault((seen.seat, seen.since), Spell(seen, seen.t))
        spell.peak, spell.latest = max(spell.peak, seen, key=lambda it: it.chance), seen.t

    def at(self, seat: str, since: float) -> Spell | None:
        """The strongest that lasted until `since` or later. None if no spotter watches."""
        spells = (it for it in self._spells.values() if it.peak.seat == seat and it.latest >= since)
        return max(spells, key=lambda it: it.peak.chance, default=None)

    def untold(self, t: float) -> list[Spell]:
        return [it for it in self._spells.values() if not it.told and t - it.peak.t < 2 * SHORTEST]
