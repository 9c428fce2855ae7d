"""Reads a card's face: the likeliest pictures of the deck are aligned with it, and the matcher picks."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from referee.observations import Reading
from vision.cards import alignment, detail, strangers
from vision.cards.alignment import Aligner, Fit
from vision.cards.light import in_white_light, is_colourless
from vision.cards.mirror import Mirror, is_reflected, reflected
from vision.cards.ranks import Ranks
from vision.cards.references import References
from vision.cards.snap_corners import snap
from vision.images.geometry import (
    Picture,
    Points,
    box_corners,
    card_length,
    own_corners,
    quad_area,
    short_side_first,
    straighten,
    turned_like,
)
from vision.images.pixels import grey, is_grey
from vision.networks.matcher import SIZE, Matcher, Verdict, prepared

COMPARED = 14
"""How many of the best fits the matcher sees."""
LEAST_LIKENESS = 0.4
LEAST_ODDS = -1.0
"""Lowering it names more covered and blurred cards, and more cards that are not in the deck."""
LEAST_LEAD = 1.0
"""In log odds, over every other name."""
CLEAR_ODDS = 1.5
TWINS, TWIN_ODDS, KIN = 6, 4.0, 0.55
"""So many names get a close look, if they are this near the best in odds and this like it in print."""
DETAIL_ODDS, MATCHER_SHARE = 6.0, 0.4
"""What a detail that decides is worth in log odds, and how much of the matcher's say is left beside it."""
TOO_FINE, FINE_SHARE = 0.95, 0.2
"""From this kinship on the matcher can hardly see the difference, and less of its say is left."""
EDGES_WITHIN = 0.15
"""Card lengths from where its print puts a corner. Further off, an edge is another card's."""
MIRROR_LEAD = 0.02
"""In likeness. A card that is nearly the same both ways says nothing about the camera."""


@dataclass(frozen=True, eq=False)
class Face:
    reading: Reading
    corners: Points
    likeness: float = 0
    """To the nearest picture of the deck, up to 1."""
    covered: float = 1
    """The share of it that something lies on."""
    look: int | None = None
    """Which picture of the deck it is: a red 5 is another card than a blue 5."""


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    fit: Fit
    verdict: Verdict
    odds: float


class FaceReader:
    ranks: Ranks | None = None
    """For a deck that is read without pictures."""

    def __init__(
        self,
        references: References | list[tuple[str, Picture]],
        matcher: Matcher,
        colours: Aligner | None = None,
    ) -> None:
        """`references` are upright cards, each with its name. Given their `colours`, it reads in grey."""
        self.deck = references if isinstance(references, References) else References.of(references)
        self.mirror, self._colours = Mirror(), colours
        self._matcher, self._cards, small = matcher, [], []
        for card in map(grey, self.deck.ways()) if colours else self.deck.ways():
            self._cards.append(cv2.resize(card, SIZE, interpolation=cv2.INTER_AREA))
            small.append(cv2.resize(card, alignment.SIZE, interpolation=cv2.INTER_AREA))
        self._aligner = Aligner(small)
        self._colourless = all(is_grey(card) for card in small)
        self._prepared = lru_cache(2 * COMPARED)(lambda way: prepared(self._cards[way]))
        self._ink = lru_cache(4 * TWINS)(self._full_size_ink)

    @property
    def references(self) -> list[tuple[str, Picture]]:
        """The deck's pictures as a `Face` numbers them and as its corners fit them."""
        return list(zip(self.deck.names, self._cards[::2], strict=True))

    def picture(self, name: str) -> bytes | None:
        return self.deck.picture(name)

    @cached_property
    def in_grey(self) -> "FaceReader":
        return self if self._colourless else FaceReader(self.deck, self._matcher, self._aligner)

    def _full_size_ink(self, way: int, size: tuple[int, int]) -> Picture:
        card = self.deck.way(way, size)
        return detail.ink(grey(card) if self._colourless else card)

    def read(
        self, picture: Picture, corners: Points, mirror: Mirror | None = None, thorough: bool = True
    ) -> Face:
        """`corners` may be rough. `mirror` is for a picture that is not from the camera of the others.

        If they lead to nothing clear, a `thorough` read tries other angles and sizes, for thrice the work.
        """
        corners = short_side_first(corners)
        if not cv2.isContourConvex(corners) or quad_area(corners) < 50:
            return Face(Reading(None), corners)
        reader, mirror = self.in_grey if is_colourless(picture) else self, mirror or self.mirror
        near, origin = _around(picture, corners)
        corners = corners - origin
        near = in_white_light(grey(near) if reader._colourless else near, corners)
        face = reader._read(near, corners, mirror, thorough)
        mirror.read(named=face.reading.face is not None)
        return replace(face, corners=face.corners + origin)

    def _read(self, picture: Picture, corners: Points, mirror: Mirror, thorough: bool) -> Face:
        def at(poses: list[Points], mirrored: bool) -> list[Candidate]:
            poses = [reflected(pose) for pose in poses] if mirrored else poses
            return self._candidates(picture, self._aligner.fit(picture, poses))

        snapped = snap(picture, corners)
        poses = [snapped, corners, np.roll(snapped, 1, axis=0)]
        found = at(poses, mirror.mirrored)
        if mirror.in_doubt:
            other = at(poses, not mirror.mirrored)
            won = _is_clearly_better(other, found) and not _has_name(found, other[0].name)
            mirror.tried(_is_clearly_better(found, other), won)
            found = other if won else found
        if thorough and all(it.odds < CLEAR_ODDS and it.fit.likeness < alignment.CERTAIN for it in found):
            found = _best_of_each(found + at(_other_poses(corners), mirror.mirrored))
        found = self._looked_at_closely(picture, found, snapped)
        if not found or found[0].odds < LEAST_ODDS - 2:
            return Face(Reading(None), snapped)
        best = found[0]
        close = [it.name for it in found if it.odds > best.odds - LEAST_LEAD]
        sure = len(close) == 1 and best.odds >= LEAST_ODDS and not self._is_a_stranger(picture, best, snapped)
        reading = Reading(best.name) if sure else Reading(None, tuple(close[:3]))
        return Face(
            reading,
            np.roll(best.fit.corners, 2 * (best.fit.look % 2), axis=0),
            best.fit.likeness,
            best.verdict.covered,
            best.fit.look // 2 if sure else None,
        )

    def verdict(self, picture: Picture, corners: Points, look: int, shown: Picture) -> Verdict:
        """Whether the card with these corners is that look, upright, where the mask `shown` has it."""
        card, mask = _in_picture(picture, corners)[0], cv2.resize(shown.astype(np.float32), SIZE)
        return self._matcher.compare([self._prepared(2 * look) * mask], [card * mask])[0]

    def resemblances(self, card: Picture) -> list[Candidate]:
        """The names that a card which is already cut out could have."""
        return self._looked_at_closely(card, self.matches(card), own_corners(card))

    def matches(self, card: Picture) -> list[Candidate]:
        """The same by the matcher alone, which can overlook a small detail."""
        return self._candidates(card, self._aligner.fit_cut_out(card))

    def _looked_at_closely(self, picture: Picture, found: list[Candidate], edges: Points) -> list[Candidate]:
        """The same names, with the look-alikes of the best one ranked by the places where they differ."""
        if not found or found[0].odds < LEAST_ODDS:
            return found
        best = found[0]
        twins = [best, *[it for it in found[1:] if self._is_twin(it, best)][: TWINS - 1]]
        if len(twins) < 2:
            return found
        ways = [_way(it, best) for it in twins]
        close = self._close_look(picture, best.fit.corners, edges, ways)

        def margin(a: int, b: int) -> float:
            if self._differ_in_unseen_colour(ways[a], ways[b]):
                return 0
            lead, clear = close.duel(a, b)
            too_fine = self._aligner.kinship(ways[a], ways[b]) > TOO_FINE
            # Where the prints are the same, the matcher alone sees the colours.
            lost = (1 - FINE_SHARE) * min(2 * clear, 1) if too_fine else (1 - MATCHER_SHARE) * clear
            return (1 - lost) * (twins[a].odds - twins[b].odds) + DETAIL_ODDS * clear * lead

        winner = 0
        for rival in range(1, len(twins)):
            winner = winner if margin(winner, rival) >= 0 else rival
        top = twins[winner].odds
        ranked = [replace(it, odds=top - margin(winner, at)) for at, it in enumerate(twins) if at != winner]
        return _best_of_each([twins[winner], *ranked, *(it for it in found if it not in twins)])

    def _close_look(
        self, picture: Picture, fitted: Points, edges: Points, ways: list[int]
    ) -> detail.CloseLook:
        size = detail.size_for(fitted)
        edges = turned_like(reflected(edges) if is_reflected(fitted) else edges, fitted)
        agree = np.abs(edges - fitted).max() < EDGES_WITHIN * card_length(fitted)
        return detail.CloseLook(
            straighten(picture, fitted, size),
            straighten(picture, edges, size) if agree else None,
            [self._ink(way, size) for way in ways],
        )

    def _is_a_stranger(self, picture: Picture, best: Candidate, edges: Points) -> bool:
        """In a deck of look-alikes, the nearest card is near to one that was never taught, too."""
        way, kin = best.fit.look, dict[str, int]()
        for other, likeness in self._aligner.alike_in_shape(way):
            if likeness > strangers.KIN and (name := self.deck.names[other // 2]) != best.name:
                kin.setdefault(name, other)
        in_print = [it for it in kin.values() if not self._aligner.differ_only_in_colour(way, it)]
        if len(in_print) < len(kin):
            card = straighten(picture, best.fit.corners, SIZE)
            if strangers.has_another_hue(card, self._cards[way]):
                return True
        if not in_print or best.odds > strangers.BEYOND_DOUBT:
            return False
        close = self._close_look(picture, best.fit.corners, edges, [way, *in_print[: TWINS - 1]])
        return best.odds < strangers.odds_needed(close.strangeness(~best.verdict.cover), best.fit.likeness)

    def _is_twin(self, rival: Candidate, best: Candidate) -> bool:
        ways = best.fit.look, _way(rival, best)
        near = rival.odds > best.odds - TWIN_ODDS and self._aligner.kinship(*ways) > KIN
        return near or self._differ_in_unseen_colour(*ways)

    def _differ_in_unseen_colour(self, first: int, second: int) -> bool:
        """A night camera sees by infrared, in which the lightness of an ink says little about its colour."""
        return self._colours is not None and self._colours.differ_only_in_colour(first, second)

    def _candidates(self, picture: Picture, fits: list[Fit]) -> list[Candidate]:
        """The names that the card could have, the likeliest first."""
        fits = [fit for fit in fits[:COMPARED] if fit.likeness >= LEAST_LIKENESS]
        if not fits:
            return []
        views = {fit.corners.tobytes(): fit.corners for fit in fits}
        seen = {key: _in_picture(picture, corners) for key, corners in views.items()}
        cards, shown = zip(*(seen[fit.corners.tobytes()] for fit in fits), strict=True)
        references = [self._prepared(fit.look) * mask for fit, mask in zip(fits, shown, strict=True)]
        verdicts = self._matcher.compare(references, list(cards))
        return _best_of_each(
            [
                Candidate(self.deck.names[fit.look // 2], fit, it, _odds(fit, it))
                for fit, it in zip(fits, verdicts, strict=True)
            ]
        )


def _around(picture: Picture, corners: Points) -> tuple[Picture, Points]:
    """As much of the picture as any pose can reach, and where that starts."""
    last = np.array(picture.shape[1::-1]) - 1
    reach = 0.7 * np.ptp(corners, axis=0).max()
    (x0, y0), (x1, y1) = np.clip([corners.min(axis=0) - reach, corners.max(axis=0) + reach], 0, last).astype(
        int
    )
    return picture[y0 : y1 + 1, x0 : x1 + 1], np.array([x0, y0], np.float32)


def _in_picture(picture: Picture, corners: Points) -> tuple[Points, Picture]:
    """The card for the matcher, blank where it is out of the picture, and the mask that blanked it."""
    height, width = picture.shape[:2]
    frame = np.ones((96, 96), np.float32)
    warp = cv2.getPerspectiveTransform(
        (corners * (96 / width, 96 / height)).astype(np.float32),
        box_corners((0, 0, *SIZE)),
    )
    shown = cv2.warpPerspective(frame, warp, SIZE, flags=cv2.INTER_NEAREST)
    if shown.mean() > 0.97:
        shown[:] = 1
    return prepared(straighten(picture, corners, SIZE)) * shown, shown


def _odds(fit: Fit, verdict: Verdict) -> float:
    """The matcher knows few bad alignments, so a poor likeness counts against a name too."""
    return verdict.odds - 12 * max(0.0, 0.62 - fit.likeness)


def _way(candidate: Candidate, best: Candidate) -> int:
    """The way up of its look that lies in the corners of the `best`."""
    straight, across = np.linalg.norm(candidate.fit.corners[::2] - best.fit.corners[0], axis=1)
    return candidate.fit.look ^ int(straight > across)


def _best_of_each(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda it: -it.odds):
        best.setdefault(candidate.name, candidate)
    return list(best.values())


def _is_clearly_better(new: list[Candidate], old: list[Candidate]) -> bool:
    if not new or new[0].odds < CLEAR_ODDS:
        return False
    return not old or (
        new[0].odds > old[0].odds + LEAST_LEAD and new[0].fit.likeness > old[0].fit.likeness + MIRROR_LEAD
    )


def _has_name(found: list[Candidate], name: str) -> bool:
    """A card that gets one name both ways tells nothing, and a mirror would turn its hatching around."""
    return bool(found) and found[0].name == name and found[0].odds >= LEAST_ODDS


def _other_poses(corners: Points) -> list[Points]:
    """Card-shaped rectangles around the same middle, at every 12 degrees and two sizes."""
    x, y = corners.mean(axis=0).tolist()
    lengths = np.sqrt(quad_area(corners) / 0.68) * np.array([0.93, 1.1])
    boxes = [((x, y), (0.68 * length, length), angle) for length in lengths for angle in range(0, 180, 12)]
    return [short_side_first(cv2.boxPoints(box)) for box in boxes]
