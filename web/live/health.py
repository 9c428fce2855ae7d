"""What the page says is wrong on the laptop."""

import math
import time

from vision.pipeline import Eyes
from web.live.camera_thread import CameraThread

ASLEEP_AFTER, SLEEP_SHOWS_FOR = 15.0, 60.0


class Health:
    def __init__(self, table: CameraThread, floor: CameraThread) -> None:
        self.notices: list[str] = []
        """What was wrong at the start, or since."""
        self._table, self._floor = table, floor
        # On some systems the monotonic clock stands still during a sleep.
        self._beat, self._woke_at = time.time(), -math.inf

    def beat(self, playing: bool) -> None:
        """To be called every second or so: a long gap was a sleep."""
        before, self._beat = self._beat, time.time()
        if playing and self._beat - before > ASLEEP_AFTER:
            self._woke_at = time.monotonic()

    def camera_trouble(self, eyes: Eyes | None) -> str | None:
        """`eyes` are those of the table, once one is set up."""
        camera_thread = self._table
        if camera_thread.trouble or (eyes and camera_thread.source is None):
            return (camera_thread.trouble or "There is no camera.") + " You can go on by taps." * bool(eyes)
        if camera_thread.source and camera_thread.frame is None:
            return "Opening the camera."
        return "Waiting to see a card on the piles." if eyes and not eyes.watch else None

    def warnings(self, unsaved: bool, recorder: str | None) -> list[str]:
        found = {
            f"Floor camera: {self._floor.trouble} The game goes on without it.": self._floor.trouble,
            str(recorder): recorder,
            "The last moves cannot be saved yet. "
            "The game goes on: free some disk space before you quit.": unsaved,
            "This computer is slow, so I look less often, and may miss a quick hand. "
            "Close other programs.": self._table.too_slow,
            "The laptop was asleep, so I may have missed moves. Check the piles.": time.monotonic()
            < self._woke_at + SLEEP_SHOWS_FOR,
        }
        return [*self.notices, *(says for says, holds in found.items() if holds)]
