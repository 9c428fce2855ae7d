"""`mothguard review`."""

import heapq
import json
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator

from models import MATCHER
from referee.errors import InputError
from referee.help import Help
from referee.log import Log
from referee.match import Match
from referee.notes import compare, obey
from referee.umpire import Event, Umpire
from vision.detector import Detector
from vision.eyes import Eyes
from vision.faces import FaceReader
from vision.floor_camera import FloorCamera
from vision.looks import cut_out_looks
from vision.matcher import Matcher
from vision.source import Frame, Recording
from web.recording import FLOOR, NOTES, TABLE, VIDEO, Notes, read_notes
from web.table_file import Table, read_table

SENTENCES = {
    "start": "The starter is {card}.",
    "play": "{player} plays {card}.",
    "draw": "{player} draws.",
    "foul": "Foul by {player}: {says}",
    "suspicion": "Suspicion: {why}",
}
SCORE = (
    "Against the guard's notes: {moves_found} of {moves} moves, and {moves_false} false; "
    "{cheats_found} of {cheats} cheats; alerts that the guard called innocent: {alerts_innocent}, "
    "and that nobody judged: {alerts_unjudged}."
)


def review(
    frames: Iterable[Frame],
    table: Table,
    detector: Detector,
    floor: Iterable[Frame] = (),
    notes: Notes | None = None,
) -> Iterator[Event]:
    reader = FaceReader(cut_out_looks(table.deck, detector), Matcher(MATCHER))
    eyes, floor_camera = Eyes(detector, reader, table.layout), FloorCamera(detector)
    match = Match.begin(Log(), table.setup, began="")
    match.set_help(Help("full", table.help.sensitivity))
    umpire, waiting = Umpire(match, dealt=True), deque(notes.events if notes else ())
    if notes:
        match.start(notes.before.setup.starter)
        for move in notes.before.moves:
            match.see(move, 0, False, None)
    cameras = ((frame, False) for frame in frames), ((frame, True) for frame in floor)
    for frame, of_floor in heapq.merge(*cameras, key=lambda shot: shot[0].t):
        while waiting and waiting[0]["t"] < frame.t:
            obey(match, waiting.popleft())
        for seen in floor_camera.update(frame.t, frame.picture) if of_floor else eyes.update(frame):
            yield from umpire.observe(seen)
        yield from umpire.tick(frame.t)
    if eyes.watch is None or match.now.phase == "dealing":
        raise InputError(
            "I never saw a card on the discard pile. Check that the table file belongs to this video."
        )


def run(options: Namespace) -> int:
    video, table, floor, notes = options.video, options.table, options.floor_camera, None
    if video.is_dir():
        notes, table = read_notes(video / NOTES), table or video / TABLE
        video, floor = video / VIDEO, floor or (video / FLOOR if (video / FLOOR).exists() else None)
    elif table is None:
        raise InputError("A video needs its table file. Name it with --table.")
    table, frames, said = read_table(table), Recording(video).frames(), []
    if notes and notes.before.setup.players != table.setup.players:
        raise InputError("That table file has other players than the recording. Leave --table out.")
    for event in review(
        frames, table, Detector(options.weights), Recording(floor).frames() if floor else (), notes
    ):
        said.append(event)
        print(json.dumps(event) if options.json else _line(event))
    if notes:
        score = {"t": said[-1]["t"] if said else 0, "event": "score"} | compare(notes.events, said)
        print(json.dumps(score) if options.json else SCORE.format_map(score))
    return 0


def _line(event: Event) -> str:
    sentence = SENTENCES[event["event"]].format_map(event | {"card": event.get("card") or "an unread card"})
    guess = " (a guess)" if event.get("guessed") else ""
    return f"{int(event['t'] // 60)}:{event['t'] % 60:04.1f}  {sentence}{guess}"
