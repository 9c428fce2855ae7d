"""The decks that nearly every family has, by the names that are printed on their cards."""

from collections.abc import Sequence
from typing import NamedTuple

IN_THE_BOX = {
    "uno": {"0": 4, **dict.fromkeys("123456789", 8), "draw two": 8, "reverse": 8, "skip": 8}
    | {"wild": 4, "wild draw four": 4},
    "52": dict.fromkeys([*map(str, range(2, 11)), "jack", "queen", "king", "ace"], 4) | {"joker": 2},
}


class StandIn(NamedTuple):
    printed: str
    card: str
    """What it stands for in the game."""
    copies: int
    """That are played with."""


def counts_of(stand_ins: Sequence[StandIn]) -> dict[str, int]:
    return {it.card: sum(same.copies for same in stand_ins if same.card == it.card) for it in stand_ins}
