"""What happened when in a video that has been watched, as the page reads it."""

from typing import NotRequired, TypedDict

from referee.messages import Part, parts_of
from web.http.state_json import ListedMove, listed_move
from web.review.viewing import Viewing


class Moment(TypedDict):
    t: float
    kind: str
    """`move`, `foul`, `alert` or `blind`."""
    move: NotRequired[ListedMove]
    says_ids: NotRequired[list[Part]]
    until: NotRequired[float]


class Timeline(TypedDict):
    start: float
    end: float
    moments: list[Moment]


def timeline(viewing: Viewing) -> Timeline:
    assert viewing.match
    now = viewing.match.now
    moments = [
        Moment(t=it.t, kind="foul" if it.called else "move", move=listed_move(it))
        for it in now.steps
        if it.t is not None
    ]
    moments += [Moment(t=it.t, kind="alert", says_ids=parts_of(it.says)) for it in now.suspicions]
    moments += [Moment(t=it.since, kind="blind", until=it.until) for it in viewing.unseen.outages.so_far]
    return {
        "start": viewing.start,
        "end": viewing.reached,
        "moments": sorted(moments, key=lambda it: it["t"]),
    }
