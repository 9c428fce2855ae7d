"""One way in which the game may have gone, and the ways in which it may go on."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from referee.game import FIXED, Foul, Game, Move


@dataclass(frozen=True)
class Booking:
    """A move, as one reading has it."""

    move: Move
    t: float
    guessed: bool = False
    unseen: bool = False
    blind: bool = False
    """The camera had lost the pile, so the game's `excused` fouls prove nothing."""
    cost: float = 0
    """Of assuming it, if it was unseen."""
    picture: bytes | None = field(default=None, repr=False)
    key: Hashable = None
    """The same in every reading that takes a move from the same observation."""
    before: Game | None = field(default=None, repr=False)
    fouls: tuple[Foul, ...] = ()


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A reading of the game since the last move that is settled. Its game is never changed."""

    cost: float
    game: Game
    bookings: tuple[Booking, ...] = ()
    settled_at: float = 0

    @property
    def last_at(self) -> float:
        return self.bookings[-1].t if self.bookings else self.settled_at

    def game_at(self, place: int) -> Game:
        """Before the booking in that place."""
        return (self.bookings[place].before if place < len(self.bookings) else None) or self.game

    def last(self, *verbs: str) -> int | None:
        """The place of the last booking with one of these verbs."""
        return next(
            (at for at in reversed(range(len(self.bookings))) if self.bookings[at].move.verb in verbs), None
        )

    def turns_since(self, place: int) -> int:
        players = [it.move.player for it in self.bookings[place:] if not it.unseen]
        return sum(one != other for one, other in pairwise(players))

    @cached_property
    def fouls(self) -> Counter[tuple[str, str]]:
        """By player and rule."""
        return self.fouls_until(len(self.bookings))

    def fouls_until(self, count: int) -> Counter[tuple[str, str]]:
        return Counter((foul.player, foul.rule) for it in self.bookings[:count] for foul in it.fouls)

    @cached_property
    def outcome(self) -> object:
        """Of two readings with one outcome, the dearer can never catch up."""
        state = [it for name, it in vars(self.game).items() if name not in (*FIXED, "discard", "checklist")]
        return repr(state), tuple(self.game.discard[-2:]), frozenset(self.fouls.items())


@dataclass(frozen=True)
class Explanation:
    """What an observation may mean to one reading. With no bookings, it means nothing."""

    cost: float
    bookings: tuple[Booking, ...] = ()
    keeps: int | None = None
    """So many of the reading's bookings stay, if not all. `bookings` come in place of the others."""


def revised(
    reading: Hypothesis, place: int, booking: Booking, cost: float, inserts: bool = False
) -> Explanation:
    """With `booking` in that place, in place of the one there or before it."""
    return Explanation(cost, (booking, *reading.bookings[place + (not inserts) :]), place)
