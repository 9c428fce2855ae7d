"""Follows a hand from its player's cards until it is back, at the piles, or seen to be empty.

Distances are in card lengths.
"""

import math
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from referee.observations import CardGone
from vision.hands.own_cards import OwnCards
from vision.hands.still_cards import Spot
from vision.hands.tracker import Track
from vision.images.geometry import Points
from vision.table.layout import Ruler
from vision.table.viewpoint import Viewpoint

OFF_THE_TABLE, AT_OWN, AT_PILES, LAID_WITHIN, UNCOVERS, FAR = 0.2, 0.3, 0.8, 1.0, 0.8, 3.0
TOSSED_WITHIN, TURNS_UP = 2.0, 1.0
"""Card lengths and seconds, from where a card was last seen in a hand to where a new one lies."""
STOPS_BELOW = 2.5
"""Card lengths a second. A quicker hand only passes over its player's cards."""
HIDDEN, GLANCE = 0.25, 0.35
"""Seconds: out of sight for longer than a missed look, and long enough to see what a hand holds."""
LEAVES_IN = 0.6
"""Seconds from a player's cards to the edge beside them."""
EMPTY_FOR = 0.5
"""Seconds that a hand must be seen empty. Raising it delays every alert."""
PALMED_FOR = 2.5
"""Seconds that a hand may rest with a card under it."""
STAYS_AWAY = 3.0
"""Seconds out of sight after which a hand is not waited for: its place of rest may be hidden."""
FORGOTTEN_AFTER = 20.0
BLIND_FOR = 1.0
"""Seconds with no frame, in which a card may have gone anywhere."""
CLEAR_HAND, SURE_HAND = 0.45, 0.6
"""The detector's scores."""
FAINT_CARD, EVEN_ODDS, CLEAR_CARD, LIKELY, GLIMPSED = 0.3, 0.4, 0.45, 0.5, 0.55
"""How likely a hand holds a card. The detector misses more than it invents, so 0.4 is even odds."""
LOOKS_A_LENGTH = 6
"""The most that count for each length that a card moves. A resting hand can pass for holding one."""
BORDER = 8
"""Pixels."""
ROOM = 0.6
"""Beyond the edge. A hand that leaves the picture before that may still be over the table."""
RAISED = 0.08
"""Metres. A far player's hand at this height looks as if it were beyond the table's edge."""


@dataclass(frozen=True, eq=False)
class _HandSample:
    t: float
    fingers: Points
    score: float
    card: float
    own: float
    past_edge: float
    below: float
    at_border: bool
    unseen: float
    """Seconds since the look before this one."""

    @property
    def is_away(self) -> bool:
        return self.past_edge > OFF_THE_TABLE or self.below > LIKELY


@dataclass(eq=False)
class _HandPath:
    began: float
    from_own: float | None
    from_pile: bool = False
    looks: list[_HandSample] = field(default_factory=list)

    @property
    def with_card(self) -> int:
        """How many of the looks came before the card was gone: the split that fits them best."""
        best = int(np.cumsum([0, *(it.card - EVEN_ODDS for it in self.looks)]).argmax())
        # A card in a moving hand shows only now and then, and is no less there for that.
        return max(
            best, _last_clear(list(takewhile(lambda it: it.unseen <= HIDDEN, self.looks)))
        ) or _last_clear(self.looks)


def _is_in_the_open(look: _HandSample) -> bool:
    return look.unseen <= HIDDEN and look.below <= LIKELY


def _last_clear(looks: list[_HandSample]) -> int:
    """For a card that showed only for a moment, after looks that missed it."""
    return max((n + 1 for n, it in enumerate(looks) if it.card > GLIMPSED), default=0)


def _showing_a_card(carrying: list[_HandSample], after: list[_HandSample]) -> list[_HandSample]:
    """At its player's own cards a look counts only if the hand went out of sight right after it."""
    if not carrying:
        return []
    last = carrying[-1].t
    dives = any(it.unseen > HIDDEN and it.t - it.unseen - last < GLANCE for it in after)
    clear = [
        it
        for it in carrying
        if it.card > CLEAR_CARD and (it.own > AT_OWN or (dives and last - it.t < GLANCE))
    ]
    beside = [it for it in carrying + after if abs(it.t - last) < HIDDEN and it.own > AT_OWN]
    return clear and clear + [it for it in beside if FAINT_CARD < it.card <= CLEAR_CARD]


class CarriedCards:
    def __init__(self, ruler: Ruler, viewpoint: Viewpoint, own: OwnCards) -> None:
        self._ruler, self._viewpoint, self._own = ruler, viewpoint, own
        self._paths: dict[Track, _HandPath] = {}
        self._seen_at: dict[Track, float] = {}
        self._t = 0.0

    def update(self, t: float, tracks: list[Track]) -> list[CardGone]:
        if t - self._t > BLIND_FOR:
            self._paths.clear()
        gone = [self._follow(t, it) if it.in_sight else self._give_up(t, it) for it in tracks]
        self._t = t
        return [it for it in gone if it]

    def past_edge(self, place: Points) -> float:
        """Only as far as it is so at any likely height."""
        return -max(self._ruler.depth(place), self._ruler.depth(self._viewpoint.under(place, RAISED)))

    def _give_up(self, t: float, track: Track) -> CardGone | None:
        path, unseen = self._paths.get(track), t - track.last_seen
        if not path or not path.looks:
            return None
        # Back at its player's cards, two hands pass for one.
        came_home = path.looks[-1].own < AT_OWN and any(it.own > LAID_WITHIN for it in path.looks)
        if unseen < (LEAVES_IN if came_home else STAYS_AWAY):
            return None
        del self._paths[track]
        if came_home:
            return self._sum_up(t, track, path, at_own=True)
        lost = replace(path.looks[-1], t=t, score=0, card=0, unseen=unseen)
        return self._sum_up(t, track, replace(path, looks=[*path.looks, lost]))

    def _follow(self, t: float, track: Track) -> CardGone | None:
        hand, own, before = track.hand, self._own.gap(track), self._seen_at.get(track, self._t)
        self._seen_at[track], path = t, self._paths.pop(track, None)
        if self._own.held_by(track):
            self._paths[track] = _HandPath(t, 0)  # it may yet turn out to be the other hand
            return None
        if t - before > FORGOTTEN_AFTER:
            return None
        edge, gap = self.past_edge(hand.grip), FAR if own is None else min(own, FAR)
        if track.raised:
            edge = max(edge, ROOM)  # wherever it shows in the picture, it has left the table
        at_border = self._ruler.layout.to_border(hand.box) < BORDER
        unseen = self._t - before
        if unseen < LEAVES_IN and gap < AT_OWN and path and path.looks and path.looks[-1].own < AT_OWN:
            unseen = 0  # two hands at one fan pass for one
        look = _HandSample(t, hand.grip, hand.score, track.carries, gap, edge, hand.below, at_border, unseen)
        speed = math.hypot(*track.velocity) / self._ruler.length_at(hand.grip)
        lately = [it for it in (path.looks if path else []) if t - it.t < GLANCE]
        # A hand that comes up beside its player's cards has first to show what it holds.
        just_up = path is not None and any(it.unseen > HIDDEN or it.below > LIKELY for it in [*lately, look])
        at_own = gap < AT_OWN and speed < STOPS_BELOW and hand.score > CLEAR_HAND and not just_up
        at_piles = self._ruler.to_piles(hand.grip) < AT_PILES and not track.raised
        if at_own or at_piles:
            # A card can go from a fan at the table's edge straight under it.
            looks = [*(path.looks if path else []), look]
            leaving = [replace(it, own=0, unseen=0) for it in looks if t - it.t < LEAVES_IN] * at_own
            self._paths[track] = _HandPath(leaving[0].t if leaving else t, own, at_piles, leaving)
            was_away = path and any(
                (it.own >= AT_OWN and it.is_away) or it.unseen > HIDDEN for it in [*path.looks, look]
            )
            return self._sum_up(t, track, path, look.unseen, at_own) if path and was_away else None
        if path is None and track.carries < LIKELY:
            return None
        path = path or _HandPath(t, own)
        path.looks.append(look)
        with_card, left = path.with_card, any(it.is_away or it.unseen > HIDDEN for it in path.looks)
        # On the table, a card may lie under the hand that laid it down, until that moves on.
        let_go = path.looks[with_card - 1].fingers
        went = left or (
            with_card
            and any(self._ruler.between(it.fingers, let_go) > UNCOVERS for it in path.looks[with_card:])
        )
        shown = [it.t for it in path.looks[with_card:] if not it.is_away]
        lately = [it for it in path.looks if t - it.t < EMPTY_FOR + 0.05]
        empty = bool(shown) and t - shown[0] > EMPTY_FOR - 0.05 and len(lately) > 2
        if went and empty and all(it.card < LIKELY and not it.is_away for it in lately):
            return self._sum_up(t, track, path)
        if t - path.began < (FORGOTTEN_AFTER if left or with_card else PALMED_FOR):
            self._paths[track] = path
        return None

    def _sum_up(
        self, t: float, track: Track, path: _HandPath, unseen: float = 0, at_own: bool = False
    ) -> CardGone | None:
        """`unseen` is the time between the path's last look and its end."""
        carrying, after = path.looks[: path.with_card], path.looks[path.with_card :]
        left = next((it for it in path.looks if it.is_away or it.unseen > HIDDEN), None)
        if not path.looks or (carrying and not after and not unseen):
            return None  # the card came back
        last = carrying[-1] if carrying else left or path.looks[-1]
        after = after if carrying else path.looks[path.looks.index(last) :]
        if carrying and t - last.t < EMPTY_FOR and not at_own and not any(it.unseen > HIDDEN for it in after):
            return None  # it was still there on the way to the piles
        counted = _showing_a_card(carrying, after)
        moved = max((self._ruler.between(it.fingers, last.fingers) for it in carrying), default=0)
        if path.from_own == 0 and any(it.unseen > HIDDEN for it in after):
            moved = max(moved, last.own)  # its first steps may have been taken for the other hand's
        if carrying and not counted and left and left.t > last.t + HIDDEN:
            # At its player's own cards every hand seems to hold one, which says nothing of the way after.
            carrying, last, after = [], left, path.looks[path.looks.index(left) :]
        onward = [last, *after]
        by_own = any(it.own < AT_OWN for it in carrying[:-1])
        drawn = not carrying or any(it.card > FAINT_CARD for it in carrying if it.t - path.began < LEAVES_IN)
        # A hand that goes down at the edge shows further in again, as it sinks under the table.
        sinking = [it for it in carrying if last.t - it.t < LEAVES_IN and it.own >= AT_OWN]
        hidden = max((n for n, it in enumerate(after) if it.unseen > HIDDEN or it.below > LIKELY), default=0)
        return CardGone(
            t,
            track.seat,
            began=path.began,
            last_seen=last.t - (0 if carrying else last.unseen),
            looks=min(sum(it.card for it in counted), LOOKS_A_LENGTH * moved),
            from_pile=path.from_pile and drawn and not by_own,
            from_own=0 if by_own and path.from_own is not None else path.from_own,
            to_own=min(it.own for it in onward if it.t - last.t < HIDDEN),
            turned_back=max(it.own for it in carrying) - last.own if carrying else 0,
            left_the_picture=any(it.at_border for it in onward) and all(it.past_edge < ROOM for it in onward),
            seen_empty=sum(
                (1 - it.card) * min(it.score / SURE_HAND, 1) for it in after[hidden:] if it.below < LIKELY
            ),
            past_edge=max(it.past_edge for it in sinking + onward),
            below=max(it.below for it in onward),
            unseen=sum(it.unseen for it in after) + unseen,
            empty_first=max((it.t - last.t for it in takewhile(_is_in_the_open, after)), default=0),
            left_lying=any(
                t - it.last_seen < HIDDEN and self._may_have_laid(track, last, it) for it in self._own.lying
            ),
        )

    def _may_have_laid(self, track: Track, last: _HandSample, lying: Spot) -> bool:
        """`last` is the last look with a card. One that turns up just then may lie further off."""
        gap = self._ruler.between(lying.first.centre, last.fingers)
        turned_up = -HIDDEN < lying.turned_up - last.t < TURNS_UP and lying.last_seen > lying.turned_up
        # A thin fan or a last card passes for one that lies, now and then.
        turned_up &= not self._own.is_in_another_hand(lying.first.centre, track)
        # One that shows on the very edge may lie on the floor below it.
        turned_up &= self._ruler.depth(lying.first.centre) > OFF_THE_TABLE
        return (gap < LAID_WITHIN and last.past_edge < 0) or (turned_up and gap < TOSSED_WITHIN)
