"""What the guard said of a recorded game, as events in the video's time, and how a new review compares."""

from collections.abc import Mapping
from typing import Any

from referee.game import Move
from referee.match.alerts import AlertKind
from referee.match.counting import GIVEN_BACK
from referee.match.entries import Accused, Corrected, Moved, Removed
from referee.match.events import Event, EventKind, move_event, seen_moves
from referee.match.match import Match
from referee.review.accuracy import only, pair_off
from referee.verbs import Verb

Note = dict[str, Any]
"""An event as the notes file of a recording has it."""
ACCUSED_WITHIN = 10.0
"""Seconds before an accusation in which its cheat is taken to lie."""


def take_notes(match: Match, times: Mapping[int, float]) -> list[Note]:
    """`times` has the video's time of each entry that was made while it ran."""
    now, entries = match.now, match.now.undoing.standing
    moves = {it.id: it.body.move for it in entries if isinstance(it.body, Moved)}
    corrected = {it.body.step for it in entries if isinstance(it.body, Corrected) and it.body.by == "tap"}
    notes: list[Note] = []
    t = float("inf")
    in_play = [step for step in now.steps if step.id in times and not now.game.may_follow_the_end(step.move)]
    for step in reversed(in_play):
        # A move that was entered late happened before the one that follows it.
        t = min(t, times[step.id])
        notes += [{"t": t, "event": "foul", "player": foul.player, "rule": foul.rule} for foul in step.called]
        note = _note(t, step.move) | {"by": step.by, "corrected": step.id in corrected}
        # What the camera worked out by itself, such as whose turn it is, a review has to work out again.
        notes += [note] * (note["event"] != "tap" or step.by == "tap")
    notes.reverse()
    for entry in entries:
        if isinstance(entry.body, Removed) and entry.chore and entry.body.step in times:
            move = moves[entry.body.step]
            notes += [
                _note(times[entry.body.step], move),
                {"t": times[entry.id], "event": "take-back", "player": move.player},
            ]
    for alert in now.suspicions:
        verdict = now.verdicts.get(alert.id)
        if verdict and alert.id in times and not isinstance(verdict.body, Accused) and not verdict.left_open:
            event = "cheat" if now.answer_to(alert.id) in GIVEN_BACK else "innocent"
            early = {"within": ACCUSED_WITHIN} if alert.kind == AlertKind.ACCUSATION else {}
            notes.append({"t": times[alert.id], "event": event, "player": alert.player} | early)
    return sorted(notes, key=lambda note: note["t"])


def _note(t: float, move: Move) -> Note:
    if (event := move_event(move, t))["event"] in seen_moves():
        return dict(event)
    owner = {"owner": move.owner} if move.owner else {}
    return {"t": t, "event": "tap", "player": move.player, "verb": move.verb, "count": move.count, **owner}


def obey(match: Match, note: Note) -> None:
    """Does again what the guard did, where the camera could not have seen it."""
    now = match.now
    if note["event"] == "take-back" and now.steps and now.steps[-1].move.player == note["player"]:
        match.take_back(now.steps[-1])
    elif (
        note["event"] == "tap"
        and now.phase == "playing"
        and (note["verb"], note["player"]) != (Verb.CAUGHT, now.game.guard)
    ):
        match.enter(Move(note["player"], note["verb"], count=note["count"], owner=note.get("owner")))


def compare(notes: list[Note], said: list[Event]) -> dict[str, Any]:
    moves, said_moves, alerts = (
        only(notes, *seen_moves()),
        only(said, *seen_moves()),
        only(said, EventKind.SUSPICION),
    )
    found, right = pair_off(moves, said_moves), pair_off(only(notes, "cheat"), alerts)
    others = [alert for alert in alerts if not any(alert is paired for _, paired in right)]
    wrong = pair_off(only(notes, "innocent"), others)
    return {
        "moves": len(moves),
        "moves_found": len(found),
        "moves_false": len(said_moves) - len(found),
        "cheats": len(only(notes, "cheat")),
        "cheats_found": len(right),
        "alerts_innocent": len(wrong),
        "alerts_unjudged": len(others) - len(wrong),
    }
