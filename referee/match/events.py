"""Moves, fouls and alerts as `mothguard review` prints them."""

from enum import StrEnum
from typing import NotRequired, TypedDict

from referee.game import UNREAD, Move
from referee.match.history import Step
from referee.rules.registry import all_verbs


class EventKind(StrEnum):
    """Beside those of moves, which each verb's `Usage` names."""

    START = "start"
    FOUL = "foul"
    SUSPICION = "suspicion"
    HUNCH = "hunch"
    LOST = "lost"


class Event(TypedDict):
    """The keys of each kind are in docs/api.md."""

    t: float
    event: str
    player: NotRequired[str]
    card: NotRequired[str | None]
    size: NotRequired[int]
    owner: NotRequired[str]
    guessed: NotRequired[bool]
    rule: NotRequired[str]
    says: NotRequired[str]
    score: NotRequired[float]
    why: NotRequired[str]


SENTENCES: dict[str, str] = {
    EventKind.START: "The starter is {card}.",
    EventKind.FOUL: "Foul by {player}: {says}",
    EventKind.SUSPICION: "Suspicion: {why}",
    EventKind.HUNCH: "A hunch: {why}",
    EventKind.LOST: "A card has left the table near {player}.",
}


def seen_moves() -> list[str]:
    """The events of the moves that a camera can see."""
    return [usage.event for usage in all_verbs().values() if usage.event]


def move_event(move: Move, t: float) -> Event:
    usage = all_verbs().get(move.verb)
    event: Event = {"t": t, "event": (usage and usage.event) or move.verb, "player": move.player}
    if move.card:
        event["card"] = None if move.card == UNREAD else move.card
    if usage and usage.has_size:
        event["size"] = move.count or 1
    if move.owner:
        event["owner"] = move.owner
    return event


def step_events(step: Step, t: float) -> list[Event]:
    moved = move_event(step.move, t)
    moved["guessed"] = step.guessed
    fouls = [Event(t=t, event=EventKind.FOUL, player=f.player, rule=f.rule, says=f.says) for f in step.called]
    return [moved, *fouls]


def sentence(event: Event) -> str:
    if event["event"] == EventKind.START and not event["card"]:
        return "The game starts."
    sentences = SENTENCES | {usage.event: usage.sentence for usage in all_verbs().values() if usage.event}
    said = sentences[event["event"]].format_map({**event, "card": event.get("card") or "an unread card"})
    return f"{said} (a guess)" if event.get("guessed") else said
