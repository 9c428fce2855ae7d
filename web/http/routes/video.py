"""Open a video: its upload, the picture to set its table up on, and how far its review has come."""

from typing import Any

from flask import Blueprint, Response, abort, current_app, request
from werkzeug.local import LocalProxy

from referee.errors import InputError
from referee.spelling import whole_number
from vision.images.pixels import jpeg as encoded
from vision.images.pixels import shrunk
from web.http.routes.posted_table import posted_table
from web.http.routes.request import body, jpeg, station
from web.http.state_json import said
from web.http.timeline_json import Timeline, timeline
from web.review.beginning import LONGEST_HOURS, LONGEST_SIDE
from web.review.opened_video import OpenedVideo
from web.review.upload import LARGEST, PART
from web.storage.table_file import describe

blueprint = Blueprint("video", __name__, url_prefix="/api/video")
opened: OpenedVideo = LocalProxy(lambda: current_app.config["VIDEO"])  # type: ignore[assignment]

STILL = 1280


@blueprint.get("")
def status() -> dict[str, Any]:
    stage, upload, beginning, viewing = opened.stage, opened.upload, opened.beginning, opened.viewing
    match = viewing.match if viewing else None
    return {
        "id": opened.id,
        "stage": stage,
        "limits": {"part": PART, "gigabytes": LARGEST // 10**9, "hours": LONGEST_HOURS, "side": LONGEST_SIDE},
        "received": upload and upload.received / upload.size,
        "size": beginning and beginning.frame.picture.shape[1::-1],
        "seconds": beginning and beginning.seconds,
        "start": beginning and beginning.frame.t,
        "reached": viewing and viewing.reached,
        "waits": viewing and stage == "watching" and viewing.gives_way(),
        "table": viewing
        and describe(viewing.table) | {"deck": station.decks.name_of(viewing.table.deck_name)},
        "winner": match and match.now.game.winner,
        **said("trouble", viewing.trouble if viewing else None),
    }


@blueprint.post("")
def open_video() -> dict[str, Any]:
    if type(size := body().get("size")) is not int or size < 0:
        raise InputError("Send the video's size, in bytes.")
    opened.open(size)
    return status()


@blueprint.post("/part")
def part() -> dict[str, Any]:
    request.max_content_length = PART
    if (request.content_length or 0) > PART:
        abort(413, f"A part of a video is at most {PART // 10**6} MB.")
    if (at := request.args.get("at", -1, int)) < 0:
        raise InputError("Say at which byte this part begins.")
    opened.add(request.args.get("id", ""), at, request.get_data())
    return status()


@blueprint.get("/still.jpg")
def still() -> Response:
    return jpeg(encoded(shrunk(opened.ready().frame.picture, STILL)))


@blueprint.get("/timeline")
def moments() -> Timeline:
    return timeline(opened.finished())


@blueprint.get("/second/<int:second>.jpg")
def thumbnail(second: int) -> Response:
    return jpeg(opened.finished().thumbnails.at(second))


@blueprint.post("/start")
def start() -> dict[str, Any]:
    opened.begin_at(whole_number(body().get("second"), "The second at which it starts", LONGEST_HOURS * 3600))
    return status()


@blueprint.post("/watch")
def watch() -> dict[str, Any]:
    table = posted_table()
    if table.layout is None:
        raise InputError("A video's table needs its camera section.")
    opened.watch(table, station.detector)
    return status()


@blueprint.post("/stop")
def stop() -> dict[str, Any]:
    opened.stop()
    return status()


@blueprint.post("/close")
def close() -> dict[str, Any]:
    opened.close()
    return status()
