"""`mothguard doctor`."""

import itertools
import json
import shutil
import socket
import tempfile
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import segno

from models import MATCHER, NUMBERS
from referee.deck import NO_DECK, Deck
from referee.errors import InputError
from vision.calibration.view_check import check_picture, check_view
from vision.cards.face_reader import FaceReader
from vision.cards.light import is_colourless
from vision.cards.photo_numbers import read_numbers
from vision.cards.photo_reader import study_photo
from vision.decks.prepared_deck import prepare_deck
from vision.images.geometry import Picture
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader
from vision.sources.newest_frame import Live
from vision.sources.open_source import Frame, open_source
from vision.sources.webcams import list_webcams
from web.http.addresses import firewall_advice, no_tablet_advice
from web.http.server import Server
from web.live.station import Station
from web.storage import data_folder
from web.storage.table_file import read_table

Finding = tuple[bool, str]
"""Whether all is well, and what was found with what to do."""

ADVICE = {
    "dark": "The picture is too dark. Switch on more light.",
    "glare": "There is glare on the table. Move the lamp aside, or lay a cloth.",
    "no-table": "I cannot make out a table. Point the camera down at it, from high up.",
    "too-low": "The camera is too low, so players hide their hands. Put it higher, looking down.",
    "too-near": "The whole table does not fit in the picture. Put the camera higher, looking down.",
    "bare": "I see no card lying on a table. Point the camera down at the table, and lay a card on it.",
    "back": "A player's back hides their hands. Raise the camera, or move it between two seats.",
    "no-cards": "I see no card on the piles. Lay the deck there to check its size.",
    "bare-pile": "I see no card on one of the piles. Lay one there, or set the table up again.",
    "small-cards": "The cards are too small to read. Move the camera closer.",
    "no-room": "The picture ends too near the table's edge to see a drop. Raise the camera.",
}
MIRRORED = (
    "The picture is mirrored. I read the cards all the same, but left and right are swapped on the page. "
    "Switch mirroring off in the camera's own app if you can, and then set the table up again."
)
GREY = (
    "The picture is grey, as in a camera's night mode. I read the cards by their shapes, "
    "and cannot tell two apart that differ only in colour. More light brings the colours back."
)
TOO_SMALL = " Cards need 1280x720 or more: try a phone as the camera."
TOO_SLOW = " That is too few for a quick hand. Switch on more light, or try another USB port or camera."
LEAST_WEBCAM_RATE, LEAST_STREAM_RATE = 12, 8
"""Frames a second. A webcam that falls to 10 blurs each hand too; a snapshot is never fetched more often."""
BUSY_PATCH = 256, 256
"""About what the detector is shown of one frame while hands move."""


def run(options: Namespace) -> int:
    detector, data = Detector(options.weights, options.device), options.data or data_folder.usual_folder()
    checks = {
        "camera": _camera(options, detector, data),
        "speed": _speed(detector),
        "storage": _storage(data),
        "tablet": _tablet(options, detector),
    }
    status = 0
    for name, findings in checks.items():
        for well, says in findings:
            status |= not well
            print(
                json.dumps({"check": name, "ok": well, "says": says})
                if options.json
                else f"{'ok ' if well else 'FIX'}  {name}: {says}"
            )
    return status


def _camera(options: Namespace, detector: Detector, data: Path) -> Iterator[Finding]:
    name = options.camera or next(iter(list_webcams()), None)
    if name is None:
        yield False, "I find no webcam. Plug one in, or run mothguard and pick a phone as the camera."
        return
    try:
        with closing(open_source(name)) as source:
            # A camera that stalls is closed, which ends its frames.
            timer = threading.Timer(8, source.close)
            timer.start()
            frames: list[Frame] = list(itertools.islice(source.frames(), 24, 25))
            timer.cancel()
        if not frames:
            yield False, source.trouble or "It gives too few pictures. Try another USB port, and more light."
            return
        picture, saved = frames[0].picture, options.table or data / data_folder.TABLE
        sharp = max(picture.shape) >= 1280
        least = LEAST_STREAM_RATE if "://" in name else LEAST_WEBCAM_RATE
        slow = isinstance(source, Live) and source.rate is not None and source.rate < least
        yield sharp and not slow, f"It gives {source.granted}." + TOO_SMALL * (not sharp) + TOO_SLOW * slow
        table = read_table(saved) if options.table or saved.exists() else None
        layout = table.layout if table else None
        for finding in check_view(picture, layout, detector) if layout else check_picture(picture, detector):
            yield False, ADVICE[finding.kind] + "".join(f" ({seat})" for seat in finding.seats)
        yield from _cards(picture, table.deck if table else NO_DECK, detector.quick)
    except InputError as error:
        yield False, str(error)


def _cards(picture: Picture, deck: Deck, detector: Detector) -> Iterator[Finding]:
    reader = FaceReader(prepare_deck(deck, detector), Matcher(MATCHER)) if deck.pictures else None
    studies = study_photo(detector, reader, picture)[1]
    if read_numbers(NumberReader(NUMBERS), picture, studies).mirrored:
        yield True, MIRRORED
    if studies and is_colourless(picture):
        yield True, GREY


def _speed(detector: Detector) -> Iterator[Finding]:
    patch, times = np.random.default_rng(0).integers(0, 255, (*BUSY_PATCH, 3), np.uint8), []
    for _ in range(9):
        began = time.perf_counter()
        detector.quick.find(patch, 1)
        times.append(time.perf_counter() - began)
    looks = 1 / float(np.median(times))
    cure = " It needs 10. Plug the laptop in, and close other programs." * (looks < 10)
    yield looks >= 10, f"The model manages {looks:.0f} looks a second.{cure}"


def _storage(data: Path) -> Iterator[Finding]:
    with data_folder.claimed(data) as (folder, warnings):
        if warnings:
            yield False, warnings[0] + " Close the other, or pick another --data folder." * (folder != data)
            return
    free = shutil.disk_usage(data).free
    yield free > 3e8, f"{data} has {free / 1e9:.1f} GB free." + " Free some space." * (free <= 3e8)


def _tablet(options: Namespace, detector: Detector) -> Iterator[Finding]:
    try:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            closing(Server(options.host, options.port)) as server,
            closing(Station(Path(scratch), detector)) as station,
        ):
            server.start(station)
            yield from _reach(server, station, options)
    except InputError as error:
        yield False, str(error)


def _reach(server: Server, station: Station, options: Namespace) -> Iterator[Finding]:
    address = urlsplit(server.url)
    try:
        socket.create_connection((address.hostname, address.port or 0), timeout=3).close()
    except OSError:
        yield False, f"The laptop cannot reach itself at {address.netloc}. {firewall_advice()}"
        return
    if address.hostname in ("127.0.0.1", "localhost", "::1"):
        yield False, "Only this laptop can open the page. Join the home Wi-Fi, and leave --host out."
        return
    yield True, f"The server answers at {address.netloc}."
    if options.wait > 0:
        yield True, f"Open this on the tablet within {options.wait} seconds: {server.url}"
        if not options.json:
            segno.make_qr(server.url).terminal(compact=True)
        until = time.monotonic() + options.wait
        while not station.devices.tablets and time.monotonic() < until:
            time.sleep(0.2)
        yield (
            bool(station.devices.tablets),
            "A tablet has reached the server." if station.devices.tablets else no_tablet_advice(),
        )
