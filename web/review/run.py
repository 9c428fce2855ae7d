"""Referees a video from start to end, as fast as it can."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from referee.errors import InputError
from referee.match.events import Event
from referee.match.match import Match
from referee.messages import message
from referee.review.guard_notes import obey
from vision.eyes import Eyes
from vision.networks.detector import Detector
from vision.sources.frames import ahead
from vision.sources.open_source import Frame
from web.pipeline import Look, Pipeline, judge, video_umpire
from web.review.in_order import in_order
from web.review.pace import Pace
from web.storage.recordings import Notes
from web.storage.table_file import Table


def review(
    frames: Iterable[Frame],
    table: Table,
    detector: Detector,
    floor: Iterable[Frame] = (),
    notes: Notes | None = None,
    on_look: Callable[[Eyes, Match], None] = lambda *_: None,
) -> Iterator[Event]:
    if table.layout is None:
        raise InputError("That table was set up without a camera. Use the table file of this video.")
    # A player's own rules are in the game's text, and not in the table file.
    setup = replace(table.setup, personal=notes.before.setup.personal) if notes else table.setup
    pipeline, umpire = Pipeline(detector, table.deck), video_umpire(setup, table.help.sensitivity)
    eyes, match = pipeline.eyes(table.setup.game, table.layout), umpire.match
    if notes:
        match.start(notes.before.setup.starter)
        for move in notes.before.moves:
            match.see(move, 0, False, None)

    pace = Pace()

    def looks() -> Iterator[Look]:
        waiting, shown = deque(notes.events if notes else ()), None
        for t, observations in pipeline.looks(eyes, ahead(frames), floor):
            while waiting and waiting[0]["t"] < t:
                obey(match, waiting.popleft())
            yield t, observations
            if eyes.frame is not shown:  # a look at the floor brings no new frame
                shown = eyes.frame
                pace.update(eyes)
                on_look(eyes, match)

    events = pace.vetted(judge(umpire, looks()))
    yield from in_order(events) if table.layout.has_piles else events
    if not table.layout.has_piles and eyes.stages is None:
        raise InputError(
            message(
                "video.saw-nothing",
                "I never saw a card or a hand. Check that the video shows the table, in enough light.",
            )
        )
    if table.layout.has_piles and (eyes.stages is None or match.now.phase == "dealing"):
        raise InputError(
            message(
                "video.no-piles",
                "I never saw a card on the piles. Check that they are marked where they lie in this video.",
            )
        )
