"""The kinds of deck that can be taught, and what a whole one of each holds."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from referee.deck import Deck, number_on
from referee.games import GAMES
from referee.spelling import choose
from vision.decks.drawings import Part

IN_THE_BOX = {
    "uno": {"0": 4, **dict.fromkeys("123456789", 8), "draw two": 8, "reverse": 8, "skip": 8}
    | {"wild": 4, "wild draw four": 4},
    "52": dict.fromkeys([*map(str, range(2, 11)), "jack", "queen", "king", "ace"], 4) | {"joker": 2},
}
"""By the names that are printed on the cards. Any other kind holds what its game's own deck does."""
TOLD_BY_INDEX = {"52"}
"""Its four kings have four drawings, and one letter."""


@dataclass(frozen=True)
class Printed:
    name: str
    card: str
    """What it stands for in the game."""
    copies: int


@dataclass(frozen=True)
class Kind:
    name: str
    game: str
    printed: tuple[Printed, ...]

    @cached_property
    def counts(self) -> dict[str, int]:
        return {
            it.card: sum(same.copies for same in self.printed if same.card == it.card) for it in self.printed
        }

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
        own = {game: {card: card for card in rules.own_deck}} if rules.own_deck else {}
        for name, cards in [*rules.shop_decks.items(), *own.items()]:
            box = IN_THE_BOX.get(name, {})
            printed = (
                Printed(it, card, box.get(it) or rules.own_deck.get(card, 1)) for it, card in cards.items()
            )
            kinds.setdefault(name, Kind(name, game, tuple(printed)))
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
