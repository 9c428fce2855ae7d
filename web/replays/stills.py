"""Which pictures go with an observation or an alert, and which of them the guard may see."""

from dataclasses import replace

import numpy as np

from referee.match.log import Entry
from referee.match.match import Match
from referee.observations import CardDrawn, CardGone, Observation, PileSeen, RowsSeen, TwoCardsLaid
from referee.review.guard_notes import ACCUSED_WITHIN
from vision.table.layout import Ruler
from web.replays.clips import Replays, still
from web.replays.frame_buffer import FrameBuffer, frame_around

BEFORE, AFTER = 1.5, 1.0
"""Seconds of a replay around its incident."""


def pictured(seen: Observation, buffer: FrameBuffer, ruler: Ruler) -> Observation:
    if isinstance(seen, PileSeen | TwoCardsLaid | CardDrawn):
        pile, across = (ruler.layout.draw, 6) if isinstance(seen, CardDrawn) else (ruler.layout.discard, 3)
        box = frame_around(np.array([pile]), ruler.layout.size, across * ruler.length)
        return replace(seen, picture=buffer.close_up(box))
    if isinstance(seen, RowsSeen) and seen.rows:
        return replace(seen, picture=shot.jpeg if (shot := buffer.newest) else None)
    if isinstance(seen, CardGone):
        return replace(seen, picture=still(buffer, seen.seat, seen.last_seen))
    return seen


def order_replay(replays: Replays, match: Match, entry: Entry) -> None:
    body = entry.body
    if entry.kind in ("suspicion", "secret", "lost"):
        replays.order(entry.id, body["player"], body["began"] - BEFORE, body["t"] + AFTER)
    elif entry.kind == "accusation" and match.now.help.level != "off":
        hinted = [it.body["began"] - BEFORE for it in match.entries if it.id == body.get("answers")]
        replays.order(entry.id, body["player"], min([body["t"] - ACCUSED_WITHIN, *hinted]), body["t"])
    elif (
        entry.kind == "move"
        and "t" in body
        and any(alert.id == entry.id and alert.kind == "foul" for alert in match.now.alerts)
    ):
        replays.order(entry.id, body["move"]["player"], body["t"] - 3, body["t"] + AFTER)


def may_see(match: Match, number: int, is_guard: bool = True) -> bool:
    """Whether the still and the replay of this entry are the guard's to see, or a scoreboard's."""
    now = match.now
    if any(step.id == number for step in now.steps):
        return True
    allowed = {"full": ("suspicion", "accusation"), "off": ()}.get(now.help.level, ("accusation",)) * is_guard
    return any(
        alert.id == number and (alert.kind in (*allowed, "lost") or now.phase == "over")
        for alert in now.suspicions
    )
