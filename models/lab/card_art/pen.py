"""A small vector pen over Pillow: splines, round-capped strokes and movable coordinates."""

import cmath
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise

from PIL import Image, ImageColor, ImageDraw

from models import INK as INK

Point = tuple[float, float]
Points = Sequence[Point]

WHITE = "#ffffff"
CREAM = "#fff5d9"
GOLD = "#ffd24d"
RED = "#dd3338"


def polar(radius: float, degrees: float) -> Point:
    """The point at an angle clockwise from straight up."""
    return radius * math.sin(math.radians(degrees)), -radius * math.cos(math.radians(degrees))


def arc(x: float, y: float, rx: float, ry: float, start: float = 0, end: float = 360) -> list[Point]:
    """Part of an ellipse, with angles as for `polar`."""
    units = (polar(1, start + (end - start) * step / 72) for step in range(73))
    return [(x + rx * u, y + ry * v) for u, v in units]


def spline(*points: Point, closed: bool = False) -> list[Point]:
    """A Catmull-Rom curve through the points. A point given twice makes a corner."""
    knots = [complex(*point) for point in points]
    knots = [knots[-1], *knots, *knots[:2]] if closed else [knots[0], *knots, knots[-1]]
    curve = []
    for a, b, c, d in zip(knots, knots[1:], knots[2:], knots[3:], strict=False):
        if b == c:
            continue
        for t in (step / 14 for step in range(15)):
            z = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
            curve.append((z.real, z.imag))
    return curve


def blob(*points: Point) -> list[Point]:
    return spline(*points, closed=True)


def symmetric(*half: Point) -> list[Point]:
    """A blob from its right half, which starts and ends on the vertical axis."""
    return blob(*half, *((-x, y) for x, y in half[-2:0:-1]))


def burst(outer: float, inner: float, tips: int) -> list[Point]:
    """The corners of a star around the origin."""
    return [polar(inner if step % 2 else outer, step * 180 / tips) for step in range(2 * tips)]


@dataclass(frozen=True)
class Pen:
    """Draws on an image. Pillow does not smooth edges, so draw large and shrink afterwards."""

    image: Image.Image
    origin: complex = 0j
    axis: complex = 1 + 0j
    handedness: int = 1
    strength: float = 1

    def at(self, x: float = 0, y: float = 0, scale: float = 1, turn: float = 0) -> "Pen":
        """A pen with its origin here, scaled, and turned clockwise by degrees."""
        axis = self.axis * cmath.rect(scale, math.radians(turn) * self.handedness)
        return replace(self, origin=complex(*self._pixel((x, y))), axis=axis)

    def paled(self, strength: float) -> "Pen":
        """A pen that uses this share of every colour but `INK`, so that outlines stay crisp."""
        return replace(self, strength=strength)

    def both_sides(self) -> tuple["Pen", "Pen"]:
        """This pen and its left-right mirror image."""
        return self, replace(self, axis=-self.axis, handedness=-self.handedness)

    def both_ends(self) -> tuple["Pen", "Pen"]:
        """This pen and its half turn."""
        return self, self.at(turn=180)

    def fill(self, shape: Points, colour: str, edge: float = 0, ink: str = INK) -> None:
        ImageDraw.Draw(self.image).polygon([self._pixel(point) for point in shape], self._mixed(colour))
        if edge:
            self.stroke([*shape, shape[0]], ink, edge)

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        (u, v), r = self._pixel((x, y)), radius * abs(self.axis)
        ImageDraw.Draw(self.image).ellipse((u - r, v - r, u + r, v + r), self._mixed(colour))

    def oval(self, x: float, y: float, rx: float, ry: float, colour: str, edge: float = 0) -> None:
        self.fill(arc(x, y, rx, ry), colour, edge)

    def box(self, x: float, y: float, rx: float, ry: float, corner: float, colour: str) -> None:
        """A rounded rectangle, given by its centre and half sizes."""
        w, h = rx - corner, ry - corner
        corners = [(x - w, y - h), (x + w, y - h), (x + w, y + h), (x - w, y + h)]
        self.fill(corners, colour, 2 * corner, colour)

    def stroke(self, path: Points, colour: str, width: float, tip: float | None = None) -> None:
        """A line with round caps and joints, tapering to the width `tip` if that is given."""
        taper = 0 if tip is None else (tip - width) / (len(path) - 1)
        joints = [(complex(*point), (width + taper * i) / 2) for i, point in enumerate(path)]
        for z, radius in joints:
            self.dot(z.real, z.imag, radius, colour)
        for (a, ra), (b, rb) in pairwise(joints):
            side = cmath.rect(1, cmath.phase(b - a)) * 1j
            quad = (a + side * ra, b + side * rb, b - side * rb, a - side * ra)
            self.fill([(z.real, z.imag) for z in quad], colour)

    @contextmanager
    def inside(self, shape: Points, colour: str, edge: float = 0) -> Iterator["Pen"]:
        """Fill a shape, and give a pen whose marks show only within it."""
        mask = Image.new("L", self.image.size)
        replace(self, image=mask).fill(shape, WHITE)
        layer = Image.new("RGB", self.image.size, self._mixed(colour))
        yield replace(self, image=layer)
        self.image.paste(layer, mask=mask)
        if edge:
            self.stroke([*shape, shape[0]], INK, edge)

    def _mixed(self, colour: str) -> str:
        if self.strength == 1 or colour == INK:
            return colour
        return "#" + bytes(round(255 - (255 - it) * self.strength) for it in ImageColor.getrgb(colour)).hex()

    def _pixel(self, point: Point) -> Point:
        z = self.origin + self.axis * complex(point[0], point[1] * self.handedness)
        return z.real, z.imag
