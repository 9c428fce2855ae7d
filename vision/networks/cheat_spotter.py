"""Says how much each seat's last seconds look like a card being made to vanish. It has seen drills only."""

from pathlib import Path

import numpy as np

from referee.errors import InputError
from vision.images.cpu import open_session
from vision.images.geometry import Points


class CheatSpotter:
    def __init__(self, weights: Path) -> None:
        if not weights.is_file():
            raise InputError(f"There is no cheat spotter at {weights}. Install Mothguard again.")
        self._session = open_session(weights, 1, small=True)

    def blank_memory(self, seats: int) -> Points:
        return np.zeros((seats, self._session.get_inputs()[1].shape[1]), np.float32)

    def step(self, signs: Points, memory: Points) -> tuple[Points, Points]:
        """From one look's signs, a row for each seat, to each seat's chance and the next memory."""
        chances, memory = self._session.run(None, {"signs": signs, "memory": memory})
        return chances, memory
