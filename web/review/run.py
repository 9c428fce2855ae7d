"""Referees a video from start to end, as fast as it can."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from models import MATCHER
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.match.events import Event
from referee.match.help_levels import Help
from referee.match.log import Log
from referee.match.match import Match
from referee.review.guard_notes import obey
from vision.cards.face_reader import FaceReader
from vision.decks.reference_pictures import cut_out_looks
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.pipeline import Eyes
from vision.sources.frames import ahead
from vision.sources.open_source import Frame
from vision.zones.floor_camera import FloorCamera
from web.storage.recordings import Notes
from web.storage.table_file import Table

SENTENCES = {
    "start": "The starter is {card}.",
    "play": "{player} plays {card}.",
    "draw": "{player} draws.",
    "take": "{player} takes {card}.",
    "herd": "{player} lays a herd: {card}, {size} cards.",
    "add": "{player} adds to {owner}'s herd: {card}.",
    "capture": "{player} captures {card}.",
    "discard": "{player} discards {card}.",
    "steal": "{player} steals with the MBOGO card.",
    "reset": "{player} resets all hands with the MBOGO card.",
    "foul": "Foul by {player}: {says}",
    "suspicion": "Suspicion: {why}",
    "lost": "A card has left the table near {player}.",
}


def sentence(event: Event) -> str:
    if event["event"] == "start" and not event["card"]:
        return "The game starts."
    said = SENTENCES[event["event"]].format_map(event | {"card": event.get("card") or "an unread card"})
    return said + " (a guess)" * bool(event.get("guessed"))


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
    match = Match.begin(Log(), table.setup, began="")
    match.set_help(Help("full", table.help.sensitivity))
    reader = FaceReader(cut_out_looks(table.deck, detector.quick), Matcher(MATCHER))
    eyes = Eyes(detector, reader, table.layout, rows=match.now.game.played_to == "herds")
    if notes:
        match.start(notes.before.setup.starter)
        for move in notes.before.moves:
            match.see(move, 0, False, None)
    cameras = ((frame, False) for frame in ahead(frames)), ((frame, True) for frame in floor)
    shots = heapq.merge(*cameras, key=lambda shot: shot[0].t)
    return _events(shots, eyes, FloorCamera(detector), match, deque(notes.events if notes else ()), on_look)


def _events(
    shots: Iterable[tuple[Frame, bool]],
    eyes: Eyes,
    floor_camera: FloorCamera,
    match: Match,
    waiting: deque[Event],
    on_look: Callable[[Eyes, Match], None],
) -> Iterator[Event]:
    umpire, t = Umpire(match, dealt=True), 0.0
    for frame, of_floor in shots:
        while waiting and waiting[0]["t"] < frame.t:
            obey(match, waiting.popleft())
        for seen in floor_camera.update(frame.t, frame.picture) if of_floor else eyes.update(frame):
            yield from umpire.observe(seen)
        yield from umpire.tick(t := frame.t)
        if not of_floor:
            on_look(eyes, match)
    yield from umpire.finish(t)
    if eyes.watch is None or match.now.phase == "dealing":
        raise InputError("I never saw a card on the piles. Check that the table file belongs to this video.")
