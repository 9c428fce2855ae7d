"""A move that seems a foul may show that the camera got an earlier one wrong."""

from collections.abc import Iterator
from dataclasses import replace

from referee.game import UNREAD, Move
from referee.match.history import History, Step
from referee.match.match import Match
from referee.verbs import Verb

STEPS_BACK = 3
"""With three players, a skip and a change of direction differ only from the second move after them."""


def _is_answered(now: History, step: Step) -> bool:
    return any(it in now.verdicts for it in (step.id, *now.questions_on(step)))


def _other_readings(now: History) -> Iterator[tuple[Step, Move, list[Step]]]:
    """An unread card may have changed the turn, and an arm out of turn may have been the neighbour's.

    Each comes with the steps since.
    """
    recent = now.steps[-STEPS_BACK:]
    for place, step in enumerate(recent):
        move, since = step.move, recent[place + 1 :]
        if move.verb == Verb.PLAYS and move.card == UNREAD and not any(_is_answered(now, it) for it in since):
            cards = now.game_before(step).playable(move.player)
            yield from ((step, replace(move, card=card), since) for card in cards)
        if not since and step.by == "camera" and step.called and not _is_answered(now, step):
            before = now.game_before(step)
            if before.turn and (
                before.after(before.turn) == move.player or before.after(move.player) == before.turn
            ):
                yield step, replace(move, player=before.turn), since


def mend_for(match: Match, move: Move) -> bool:
    """Whether another reading of one of the last steps makes all lawful up to `move`, and clears a foul.

    If there is just one, it is booked. Of several, the guard or a later move picks.
    """
    now, fitting = match.now, []
    readings = list(_other_readings(now))
    is_foul = bool(readings and now.game_before(None).push(move))
    for step, other, since in readings:
        if is_foul or any(it.called for it in since):
            trial = now.game_before(step)
            if not any(trial.push(it) for it in (other, *(it.move for it in since), move)):
                fitting.append((step, other))
    if len(fitting) == 1:
        match.see_again(*fitting[0])
    return bool(fitting)
