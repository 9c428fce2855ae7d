"""A follower's question to the guard, and what each answer books."""

from collections.abc import Sequence

from referee.errors import InputError
from referee.match.alerts import AlertKind
from referee.match.entries import Answer, Answered, Asked, Body, Choice, Corrected, Moved, Place, Removed
from referee.match.history import Step
from referee.match.match import Match


def ask(
    match: Match,
    about: Step,
    player: str,
    says: str,
    place: Place,
    choices: Sequence[Choice],
    guess: int | None = None,
    excuses: bool = False,
) -> None:
    """Book the best guess first: play goes on, and with no answer the log stands as it is.

    The question goes by itself with its step, or when a move with a choice's verb is booked in that place.
    """
    match.write(Asked(about.id, player, says, place, tuple(choices), guess, excuses))


def choose(match: Match, number: int, choice: int) -> None:
    """One entry books the move and closes the question, so one Undo brings the question back."""
    if match.open_alert(number).kind != AlertKind.CHOICE:
        raise InputError("That alert has no choices. Answer it instead.")
    match.require("playing", "ending")
    asked, steps = match.now.questions[number], match.now.steps
    if not 0 <= choice < len(asked.choices):
        raise InputError(f"That question has the choices 0 to {len(asked.choices) - 1}.")
    move = asked.choices[choice].move
    body: Body
    if asked.place == Place.INSTEAD:
        body = Corrected(asked.step, move, by="tap") if move else Removed(asked.step)
    elif move:
        place = steps.index(match.now.step(asked.step)) + (asked.place == Place.AFTER)
        body = Moved(move, "tap", before=steps[place].id if place < len(steps) else None)
    elif asked.excuses and match.now.step(asked.step).doubted:
        # The camera was not sure of the foul, and the guard is.
        body = Corrected(asked.step, match.now.step(asked.step).move, by="tap")
    else:
        body = Answered(Answer.NO)
    match.write(body, answers=number)
