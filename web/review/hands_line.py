"""The line that `review --json --hands` prints for each look."""

from typing import Literal, TypedDict

from vision.eyes import Eyes
from vision.images.geometry import Box


class SeenHand(TypedDict):
    box: list[float]
    """Left, top, right and bottom, in the video's own pixels."""
    player: str | None
    """None for an onlooker."""


class HandsLine(TypedDict):
    t: float
    event: Literal["hands"]
    hands: list[SeenHand]


def hands_line(eyes: Eyes) -> HandsLine:
    assert eyes.frame
    seen: list[tuple[Box, str | None]] = []
    if eyes.stages:
        seen += [(track.box, track.seat) for track in eyes.stages.people.tracks if track.in_sight]
        seen += [(hand.box, None) for hand in eyes.stages.people.onlookers]
    hands = [SeenHand(box=[round(it, 1) for it in eyes.as_filmed(box)], player=seat) for box, seat in seen]
    return HandsLine(t=round(eyes.frame.t, 2), event="hands", hands=hands)
