"""`mothguard review`."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator

from models import MATCHER
from referee.errors import InputError
from referee.log import Log
from referee.match import Match
from referee.umpire import Event, Umpire
from vision.detector import Detector
from vision.eyes import Eyes
from vision.faces import FaceReader
from vision.looks import cut_out_looks
from vision.matcher import Matcher
from vision.source import Frame, Recording
from web.table_file import Table, read_table

SENTENCES = {
    "start": "The starter is {card}.",
    "play": "{player} plays {card}.",
    "draw": "{player} draws.",
    "foul": "Foul by {player}: {says}",
    "suspicion": "Suspicion: {why}",
}


def review(frames: Iterable[Frame], table: Table, detector: Detector) -> Iterator[Event]:
    reader = FaceReader(cut_out_looks(table.deck, detector), Matcher(MATCHER))
    eyes = Eyes(detector, reader, table.layout)
    umpire = Umpire(Match.begin(Log(), table.setup, began=""), dealt=True)
    for frame in frames:
        for seen in eyes.update(frame):
            yield from umpire.observe(seen)
    if umpire.match.now.phase == "dealing":
        raise InputError(
            "I never saw a card on the discard pile. Check that the table file belongs to this video."
        )


def run(options: Namespace) -> int:
    table, video = read_table(options.table), Recording(options.video)
    for event in review(video.frames(), table, Detector(options.weights)):
        if options.json:
            print(json.dumps(event))
        else:
            sentence = SENTENCES[event["event"]].format_map(
                event | {"card": event.get("card") or "an unread card"}
            )
            print(
                f"{int(event['t'] // 60)}:{event['t'] % 60:04.1f}  {sentence}"
                + " (a guess)" * event.get("guessed", 0)
            )
    return 0
