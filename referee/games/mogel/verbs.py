"""The verbs and fouls of the boxed game."""

from collections.abc import Mapping
from enum import StrEnum

from referee.games.mogel.cards import COCKROACH, MOSQUITO, SPIDER
from referee.verbs import COMMON_VERBS, Usage, back_in_hand


class MogelVerb(StrEnum):
    GIVES = "gives"
    LOSES = "loses"
    RACES = "races"
    HOLDS = "holds"


class MogelRule(StrEnum):
    NOT_NEIGHBOUR = "not-neighbour"
    WRONG_NUMBER = "wrong-number"
    NO_ACTION = "no-action"


REACTIONS: Mapping[str | None, str] = {
    SPIDER: MogelVerb.GIVES,
    MOSQUITO: MogelVerb.LOSES,
    COCKROACH: MogelVerb.RACES,
}
"""The move that may follow each action card."""

VERBS: Mapping[str, Usage] = {
    **COMMON_VERBS,
    MogelVerb.GIVES: Usage("give", "{player} gives a card to {owner}.", everyday=True),
    MogelVerb.LOSES: Usage("slap", "{player} is the slowest to slap."),
    MogelVerb.RACES: Usage("race", "{player} wins the race with {card}.", put_back=back_in_hand),
    MogelVerb.HOLDS: Usage(everyday=True, after_the_end=True),
}
