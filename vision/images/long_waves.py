"""A Fourier transform of the long waves alone. For small, soft pictures it is far quicker than an FFT."""

import numpy as np

from vision.images.geometry import Picture, Points

SHORTEST = 3.5
"""Pixels."""


class LongWaves:
    def __init__(self, shape: tuple[int, int], kept: tuple[int, int]) -> None:
        """Of pictures of `shape`, or padded to it. The way back gives the `kept` rows and columns."""
        rows, columns = shape
        down = np.arange(-int(rows / SHORTEST), int(rows / SHORTEST) + 1)
        across = np.arange(int(columns / SHORTEST) + 1)
        self._down = np.exp(-2j * np.pi / rows * np.outer(down, range(rows))).astype(np.complex64)
        waves = np.exp(-2j * np.pi / columns * np.outer(range(columns), across)).astype(np.complex64)
        # Real and imaginary parts side by side halve the work on a real picture.
        self._across = waves.view(np.float32)
        self._up = self._down[:, : kept[0]].conj().T.copy()
        mirrored = np.where(across > 0, 2, 1).astype(np.float32)
        self._along = (waves[: kept[1]] * mirrored / (rows * columns)).view(np.float32).T.copy()

    def of(self, pictures: Picture) -> Points:
        """Over the last two axes."""
        rows, columns = pictures.shape[-2:]
        across = np.ascontiguousarray(pictures, np.float32) @ self._across[:columns]
        return np.asarray(self._down[:, :rows] @ across.view(np.complex64))

    def back(self, spectra: Points) -> Picture:
        return np.asarray((self._up @ spectra).view(np.float32) @ self._along)
