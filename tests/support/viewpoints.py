"""A table for four as a camera sees it from any place, and sightings on it, with no picture drawn."""

import numpy as np

from models.lab.room.renderer import Camera
from vision.images.geometry import box_around
from vision.networks.detector import Fan, Hand, Sight
from vision.table.layout import Layout, Ruler

SEATS = {"North": (0, 0.4, 0), "East": (0.5, 0, 0), "South": (0, -0.4, 0), "West": (-0.5, 0, 0)}
CORNERS = [(-0.5, 0.4, 0), (0.5, 0.4, 0), (0.5, -0.4, 0), (-0.5, -0.4, 0)]


def seen_from(elevation, bearing=0):
    """In degrees. At a bearing of 0 the camera is behind South, and at 90 behind East."""
    up, around = np.radians([elevation, bearing])
    way = np.array([np.sin(around), -np.cos(around), 0])
    camera = Camera(
        (1280, 960), 1.7 * (way * np.cos(up) + (0, 0, np.sin(up))), np.zeros(3), 1024, (0, 0, 1) - way
    )
    piles, seats = (
        camera.project(np.array(it, float)) for it in ([(0.07, 0, 0), (-0.07, 0, 0)], [*SEATS.values()])
    )
    layout = Layout(
        camera.size, camera.project(np.array(CORNERS)), *piles, dict(zip(SEATS, seats, strict=True))
    )
    return Ruler(layout, 0.088 * 1024 / 1.7 * np.sqrt(np.sin(up)))


def sitting(layout, hands, fans):
    def box(seat):
        at = 0.85 * layout.seats[seat] + 0.15 * layout.discard
        return box_around(np.array([at - 25, at + 25]))

    return Sight([], [Hand(box(it), 0.9) for it in hands], [Fan(box(it), 0.9) for it in fans])
