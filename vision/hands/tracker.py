"""Follows two hands a seat. A hand is the seat's to which its arm leads. Distances are in card lengths."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

import lap
import numpy as np

from vision.images.geometry import Box, Points, box_gap
from vision.networks.detector import Hand, Sight
from vision.table.layout import Ruler
from vision.table.viewpoint import Viewpoint

LOST_AFTER = 0.45
"""Seconds. A hand that was unseen for longer may turn up anywhere that its owner can reach."""
LARGEST, RAISED_TO_THE_LENS = 2.6, 4.0
"""A "hand" with a longer mean side is a shirt or a face, unless it was followed there."""
GROWN_UPS, RAISED = 2.0, 1.35
HEADS_FROM, SURE_AMONG_HEADS = 2.0, 0.55
"""This far beyond the table's edge, a hand needs this score, and has to be followed there too."""
FOLLOWED_FOR, FOLLOWED_WITHIN = 1.2, 4.5
CLEARLY_ANOTHERS = 1.2
"""A lost hand is not found again in one that fits another seat better by this much."""
NO_SEATS = 4.0
"""A hand that fits every seat worse than this is an onlooker's, unless it was followed there from a seat."""
IN_DOUBT = 0.2
FAINT, FAINT_STEP = 0.55, 1.5
"""A sighting with a lower score, further from where a hand was, is as often a piece of the other hand."""
AT_A_FAN, ONE_GRIP, TOGETHER = 0.2, 0.45, 1.0
ROLES_CHANGE_IN = 2.0
"""Seconds: longer than the free hand stays at the fan."""
NEW_HAND_SCORE, CLEAR = 0.4, 0.6
"""A sighting below the first only continues a hand."""
FAINT_FOR = 3.0
"""And off the table only for so many seconds, or a sleeve that once passed for a hand would stay one."""
SURE = 0.7
"""Two such sightings leave a seat no hand for a faint one off the table."""
BORDER = 4
"""Pixels."""


@dataclass(frozen=True)
class _Costs:
    """Of taking a sighting for one seat's hand."""

    a_length_off_course: float = 1.0
    a_length_from_the_seat: float = 0.3
    arm_leads_elsewhere: float = 1.5
    """At a right angle."""
    found_again: float = 1.8
    other_role: float = 0.8
    """The hand that held the fan no longer does, or the reverse."""
    leaves_its_fan: float = 2.5
    """A fan is still where this hand was, and so the hand is only hidden by it."""
    third_hand: float = 2.0
    """A player with a fan has one hand free, and the other may be hidden by that fan."""
    faintness: float = 5.0
    """For each point that its score lacks. A hand's shadow stays behind, and looks a little like it."""
    nobodys: float = 5.0


COSTS = _Costs()


@dataclass(eq=False)
class Track:
    seat: str
    hand: Hand
    """As it was last seen."""
    last_seen: float = -math.inf
    last_clear: float = -math.inf
    """When a sighting would last have done for a new hand."""
    in_sight: bool = False
    velocity: Points = field(default_factory=lambda: np.zeros(2))
    """Pixels a second."""
    holds_fan: float = 0
    """How likely, over the last looks."""
    carries: float = 0
    """How likely it holds one card, at the last look."""
    size: float = 0
    usual_size: float = GROWN_UPS
    """Its box's mean side at the last look, and that which a quarter of the looks exceed."""
    misfits: dict[str, float] = field(default_factory=dict)
    """For each seat, how much worse than the likeliest it fitted as the owner, at the last look."""
    doubt: float = 0
    """How much better another seat has fitted it of late."""

    @property
    def box(self) -> Box:
        return self.hand.box

    @property
    def centre(self) -> Points:
        return self.hand.centre

    @property
    def raised(self) -> bool:
        """It looks so large that it must be high above the table."""
        return self.size > RAISED * max(self.usual_size, GROWN_UPS)

    def gap_to(self, point: Points) -> float:
        """Pixels from the hand's box to `point`."""
        return box_gap(self.box, point)


class Tracker:
    def __init__(self, ruler: Ruler, viewpoint: Viewpoint) -> None:
        self._ruler = ruler
        self._chests = {
            seat: (chest.tolist(), ruler.length_at(ruler.layout.seats[seat]))
            for seat, chest in viewpoint.chests.items()
        }
        """With a card's length at that seat."""
        self._met: dict[str, Points] = {}
        self._both = [
            Track(seat, Hand((x, y, x, y), 0))
            for seat, (x, y) in ruler.layout.seats.items()
            for _ in range(2)
        ]
        self.onlookers: list[Hand] = []
        """The clear hands of the last look that belong to no seat. They count for nothing."""
        self._pairs = list(zip(self._both[::2], self._both[1::2], strict=True))

    @property
    def tracks(self) -> list[Track]:
        """The hands that have been seen."""
        return [track for track in self._both if track.hand.score]

    def update(self, t: float, sight: Sight) -> list[Track]:
        hands: list[Hand] = []
        for hand in sight.hands:
            if self._may_be_a_hand(hand) and not any(self._is_part_of(hand, other) for other in hands):
                hands.append(replace(hand, with_fan=max(hand.with_fan, self._at_a_fan(hand, sight))))
        fits = [self._misfits(hand) for hand in hands]
        misfits = [{seat: it - min(fit.values()) for seat, it in fit.items()} for fit in fits]
        costs = np.full((len(hands), len(self._both) + len(hands)), COSTS.nobodys)
        owners = [min(misfit, key=misfit.__getitem__) for misfit in misfits]
        clear = Counter(seat for seat, hand in zip(owners, hands, strict=True) if hand.score > SURE)
        holders = [max(pair, key=lambda it: it.holds_fan) for pair in self._pairs]
        holders = [it for it in holders if it.holds_fan > 0.5 and self._at_a_fan(it.hand, sight)]
        thirds = [it for pair in self._pairs if (it := self._third_hand(pair, sight))]
        expected = [it.centre + it.velocity * min(t - it.last_seen, 0.2) for it in self._both]
        for row, (hand, misfit) in enumerate(zip(hands, misfits, strict=True)):
            strange = min(fits[row].values()) > NO_SEATS * max(1, self._size(hand) / GROWN_UPS)
            doubtful, faint = self._is_doubtful(hand), COSTS.faintness * max(CLEAR - hand.score, 0)
            for column, track in enumerate(self._both):
                if misfit[track.seat] > COSTS.nobodys:
                    costs[row, column] = misfit[track.seat]  # out of the question, whatever else it costs
                    continue
                anothers = strange or misfit[track.seat] > CLEARLY_ANOTHERS
                anothers &= t - track.last_seen > LOST_AFTER
                barred = anothers or (doubtful and not self._leads_to(t, track, hand))
                # Or the corner of a chair, once taken for a hand, would keep the true one out for ever.
                barred |= hand.score < CLEAR and clear[track.seat] > 1 and not self._is_on_the_table(hand)
                cost = misfit[track.seat] + (
                    2 * COSTS.nobodys if barred else self._cost(t, track, expected[column], hand)
                )
                if track in holders and self._ruler.between(hand.grip, track.hand.grip) > FAINT_STEP:
                    cost += COSTS.leaves_its_fan
                cost += COSTS.third_hand * (track in thirds and hand.with_fan < 0.5)
                costs[row, column] = cost + faint
        for track in self._both:
            track.in_sight = False
        self.onlookers = []
        # scipy has the same, for 40 MB of memory.
        for row, column in enumerate(lap.lapjv(costs, extend_cost=True)[1] if hands else []):
            if column < len(self._both):
                self._follow(t, self._both[column], hands[row], misfits[row])
            elif hands[row].score > CLEAR and not self._is_doubtful(hands[row]):
                self.onlookers.append(hands[row])
        for pair in self._pairs:
            self._tell_apart(*pair, sight)
        return self.tracks

    def _third_hand(self, pair: tuple[Track, Track], sight: Sight) -> Track | None:
        """If a fan at their seat is in neither, the one that is less likely that seat's."""
        ruler, seat = self._ruler, pair[0].seat
        other = max(pair, key=lambda it: it.doubt)
        if other.doubt <= IN_DOUBT or not all(it.in_sight and it.holds_fan < 0.5 for it in pair):
            return None
        fans = [it for it in sight.fans if it.score > CLEAR and ruler.layout.seat_at(it.centre)[0] == seat]
        unheld = any(all(ruler.between(fan.centre, it.hand.grip) > FAINT_STEP for it in pair) for fan in fans)
        return other if unheld else None

    def _tell_apart(self, one: Track, other: Track, sight: Sight) -> None:
        """Two hands at one fan are easily mixed up. When they part, the one that stays has the fan."""
        if self._ruler.between(one.hand.grip, other.hand.grip) < TOGETHER:
            self._met.setdefault(one.seat, max(one, other, key=lambda it: it.holds_fan).hand.grip)
        elif (met := self._met.pop(one.seat, None)) is not None:
            stays, leaves = sorted((one, other), key=lambda it: math.dist(it.hand.grip, met))
            # A fan often hides the hand that holds it.
            if leaves.in_sight and (stays.in_sight or self._at_a_fan(stays.hand, sight)):
                leaves.holds_fan, stays.holds_fan = sorted((one.holds_fan, other.holds_fan))

    def _may_be_a_hand(self, hand: Hand) -> bool:
        sure = hand.score > SURE_AMONG_HEADS and self._size(hand) < RAISED_TO_THE_LENS
        return sure or not self._is_doubtful(hand)

    def _size(self, hand: Hand) -> float:
        return hand.size / self._ruler.length_at(hand.centre)

    def _is_doubtful(self, hand: Hand) -> bool:
        return self._size(hand) > LARGEST or self._ruler.depth(hand.centre) < -HEADS_FROM

    def _is_on_the_table(self, hand: Hand) -> bool:
        return self._ruler.depth(hand.centre) > 0

    def _is_a_scrap(self, hand: Hand) -> bool:
        """Anything rounded that reaches into the picture looks a little like fingertips."""
        at_border = self._ruler.layout.to_border(hand.box) < BORDER
        return at_border and hand.score < CLEAR and not self._is_on_the_table(hand)

    def _leads_to(self, t: float, track: Track, hand: Hand) -> bool:
        near = self._ruler.between(hand.centre, track.centre) < FOLLOWED_WITHIN
        return near and t - track.last_seen < FOLLOWED_FOR

    def _is_at_the_other(self, track: Track, hand: Hand) -> bool:
        other = self._both[self._both.index(track) ^ 1]
        return other.in_sight and self._ruler.between(hand.grip, other.hand.grip) < ONE_GRIP

    def _is_part_of(self, hand: Hand, other: Hand) -> bool:
        """A fan cuts its hand in two, and both parts have the one grip and the one forearm."""
        if self._ruler.between(hand.grip, other.grip) >= ONE_GRIP:
            return False
        return bool(hand.arm[1] @ other.arm[1] > 0.75 * math.hypot(*hand.arm[1]) * math.hypot(*other.arm[1]))

    def _at_a_fan(self, hand: Hand, sight: Sight) -> bool:
        reach = AT_A_FAN * self._ruler.length_at(hand.grip)
        return any(box_gap(fan.box, hand.grip) < reach for fan in sight.fans)

    def _misfits(self, hand: Hand) -> dict[str, float]:
        """For each seat, how badly it fits as this hand's owner."""
        (right, down), (hand_x, hand_y), misfits = hand.to_chest.tolist(), hand.centre.tolist(), {}
        for seat, ((chest_x, chest_y), length) in self._chests.items():
            x, y = chest_x - hand_x, chest_y - hand_y
            far = math.hypot(x, y)
            astray = math.hypot(right, down) - (right * x + down * y) / max(far, 1)
            astray *= min(far / (2.5 * length), 1)
            misfits[seat] = COSTS.arm_leads_elsewhere * astray + COSTS.a_length_from_the_seat * far / length
        return misfits

    def _cost(self, t: float, track: Track, expected: Points, hand: Hand) -> float:
        gone, stayed = t - track.last_seen, self._ruler.between(hand.centre, track.centre)
        if hand.score < FAINT and stayed > FAINT_STEP and self._is_at_the_other(track, hand):
            return COSTS.nobodys
        if (
            hand.score < NEW_HAND_SCORE
            and t - track.last_clear > FAINT_FOR
            and not self._is_on_the_table(hand)
        ):
            return 2 * COSTS.nobodys
        role = COSTS.other_role * abs(track.holds_fan - hand.with_fan)
        if gone > LOST_AFTER:
            faint = (hand.score < NEW_HAND_SCORE or self._is_a_scrap(hand)) and stayed > 0.7
            return COSTS.found_again + role + 0.15 * min(stayed, 5) + COSTS.nobodys * faint
        off_course = min(self._ruler.between(hand.centre, expected), stayed + 0.2)
        return COSTS.a_length_off_course * off_course + role + track.doubt + gone

    def _follow(self, t: float, track: Track, hand: Hand, misfits: dict[str, float]) -> None:
        gone = t - track.last_seen
        if gone > LOST_AFTER:
            track.velocity, track.doubt = np.zeros(2), 0
        else:
            track.velocity = 0.3 * track.velocity + 0.7 * (hand.centre - track.centre) / max(gone, 0.05)
        track.doubt += min(3 * gone, 0.5) * (misfits[track.seat] - track.doubt)
        track.holds_fan += (min(gone, 0.2) / ROLES_CHANGE_IN if track.hand.score else 1) * (
            hand.with_fan - track.holds_fan
        )
        track.last_clear = t if hand.score >= NEW_HAND_SCORE else track.last_clear
        track.size = self._size(hand)
        track.usual_size *= 1.015 if track.size > track.usual_size else 0.995
        track.hand, track.last_seen, track.in_sight, track.misfits = hand, t, True, misfits
