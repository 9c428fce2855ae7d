"""The verbs and fouls that games share. A game's folder adds its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from referee.messages import message


class Verb(StrEnum):
    PLAYS = "plays"
    DRAWS = "draws"
    PASSES = "passes"
    SHOWS = "shows"
    LEAVES = "leaves"
    CAUGHT = "caught"
    CLEARED = "cleared"
    STEPS_OUT = "steps out"
    COMES_BACK = "comes back"
    SWAPS = "swaps with"
    IS_NEXT = "is next"
    REVERSES = "reverses"
    HAS = "has"
    COUNTS_PILE = "counts pile"


TABLE_PHRASES = (
    "PLAYER steps out",
    "PLAYER comes back",
    "PLAYER swaps with OWNER",
    "PLAYER is next",
    "PLAYER reverses",
    "PLAYER has COUNT",
    "PLAYER counts pile COUNT",
)
"""What a person can tell the referee in any game. None is a turn, and none is a foul."""
TABLE_VERBS = (
    Verb.STEPS_OUT,
    Verb.COMES_BACK,
    Verb.SWAPS,
    Verb.IS_NEXT,
    Verb.REVERSES,
    Verb.HAS,
    Verb.COUNTS_PILE,
)


class Rule(StrEnum):
    OUT_OF_TURN = "out-of-turn"
    NO_DRAW = "no-draw"
    NO_SUCH_CARD = "no-such-card"
    EXTRA_CARD = "extra-card"
    WRONG_COUNT = "wrong-count"
    GAME_OVER = "game-over"
    MOTH_PLAYED = "moth-played"
    OWES_CARD = "owes-card"
    GUARD_CAUGHT = "guard-caught"


@dataclass(frozen=True)
class Usage:
    """What the rest of the referee has to know of a verb."""

    event: str | None = None
    """Its name in `mothguard review`. None for a move that only a person can tell of."""
    sentence: str = ""
    """How `review` words that event."""
    has_size: bool = False
    """Its event says how many cards were laid."""
    everyday: bool = False
    """The recap leaves it out."""
    put_back: Callable[[str, str], str] | None = None
    """Tells a player how to take it back at the table, given their name and the card's."""
    after_the_end: bool = False
    """It can still be said when the game has ended, as what a hand is worth can."""


def back_in_hand(player: str, card: str) -> str:
    return message("chore.take-back", "{player}, take the {card} back.", player=player, card=card)


def back_on_draw_pile(player: str, _card: str) -> str:
    return message("chore.to-draw-pile", "{player}, put that card back on the draw pile.", player=player)


COMMON_VERBS: Mapping[str, Usage] = {
    Verb.PLAYS: Usage("play", "{player} plays {card}.", everyday=True, put_back=back_in_hand),
    Verb.DRAWS: Usage("draw", "{player} draws.", everyday=True, put_back=back_on_draw_pile),
    **dict.fromkeys((Verb.PASSES, *TABLE_VERBS), Usage(everyday=True)),
}
