"""The verbs and fouls of MBOGO."""

from collections.abc import Mapping
from enum import StrEnum

from referee.messages import message
from referee.verbs import COMMON_VERBS, Usage, back_in_hand


class MbogoVerb(StrEnum):
    TAKES = "takes"
    HERDS = "herds"
    ADDS = "adds"
    CAPTURES = "captures"
    DISCARDS = "discards"
    STEAL = "mbogo steal"
    RESET = "mbogo reset"


class MbogoRule(StrEnum):
    SECOND_DRAW = "second-draw"
    NOT_ON_TOP = "not-on-top"
    SHORT_HERD = "short-herd"
    HERD_WITHHELD = "herd-withheld"
    NO_DISCARD = "no-discard"
    SECOND_PLAY = "second-play"
    NO_SUCH_HERD = "no-such-herd"
    HAND_CAPTURE = "hand-capture"
    OWN_HERD = "own-herd"
    SAFE_HERD = "safe-herd"
    TRAPPED_TWICE = "trapped-twice"


def _back_on_discard_pile(player: str, _card: str) -> str:
    return message(
        "mbogo.to-discard-pile", "{player}, put that card back on the discard pile.", player=player
    )


def _back_in_place(player: str, _card: str) -> str:
    return message("mbogo.put-back", "{player}, put those cards back where they came from.", player=player)


VERBS: Mapping[str, Usage] = {
    **COMMON_VERBS,
    MbogoVerb.TAKES: Usage("take", "{player} takes {card}.", everyday=True, put_back=_back_on_discard_pile),
    MbogoVerb.HERDS: Usage(
        "herd", "{player} lays a herd: {card}, {size} cards.", has_size=True, put_back=_back_in_place
    ),
    MbogoVerb.ADDS: Usage(
        "add",
        "{player} adds to {owner}'s herd: {card}.",
        has_size=True,
        everyday=True,
        put_back=_back_in_place,
    ),
    MbogoVerb.CAPTURES: Usage("capture", "{player} captures {card}.", put_back=_back_in_place),
    MbogoVerb.DISCARDS: Usage("discard", "{player} discards {card}.", everyday=True, put_back=back_in_hand),
    MbogoVerb.STEAL: Usage("steal", "{player} steals with the MBOGO card."),
    MbogoVerb.RESET: Usage("reset", "{player} resets all hands with the MBOGO card."),
}
