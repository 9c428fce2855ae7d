"""Watches hands reach for the piles: which of them brought a card, and which drew one."""

from dataclasses import dataclass

from referee.observations import CardDrawn, CardTaken
from vision.hands.tracker import Grip, Track
from vision.table.layout import Ruler, distance

NEAR, TOUCHING = 1.3, 0.45
"""Card lengths from a hand's box to the middle of a pile."""
REMEMBERED = 6.0


@dataclass(eq=False)
class Reach:
    track: Track
    began: float
    latest: float
    seat: str | None = None
    came_with: int = 0
    left_with: int = 0
    """Looks in which the hand carried a card, before and after it turned back."""
    began_empty: bool = False
    furthest: float = 0
    turned: float = 0
    """When it was furthest from its seat."""
    turned_at_draw: bool = False
    turned_at_discard: bool = False
    touched_discard: bool = False
    laid: bool = False
    over: bool = False

    @property
    def brought(self) -> bool:
        return self.came_with > self.left_with

    @property
    def came_empty(self) -> bool:
        return self.began_empty and not self.came_with


class Reaches:
    def __init__(self, ruler: Ruler) -> None:
        self._layout, self._length = ruler.layout, ruler.length
        self._reaches: list[Reach] = []
        self._carried_at: dict[Track, float] = {}

    def update(self, t: float, tracks: list[Track]) -> list[CardDrawn | CardTaken]:
        self._reaches = [reach for reach in self._reaches if not reach.over or t - reach.latest < REMEMBERED]
        self._carried_at = {track: at for track, at in self._carried_at.items() if t - at < 0.45}
        going = {reach.track: reach for reach in self._reaches if not reach.over}
        for track in tracks:
            if track.in_sight and track not in going and self._gap(track) < NEAR:
                going[track] = Reach(track, t, t, came_with=int(track in self._carried_at))
                going[track].began_empty = track.grip is Grip.EMPTY
                self._reaches.append(going[track])
            if track.grip is Grip.CARRYING:
                self._carried_at[track] = t
        drawn: list[CardDrawn | CardTaken] = []
        for track, reach in going.items():
            if track.in_sight:
                self._follow(t, reach)
            if t - track.last_seen > 1.0 or (track.in_sight and self._gap(track) > NEAR + 0.2):
                reach.over = True
                if reach.turned_at_draw and not reach.laid and not reach.brought:
                    drawn.append(CardDrawn(t, reach.seat, card_seen=reach.left_with > 0))
                elif reach.turned_at_discard and reach.left_with > reach.came_with:
                    drawn.append(CardTaken(t, reach.seat))
        return drawn

    def _gap(self, track: Track) -> float:
        return min(track.gap_to(self._layout.discard), track.gap_to(self._layout.draw)) / self._length

    def _follow(self, t: float, reach: Reach) -> None:
        layout, track = self._layout, reach.track
        reach.latest, reach.seat = t, reach.seat or track.seat
        home = layout.seats[reach.seat] if reach.seat else track.glimpses[0].centre
        if track.gap_to(layout.discard) < (TOUCHING + 0.3) * self._length:
            reach.touched_discard = True
        out = distance(track.centre, home) / self._length
        if out > reach.furthest + 0.05:
            reach.furthest, reach.turned = out, t
            reach.came_with, reach.left_with = reach.came_with + reach.left_with, 0
            # The fingers are what touches a pile, and they are ahead of the hand's middle.
            fingers = track.centre + (track.centre - home) / out * 0.6
            nearer = distance(fingers, layout.draw) < distance(fingers, layout.discard)
            reach.turned_at_draw = nearer and track.gap_to(layout.draw) < TOUCHING * self._length
            reach.turned_at_discard = not nearer and distance(fingers, layout.discard) < 0.7 * self._length
        if track.grip is Grip.CARRYING:
            if out < reach.furthest - 0.25:
                reach.left_with += 1
            else:
                reach.came_with += 1

    def claim_twin(self) -> Reach | None:
        """A reach that left a card on a discard pile which looks as it did."""
        for reach in self._reaches:
            if (
                reach.over
                and reach.turned_at_discard
                and reach.came_with > 1
                and not (reach.left_with or reach.laid)
            ):
                reach.laid = True
                return reach
        return None

    def claim_discard(self, since: float) -> list[Reach]:
        """The reaches that explain a discard pile at rest `since` then, in order. Each counts once."""
        earlier = [reach for reach in self._reaches if reach.began <= since and not reach.laid]
        touched = [reach for reach in earlier if reach.touched_discard or reach.brought]
        last = max(
            touched,
            key=lambda r: (
                r.turned <= since + 0.05 and r.touched_discard,
                r.brought,
                not r.turned_at_draw,
                r.turned,
            ),
            default=None,
        )
        claimed = [
            reach
            for reach in touched
            if last
            and (reach is last or (reach.brought and reach.seat != last.seat and reach.turned < last.turned))
        ]
        for reach in claimed:
            reach.laid = True
        self._reaches = [reach for reach in self._reaches if not reach.over]
        return sorted(claimed, key=lambda reach: reach.turned)
