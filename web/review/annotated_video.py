"""The video of `review --out`: what the eyes saw, drawn on each frame, over the latest moves."""

from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

from referee.errors import InputError
from referee.match.events import seen_moves, sentence, step_events
from referee.match.match import Match
from vision.eyes import Eyes
from vision.images.geometry import Picture, Points, box_corners
from vision.images.pixels import shrunk
from vision.output.overlay import RED
from vision.output.video_writer import VideoWriter

WIDTH, BAND, SIZE = 1280, 76, 22
GREEN, BLUE, WHITE, GREY = (120, 230, 110), (255, 200, 110), (255, 255, 255), (160, 160, 160)
ALERT_SHOWS_FOR = 4.0


@cache
def _font() -> cv2.FontFace:
    """Unlike OpenCV's older lettering, it has accents and other scripts."""
    return cv2.FontFace("sans")


def _write(picture: Picture, text: str, place: Points, colour: tuple[int, int, int]) -> None:
    x, y = np.clip(place, (4, SIZE), (picture.shape[1] - 90, picture.shape[0] - 8)).astype(int).tolist()
    for shift, ink in ((2, (0, 0, 0)), (0, colour)):
        cv2.putText(picture, text, (x + shift, y + shift), ink, _font(), SIZE)


class AnnotatedVideo:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".mp4" or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}. Name an .mp4 file in a folder that exists.")
        self._path = path
        self._writer: VideoWriter | None = None

    def add(self, eyes: Eyes, match: Match) -> None:
        assert eyes.frame
        picture, t, now = shrunk(eyes.frame.picture, WIDTH).copy(), eyes.frame.t, match.now
        scale = picture.shape[1] / eyes.frame.picture.shape[1]

        def outline(points: Points, colour: tuple[int, int, int], label: str | None = None) -> None:
            cv2.polylines(picture, [np.rint(points * scale).astype(np.int32)], True, colour, 2, cv2.LINE_AA)
            _write(picture, label or "", points.min(axis=0) * scale - (0, 5), colour)

        if stages := eyes.stages:
            rows = [it.card.corners for it in stages.rows.known] if stages.rows else []
            for corners in rows + [card.corners for card in stages.scanner.sight.cards]:
                outline(corners, GREEN)
            if stages.plays and (pile := stages.plays.pile).top and pile.at_rest:
                outline(pile.top.corners, WHITE, pile.top.reading.face)
            for fan in stages.scanner.sight.fans:
                outline(box_corners(fan.box), RED)
            for track in (track for track in stages.people.tracks if track.in_sight):
                outline(box_corners(track.box), BLUE, track.seat)
            for hand in stages.people.onlookers:
                outline(box_corners(hand.box), GREY)
        picture = cv2.copyMakeBorder(picture, 0, BAND, 0, 0, cv2.BORDER_CONSTANT, value=(43, 16, 18))
        events = [
            event
            for step in now.steps[-1:]
            for event in step_events(step, t)
            if event["event"] in (*seen_moves(), "foul")
        ]
        _write(picture, "  ".join(map(sentence, events)), np.array([12, len(picture) - 46]), WHITE)
        for alert in (it for it in now.suspicions[-1:] if t - it.t < ALERT_SHOWS_FOR):
            _write(picture, alert.says, np.array([12, len(picture) - 14]), RED)
        try:
            self._writer = self._writer or VideoWriter(self._path, picture.shape[1::-1], quality=24)
            self._writer.write(t, picture)
        except (OSError, av.FFmpegError) as error:
            self._writer = None
            raise InputError(f"Cannot write {self._path}: {error.strerror}. Pick another --out.") from None

    def close(self) -> None:
        if self._writer:
            self._writer.close()
