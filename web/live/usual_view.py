"""Whether the camera still sees the table that was set up, by its landmarks or else by a thumbnail."""

import base64
import io
import zlib
from dataclasses import fields
from zipfile import BadZipFile

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.table.keypoints import Keypoints
from vision.table.landmarks import Landmarks
from vision.table.layout import Layout
from vision.table.registration import Registration, View
from web.storage.settings import Settings

VERSION = 1
SIZE = 48, 27
"""Too small to show a card or a face."""
LEAST_ALIKE = 0.4
"""The correlation of two thumbnails' edges. Raising it warns when people merely sit otherwise."""
CLEARLY = 0.05
"""By which a turned or mirrored thumbnail has to fit better."""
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


def geometry(layout: Layout) -> list[list[int]]:
    """What a view was set up with. It holds for other names, and for another game."""
    places = np.rint([*layout.table, *layout.seats.values()]).astype(int).tolist()
    return [list(layout.size), *sorted(places)]


def remember(settings: Settings, picture: Picture, layout: Layout, view: View | None) -> None:
    """A picture that is too bare has no `view`."""
    settings.set("view", base64.b64encode(_thumbnail(picture).tobytes()).decode())
    settings.set(
        "landmarks", view and {"version": VERSION, "table": geometry(layout), "arrays": _packed(view)}
    )


def kept(settings: Settings, layout: Layout | None = None) -> View | None:
    """With a `layout`, only one that was set up with it."""
    stored = settings.section("landmarks")
    if stored.get("version") != VERSION or (layout and stored.get("table") != geometry(layout)):
        return None
    try:
        with np.load(io.BytesIO(base64.b64decode(stored["arrays"]))) as arrays:
            marks = Landmarks(*(arrays[it.name] for it in fields(Landmarks)))
            keypoints = Keypoints(arrays["keypoints"], arrays["looks"])
            return View(tuple(arrays["size"].tolist()), arrays["outline"], marks, keypoints, arrays["warp"])
    except (KeyError, TypeError, ValueError, EOFError, BadZipFile, zlib.error):
        return None


def _packed(view: View) -> str:
    arrays = {it.name: getattr(view.marks, it.name) for it in fields(Landmarks)}
    arrays |= {"size": view.size, "outline": view.outline, "warp": view.warp}
    np.savez_compressed(
        file := io.BytesIO(), keypoints=view.keypoints.place, looks=view.keypoints.looks, **arrays
    )
    return base64.b64encode(file.getvalue()).decode()


def has_changed(settings: Settings, picture: Picture) -> bool:
    """False where no view is kept. A turn is undone too, but it moves every seat, so it is asked about."""
    if view := kept(settings):
        registration = Registration(view)
        return not registration.update(0, picture) or registration.is_turned
    try:
        before = np.frombuffer(base64.b64decode(settings.text("view") or ""), np.uint8).reshape(SIZE[::-1])
    except ValueError:
        return False
    now = _edges(_thumbnail(picture))
    alike, *turned = (
        float(_edges(it) @ now) for it in (before, *(cv2.flip(before, it) for it in (-1, 0, 1)))
    )
    return alike < LEAST_ALIKE or max(turned) > alike + CLEARLY
