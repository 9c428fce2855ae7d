"""Keeps the likeliest readings of a game, and extends each by no move, a move, a foul or moves unseen."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from referee.following import costs
from referee.following.readings import Booking, Explanation, Hypothesis
from referee.game import Foul, Game, Move
from referee.observations import Observation
from referee.verbs import Verb

BEAM = 32
MOST_TRIES = 1500
"""For one observation. It bounds the time that a blind spell can take."""


class Evidence(Protocol):
    """What a game tells the decoder. No cost is negative."""

    def explanations(self, reading: Hypothesis, seen: Observation) -> Iterable[Explanation]: ...

    def unseen_moves(self, reading: Hypothesis, seen: Observation) -> Iterable[Booking]: ...

    def may_precede(self, seen: Observation, booking: Booking) -> bool: ...

    def misfit(self, reading: Hypothesis, seen: Observation) -> float: ...

    def foul_cost(self, foul: Foul) -> float: ...


@dataclass(frozen=True)
class _Start:
    """Where an observation's move may go: after `reading`, and before `tail`."""

    reading: Hypothesis
    tail: tuple[Booking, ...] = ()
    unseen: int = 0
    is_whole: bool = True
    """Nothing was assumed or taken back to get here, so the observation may also mean nothing."""
    must_be: Move | None = None
    """A move that was assumed in this place, and that the observation may show after all."""


class Decoder:
    def __init__(self, evidence: Evidence, game: Game) -> None:
        self._evidence, self._observations = evidence, 0
        self.readings = [Hypothesis(0, game)]
        """The best first, at a cost of 0."""
        self._queue: list[tuple[float, int, Hypothesis | Callable[[], None]]] = []
        self._order = itertools.count()
        self._started: set[object] = set()

    @property
    def best(self) -> Hypothesis:
        return self.readings[0]

    def within(self, cost: float) -> list[Hypothesis]:
        return [it for it in self.readings if it.cost < cost]

    def restart(self, game: Game, t: float) -> None:
        self.readings = [Hypothesis(0, game, settled_at=t)]

    def extend(self, seen: Observation) -> None:
        """Cheapest first, so that no game is copied for a reading that would not be kept."""
        self._observations += 1
        self._queue, self._started = [], set()
        for reading in self.readings:
            for start in self._starts(reading, seen):
                self._later(start.reading.cost, partial(self._branch, start, seen))
        found: dict[object, Hypothesis] = {}
        least = math.inf
        for tries in itertools.count():
            if not self._queue or len(found) >= BEAM or (found and tries > MOST_TRIES):
                break
            cost, _, job = heapq.heappop(self._queue)
            if cost > least + costs.HOPELESS:
                break
            if isinstance(job, Hypothesis):
                found.setdefault(job.outcome, job)
                least = min(least, cost)
            else:
                job()
        kept = sorted(found.values(), key=lambda it: it.cost)
        self.readings = [replace(it, cost=it.cost - least) for it in kept] or self.readings

    def settle(self, count: int) -> list[Hypothesis]:
        """Fixes the best reading's first bookings. Returns the readings that had others, and are dropped."""

        def first(reading: Hypothesis) -> list[object]:
            return [(it.key, it.move) for it in reading.bookings[:count]]

        agreed, at = first(self.best), self.best.bookings[count - 1].t
        dropped = [it for it in self.readings if first(it) != agreed]
        self.readings = [
            replace(it, bookings=it.bookings[count:], settled_at=at)
            for it in self.readings
            if it not in dropped
        ]
        return dropped

    def _later(self, cost: float, job: Hypothesis | Callable[[], None]) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), job))

    def _starts(self, reading: Hypothesis, seen: Observation) -> Iterator[_Start]:
        yield _Start(reading)
        bookings = reading.bookings
        for place in reversed(range(len(bookings))):
            if not self._evidence.may_precede(seen, bookings[place]):
                break
            earlier = self._back_to(reading, place)
            yield _Start(
                replace(earlier, cost=earlier.cost + costs.TOLD_LATE), bookings[place:], is_whole=False
            )
            if bookings[place].unseen:  # this may be that move, seen after all
                refunded = replace(earlier, cost=earlier.cost - bookings[place].cost)
                yield _Start(refunded, bookings[place + 1 :], is_whole=False, must_be=bookings[place].move)
        winner = reading.game.winner
        if winner and bookings and f"PLAYER {Verb.HAS} COUNT" in reading.game.all_phrases():
            earlier = self._back_to(reading, len(bookings) - 1)
            recount = Move(winner, Verb.HAS, count=earlier.game.holds(winner) + 1)
            booking = Booking(recount, bookings[-1].t, True, True, key=(self._observations, -1))
            yield _Start(self._booked(earlier, (booking, bookings[-1]), costs.MISCOUNTED), is_whole=False)

    def _branch(self, start: _Start, seen: Observation) -> None:
        reading = start.reading
        if start.unseen:
            if (key := (reading.outcome, tuple(it.key for it in start.tail))) in self._started:
                return
            self._started.add(key)
        for it in self._evidence.explanations(reading, seen):
            if start.must_be and [booking.move for booking in it.bookings] != [start.must_be]:
                continue
            if start.is_whole or (it.bookings and it.keeps is None):
                base = reading if it.keeps is None else self._back_to(reading, it.keeps)
                cost = (
                    min(it.cost, costs.AFTER_THE_END)
                    if reading.game.has_ended and not it.bookings
                    else it.cost
                )
                self._later(
                    base.cost + cost, partial(self._explain, base, replace(it, cost=cost), start, seen)
                )
        if not start.tail and not start.must_be and not reading.game.has_ended:
            for booking in self._evidence.unseen_moves(reading, seen):
                self._later(reading.cost + booking.cost, partial(self._assume, start, booking, seen))

    def _assume(self, start: _Start, booking: Booking, seen: Observation) -> None:
        booking = replace(booking, guessed=True, unseen=True, key=(self._observations, start.unseen + 1))
        reading = self._booked(start.reading, (booking,), booking.cost)
        if not reading.bookings[-1].fouls:
            self._branch(_Start(reading, (), start.unseen + 1, is_whole=False), seen)

    def _explain(self, base: Hypothesis, explanation: Explanation, start: _Start, seen: Observation) -> None:
        until = start.tail[0].t if start.tail else math.inf
        bookings = [
            it
            if it.key
            else replace(it, t=min(it.t, until), key=(self._observations, 0), picture=seen.picture)
            for it in explanation.bookings
        ]
        reading = self._booked(base, (*bookings, *start.tail), explanation.cost)
        if misfit := self._evidence.misfit(reading, seen):
            reading = replace(reading, cost=reading.cost + misfit)
        self._later(reading.cost, reading)

    def _booked(self, reading: Hypothesis, bookings: Iterable[Booking], cost: float) -> Hypothesis:
        game, booked = reading.game, reading.bookings
        for booking in bookings:
            before, game = game, game.copy()
            booked += (replace(booking, before=before, fouls=tuple(game.push(booking.move))),)
            cost += self._fouls_cost(booked[-1])
        return Hypothesis(reading.cost + cost, game, booked, reading.settled_at)

    def _back_to(self, reading: Hypothesis, place: int) -> Hypothesis:
        cost = reading.cost - sum(map(self._fouls_cost, reading.bookings[place:]))
        return Hypothesis(cost, reading.game_at(place), reading.bookings[:place], reading.settled_at)

    def _fouls_cost(self, booking: Booking) -> float:
        excused = booking.before.excused if booking.blind and booking.before else ()
        return sum(
            costs.EXCUSED_FOUL if it.rule in excused else self._evidence.foul_cost(it) for it in booking.fouls
        )
