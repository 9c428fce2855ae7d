"""Weighs the evidence that a card was made to vanish, and says in plain words what was seen."""

import math
from dataclasses import dataclass, field, replace

from referee.messages import Message, joined, message
from referee.observations import CardGone, CardLanded, CheatChance

WEIGHTS = {
    "start": -7.5,
    "a card in the hand": 3.5,
    "came back empty": 2.5,
    "from own cards": 1.0,
    "away from own cards": 1.2,
    "left the table": 2.0,
    "went out of sight with it": 0.7,
    "a card landed": 4.5,
    "just drawn": -2.0,
    "a card from nowhere": -2.4,
    "shows no other cards": -2.6,
    "turned back": -2.0,
    "put back": -3.5,
    "left the picture": -3.0,
    "left lying": -5.0,
}
"""Log odds for each clue, set so that none alerts alone. With no spotter, they tell of a lost card."""
PATH_ALONE = 0.35
"""The most that a hand's path scores, since scratching a knee looks the same."""
HUNCH_FROM = 0.12
SEEN, CLEARLY_SEEN = 0.9, 2.5
"""The looks at a card in the hand from which it may alert, and is said to have been there."""
BY_SPOTTER = 0.8
IF_IT_LANDED, IF_IT_VANISHED = (0.5, 0.6), (0.3, -1.0)
"""The weight of the clues' log odds, and a bias, as chosen on drills that the network had not learnt from.

A card that merely vanished has as often gone back unseen, which the spotter tells better than the clues.
"""
LEAST_CLUES, LEAST_CHANCE = 0.04, 0.06
"""The least that each counts for, so that the spotter never overrules clear clues and a card that landed."""
EVEN = 0.5
"""The clues' score where there are none, which adds nothing to the odds."""
SPOTTED, DOUBTED_HUNCH_FROM = 0.25, 0.3
"""For a hunch: the spotter's chance, or the clues' score where it sees nothing."""
RULED_OUT = 0.01
"""Under this chance there is no hunch, as when the card went back and the hand left empty."""
SETS_OUT = 2.0
"""Seconds from a hand's setting out until the spotter begins to suspect it."""


@dataclass(frozen=True)
class Suspicion:
    t: float
    player: str
    score: float
    """It ranks evidence. It is no probability: that depends on how often this table cheats."""
    why: str
    began: float
    picture: bytes | None = field(default=None, repr=False)
    is_hunch: bool = False
    """Too little for an alert."""
    landed: bool = False
    """The card was seen on the floor or on a lap."""


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0), 1)


def _went_under(gone: CardGone) -> float:
    """A hand that is lost far in from the edge is only behind a head."""
    return _ramp(gone.unseen, 0.15, 0.4) * _ramp(gone.past_edge, -1.5, -0.7)


def left_the_table(gone: CardGone) -> float:
    return max(_ramp(gone.past_edge, -0.3, 0.4), _ramp(gone.below, 0.35, 0.7), _went_under(gone))


def clues(gone: CardGone, landed: bool) -> dict[str, float]:
    """Each from 0 to 1. What could not be seen is 0, and so adds nothing."""
    card, hidden = (
        _ramp(gone.looks, 0.4, 1.8),
        max(_ramp(gone.unseen, 0.1, 0.3), _ramp(gone.below, 0.25, 0.5)),
    )
    seen_after = max(1 - hidden, _ramp(gone.empty_first, 0.2, 0.4))
    return {
        "start": 1,
        "a card in the hand": card,
        "came back empty": _ramp(gone.seen_empty, 0.5, 2.2),
        "from own cards": 0 if gone.from_own is None or gone.from_pile else _ramp(gone.from_own, 2.0, 1.0),
        "away from own cards": max(_ramp(gone.to_own, 0.2, 0.9), _went_under(gone)),
        "left the table": left_the_table(gone),
        "went out of sight with it": hidden * (gone.looks > 0),
        "a card landed": landed,
        "just drawn": gone.from_pile,
        "a card from nowhere": 0 if gone.from_pile else card * _ramp(gone.from_own or 0, 1.0, 2.0),
        "shows no other cards": gone.from_own is None,
        "turned back": _ramp(gone.turned_back, 0.4, 1.2)
        * (1 - max(_went_under(gone), _ramp(gone.below, 0.5, 0.7))),
        "put back": _ramp(gone.turned_back, 0.1, 0.25) * _ramp(gone.to_own, 0.4, 0.1) * seen_after,
        "left the picture": gone.left_the_picture,
        "left lying": gone.left_lying,
    }


def as_last_card(gone: CardGone) -> CardGone:
    """For a player with hardly a card left, whose showing no others is no sign of cards kept in the lap."""
    return gone if gone.from_own is not None or gone.from_pile else replace(gone, from_own=0)


def weigh(gone: CardGone, landed: CardLanded | None, t: float) -> Suspicion:
    odds = sum(WEIGHTS[name] * clue for name, clue in clues(gone, landed is not None).items())
    most = 0.99 if landed or gone.looks >= SEEN else PATH_ALONE
    score = min(round(1 / (1 + math.exp(-odds)), 2), most)
    why = joined(_path(gone), where(landed)) if landed else _path(gone)
    return Suspicion(t, gone.seat, score, why, gone.began, gone.picture)


def _odds(score: float, least: float) -> float:
    score = min(max(score, least), 0.99)
    return math.log(score / (1 - score))


def seconded(
    suspicion: Suspicion, spotted: CheatChance | None, landed: bool, shown: bool = False
) -> Suspicion:
    """With the spotter's opinion, if it has one. It alerts only if a card `landed` or was `shown`."""
    suspicion = replace(suspicion, landed=landed)
    if spotted is None:
        return suspicion
    by_clues, bias = IF_IT_LANDED if landed else IF_IT_VANISHED
    odds = by_clues * _odds(suspicion.score, LEAST_CLUES) + BY_SPOTTER * _odds(spotted.chance, LEAST_CHANCE)
    score = round(1 / (1 + math.exp(-odds - bias)), 2)
    return replace(suspicion, score=score if landed or shown else min(score, PATH_ALONE))


def is_hunch(by_clues: Suspicion, spotted: CheatChance | None) -> bool:
    chance = spotted.chance if spotted else 1
    least = DOUBTED_HUNCH_FROM if chance < LEAST_CHANCE else HUNCH_FROM
    return chance >= RULED_OUT and by_clues.score >= least


def weigh_spotted(spotted: CheatChance, t: float) -> Suspicion:
    """For one that the spotter alone has noticed."""
    player = spotted.seat
    if spotted.in_hand:
        why = message("cheat.held", "{player}'s hand held a card, and moved as if to hide it.", player=player)
    elif spotted.off_table:
        why = message(
            "cheat.showed",
            "{player} moved as if to hide a card, and one showed past the table's edge.",
            player=player,
        )
    else:
        why = message("cheat.moved", "{player} moved as if to hide a card. I saw none go.", player=player)
    alone = Suspicion(t, player, EVEN, why, spotted.since - SETS_OUT, spotted.picture)
    return seconded(alone, spotted, landed=False, shown=spotted.in_hand or spotted.off_table)


def where(card: CardLanded) -> Message:
    if card.on_lap:
        return message("cheat.lap", "A new card lies at {player}'s knees.", player=card.seats[0])
    return message("cheat.floor", "A new card lies on the floor.")


def _path(gone: CardGone) -> Message:
    player = gone.seat
    if gone.looks < SEEN:
        return message("cheat.path", "{player}'s hand left the table. I saw no card in it.", player=player)
    if gone.looks < CLEARLY_SEEN:
        return message(
            "cheat.glimpsed",
            "{player}'s hand seemed to hold a card, which I did not see again.",
            player=player,
        )
    if gone.seen_empty < 1:
        return message(
            "cheat.unseen", "{player}'s hand held a card, and I did not see it come back.", player=player
        )
    if gone.unseen > 0.25:
        return message(
            "cheat.hidden", "{player}'s hand took a card out of sight and came back empty.", player=player
        )
    if gone.past_edge > -0.2:
        return message(
            "cheat.edge",
            "{player}'s hand took a card past the edge of the table and came back empty.",
            player=player,
        )
    return message(
        "cheat.gone", "{player}'s hand held a card, and now that card is nowhere to be seen.", player=player
    )
