"""Watches hands reach for the piles: which of them brought a card, and which drew one."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from referee.observations import CardDrawn, CardTaken
from vision.hands.tracker import LOST_AFTER, Track
from vision.table.layout import Ruler, distance

NEAR, TOUCHING = 1.3, 0.45
"""Card lengths from a hand's box to the middle of a pile."""
ON_A_PILE = 0.75
"""Card lengths from the fingers to the middle of a pile."""
SLOW = 4.0
"""Card lengths a second."""
KEEP_VISITS_SECONDS = 6.0
AS_GOOD = 0.25
"""How much worse another seat may fit a hand, on average, and still be its owner."""
CARRIES, EMPTY = 0.5, 0.25
HAND_HIDDEN_SECONDS, ON_ITS_WAY = 1.0, 1.5
"""Seconds for which a hand is hidden as it passes, and the card lengths a second at which it does."""


@dataclass(eq=False)
class PileVisit:
    track: Track
    began: float
    latest: float
    came_with: int = 0
    left_with: int = 0
    """Looks in which the hand carried a card, before and after it turned back."""
    began_empty: bool = False
    carried_from_afar: bool = False
    """Close by, a card of a pile may pass for one in the hand."""
    furthest: float = 0
    turned: float = 0
    """When it was furthest from its seat."""
    turned_at_draw: bool = False
    turned_at_discard: bool = False
    rested_at_draw: int = 0
    rested_at_discard: int = 0
    """Looks in which its fingers were slow, on that pile."""
    touched_discard: bool = False
    laid: bool = False
    over: bool = False
    misfits: dict[str, float] = field(default_factory=dict)
    lost_on_the_way: tuple[str, ...] = ()
    """Those whose hand had just gone out of sight, where this one turned up or on its way there."""

    @property
    def seat(self) -> str:
        return self.track.seat

    @property
    def or_seats(self) -> tuple[str, ...]:
        """The others whose arm it could as well be."""
        seats = [seat for seat, worse in self.misfits.items() if worse < 0 or seat in self.lost_on_the_way]
        return tuple(seat for seat in seats if seat != self.seat)

    @property
    def went_to_draw(self) -> bool:
        """An arm that swings round from the side is furthest from its seat before it gets there."""
        return self.turned_at_draw or (
            self.rested_at_draw > 1 and not (self.rested_at_discard or self.brought)
        )

    @property
    def _only_fetched(self) -> bool:
        """However long it seemed to hold a card on the pile: it came with none, and went away with one."""
        return self.began_empty and not self.carried_from_afar and self.left_with > 2

    @property
    def brought(self) -> bool:
        return self.came_with > self.left_with and not self._only_fetched

    @property
    def came_empty(self) -> bool:
        left_with_more = self.left_with > self.came_with and not self.carried_from_afar
        return (self.began_empty and not self.came_with) or left_with_more or self._only_fetched


class PileVisits:
    def __init__(self, ruler: Ruler) -> None:
        self._layout, self._length = ruler.layout, ruler.length
        self._visits: list[PileVisit] = []
        self._idle_at = 0.0
        self._drew_at: dict[str, float] = {}
        self._carried_at: dict[Track, float] = {}
        self._seen_at: dict[Track, float] = {}

    @property
    def idle_at(self) -> float:
        """When a hand last turned back at the discard pile, and no change of the pile came of it."""
        idle = (it.turned for it in self._visits if it.over and it.turned_at_discard and not it.laid)
        return max([self._idle_at, *idle])

    def update(self, t: float, tracks: list[Track]) -> list[CardDrawn | CardTaken]:
        self._forget(lambda visit: visit.over and t - visit.latest >= KEEP_VISITS_SECONDS)
        self._carried_at = {track: at for track, at in self._carried_at.items() if t - at < 0.45}
        going = {visit.track: visit for visit in self._visits if not visit.over}
        for track in tracks:
            if track.in_sight and track not in going and self._gap(track) < NEAR:
                going[track] = PileVisit(track, t, t, came_with=int(track in self._carried_at))
                going[track].began_empty = track.carries < EMPTY
                going[track].carried_from_afar = track in self._carried_at
                turns_up = t - self._seen_at.get(track, 0) > LOST_AFTER
                going[track].lost_on_the_way = tuple(
                    it.seat
                    for it in tracks
                    if (turns_up and self._was_coming(t, it)) or self._was_here(t, it, track)
                )
                self._visits.append(going[track])
            self._seen_at[track] = track.last_seen
            if track.in_sight and track.carries > CARRIES:
                self._carried_at[track] = t
        drawn: list[CardDrawn | CardTaken] = []
        for track, visit in going.items():
            if track.in_sight:
                self._follow(t, visit)
            if t - track.last_seen > 1.0 or (track.in_sight and self._gap(track) > NEAR + 0.2):
                visit.over = True
                if visit.went_to_draw and not visit.laid and not (visit.brought and visit.carried_from_afar):
                    # One hand that is followed as two has still drawn once.
                    if visit.began >= self._drew_at.get(visit.seat, 0):
                        self._drew_at[visit.seat] = t
                        drawn.append(
                            CardDrawn(
                                t, visit.seat, visit.left_with > 0, began=visit.began, or_seats=visit.or_seats
                            )
                        )
                elif visit.turned_at_discard and visit.left_with > visit.came_with:
                    drawn.append(CardTaken(t, visit.seat, or_seats=visit.or_seats))
        return drawn

    def _was_coming(self, t: float, track: Track) -> bool:
        way = self._layout.discard - track.centre
        quick = track.velocity @ way > ON_ITS_WAY * self._length * distance(
            self._layout.discard, track.centre
        )
        return bool(quick and not track.in_sight and t - track.last_seen < HAND_HIDDEN_SECONDS)

    def _was_here(self, t: float, lost: Track, track: Track) -> bool:
        """One hand can be taken for a neighbour's halfway through its reach."""
        near = distance(lost.hand.grip, track.hand.grip) < NEAR * self._length
        return near and not lost.in_sight and t - lost.last_seen < LOST_AFTER

    def _gap(self, track: Track) -> float:
        return min(track.gap_to(self._layout.discard), track.gap_to(self._layout.draw)) / self._length

    def _follow(self, t: float, visit: PileVisit) -> None:
        layout, track = self._layout, visit.track
        for seat, misfit in track.misfits.items():
            visit.misfits[seat] = visit.misfits.get(seat, 0) + misfit - track.misfits[track.seat] - AS_GOOD
        visit.latest, fingers = t, track.hand.grip
        if track.gap_to(layout.discard) < (TOUCHING + 0.3) * self._length:
            visit.touched_discard = True
        to_draw, to_discard = (distance(fingers, it) / self._length for it in (layout.draw, layout.discard))
        out = distance(fingers, layout.seats[track.seat]) / self._length
        if out > visit.furthest + 0.05:
            visit.furthest, visit.turned = out, t
            visit.came_with, visit.left_with = visit.came_with + visit.left_with, 0
            visit.turned_at_draw = to_draw < min(to_discard, ON_A_PILE)
            visit.turned_at_discard = to_discard <= min(to_draw, ON_A_PILE)
        if min(to_draw, to_discard) < ON_A_PILE and math.hypot(*track.velocity) < SLOW * self._length:
            visit.rested_at_draw += to_draw < to_discard
            visit.rested_at_discard += to_discard <= to_draw
        if track.carries > CARRIES:
            if out < visit.furthest - 0.25:
                visit.left_with += 1
            else:
                visit.came_with += 1
                visit.carried_from_afar |= min(to_draw, to_discard) > NEAR

    def claim_twin(self) -> PileVisit | None:
        """A reach that left a card on a discard pile which looks as it did."""
        for visit in self._visits:
            if (
                visit.over
                and visit.turned_at_discard
                and visit.came_with > 1 + 4 * visit.left_with  # a laid card may seem held for a look
                and not visit.laid
            ):
                visit.laid = True
                return visit
        return None

    def claim_discard(self, since: float) -> list[PileVisit]:
        """The reaches that explain a discard pile at rest `since` then, in order. Each counts once."""
        earlier = [visit for visit in self._visits if visit.began <= since and not visit.laid]
        touched = [visit for visit in earlier if visit.touched_discard or visit.brought]
        last = max(
            touched,
            key=lambda r: (
                r.turned <= since + 0.05 and r.touched_discard,
                r.brought,
                not r.went_to_draw,
                r.turned,
            ),
            default=None,
        )
        claimed = [
            visit
            for visit in touched
            if last
            and (visit is last or (visit.brought and visit.seat != last.seat and visit.turned < last.turned))
        ]
        for visit in claimed:
            visit.laid = True
        self._forget(lambda visit: visit.over)
        return sorted(claimed, key=lambda visit: visit.turned)

    def _forget(self, is_done: Callable[[PileVisit], bool]) -> None:
        if any(map(is_done, self._visits)):
            self._idle_at = self.idle_at
            self._visits = [visit for visit in self._visits if not is_done(visit)]
