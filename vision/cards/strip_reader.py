"""Reads an overlapping row from its top card down: each next card by the strip of it that shows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from referee.deck import BACK
from vision.cards.face_reader import LEAST_ODDS, FaceReader
from vision.cards.light import is_colourless
from vision.cards.vain_searches import Search, VainSearches
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_corners,
    box_gap,
    card_length,
    project,
    quad_overlap,
    straighten,
)
from vision.images.long_waves import LongWaves
from vision.images.pixels import grey, scaled
from vision.networks.matcher import Verdict, shapes

CARD, AROUND = (48, 68), (160, 224)
"""In pixels: a card, and the part of the table around it in which the next one is looked for."""
TURNS = (0, -5, 5, -10, 10, -16, 16)
"""Degrees between two neighbours in a row."""
LEAST_STRIP = 0.16
"""The share of a card that has to show. Less is mostly rim, which all cards have in common."""
WIDE_STRIP, OTHER_PART = 0.3, 0.08
LEAST_LIKENESS = 0.45
PRINT_STEP = 45
"""Levels between neighbouring pixels, in white light. A table's grain and a shadow have less."""
LONGEST_ROW = 14
TRIED, NEARLY = 5, 0.6
"""So many looks are laid over a strip, if their rough score is this share of the best."""

_WHOLE = box_corners((0, 0, *CARD))
_MIDDLE = _WHOLE + (np.array(AROUND) - CARD) / 2
_LEFT, _TOP, _REACH = (AROUND[0] - CARD[0]) // 2, (AROUND[1] - CARD[1]) // 2, CARD[0] // 2
_OWN = np.s_[_TOP:-_TOP, _LEFT:-_LEFT]
_NEAR = np.s_[_TOP - _REACH : _REACH - _TOP, _LEFT - _REACH : _REACH - _LEFT]
_HALF = AROUND[1] // 2, AROUND[0] // 2
_SHIFTS = _HALF[0] - CARD[1] // 2, _HALF[1] - CARD[0] // 2
_WAVES = LongWaves(_HALF, _SHIFTS)


@dataclass(frozen=True, eq=False)
class Laid:
    """A card that lies face up on the table."""

    face: str
    corners: Points
    """From the top left of its picture in the deck."""
    look: int
    shown: Picture = field(default_factory=lambda: np.ones(CARD[::-1], np.uint8))
    """The part of it by which it was last known. Which of two cards lies on the other is not known."""
    cover: Picture = field(default_factory=lambda: np.zeros(CARD[::-1], np.uint8))
    """What lay on that part, if it was wide enough to be the next card."""

    def note(self, shown: Picture, verdict: Verdict) -> None:
        self.shown[:] = shown
        cover = cv2.resize(verdict.cover.astype(np.uint8), CARD, interpolation=cv2.INTER_NEAREST)
        self.cover[:] = cover & shown if verdict.covered > LEAST_STRIP else 0

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.corners.mean(axis=0))


class StripReader:
    def __init__(self, reader: FaceReader) -> None:
        self._reader, references = reader, reader.references
        self._names = [name for name, _ in references]
        self._cards = [cv2.resize(card, CARD, interpolation=cv2.INTER_AREA) for _, card in references]
        self._ways = [
            (look, turn) for look, name in enumerate(self._names) if name != BACK for turn in (0, 2)
        ]
        turned = self._turned = [
            np.rot90(self._cards[look], turn).astype(np.float32) for look, turn in self._ways
        ]
        self._fine = [_features(card, 9) for card in turned]
        inside = np.zeros((CARD[1] // 2, CARD[0] // 2, 1), np.float32)
        inside[1:-1, 1:-1] = 1
        rough = np.array([_features(scaled(card, 0.5), 7) * inside for card in turned])
        terms = np.concatenate(
            [rough, _energy(rough), np.broadcast_to(inside, (*rough.shape[:3], 1))], axis=3
        )
        self._spectra = _WAVES.of(np.moveaxis(terms, 3, 1)).conj()
        self._in_line, self._vain = _in_line(*_SHIFTS), VainSearches()

    @cached_property
    def _in_grey(self) -> "StripReader":
        return StripReader(self._reader.in_grey)

    def _sees_grey(self, picture: Picture) -> bool:
        return is_colourless(picture) and self._reader.in_grey is not self._reader

    def beside(
        self,
        picture: Picture,
        card: Laid,
        known: list[Laid],
        old: Sequence[Laid] = (),
        fans: Sequence[Box] = (),
    ) -> list[Laid]:
        """The cards that continue this one's row, either way. The `known` cards are not found again.

        The `old` ones lay here before, and are quicker to check than to find.
        What moves in the `fans` is no reason to search a place again.
        """
        if self._sees_grey(picture):
            return self._in_grey.beside(grey(picture), card, known, old, fans)
        seen = straighten(picture, card.corners, CARD)
        # This card is known, so it tells the colour of the light.
        light = (_bright(self._cards[card.look]) + 4) / (_bright(seen) + 4)
        row = [card]
        for _ in range(2):
            last = card
            while len(row) < LONGEST_ROW and (
                found := self._next_as_before(picture, last, known + row, old)
                or self._next(picture, light, last, known + row, fans)
            ):
                row.append(last := found)
            if last is card:
                break
        return row[1:]

    def still_there(self, picture: Picture, card: Laid, known: list[Laid], old: Sequence[Laid] = ()) -> bool:
        """The `known` cards may lie on it. Those that are `old` lay beside it before."""
        if self._sees_grey(picture):
            return self._in_grey.still_there(grey(picture), card, known, old)
        free = _free(card, known, _WHOLE, CARD)
        parts = [free]
        # Where two rows meet, a card has known ones on both sides, and still shows as it did.
        if np.count_nonzero(card.shown > free) > OTHER_PART * free.size:
            parts.append(card.shown & _free(card, [it for it in known if it not in old], _WHOLE, CARD))
        for shown in (it for it in parts if it.mean() > LEAST_STRIP):
            verdict = self._reader.verdict(picture, card.corners, card.look, shown)
            if verdict.odds > 1 and shown.mean() - verdict.covered > LEAST_STRIP:
                card.note(shown, verdict)
                return True
        return False

    def _next_as_before(
        self, picture: Picture, last: Laid, known: list[Laid], old: Sequence[Laid]
    ) -> Laid | None:
        if last not in old:
            return None
        left = [it for it in old if it not in known and quad_overlap(it.corners, last.corners) > 0]
        nearest = max(left, key=lambda it: quad_overlap(it.corners, last.corners), default=None)
        return nearest if nearest and self.still_there(picture, nearest, known, old) else None

    def _next(
        self, picture: Picture, light: Points, last: Laid, known: list[Laid], fans: Sequence[Box]
    ) -> Laid | None:
        back = cv2.getPerspectiveTransform(_MIDDLE.astype(np.float32), last.corners.astype(np.float32))
        view = straighten(picture, project(box_corners((0, 0, *AROUND)), back), AROUND)
        view = cv2.transform(view.astype(np.float32), np.diag(light))
        free = _free(last, known, _MIDDLE, AROUND)
        # A card that was laid on this one may show nowhere else, with one more or a hand on top of it.
        on_it = np.zeros_like(free)
        on_it[_OWN] = last.cover & _free(last, [it for it in known if it is not last], _WHOLE, CARD)
        unheld = np.ones_like(free)
        for fan in (it for it in fans if box_gap(it, last.centre) < card_length(last.corners)):
            cv2.fillConvexPoly(unheld, project(box_corners(fan), np.linalg.inv(back)).astype(np.int32), (0,))
        parts = [on_it, free] if on_it[_OWN].mean() > LEAST_STRIP else [free]
        return next(filter(None, (self._search(picture, last, back, view, it, unheld) for it in parts)), None)

    def _search(
        self, picture: Picture, last: Laid, back: Points, view: Picture, free: Picture, unheld: Picture
    ) -> Laid | None:
        """In the `free` part of a view around the `last` card. `back` leads from there to the picture."""
        ink = printed(view)
        strip = LEAST_STRIP * np.count_nonzero(ink[_OWN])
        shown = cv2.convertScaleAbs(cv2.copyTo(view[_NEAR], free[_NEAR]))
        # The rim of a known card shows beyond its corners, and is no print of the next one.
        beyond = cv2.erode(free, np.ones((5, 5), np.uint8))
        search = Search(last.look, shown, (ink & (beyond > 0))[_NEAR], unheld[_NEAR] > 0)
        if np.count_nonzero(search.ink) < strip / 2 or self._vain.repeats(search, strip / 4):
            return None
        view = _without_the_known(view, free)
        features = _features(view, 9)
        fits = [self._fit(view, features, free, *guess) for guess in self._guesses(view, free, last.look)]
        for likeness, _, way, warp in sorted(fits, key=lambda fit: (0.3 - fit[0]) * fit[1] ** 0.3):
            look, turn = self._ways[way]
            corners = project(cv2.transform(_WHOLE[None], warp)[0], back)
            card = Laid(self._names[look], np.roll(corners, turn, axis=0), look)
            if likeness > LEAST_LIKENESS and quad_overlap(corners, last.corners) < 1 - LEAST_STRIP:
                flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
                shown = np.rot90(cv2.warpAffine(free, warp, CARD, flags=flags), turn)
                verdict = self._reader.verdict(picture, card.corners, look, shown)
                # The matcher is the better judge of a name, but a thin strip gives it little to go by.
                if verdict.odds > LEAST_ODDS + 10 * max(0.25 - shown.mean(), 0):
                    card.note(shown, verdict)
                    return card
        self._vain.keep(search)
        return None

    def _guesses(self, view: Picture, free: Picture, own: int) -> list[tuple[int, Points]]:
        """The looks and poses that explain most of what is free. All shifts are one product of spectra."""
        features = _features(scaled(view, 0.5), 7)
        terms = np.dstack([features, -np.ones((*_HALF, 1), np.float32), -_energy(features)])
        terms *= scaled(free.astype(np.float32), 0.5)[..., None]
        spins = [cv2.getRotationMatrix2D((_HALF[1] / 2, _HALF[0] / 2), turn, 1) for turn in TURNS]
        planes = cv2.split(terms)
        spectra = _WAVES.of(
            np.array([[cv2.warpAffine(it, spin, _HALF[::-1]) for it in planes] for spin in spins])
        )
        scores = _WAVES.back(np.array([(spectra * way).sum(axis=1) for way in self._spectra]))
        # A pose that is all but hidden has nothing against it, and nothing to show.
        shown = -_WAVES.back(spectra[:, 3] * self._spectra[0, 4]) * 4 / (CARD[0] * CARD[1])
        scores += np.where(self._in_line & (shown > LEAST_STRIP), 0, -np.inf).astype(np.float32)
        best = scores.max(axis=(1, 2, 3))
        # Past the end of a row, which is most times, no look explains anything.
        ways = np.argsort(-best)[: np.clip((best > NEARLY * best.max()).sum(), 1, TRIED)]
        poses = {(way, scores[way].argmax()) for way in ways}
        # A card that a fan lies on can score less than a sliver of table, so wide strips get a try too:
        # the best of all, and the best of the row's `own` look.
        wide = np.where(shown > WIDE_STRIP, scores, -np.inf)
        ways = np.argsort(-wide.max(axis=(1, 2, 3)))
        alike = next(way for way in ways if self._ways[way][0] == own)
        poses |= {(way, wide[way].argmax()) for way in (ways[0], alike)}
        guesses = []
        for way, pose in sorted(poses):
            turn, y, x = np.unravel_index(pose, scores.shape[1:])
            warp = cv2.invertAffineTransform(spins[turn]) @ [[1, 0, x], [0, 1, y], [0, 0, 1]]
            guesses.append((int(way), (warp * (1, 1, 2)).astype(np.float32)))
        return guesses

    def _fit(
        self, view: Picture, features: Picture, free: Picture, way: int, warp: Points
    ) -> tuple[float, float, int, Points]:
        """How like the look the free part is, and how large that part."""
        look = self._fine[way]
        warp = _aligned(look[..., 0].copy(), features[..., 0].copy(), free, warp)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        shown = cv2.warpAffine(free, warp, CARD, flags=flags)[2:-2, 2:-2] > 0
        if shown.mean() < LEAST_STRIP:
            return 0, 0, way, warp
        a, b = cv2.warpAffine(features, warp, CARD, flags=flags)[2:-2, 2:-2][shown], look[2:-2, 2:-2][shown]
        print_ = a[:, 0] @ b[:, 0] / (np.linalg.norm(a[:, 0]) * np.linalg.norm(b[:, 0]) + 1e-6)
        colour = np.median(np.linalg.norm(a[:, 1:] - b[:, 1:], axis=1))
        # The grain of a table can be like a printed border, but not in its lightness and contrast too.
        seen = cv2.warpAffine(view, warp, CARD, flags=flags)[2:-2, 2:-2][shown]
        level = np.median(np.abs(np.sqrt(seen) - np.sqrt(self._turned[way][2:-2, 2:-2][shown])).max(axis=1))
        relief = min(
            float(seen.std(axis=0).max() / self._turned[way][2:-2, 2:-2][shown].std(axis=0).max()), 0.4
        )
        unlike = 0.5 * max(colour - 0.3, 0) + 0.1 * max(level - 2.5, 0) + 2 * (0.4 - relief)
        return float(print_ - unlike), float(shown.mean()), way, warp


def _free(card: Laid, others: list[Laid], place: Points, size: tuple[int, int]) -> Picture:
    """Where none of the `others` lies, in a view of `size` that has `card` at `place`."""
    warp = cv2.getPerspectiveTransform(card.corners.astype(np.float32), place.astype(np.float32))
    free = np.ones(size[::-1], np.uint8)
    reach = 3 * np.ptp(card.corners, axis=0).max()
    for other in others:
        if np.abs(other.centre - card.centre).max() < reach:
            cv2.fillConvexPoly(free, np.rint(project(other.corners, warp) - 0.5).astype(np.int32), (0,))
    return cv2.erode(free, np.ones((3, 3), np.uint8))


def printed(view: Picture, step: float = PRINT_STEP) -> Picture:
    steps = cv2.morphologyEx(view, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.asarray(np.maximum.reduce(cv2.split(steps)) > step)


def _without_the_known(view: Picture, free: Picture) -> Picture:
    """Painted over with what is around them: a card's white rim gives even a plain table a dark halo."""
    weight = cv2.blur(free.astype(np.float32), (15, 15)) + 1e-4
    around = cv2.blur(cv2.copyTo(view, free), (15, 15)) / cv2.merge([weight] * 3)
    return cv2.copyTo(view, free, np.maximum(around, 0))


def _aligned(look: Picture, view: Picture, free: Picture, warp: Points) -> Points:
    """A thin strip gives too little hold to be stretched, so the freer fit has to stay near the stiff one."""
    until, corners = (
        (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3),
        _WHOLE[None],
    )
    for motion, most in ((cv2.MOTION_EUCLIDEAN, 8), (cv2.MOTION_AFFINE, 5)):
        with suppress(cv2.error):
            found = cv2.findTransformECC(look, view, warp.copy(), motion, until, free, 3)[1]
            if np.abs(cv2.transform(corners, found - warp)).max() < most:
                warp = found
    return warp


def _in_line(height: int, width: int) -> Picture:
    """The shifts at which a card continues a row or a column, and shows enough of itself."""
    y, x = np.abs(np.indices((height, width)) - np.array([height, width])[:, None, None] / 2)
    across, along = 2 * x / CARD[0], 2 * y / CARD[1]
    return np.asarray((np.maximum(across, along) > LEAST_STRIP) & ((along < 0.3) | (across < 0.35)))


def _features(picture: Picture, surround: int) -> Picture:
    """The print, and two numbers for its hue."""
    blue, green, red = cv2.split(picture)
    level = cv2.max(cv2.max(blue, green), red) + 50
    hues = 1.8 * (red - green) / level, 1.0 * (red + green - 2 * blue) / level
    return np.dstack([shapes(picture, surround), *hues]).astype(np.float32)


def _energy(features: Picture) -> Picture:
    """What a match has to outweigh. Like print speaks for a pose; like hues only do not speak against it."""
    return np.asarray(features**2 @ np.array([[0.2], [0.5], [0.5]], np.float32))


def _bright(card: Picture) -> Points:
    return np.asarray(np.quantile(card[1:-1, 1:-1], 0.93, axis=(0, 1)))
