"""The kinds of deck that can be taught, and what a whole one of each holds."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from referee.deck import Deck, number_on
from referee.games import GAMES
from referee.rules.registry import stand_ins
from referee.shop import StandIn, counts_of
from referee.spelling import choose
from vision.decks.drawings import Part

TOLD_BY_INDEX = {"52"}
"""Its four kings have four drawings, and one letter."""


@dataclass(frozen=True)
class Kind:
    name: str
    game: str
    printed: tuple[StandIn, ...]

    @cached_property
    def counts(self) -> dict[str, int]:
        return counts_of(self.printed)

    @property
    def part(self) -> Part:
        return Part.INDEX if self.name in TOLD_BY_INDEX else Part.MIDDLE

    def with_number(self, number: int | None) -> list[str]:
        return [card for card in self.counts if number is not None and number_on(card) == number]

    @cached_property
    def shares_numbers(self) -> bool:
        """It takes both the drawing and the number to name a card, as in `spider-3`."""
        return any(len(self.with_number(number_on(card))) > 1 for card in self.counts)

    def drawing(self, card: str) -> str:
        """What the cards with one drawing have in common."""
        return re.sub(r"[-_ ]?[0-9]+$", "", card) if self.shares_numbers else card

    def with_drawing(self, drawing: str) -> list[str]:
        return [card for card in self.counts if self.drawing(card) == drawing]

    @cached_property
    def lots(self) -> list[tuple[str, int]]:
        """Each drawing, and how many cards have it."""
        if not self.shares_numbers:
            return [(it.card, it.copies) for it in self.printed]
        return list(Counter(map(self.drawing, Counter(self.counts).elements())).items())


def all_kinds() -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for game, rules in GAMES.items():
        for name in rules.shop_decks:
            kinds.setdefault(name, Kind(name, game, tuple(stand_ins(name, game))))
        if own := tuple(StandIn(card, card, copies) for card, copies in rules.own_deck.items()):
            kinds.setdefault(game, Kind(game, game, own))
    return kinds


def find_kind(name: str) -> Kind:
    kinds = all_kinds()
    return kinds[choose(name, kinds, "kind of deck")]


def kind_of(deck: Deck) -> Kind:
    """For a deck that does not say: that of the game which has most of its names."""
    kinds = all_kinds()
    own = [kind for kind in kinds.values() if kind.name == kind.game]
    return kinds.get(deck.kind) or max(
        own,
        key=lambda kind: (
            GAMES[kind.game].suits(deck.counts),
            len(kind.counts.keys() & deck.counts) / len(kind.counts),
        ),
    )
