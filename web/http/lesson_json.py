"""A deck that is being taught or learnt, as the page reads it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from referee.deck import NO_DECK, Deck
from referee.game import Zone
from referee.games import GAMES
from referee.rules.registry import stand_ins_of
from referee.shop import IN_THE_BOX, StandIn
from web.teaching.kinds import all_kinds
from web.teaching.learner import Learner
from web.teaching.lesson import Lesson


def kinds() -> list[dict[str, Any]]:
    """Only the discard pile's cards are learnt during play, so a game with rows needs a taught deck."""
    return [
        {"name": it.name, "game": it.game, "learns": GAMES[it.game].zones == (Zone.PILES,)}
        for it in all_kinds().values()
    ]


def _printed(cards: Sequence[StandIn]) -> dict[str, list[str]]:
    """What stands on the cards of each name, where that is something else."""
    others = [it for it in cards if it.printed.replace(" ", "-") != it.card]
    return {it.card: [same.printed for same in others if same.card == it.card] for it in others}


def stand_ins(deck: Deck) -> dict[str, list[dict[str, Any]]]:
    """For each name: what is printed on its cards, and how many are played with, where that is not all."""
    found: dict[str, list[dict[str, Any]]] = {}
    for it in stand_ins_of(deck):
        some = it.copies if it.copies < IN_THE_BOX[deck.kind][it.printed] else None
        found.setdefault(it.card, []).append({"printed": it.printed, "copies": some})
    return found


def lesson_json(lesson: Lesson) -> dict[str, Any]:
    naming, faces, saved = lesson.naming(), lesson.faces, lesson.saved
    questions = list(naming.questions())
    return {
        "kind": lesson.kind.name,
        "title": saved.title,
        "learning": saved.learning,
        "names": lesson.names,
        "printed": _printed(lesson.kind.printed),
        "whole": lesson.kind.counts if saved is NO_DECK or saved.kind == lesson.kind.name else {},
        "counts": lesson.counted(naming.names),
        "has_names": lesson.has_names,
        "photos": [asdict(photo) for photo in lesson.photos],
        "faces": [
            {"id": face.id, "name": naming.names.get(index), "cards": [card.id for card in face.cards]}
            for index, face in enumerate(faces)
        ],
        "questions": len(questions),
        "choices": [
            {"names": {faces[index].id: name for index, name in it.names.items()}, "likely": it.likely}
            for it in (questions[0] if questions else [])
        ],
    }


def new_card(learner: Learner | None) -> dict[str, Any] | None:
    if learner is None or not learner.waiting:
        return None
    card = learner.waiting[0]
    return {
        "id": card.id,
        "likely": card.likely,
        "choices": learner.choices(card),
        "names": learner.names,
        "printed": _printed(learner.printed),
    }
