"""Whether the camera still sees the table that was set up, by a thumbnail that is kept of it."""

import base64

import cv2
import numpy as np

from vision.images.geometry import Picture
from web.storage.settings import Settings

SIZE = 48, 27
"""Too small to show a card or a face."""
LEAST_ALIKE = 0.4
"""The correlation of two thumbnails' edges. Raising it warns when people merely sit otherwise."""
FAINT = 0.02
"""Edges below this strength are noise. Those of a laid table are 0.12 to 0.25."""


def _thumbnail(picture: Picture) -> Picture:
    grey = cv2.cvtColor(picture[::4, ::4].copy(), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, SIZE, interpolation=cv2.INTER_AREA)


def _edges(thumbnail: Picture) -> Picture:
    """On a log scale, so that more or less light changes nothing."""
    levels = np.log1p(thumbnail.astype(np.float32))
    edges = cv2.GaussianBlur(levels, (0, 0), 0.8) - cv2.GaussianBlur(levels, (0, 0), 3)
    # One faint edge that every picture has, or two bare pictures would be compared by their noise.
    padded = np.append(edges / np.sqrt(edges.size), FAINT)
    return np.asarray(padded / np.linalg.norm(padded))


def remember(settings: Settings, picture: Picture) -> None:
    settings.set("view", base64.b64encode(_thumbnail(picture).tobytes()).decode())


def has_changed(settings: Settings, picture: Picture) -> bool:
    """False where no view is kept."""
    try:
        kept = np.frombuffer(base64.b64decode(settings.text("view") or ""), np.uint8).reshape(SIZE[::-1])
    except ValueError:
        return False
    return float(_edges(kept) @ _edges(_thumbnail(picture))) < LEAST_ALIKE
