"""Undoes poor light: a dim, coloured lamp, and the bands that a dimmed LED rolls through the picture."""

from collections import deque

import cv2
import numpy as np

from vision.images.geometry import Picture, Points

DIM, WHITE = 150, 215
"""Levels: a picture whose brightest things are darker than the first has them raised to the second."""
MOST_GAIN, MOST_CAST = 5.0, 2.5
"""For any colour, and for one against another. More only brings out the noise."""
NEW_LAMP = 0.25
"""The gain holds until it is this far out, since each change of it is a change of the whole picture."""
COVERED_FOR = 25
"""Looks for which an arm may hide all that is white."""
BANDS, LINES = 0.015, 180
"""The change from look to look from which rows are evened out, and in how many strips."""
SETTLES = 0.06
"""The share of a look in the mean picture, in which rolling bands cancel out."""


class Lamp:
    def __init__(self) -> None:
        self._gain: Points = np.ones(3)
        self._whites: deque[list[int]] = deque(maxlen=COVERED_FOR)
        self._mean: Picture | None = None
        self._last: Picture
        self._looks, self._spread = 0, np.zeros(2)

    def update(self, picture: Picture, reduced: Picture) -> Picture:
        """`reduced` is a small copy of `picture`, which comes back itself if the light is good."""
        picture = self._without_bands(picture, reduced)
        self._whites.append([_brightest(reduced, colour) for colour in range(3)])
        whites = np.max(self._whites, axis=0)
        # A gain that is on stays on a little longer, so that it does not flicker at the limit.
        dim = whites.max() < DIM * (1 + NEW_LAMP / 2 * (self._gain.max() > 1))
        wanted = WHITE / np.maximum(whites, max(whites.max() / MOST_CAST, WHITE / MOST_GAIN))
        if not dim:
            self._gain = np.ones(3)
        elif np.abs(np.log(wanted / self._gain)).max() > NEW_LAMP:
            self._gain = wanted
        return cv2.transform(picture, np.diag(self._gain)) if self._gain.max() > 1 else picture

    def _without_bands(self, picture: Picture, reduced: Picture) -> Picture:
        grey = cv2.resize(cv2.cvtColor(reduced, cv2.COLOR_BGR2GRAY), (LINES, LINES)).astype(np.float32) + 2
        if self._mean is None:
            self._mean, self._last = grey.copy(), grey
        self._looks += 1
        cv2.accumulateWeighted(grey, self._mean, max(1 / self._looks, SETTLES))
        low, middle, high = _quartiles(grey / self._last)
        level, self._last = middle.mean(axis=1, keepdims=True), grey
        # A band runs across the whole picture, and a person does not.
        spread = (np.clip(level, low, high) / level).std(axis=1)
        self._spread += 0.2 * (np.minimum(spread, 4 * BANDS) - self._spread)
        axis = int(self._spread.argmax())
        if self._spread[axis] < max(BANDS, 2 * self._spread[1 - axis]):
            return picture
        lines = _quartiles(grey / self._mean)[1]
        lines = cv2.blur(lines / lines.mean(axis=1, keepdims=True), (3, 1))
        strips = zip(np.array_split(picture, LINES, axis), lines[axis].tolist(), strict=True)
        return np.concatenate([cv2.convertScaleAbs(it, alpha=1 / lit) for it, lit in strips if it.size], axis)


def _quartiles(ratios: Picture) -> list[Points]:
    """Of each row, and of each column: a phone that is held upright has its bands upright too."""
    ranked = np.sort(np.stack([ratios[:, ::6], ratios.T[:, ::6]]))
    return [ranked[:, :, round(share * LINES / 6)] for share in (0.25, 0.5, 0.75)]


def _brightest(picture: Picture, colour: int) -> int:
    """The level that one pixel in 1,000 reaches: the white of a card, but not a glint."""
    counts = cv2.calcHist([picture], [colour], None, [256], [0, 256]).cumsum()
    return int(np.searchsorted(counts, 0.999 * counts[-1]))
