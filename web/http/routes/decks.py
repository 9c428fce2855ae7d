"""Printing one of our decks, and teaching another."""

from io import BytesIO
from typing import Any

from flask import Blueprint, Response, current_app, request, send_file
from werkzeug.local import LocalProxy

from referee.errors import InputError
from referee.messages import message
from referee.spelling import fold
from vision.images import pixels
from web.http.routes.request import ID, body, jpeg, station, upload
from web.live.deck_teaching import DeckTeaching

blueprint = Blueprint("decks", __name__, url_prefix="/api")
teaching: DeckTeaching = LocalProxy(lambda: current_app.config["TEACHING"])  # type: ignore[assignment]

LARGEST_PHOTO = 40_000_000


@blueprint.get("/deck.pdf")
def printed() -> Response:
    from models.printing import deck_pdf  # it is large, and seldom needed

    get = request.args.get
    pdf = deck_pdf(get("game", ""), get("paper", "a4"), get("ink") == "low", get("language", "en"))
    return send_file(BytesIO(pdf), "application/pdf", download_name=f"{fold(get('game', ''))}.pdf")


@blueprint.get("/lesson")
def groups() -> dict[str, Any]:
    return {"groups": [{"id": group[0], "copies": len(group)} for group in teaching.groups]}


@blueprint.get(f"/lesson/{ID}.jpg")
def face(number: int) -> Response:
    return jpeg(next((pixels.jpeg(cut.card) for cut in teaching.cuts[number : number + 1]), None))


@blueprint.post("/lesson/photos")
def add_photo() -> dict[str, Any]:
    """A photo, or with none the camera's picture."""
    with teaching.lock:
        if not request.is_json:
            picture = pixels.read_picture(BytesIO(upload(LARGEST_PHOTO)))
        elif station.camera_thread.frame and station.phase not in ("playing", "ending"):
            picture = station.camera_thread.frame.picture
        else:
            raise InputError(
                message("teach.no-camera", "The camera cannot take that picture now. Add a photo instead.")
            )
        found, left_out = teaching.add(picture)
    return groups() | {"found": found, "left_out": left_out}


@blueprint.post("/lesson/clear")
def clear() -> dict[str, Any]:
    with teaching.lock:
        teaching.clear()
    return groups()


@blueprint.post("/lesson/save")
def save() -> dict[str, Any]:
    values = body()
    try:
        named = {int(it["id"]): (str(it["name"]), it["count"]) for it in values["groups"] if it["name"]}
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError("Each group needs its id, a name and a count.") from None
    with teaching.lock:
        return {"deck": teaching.save(station.decks.folder, str(values.get("name", "")), named)}
