"""`mothguard review`."""

import json
import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from referee.errors import InputError
from referee.match.events import Event, sentence
from referee.match.match import Match
from referee.review.guard_notes import compare
from vision.eyes import Eyes
from vision.networks.detector import Detector
from vision.sources.open_source import Recording
from vision.sources.split_recording import SplitRecording
from vision.table.outages import Blind
from web.commands.output import complain
from web.commands.progress import progress, say
from web.live.blindness import SAYS
from web.review.annotated_video import AnnotatedVideo
from web.review.hands_line import hands_line
from web.review.lost_seconds import clock
from web.review.proposed_table import propose_table
from web.review.run import review
from web.review.unseen import Unseen
from web.storage.evenings import recordings_in
from web.storage.recordings import FLOOR, NOTES, TABLE, VIDEO, Notes, read_notes
from web.storage.table_file import Table, make_table, read_table

SCORE = (
    "Against the guard's notes: {moves_found} of {moves} moves, and {moves_false} false; "
    "{cheats_found} of {cheats} cheats; alerts that the guard called innocent: {alerts_innocent}, "
    "and that nobody judged: {alerts_unjudged}."
)
PROPOSED = (
    "There is no --table, so I propose this one, and only watch for cheats. To have the moves too, save it "
    "as a file, put in your game and names, and give it with --table."
)
NOT_FOUND = "I could not make out the table's edge, so correct that too."


def run(options: Namespace) -> int:
    if options.hands and not options.json:
        raise InputError("--hands prints lines of JSON. Add --json.")
    path, *more = options.videos
    if path.is_dir():
        if more:
            raise InputError("Name one folder at a time. Only the files of one split video go together.")
        evening = [] if (path / NOTES).exists() else recordings_in(path)
        return _score(evening or [path], options, of_an_evening=bool(evening))
    if options.table:
        table, detector = read_table(options.table), None
    else:
        detector = Detector(options.weights, options.device)
        table = _proposed(path, detector)
    _, flaws = _referee(options.videos, options.floor_camera, table, None, options, detector)
    return complain(flaws) if flaws else 0


def _proposed(path: Path, detector: Detector) -> Table:
    with closing(Recording(path)) as video:
        first = next(video.frames(), None)
    if first is None:
        raise InputError(video.flaws or f"{path} has no picture that I can read.")
    proposed = propose_table(first.picture, detector)
    complain(PROPOSED if proposed.found else f"{PROPOSED} {NOT_FOUND}")
    print(f"\n{proposed.text}", file=sys.stderr)
    return make_table(proposed.contents, path.parent)


def _score(folders: list[Path], options: Namespace, of_an_evening: bool) -> int:
    """One bad recording of an evening is reported, and the others are still scored."""
    if of_an_evening and (options.table or options.floor_camera or options.out):
        raise InputError("--table, --floor-camera and --out are for one recording. Name one of its folders.")
    total, t, failed = Counter(compare([], [])), 0.0, 0
    for folder in folders:
        if of_an_evening:
            heading = {"t": 0, "event": "recording", "folder": folder.name}
            print(json.dumps(heading) if options.json else folder.name)
        try:
            notes, table = read_notes(folder / NOTES), read_table(options.table or folder / TABLE)
            if notes.before.setup.players != table.setup.players:
                raise InputError("That table file has other players than the recording. Leave --table out.")
            floor = options.floor_camera or (folder / FLOOR if (folder / FLOOR).exists() else None)
            said, flaws = _referee([folder / VIDEO], floor, table, notes, options)
        except InputError as error:
            if not of_an_evening:
                raise
            failed = complain(error)
            continue
        total.update(compare(notes.events, said))
        t, failed = said[-1]["t"] if said else 0, complain(flaws) if flaws else failed
    print(json.dumps({"t": t, "event": "score", **total}) if options.json else SCORE.format_map(total))
    return failed


def _referee(
    paths: list[Path],
    floor: Path | None,
    table: Table,
    notes: Notes | None,
    options: Namespace,
    detector: Detector | None = None,
) -> tuple[list[Event], str]:
    """Prints the events, and gives them with what was wrong with the videos."""
    video, said, unseen = SplitRecording(paths), [], Unseen()
    if (
        options.out
        and options.out.exists()
        and any(it and options.out.samefile(it) for it in (*paths, floor))
    ):
        raise InputError("--out names the video itself. Give the new one another name.")
    under = Recording(floor) if floor else None
    untold = {Blind.DARK, Blind.NO_HANDS}  # the others are told at the end
    with ExitStack() as stack:
        stack.callback(video.close)
        out = stack.enter_context(closing(AnnotatedVideo(options.out))) if options.out else None
        bar = stack.enter_context(progress(video.seconds, "s of video"))

        def on_look(eyes: Eyes, match: Match) -> None:
            unseen.update(eyes, match)
            bar.update(int(eyes.frame.t if eyes.frame else 0) - bar.n)
            if eyes.blind and eyes.blind in untold:
                untold.remove(eyes.blind)
                complain(SAYS[eyes.blind])
            if options.hands:
                say(json.dumps(hands_line(eyes)))
            if out:
                out.add(eyes, match)

        detector = detector or Detector(options.weights, options.device)
        for event in review(video.frames(), table, detector, under.frames() if under else (), notes, on_look):
            said.append(event)
            say(json.dumps(event) if options.json else f"{clock(event['t'])}  {sentence(event)}")
    if unseen.says:
        complain(unseen.says)
    # A recording of ours is whole up to wherever the laptop stopped.
    flaws = (it.damage if notes else it.flaws for it in (*video.parts, under) if it)
    return said, " ".join(filter(None, flaws))
