"""What the page says is wrong on the laptop."""

import math
import time

from referee.messages import joined, message
from vision.eyes import Eyes
from web.live.blindness import SAYS
from web.live.camera_thread import CameraThread

ASLEEP_AFTER, SLEEP_SHOWS_FOR = 15.0, 60.0
WORTH_TELLING, LOSS_SHOWS_FOR = 1.5, 20.0
"""Seconds."""


class Health:
    def __init__(self, table: CameraThread, floor: CameraThread) -> None:
        self.notices: list[str] = []
        """What was wrong at the start, or since."""
        self._table, self._floor = table, floor
        # On some systems the monotonic clock stands still during a sleep.
        self._beat, self._woke_at = time.time(), -math.inf

    def notice(self, says: str) -> None:
        if says not in self.notices:
            self.notices.append(says)

    def beat(self, playing: bool) -> None:
        """To be called every second or so: a long gap was a sleep."""
        before, self._beat = self._beat, time.time()
        if playing and self._beat - before > ASLEEP_AFTER:
            self._woke_at = time.monotonic()

    def camera_trouble(self, eyes: Eyes | None) -> str | None:
        """`eyes` are those of the table, once one is set up."""
        camera_thread = self._table
        if camera_thread.trouble or (eyes and camera_thread.source is None):
            trouble = camera_thread.trouble or message("camera.none", "There is no camera.")
            return joined(trouble, message("camera.by-taps", "You can go on by taps.")) if eyes else trouble
        if camera_thread.source and camera_thread.frame is None:
            return message("camera.opening", "Opening the camera.")
        return SAYS[eyes.blind] if eyes and eyes.blind else None

    def warnings(self, unsaved: bool, recorder: str | None, watching: Eyes | None) -> list[str]:
        """`watching` are the eyes of a game that is being played."""
        outages = watching.outages.past if watching else []
        lost = sum(it.until - it.since for it in outages if self._table.now - it.until < LOSS_SHOWS_FOR)
        found = {
            joined(
                message("floor.trouble", "Floor camera:"),
                self._floor.trouble or "",
                message("floor.goes-on", "The game goes on without it."),
            ): self._floor.trouble,
            str(recorder): recorder,
            message(
                "disk.moves-unsaved",
                "The last moves cannot be saved yet. The game goes on: free some disk space before you quit.",
            ): unsaved,
            message(
                "laptop.slow",
                "This computer is slow, so I look less often, and may miss a quick hand. Close other "
                "programs.",
            ): self._table.too_slow,
            message(
                "laptop.slept", "The laptop was asleep, so I may have missed moves. Check the piles."
            ): time.monotonic() < self._woke_at + SLEEP_SHOWS_FOR,
            message(
                "camera.lost",
                "I just lost the picture for {n} seconds, so I may have missed moves. Check the piles.",
                n=round(lost),
            ): lost >= WORTH_TELLING,
        }
        return [*self.notices, *(says for says, holds in found.items() if holds)]
