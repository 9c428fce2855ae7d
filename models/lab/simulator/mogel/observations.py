"""What the eyes would report of a round, with no pictures: perfectly, or with some of it spoilt."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numpy.random import Generator

from models.lab.simulator.mogel.round import MogelRound
from models.lab.sprites import paint
from referee.games.mogel.cards import NUMBERS
from referee.observations import CardDrawn, Observation, PileSeen, Reading, Visit

LATER = 0.7
"""Seconds until the hand has left, and the pile can be read."""


def observations(played: MogelRound) -> Iterator[Observation]:
    top, stirred, changed = played.starter, 0.0, 0.0
    yield PileSeen(0, Reading(top))
    for event in played.truth:
        t, player, card = event["t"] + LATER, event["player"], event.get("card", top)
        piles: dict[str, Any] = {"stock_stirred": stirred, "pile_stirred": changed}
        match event["event"]:
            case "play" | "race" | "too late":
                yield PileSeen(t, Reading(card), player, True, False, card == top, True, **piles)
                changed = t
            case "slaps" | "takes back":
                yield PileSeen(t, Reading(card), player, False, True, card == top, **piles)
            case "draw":
                yield CardDrawn(t, player, True, began=t - 1.2, **piles)
                stirred = t - 0.1
            case "hands over":
                yield Visit(t - 1, player, event["host"])
            case _:
                continue
        top = card


def spoil(rng: Generator, seen: Observation, players: tuple[str, ...]) -> Observation | None:
    """Half are lost. Of the rest, a card mostly has a number that cannot be read, and else a wrong seat."""
    if rng.random() < 0.5 or not isinstance(seen, PileSeen | CardDrawn | Visit):
        return None
    if isinstance(seen, PileSeen) and seen.top and seen.top.face and rng.random() < 0.7:
        alike = [f"{seen.top.face[:-1]}{number}" for number in rng.permutation(NUMBERS)]
        return replace(seen, top=Reading(None, tuple(alike)), same_face=False)
    return replace(seen, seat=paint.pick(rng, [name for name in players if name != seen.seat]))
