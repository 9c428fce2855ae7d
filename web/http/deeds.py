"""What Undo and Redo would do, as the page words it, and whether that is the guard's to do."""

from itertools import takewhile

from referee.game import Move
from referee.match.entries import Accused, Answered, Corrected, Entry, Moved, Removed
from referee.match.history import History
from referee.verbs import Verb
from web.http.state_types import Deed

GUARDS_VERBS = (Verb.CAUGHT, Verb.CLEARED)


def _moves(now: History, entry: Entry) -> list[Move]:
    """The move that it is about, as it was first told and as each correction had it, up to this entry."""
    step = entry.body.step if isinstance(entry.body, Corrected | Removed) else entry.id
    since = takewhile(lambda it: not 0 < it.id < step, reversed(now.told))
    return [
        it.body.move
        for it in reversed(list(since))
        if (isinstance(it.body, Moved) and it.id == step)
        or (isinstance(it.body, Corrected) and it.body.step == step and it.id <= entry.id)
    ]


def is_guards(now: History, entry: Entry) -> bool:
    moves = _moves(now, entry)
    return not moves or any(move.verb in GUARDS_VERBS for move in moves)


def described(now: History, entry: Entry | None, is_guard: bool) -> Deed | None:
    if entry is None or (not is_guard and is_guards(now, entry)):
        return None
    told: Deed = {"id": entry.id, "kind": entry.kind}
    match entry.body:
        case Moved():
            step = now.find(entry.id) or entry.body
            told["move"] = step.move.as_json()
        case Corrected() | Removed():
            told["move"] = _moves(now, entry)[-1].as_json()
        case Accused(player):
            told["player"] = player
        case Answered(verdict):
            told["answer"] = verdict
    return told
