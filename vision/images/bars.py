"""Black bars, which a screen recorder or an editor puts round a picture of another shape."""

import numpy as np

from vision.images.geometry import Picture

BLACK, FLAT = 24, 6
"""Levels: the brightest that a bar is, and how far compression makes it stray from the picture's corner."""
LEAST_LEFT = 0.25
"""Of each side. With less, it is a small thing in the dark."""
FILLS = 0.6
"""Of the first line past a bar. A black cloth or floor ends in no straight line across the picture."""


def inside_bars(picture: Picture) -> tuple[slice, slice]:
    """The rows and the columns that are left without them."""
    corner = min((picture[0, 0], picture[-1, -1]), key=np.max).astype(np.int16)
    if corner.max() > BLACK:
        return slice(0, picture.shape[0]), slice(0, picture.shape[1])
    lit = (np.abs(picture - corner) > FLAT).any(axis=2)
    rows, columns = (_span(lit.mean(axis=axis) > 0.1) for axis in (1, 0))
    return _trimmed(rows, lit[:, columns]), _trimmed(columns, lit[rows].T)


def _span(lit: Picture) -> slice:
    at = np.flatnonzero(lit).tolist()
    return slice(at[0], at[-1] + 1) if len(at) >= LEAST_LEFT * len(lit) else slice(0, len(lit))


def _trimmed(span: slice, lit: Picture) -> slice:
    # Compression smears the last lines of a bar.
    first, last = lit[span][:6].mean(axis=1).max(), lit[span][-6:].mean(axis=1).max()
    return slice(span.start if first > FILLS else 0, span.stop if last > FILLS else len(lit))
