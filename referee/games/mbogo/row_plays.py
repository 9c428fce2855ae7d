"""The herds, additions and captures that would make a reading agree with the open cards, and their costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from referee.following.readings import Booking, Explanation, Hypothesis, revised
from referee.game import Move
from referee.games.mbogo.open_cards import Comparison, Group, OpenCards, compare
from referee.games.mbogo.rules import HERD, SAFE, Mbogo
from referee.games.mbogo.verbs import MbogoVerb
from referee.observations import Observation
from referee.verbs import Verb

OPENS = (Verb.DRAWS, MbogoVerb.TAKES)
TURNS_BACK = 2
TOUCH_RECENT, SLACK = 2.0, 0.4
"""Seconds. A touch this long before a row's last is too old. A play may seem so far outside its turn."""


class RowCosts:
    CLEAR, UNCLEAR, LONE, MISSING = 7.5, 2.0, 0.0, 4.0
    """Of what a reading leaves unexplained: cards in plain view, cards that may be misread or half hidden,
    one card by itself, and cards that it has there and the table has not."""
    HALF_A_CAPTURE = 0.8
    """One tool beside an animal is as often the end of two herds behind a fan."""
    HALF_WAY = 0.2
    """Their share while the cards may still be on their way to a fair move."""
    PLAY, FROM_THE_HAND, AS_ANOTHER_PLAY = 0.2, 0.4, 1.0
    NOT_TOUCHED, ANOTHER_TOUCHED, OTHER_TIME, EACH_TURN_AGO = 1.0, 3.0, 4.0, 0.3
    EACH_SEAT_AWAY, FAR_AWAY = 1.2, 4.0


@dataclass(frozen=True)
class AnimalLies(Observation):
    """One animal's open cards, as they have lain since `t`."""

    animal: str
    lying: OpenCards
    weight: float
    """1 once they count in full."""
    is_finished: bool
    """No third card can still come to two."""
    broken: frozenset[str]
    """Whose herds of it a capture has lately broken, in the log. What is left of those is no play."""


def _found(reading: Hypothesis, seen: AnimalLies) -> Comparison:
    game = cast(Mbogo, reading.game)
    broken = seen.broken | {
        it.move.owner
        for it in reading.bookings
        if (it.move.verb, it.move.card) == (MbogoVerb.CAPTURES, seen.animal)
    }
    herds = list(seen.lying.herds)
    for owner in (it for it in broken if it and (it, seen.animal) not in game.herds):
        sizes = (
            it.before.herds.get((owner, seen.animal), 0)
            for it in reading.bookings
            if isinstance(it.before, Mbogo)
        )
        most = max(HERD, *sizes, 0) - 1
        if left := [it for it in herds if it.size - it.unseen <= most and owner in it.row.seats]:
            herds.remove(min(left, key=lambda it: it.rank(owner)))
    return compare(replace(seen.lying, herds=herds), game)


def misfit(reading: Hypothesis, seen: AnimalLies) -> float:
    game, found, cost = cast(Mbogo, reading.game), _found(reading, seen), 0.0
    for group in found.new_captures:
        cost += RowCosts.CLEAR if group.whole else RowCosts.HALF_A_CAPTURE
    for herd in (it for it in found.herds if it[1] == seen.animal):
        more = found.size(herd) - game.herds[herd]
        cost += RowCosts.CLEAR if more > 0 else RowCosts.MISSING * (more < 0 and found.is_sure(herd))
    for group in found.new_herds:
        is_clear = group.size >= HERD or (group.row.sure and group.size == len(group.row.faces))
        is_due = seen.is_finished or group.size >= HERD
        size = RowCosts.LONE if group.size == 1 else RowCosts.CLEAR if is_clear else RowCosts.UNCLEAR
        cost += size * (1 if is_due or seen.weight < 1 else RowCosts.HALF_WAY)
    cost += RowCosts.UNCLEAR * sum(animal == seen.animal for _, animal in found.unseen_captures)
    return seen.weight * cost


def explanations(reading: Hypothesis, seen: AnimalLies) -> Iterator[Explanation]:
    yield Explanation(0)
    game, found, animal = cast(Mbogo, reading.game), _found(reading, seen), seen.animal
    for group in found.new_captures:
        for owner in (*(herd[0] for herd in game.herds if herd[1] == animal), None):
            cost = (
                RowCosts.FROM_THE_HAND
                if owner is None
                else RowCosts.PLAY * (game.herds[owner, animal] >= SAFE)
            )
            yield from _placed(reading, seen, group, Move("", MbogoVerb.CAPTURES, animal, owner=owner), cost)
    for herd, groups in found.herds.items():
        if herd[1] == animal and (more := found.size(herd) - game.herds[herd]) > 0:
            grown = list(_grown(reading, seen, herd[0], more, groups[0]))
            yield from grown
            move = Move("", MbogoVerb.ADDS, animal, more if more > 1 else None, herd[0])
            yield from _placed(
                reading, seen, groups[0], move, RowCosts.AS_ANOTHER_PLAY * any(not it.cost for it in grown)
            )
    for group in (it for it in found.new_herds if it.size > 1):
        yield from _placed(reading, seen, group, Move("", MbogoVerb.HERDS, animal, group.size), 0)


def _touches(group: Group) -> dict[str, float]:
    latest = max(group.row.touched.values(), default=0)
    return {seat: t for seat, t in group.row.touched.items() if t > latest - TOUCH_RECENT}


def _grown(
    reading: Hypothesis, seen: AnimalLies, owner: str, more: int, group: Group
) -> Iterator[Explanation]:
    """A herd is laid card by card, and its last card may show late."""
    for place in reversed(range(len(reading.bookings))):
        laid = reading.bookings[place]
        move, ago = laid.move, reading.turns_since(place)
        if ago > TURNS_BACK:
            return
        if move.verb in (MbogoVerb.HERDS, MbogoVerb.ADDS) and (move.owner or move.player, move.card) == (
            owner,
            seen.animal,
        ):
            by_another = any(
                seat != move.player and t > laid.t + SLACK for seat, t in _touches(group).items()
            )
            is_last = place == len(reading.bookings) - 1
            whole = replace(
                laid, move=replace(move, count=(move.count or 1) + more), t=seen.t if is_last else laid.t
            )
            yield revised(
                reading, place, whole, RowCosts.OTHER_TIME * (bool(ago) + (bool(ago) and by_another))
            )
            return


def _placed(
    reading: Hypothesis, seen: AnimalLies, group: Group, move: Move, cost: float
) -> Iterator[Explanation]:
    """The play in each turn that it may belong to, and out of turn by whoever touched the row."""
    bookings, touches = reading.bookings, _touches(group)
    for place in reversed(range(len(bookings) + 1)):
        ago, game = reading.turns_since(place), reading.game_at(place)
        if ago > TURNS_BACK:
            return
        start = bookings[place - 1].t if place else reading.settled_at
        is_now = place == len(bookings)
        if not is_now and (bookings[place].move.player != game.turn or bookings[place].move.verb in OPENS):
            continue
        end = seen.t if is_now else bookings[place].t
        for player in dict.fromkeys(filter(None, (game.turn, *(touches if is_now else ())))):
            t = touches.get(player, seen.t)
            price = cost + RowCosts.PLAY + RowCosts.EACH_TURN_AGO * (ago + (not is_now))
            price += 0 if player in touches else RowCosts.ANOTHER_TOUCHED if touches else RowCosts.NOT_TOUCHED
            price += RowCosts.OTHER_TIME * (not start - SLACK <= t <= max(end, start) + SLACK)
            if move.verb != MbogoVerb.ADDS:
                price += min(RowCosts.EACH_SEAT_AWAY * group.rank(player), RowCosts.FAR_AWAY)
            at, key = max(min(seen.t, end), start), (seen.t, seen.animal, move.verb, move.owner)
            booking = Booking(replace(move, player=player), at, picture=seen.picture, key=key)
            yield (
                Explanation(price, (booking,))
                if is_now
                else revised(reading, place, booking, price, inserts=True)
            )
