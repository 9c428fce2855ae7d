"""The paired browsers. One is the guard's, and the others are scoreboards."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Any

AWAY_AFTER = 6.0
"""Seconds without asking for the state, which an open page does every two."""
MOST, MOST_KEPT = 500, 20


@dataclass
class Device:
    is_laptop: bool
    heard: float


class Devices:
    def __init__(self) -> None:
        self.guard: str | None = None
        self._known: dict[str, Device] = {}
        self._lock = threading.Lock()

    def hear(self, name: str, is_laptop: bool) -> None:
        """A new tablet takes the guard's role from the laptop, and any new device from one that has left."""
        with self._lock:
            guard, now = self._known.get(self.guard or ""), time.monotonic()
            if name not in self._known and (
                not self._is_here(guard) or (guard and guard.is_laptop and not is_laptop)
            ):
                self.guard = name
            self._known.pop(name, None)
            self._known[name] = Device(is_laptop, now)
            if len(self._known) > MOST:
                del self._known[next(iter(self._known))]

    def roles(self) -> dict[str, object]:
        """What `restore` needs after a restart."""
        with self._lock:
            return {"guard": self.guard, "known": sorted(list(self._known)[-MOST_KEPT:])}

    def restore(self, roles: dict[str, Any]) -> None:
        """So that a scoreboard which is first to come back is not taken for a new device."""
        if isinstance(guard := roles.get("guard"), str) and isinstance(known := roles.get("known"), list):
            self.guard = guard
            self._known = {str(name): Device(False, -math.inf) for name in known}

    def _is_here(self, device: Device | None) -> bool:
        return device is not None and time.monotonic() - device.heard < AWAY_AFTER

    @property
    def guard_is_here(self) -> bool:
        return self._is_here(self._known.get(self.guard or ""))

    @property
    def tablets(self) -> int:
        with self._lock:
            return sum(self._is_here(it) and not it.is_laptop for it in self._known.values())
