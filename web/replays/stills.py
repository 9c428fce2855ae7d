"""Which pictures go with an observation or an alert, and which of them the guard may see."""

from dataclasses import replace

import numpy as np

from referee.cheats.scoring import SETS_OUT, weigh_spotted
from referee.match.alerts import AlertKind
from referee.match.entries import Accused, Answer, Asked, Corrected, Entry, Moved, Sighting
from referee.match.guarding import seen_too
from referee.match.help_levels import ALERT_FROM
from referee.match.match import Match
from referee.observations import (
    CardDrawn,
    CardGone,
    CheatChance,
    Observation,
    PileSeen,
    RowsSeen,
    TwoCardsLaid,
)
from referee.review.guard_notes import ACCUSED_WITHIN
from vision.images.pixels import jpeg
from vision.table.layout import Ruler
from web.replays.clips import Replays
from web.replays.frame_buffer import FrameBuffer, frame_around
from web.replays.scene import Scene, Shows

BEFORE, BEFORE_A_FOUL, BEFORE_A_QUESTION, AFTER = 1.5, 3.0, 6.0, 1.0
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
        return replace(seen, picture=buffer.showing(seen.rows))
    if isinstance(seen, CardGone):
        return replace(seen, picture=still(buffer, seen.seat, seen.began - BEFORE, seen.t))
    if isinstance(seen, CheatChance) and weigh_spotted(seen, seen.t).score >= min(ALERT_FROM.values()):
        return replace(seen, picture=still(buffer, seen.seat, seen.since - SETS_OUT - BEFORE, seen.t))
    return seen


def still(buffer: FrameBuffer, player: str, start: float, end: float) -> bytes | None:
    """The key frame of what may be a cheat."""
    shots = buffer.between(start, end)
    scene = Scene.of(shots, player, start, end, Shows.CHEAT)
    return jpeg(scene.draw(scene.key or shots[-1], shots)[0]) if scene else None


def order_replay(replays: Replays, match: Match, entry: Entry) -> None:
    seat_of = match.now.game.seat_of
    match entry.body:
        case Sighting(player, t, began=began):
            replays.order(entry.id, seat_of(player), began - BEFORE, t + AFTER, Shows.CHEAT)
            if match.now.help.level in ("hint", "challenge"):
                replays.pin(began - BEFORE, t + AFTER)
        case Accused(player, t) if match.now.help.level != "off":
            _order_accusation(replays, match, entry, seat_of(player), t)
        case Asked(step, player, excuses=True):
            if (seen := match.now.find(step)) and seen.t:
                replays.order(entry.id, seat_of(player), seen.t - BEFORE_A_QUESTION, seen.t)
        # A foul may become sure only a move later, by a correction of the camera's own.
        case Moved(move) | Corrected(move=move, by=None) as body:
            seen = match.now.find(body.step if isinstance(body, Corrected) else entry.id)
            if seen and seen.t is not None and seen.called and not (seen.quiet or replays.status(seen.id)):
                replays.order(seen.id, seat_of(move.player), seen.t - BEFORE_A_FOUL, seen.t + AFTER)


def _order_accusation(replays: Replays, match: Match, entry: Entry, player: str, t: float) -> None:
    now = match.now
    accusation = next((it for it in now.alerts if it.id == entry.id), None)
    secret = seen_too(now, accusation) if accusation and now.help.level == "challenge" else None
    seen = next((it.body for it in match.entries if it.id == (secret.id if secret else entry.answers)), None)
    if isinstance(seen, Sighting):
        # A hint's seconds look the same for either of the two that it points at.
        shows = Shows.CHEAT if secret else Shows.PLAYER
        replays.order(entry.id, player, seen.began - BEFORE, seen.t + AFTER, shows)
    else:
        replays.order(entry.id, player, t - ACCUSED_WITHIN, t, Shows.PLAYER)


def may_see(match: Match, number: int, is_guard: bool = True, revealed: bool = False) -> bool:
    """Whether the still and the replay of this entry are the guard's to see, or a scoreboard's."""
    now = match.now
    if number in now.questions or now.find(number) or now.answer_to(number) == Answer.CAUGHT:
        return True
    allowed = SHOWN_AT[now.help.level] if is_guard else ()
    return any(
        alert.id == number and (alert.kind in (*allowed, AlertKind.LOST) or revealed)
        for alert in now.suspicions
    )
