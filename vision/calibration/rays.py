"""A picture as seen along rays from a point on the table, which makes it cheap to judge many outlines.

An outline is its distance from that point along each ray, in pixels.
"""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points

RAYS, COLOURS = 180, 24
TURNS = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
HEADINGS = np.column_stack([np.cos(TURNS), np.sin(TURNS)]).astype(np.float32)
EACH = np.arange(RAYS)
NARROW, WIDE = 12, 50
"""Pixels on each side of an edge whose colours are compared. A cloth's pattern evens out in the wide band."""
SAME_COLOUR = 7.0
UNSEEN, UNSEEN_WEIGHT = 0.25, 0.4
"""Outside the picture or behind a player: what an edge counts for where a clear one is 1, and its say."""


class Rays:
    def __init__(self, picture: Picture, origin: Points) -> None:
        height, width = picture.shape[:2]
        steps = np.arange(int(np.hypot(width, height)), dtype=np.float32)
        self._places = (origin + HEADINGS[:, None] * steps[:, None]).astype(np.float32)
        seen = ((self._places >= 0) & (self._places <= (width - 1, height - 1))).all(axis=2)
        self.ends = seen.sum(axis=1)
        """Where each ray leaves the picture."""
        last = self.ends.max()
        self._places, seen, steps = self._places[:, :last], seen[:, :last], steps[:last]
        colours = _colours(picture)
        self._slopes = self._along(_slopes(colours))
        kinds = np.eye(COLOURS, dtype=np.float32)[self._along(_kinds(colours))] * seen[..., None]
        self._within = np.cumsum(kinds * steps[:, None], axis=1)
        kinds = kinds + np.roll(kinds, 1, axis=0) + np.roll(kinds, -1, axis=0)
        self._change = np.sqrt(_change(kinds, NARROW) * _change(kinds, WIDE))

    def _along(self, picture: Picture) -> Picture:
        return cv2.remap(picture, self._places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)

    def edges(self, each: int) -> tuple[Points, Points]:
        """The likeliest few places for the table's edge on each ray, from the origin, and their normals."""
        strength = np.linalg.norm(self._slopes, axis=2)
        worth = (self._change * np.sqrt(strength) / (np.sqrt(strength) + 2)).astype(np.float32)
        worth[worth < cv2.dilate(worth, np.ones((1, 7), np.uint8))] = 0
        worth[:, :NARROW] = 0
        rays, steps = np.broadcast_arrays(EACH[:, None], np.argsort(-worth, axis=1)[:, :each])
        real = worth[rays, steps] > 0.05
        rays, steps = rays[real], steps[real]
        turn = np.arctan2(self._slopes[rays, steps, 1], self._slopes[rays, steps, 0]) / 2
        return HEADINGS[rays] * steps[:, None], np.column_stack([np.cos(turn), np.sin(turn)])

    def judge(self, outlines: Points, players: Points) -> Points:
        """For each outline, up to 1 for how much of it is an edge, plus up to 1 for parting the colours.

        `players` are discs, as x, y and radius from the origin, in which somebody may hide the edge.
        """
        seen = outlines < self.ends - 2
        cut = np.minimum(outlines, self.ends - 1).astype(np.float32)
        steps = np.rint(cut).astype(int)
        points = cut[..., None] * HEADINGS
        x, y = np.moveaxis(np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1), 2, 0)
        lengths, slopes = np.hypot(x, y) + 1e-3, self._slopes[EACH, steps]
        strength = np.linalg.norm(slopes, axis=2) + 1e-3
        aligned = (slopes[..., 0] * (y * y - x * x) - slopes[..., 1] * 2 * x * y) / lengths**2 / strength
        edge = aligned.clip(0) ** 4 * strength / (strength + 2) * np.sqrt(self._change[EACH, steps])
        for across, down, radius in players:
            seen &= (edge > UNSEEN) | (np.hypot(points[..., 0] - across, points[..., 1] - down) > radius)
        weights = lengths * np.where(seen, 1, UNSEEN_WEIGHT)
        support = np.average(np.where(seen, edge, UNSEEN), axis=1, weights=weights)

        inside, whole = self._within[EACH, steps].sum(axis=1), self._within[:, -1].sum(axis=0)
        mixed = _entropy(inside) + _entropy((whole - inside).clip(0))
        return np.asarray(support + (_entropy(whole) - mixed) / (whole.sum() + 1) / np.log(2))


def _entropy(counts: Points) -> Points:
    shares = (counts + 1e-3) / (counts + 1e-3).sum(axis=-1, keepdims=True)
    return np.asarray(-(counts * np.log(shares)).sum(axis=-1))


def _colours(picture: Picture) -> Picture:
    """Brightness and two hues, as ratios, so that light changes only the first. That one counts less."""
    blue, green, red = cv2.split(np.log(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.8) + 20))
    return np.dstack([(blue + green + red) * 15, (red - green) * 90, (red + green - 2 * blue) * 35])


def _slopes(colours: Picture) -> Picture:
    """The squared gradient with its angle doubled, so that both sides of an edge agree."""
    x, y = (cv2.Sobel(colours, cv2.CV_32F, dx, 1 - dx, scale=0.25) for dx in (1, 0))
    doubled = np.dstack([(x * x - y * y).sum(axis=2), 2 * (x * y).sum(axis=2)])
    return cv2.GaussianBlur(doubled, (0, 0), 1.2)


def _kinds(colours: Picture) -> Picture:
    """For each pixel, which of the picture's main colours it has."""
    pixels = colours.reshape(-1, 3)
    sample = pixels[np.random.default_rng(0).integers(len(pixels), size=4000)]
    means = sample[:COLOURS].copy()

    def nearest(points: Points) -> Points:
        return np.asarray(((means**2).sum(axis=1) - 2 * points @ means.T).argmin(axis=1))

    for _ in range(8):
        members = np.eye(COLOURS, dtype=np.float32)[nearest(sample)]
        means = members.T @ sample / members.sum(axis=0).clip(1)[:, None]
    # A plain cloth that fills the picture would be split into shades, with an edge between each two.
    means = means[np.argsort(-members.sum(axis=0))]
    for index in range(COLOURS):
        means[index] = next(it for it in means if np.linalg.norm(it - means[index]) < SAME_COLOUR)
    return nearest(pixels).reshape(colours.shape[:2]).astype(np.uint8)


def _change(kinds: Points, band: int) -> Points:
    """How unlike the mix of colours is in the `band` before and after each place, from 0 to 1."""
    sums = np.cumsum(np.pad(kinds, ((0, 0), (band, band), (0, 0))), axis=1)
    windows = sums[:, band:] - sums[:, :-band]
    roots = np.sqrt(windows / windows.sum(axis=2, keepdims=True).clip(1))
    before, after = roots[:, :-band], roots[:, band:]
    return np.asarray(np.einsum("rsk,rsk->rs", after, after - before).clip(0))
