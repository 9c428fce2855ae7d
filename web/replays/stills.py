"""Which pictures go with an observation or an alert, and which of them the guard may see."""

from dataclasses import replace

import numpy as np

from referee.match.alerts import AlertKind
from referee.match.entries import Accused, Entry, Moved, Sighting
from referee.match.match import Match
from referee.observations import CardDrawn, CardGone, Observation, PileSeen, RowsSeen, TwoCardsLaid
from referee.review.guard_notes import ACCUSED_WITHIN
from vision.table.layout import Ruler
from web.replays.clips import Replays, still
from web.replays.frame_buffer import FrameBuffer, frame_around

BEFORE, BEFORE_A_FOUL, AFTER = 1.5, 3.0, 1.0
"""Seconds of a replay around its incident."""
SHOWN_AT: dict[str, tuple[AlertKind, ...]] = {
    "full": (AlertKind.SUSPICION, AlertKind.ACCUSATION),
    "hint": (AlertKind.ACCUSATION,),
    "challenge": (AlertKind.ACCUSATION,),
    "off": (),
}
"""Whose pictures the guard gets at each help level."""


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
    match entry.body:
        case Sighting(player, t, began=began):
            replays.order(entry.id, player, began - BEFORE, t + AFTER)
        case Accused(player, t) if match.now.help.level != "off":
            hints = [it.body for it in match.entries if it.id == entry.answers]
            hinted = [it.began - BEFORE for it in hints if isinstance(it, Sighting)]
            replays.order(entry.id, player, min([t - ACCUSED_WITHIN, *hinted]), t)
        case Moved(move, t=t) if t is not None:
            if any(step.id == entry.id and step.called and not step.quiet for step in match.now.steps):
                replays.order(entry.id, move.player, t - BEFORE_A_FOUL, t + AFTER)


def may_see(match: Match, number: int, is_guard: bool = True) -> bool:
    """Whether the still and the replay of this entry are the guard's to see, or a scoreboard's."""
    now = match.now
    if any(step.id == number for step in now.steps):
        return True
    allowed = SHOWN_AT[now.help.level] if is_guard else ()
    return any(
        alert.id == number and (alert.kind in (*allowed, AlertKind.LOST) or now.phase == "over")
        for alert in now.suspicions
    )
