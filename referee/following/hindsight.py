"""A move that seems a foul may show that the camera got an earlier one wrong."""

from collections.abc import Iterator
from dataclasses import replace

from referee.game import UNREAD, Move
from referee.match.history import History, Step
from referee.match.match import Match
from referee.verbs import Verb


def _other_readings(now: History) -> Iterator[tuple[Step, Move]]:
    """An unread card may have changed the turn, and an arm out of turn may have been the neighbour's."""
    for play in [it for it in now.steps[-2:] if it.move.verb == Verb.PLAYS][-1:]:
        if play.move.card == UNREAD:
            cards = now.game_before(play).playable(play.move.player)
            yield from ((play, replace(play.move, card=card)) for card in cards)
    for last in now.steps[-1:]:
        answered = any(it in now.verdicts for it in (last.id, *now.questions_on(last)))
        if last.by == "camera" and last.called and not answered:
            before, seen = now.game_before(last), last.move.player
            if before.turn and (before.after(before.turn) == seen or before.after(seen) == before.turn):
                yield last, replace(last.move, player=before.turn)


def mend_for(match: Match, move: Move) -> None:
    """Corrects one of the last steps, if just one other reading makes all lawful up to `move`."""
    now, fitting = match.now, []
    for step, other in _other_readings(now):
        trial, since = now.game_before(step), [it.move for it in now.steps[-1:] if it is not step]
        if not any(trial.push(it) for it in (other, *since, move)):
            fitting.append((step.id, other))
    if len(fitting) == 1 and now.game_before(None).push(move):
        match.correct(*fitting[0])
