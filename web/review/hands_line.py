"""The line that `review --json --hands` prints for each look."""

from typing import Literal, TypedDict

from vision.eyes import Eyes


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
    tracks = eyes.stages.people.tracks if eyes.stages else []
    hands = [
        SeenHand(box=[round(side, 1) for side in eyes.as_filmed(track.box)], player=track.seat)
        for track in tracks
        if track.in_sight
    ]
    return HandsLine(t=round(eyes.frame.t, 2), event="hands", hands=hands)
