"""The guided set-up: cameras, the proposed table, the live check, and the practice."""

from dataclasses import asdict
from typing import Any

import numpy as np
from flask import Blueprint, Response, request

from referee.deck import BACK
from referee.errors import InputError
from referee.messages import message
from vision.calibration.view_check import check_picture, check_view
from vision.images.geometry import Picture, Points
from vision.table.layout import Layout
from web.http import addresses
from web.http.lesson_json import kinds
from web.http.routes.posted_table import posted_table
from web.http.routes.request import (
    body,
    guard_only_in_a_game,
    jpeg,
    pairing,
    pictures,
    state,
    station,
    upload,
)
from web.http.routes.video import opened
from web.live.cameras import PHONE
from web.live.practice import Practice
from web.review.proposed_table import propose_inside_bars
from web.storage.table_file import describe_layout, read_layout
from web.teaching.deck_watch import deck_in_sight

blueprint = Blueprint("setup", __name__, url_prefix="/api")

LARGEST_FRAME = 4_000_000


def _picture() -> Picture:
    if station.camera_thread.frame is None:
        raise InputError(message("camera.no-picture", "There is no picture from the camera yet."))
    eyes = station.view.eyes if station.view and station.running else None
    # During a game the page shows the picture as it was turned back.
    if eyes and eyes.frame and not eyes.registration.is_lost:
        return eyes.frame.picture
    return station.camera_thread.frame.picture


@blueprint.get("/choices")
def choices() -> dict[str, Any]:
    return {
        "decks": station.decks.listing(),
        "kinds": kinds(),
        "last": station.settings.section("games"),
    }


@blueprint.get("/cameras")
def cameras() -> list[dict[str, str]]:
    return [{"id": camera, "name": name} for camera, name in station.cameras.names().items()]


@blueprint.get("/cameras/preview.jpg")
def preview() -> Response:
    return jpeg(pictures.of_camera(request.args.get("id", "")))


@blueprint.post("/cameras")
def choose_camera() -> dict[str, Any]:
    values = body()
    role, camera = str(values.get("role", "table")), str(values.get("id"))
    if camera == PHONE and "sender" in values:
        station.cameras.offer_phone(role, str(values["sender"]), values.get("tapped") is True)
    else:
        station.cameras.choose(role, camera)
    with station.changing():
        return state()


@blueprint.post("/frames")
def frame() -> dict[str, bool]:
    picture = upload(LARGEST_FRAME)
    phone, asked = station.cameras.phone(request.args.get("role", "table")), request.args
    return {
        "wanted": bool(
            phone and phone.receive(picture, asked.get("taken", 0.0, float), asked.get("sender", ""))
        )
    }


@blueprint.get("/proposal")
def proposal() -> dict[str, Any]:
    picture = opened.ready().frame.picture if "video" in request.args else _picture()
    reader = station.view.pipeline.reader if station.view else None

    def is_back(corners: Points) -> bool | None:
        face = reader.read(picture, corners).reading.face if reader else None
        return face == BACK if face else None

    found = propose_inside_bars(picture, station.detector.quick, is_back)
    layout = Layout((picture.shape[1], picture.shape[0]), found.table, found.discard, found.draw, {})
    return describe_layout(layout) | {
        "seats": np.rint(found.seats).astype(int).tolist(),
        "found": found.found,
    }


@blueprint.get("/deck-in-sight")
def known_deck() -> dict[str, str | None]:
    picture = opened.ready().frame.picture if "video" in request.args else _picture()
    return {"deck": deck_in_sight(picture, station.detector.quick)}


@blueprint.post("/check")
def check() -> list[dict[str, Any]]:
    camera = body().get("camera")
    if not isinstance(camera, dict) or not isinstance(camera.get("seats"), dict):
        return [asdict(it) for it in check_picture(_picture(), station.detector.quick)]
    layout = read_layout(camera, tuple(camera["seats"]), has_piles="discard" in camera)
    return [asdict(it) for it in check_view(_picture(), layout, station.detector.quick)]


@blueprint.post("/layout")
def try_layout() -> dict[str, Any]:
    """Refuses now what the end of the set-up would refuse."""
    camera = body().get("camera")
    if not isinstance(camera, dict) or not isinstance(camera.get("seats"), dict):
        raise InputError("Send the camera section of a table file, with its seats.")
    read_layout(camera, tuple(camera["seats"]), has_piles="discard" in camera)
    return {}


@blueprint.post("/table")
def set_up() -> dict[str, Any]:
    guard_only_in_a_game()
    table = posted_table()
    said = body().get("corrected")
    corrected = {was: str(name) for was, name in said.items()} if isinstance(said, dict) else None
    station.lay_table(table, corrected=corrected)
    station.demo.stop()  # one that was left open would slow the game
    station.saved_table.in_use = True
    station.notices[:] = [it for it in station.notices if not it.startswith("The saved table")]
    station.keep_table()
    station.accept_view()
    return state()


@blueprint.post("/demo")
def demo() -> dict[str, str]:
    if station.running:
        raise InputError(message("demo.in-a-game", "The demo would slow this game. End the game first."))
    # The address on which this very request came in is one that the tablet can reach.
    address = request.environ["SERVER_NAME"].removeprefix("::ffff:")
    encrypted = request.is_secure and not addresses.is_loopback(address)
    return {"url": station.demo.start(address, pairing.links.certificate if encrypted else None)}


@blueprint.post("/practice")
def practice() -> dict[str, Any]:
    with station.changing():
        station.game.practice = Practice() if body().get("on") and station.phase == "dealing" else None
    return state()


@blueprint.get("/practice.jpg")
def practice_picture() -> Response:
    return jpeg(pictures.for_practice())
