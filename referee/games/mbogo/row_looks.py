"""Says when each animal's open cards are worth judging: once they lie still, and when a turn has ended."""

import math
from dataclasses import dataclass

from referee.games.mbogo.open_cards import OpenCards, compare, read_open_cards
from referee.games.mbogo.row_plays import AnimalLies, RowCosts
from referee.games.mbogo.rules import Mbogo
from referee.games.mbogo.verbs import MbogoVerb
from referee.match.match import Match
from referee.observations import RowsSeen

SETTLES, LIES_LONG = 0.9, 6.0
"""Seconds that the cards lie unchanged before a fair play counts, and before any does."""
ARM_LEAVES = 1.2
"""Seconds after a discard in which an arm still hides what its player has laid."""
TURNS_JUDGED = 2
"""After so many, what no reading explains is left alone until it changes."""
STEPS_BACK = 30


@dataclass
class _Change:
    t: float
    looks: int = 0
    """Of the two that time alone brings."""
    turns: int = 0


def _has_more(lying: OpenCards, game: Mbogo) -> bool:
    found = compare(lying, game)
    grown = any(found.size(herd) > size for herd, size in game.herds.items())
    return grown or bool(found.new_captures) or any(it.size > 1 for it in found.new_herds)


class RowLooks:
    def __init__(self, match: Match, animals: list[str]) -> None:
        self._match, self._animals = match, animals
        self.lying = OpenCards()
        self._picture: bytes | None = None
        self._changes: dict[str, _Change] = {}
        self._turn_ends = math.inf

    @property
    def is_waiting(self) -> bool:
        return bool(self._changes) and self._turn_ends < math.inf

    def see(self, seen: RowsSeen) -> None:
        before, self.lying = self.lying, read_open_cards(seen.rows)
        self._picture = seen.picture or self._picture
        for animal in self._animals:
            if before.look_of(animal) != self.lying.look_of(animal):
                self._changes[animal] = _Change(seen.t)

    def has_a_new_play(self, game: Mbogo) -> bool:
        return _has_more(self.lying, game)

    def is_half_laid(self, game: Mbogo) -> bool:
        return bool(self.lying.loose_tools or compare(self.lying, game).new_herds) or self.has_a_new_play(
            game
        )

    def show_again(self, seen: RowsSeen, game: Mbogo) -> bool:
        """Whether a play that was taken back has just left the table."""
        return self.has_a_new_play(game) and not _has_more(read_open_cards(seen.rows), game)

    def let_be(self) -> None:
        """Whatever lies on the table now is no move."""
        self._changes.clear()

    def end_turn(self, t: float) -> None:
        self._turn_ends = min(self._turn_ends, t + ARM_LEAVES)

    def due(self, t: float, at_once: bool = False) -> list[AnimalLies]:
        """`at_once`, a change need not lie still, as a move that came after it is about to be judged."""
        has_ended, due = t >= self._turn_ends, []
        self._turn_ends = math.inf if has_ended else self._turn_ends
        for animal, change in sorted(self._changes.items(), key=lambda it: it[1].t):
            looks = (at_once or t - change.t >= SETTLES) + (t - change.t >= LIES_LONG)
            if has_ended or looks > change.looks:
                weight = 1 if has_ended or looks > 1 else RowCosts.HALF_WAY
                due.append(self._look(animal, change.t, weight, has_ended or change.turns > 0))
                change.looks, change.turns = max(looks, change.looks), change.turns + has_ended
        self._changes = {animal: it for animal, it in self._changes.items() if it.turns < TURNS_JUDGED}
        return due

    def _look(self, animal: str, since: float, weight: float, turn_has_ended: bool) -> AnimalLies:
        herds, captures = (
            [it for it in groups if it.animal == animal] for groups in (self.lying.herds, self.lying.captures)
        )
        # A player's last cards have no discard to wait for.
        are_last = any(it.size in map(self._match.now.game.holds, it.row.seats) for it in herds)
        moves = (step.move for step in self._match.now.steps[-STEPS_BACK:])
        broken = frozenset(
            it.owner for it in moves if (it.verb, it.card) == (MbogoVerb.CAPTURES, animal) and it.owner
        )
        return AnimalLies(
            since,
            animal,
            OpenCards(herds, captures),
            weight,
            turn_has_ended or are_last,
            broken,
            picture=self._picture,
        )
