"""`mothguard look`."""

import json
from argparse import Namespace
from pathlib import Path

import numpy as np

from models import GRIPS, NUMBERS
from referee.errors import InputError
from vision.cards.photo_numbers import read_numbers
from vision.cards.photo_reader import study_photo
from vision.images.pixels import is_dark, jpeg, read_picture
from vision.networks.detector import Detector
from vision.networks.grip_reader import GripReader
from vision.networks.number_reader import NumberReader
from vision.output.overlay import outlined
from web.commands.output import complain, count
from web.pipeline import reader_for
from web.storage.table_file import deck_named


def run(options: Namespace) -> int:
    deck = deck_named(options.deck)[1] if options.deck else None
    detector = Detector(options.weights, options.device)
    reader = reader_for(deck, detector) if deck else None
    number_reader, grips = NumberReader(NUMBERS), GripReader(GRIPS)
    status, written = 0, set()
    for name in options.images:
        try:
            picture = read_picture(Path(name))
        except InputError as error:
            status = complain(error)
            continue
        if is_dark(picture):
            complain(f"{name} is too dark to see anything. Take it again with more light.")
        sight, studies = study_photo(detector, reader, picture, grips)
        faces, read = [study.face for study in studies], read_numbers(number_reader, picture, studies)
        if options.json:
            cards = [
                {
                    "corners": _pixels(card.corners),
                    "box": _pixels(card.box),
                    "score": round(card.score, 3),
                    "face": study.face,
                    "number": number,
                    "on_top": study.on_top,
                }
                for card, study, number in zip(sight.cards, studies, read.numbers, strict=True)
            ]
            hands, fans = (
                [{"box": _pixels(it.box), "score": round(it.score, 3)} for it in things]
                for things in (sight.hands, sight.fans)
            )
            print(
                json.dumps(
                    {"image": name, "cards": cards, "hands": hands, "fans": fans, "mirrored": read.mirrored}
                )
            )
        else:
            held = f", {count(len(sight.fans), 'fan')}" if sight.fans else ""
            mirror = ", in a mirrored picture" if read.mirrored else ""
            named = f" ({', '.join(face or 'unknown' for face in faces)})" if reader and faces else ""
            print(
                f"{name}: {count(len(faces), 'card')}{named}, {count(len(sight.hands), 'hand')}{held}{mirror}"
            )
        if options.out:
            stem = Path(name).stem
            while (out := options.out / f"{stem}-seen.jpg") in written:
                stem += "+"
            written.add(out)
            labels = [
                face or ("unknown" if reader else f"{c.score:.0%}")
                for c, face in zip(sight.cards, faces, strict=True)
            ]
            options.out.mkdir(parents=True, exist_ok=True)
            out.write_bytes(jpeg(outlined(picture, sight, 1600, labels), 90))
    return status


def _pixels(values: object) -> object:
    return np.array(values, float).round(1).tolist()
