"""`mothguard review`."""

import json
from argparse import Namespace
from contextlib import ExitStack, closing

from referee.errors import InputError
from referee.match.events import sentence
from referee.match.match import Match
from referee.review.guard_notes import compare
from vision.networks.detector import Detector
from vision.pipeline import Blind, Eyes
from vision.sources.open_source import Recording
from web.commands.output import complain
from web.commands.progress import progress, say
from web.live.blindness import SAYS
from web.review.annotated_video import AnnotatedVideo
from web.review.run import review
from web.storage.recordings import FLOOR, NOTES, TABLE, VIDEO, read_notes
from web.storage.table_file import read_table

SCORE = (
    "Against the guard's notes: {moves_found} of {moves} moves, and {moves_false} false; "
    "{cheats_found} of {cheats} cheats; alerts that the guard called innocent: {alerts_innocent}, "
    "and that nobody judged: {alerts_unjudged}."
)


def run(options: Namespace) -> int:
    path, table, floor, notes = options.video, options.table, options.floor_camera, None
    if path.is_dir():
        notes, table = read_notes(path / NOTES), table or path / TABLE
        path, floor = path / VIDEO, floor or (path / FLOOR if (path / FLOOR).exists() else None)
    elif table is None:
        raise InputError("A video needs its table file. Name it with --table.")
    table, video, said = read_table(table), Recording(path), []
    if notes and notes.before.setup.players != table.setup.players:
        raise InputError("That table file has other players than the recording. Leave --table out.")
    if options.out and options.out.exists() and any(it and options.out.samefile(it) for it in (path, floor)):
        raise InputError("--out names the video itself. Give the new one another name.")
    under = Recording(floor) if floor else None
    told = {Blind.NO_CARDS}  # if that lasts, it is an error at the end
    with ExitStack() as stack:
        out = stack.enter_context(closing(AnnotatedVideo(options.out))) if options.out else None
        bar = stack.enter_context(progress(video.seconds, "s of video"))

        def on_look(eyes: Eyes, match: Match) -> None:
            bar.update(int(eyes.frame.t if eyes.frame else 0) - bar.n)
            if eyes.blind and eyes.blind not in told:
                told.add(eyes.blind)
                complain(SAYS[eyes.blind])
            if out:
                out.add(eyes, match)

        detector, below = (
            Detector(options.weights, options.device),
            under.frames() if under else (),
        )
        for event in review(video.frames(), table, detector, below, notes, on_look):
            said.append(event)
            say(
                json.dumps(event)
                if options.json
                else f"{int(event['t'] // 60)}:{event['t'] % 60:04.1f}  {sentence(event)}"
            )
    if notes:
        score = {"t": said[-1]["t"] if said else 0, "event": "score"} | compare(notes.events, said)
        print(json.dumps(score) if options.json else SCORE.format_map(score))
    # A recording of ours is whole up to wherever the laptop stopped.
    flaws = " ".join(filter(None, (it.damage if notes else it.flaws for it in (video, under) if it)))
    return complain(flaws) if flaws else 0
