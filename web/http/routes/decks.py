"""Printing one of our decks, and teaching, learning, editing or deleting another.

The routes under `lesson` are about a new deck, or with `?deck=NAME` about a saved one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, current_app, request, send_file
from werkzeug.local import LocalProxy

from referee.deck import MOST_COPIES, Deck
from referee.errors import InputError
from referee.messages import message
from referee.spelling import fold, whole_number
from vision.decks.pages import read_pages
from vision.decks.reference_pictures import CutOut
from vision.images import pixels
from vision.output.mask_anywhere import without_held_cards
from web.http.lesson_json import lesson_json
from web.http.routes.request import body, guard_only_in_a_game, jpeg, state, station, upload
from web.live import deck_changes
from web.teaching.kinds import find_kind
from web.teaching.lesson import Lesson
from web.teaching.lessons import Lessons

blueprint = Blueprint("decks", __name__, url_prefix="/api")
lessons: Lessons = LocalProxy(lambda: current_app.config["TEACHING"])  # type: ignore[assignment]

LARGEST_PHOTO = 40_000_000


@blueprint.get("/deck.pdf")
def printed() -> Response:
    from web.printing import deck_pdf  # it is large, and seldom needed

    get = request.args.get
    pdf = deck_pdf(get("game", ""), get("paper", "a4"), get("ink") == "low", get("language", "en"))
    return send_file(BytesIO(pdf), "application/pdf", download_name=f"{fold(get('game', ''))}.pdf")


@contextmanager
def _lesson() -> Iterator[Lesson]:
    name = request.args.get("deck")
    with lessons.lock:
        yield lessons.of(station.decks.find_editable(name) if name else None)


def _table_of(key: str) -> dict[str, Any]:
    if not isinstance(table := body().get(key), dict):
        raise InputError(f"Send {key} as a JSON object.")
    return table


def _picture(cut: CutOut | None) -> Response:
    response = jpeg(pixels.jpeg(cut.card) if cut else None)
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


@blueprint.get("/lesson")
def lesson() -> dict[str, Any]:
    with _lesson() as it:
        return lesson_json(it)


@blueprint.get("/lesson/<card>.jpg")
def face(card: str) -> Response:
    return _picture(found.cut if (found := lessons.card(card)) else None)


@blueprint.post("/lesson/photos")
def add_photo() -> dict[str, Any]:
    """A photo or a scan, or with none the camera's picture."""
    name, frame = request.args.get("name", "")[:100], station.camera_thread.frame
    with _lesson() as it:
        if not request.is_json:
            contents = upload(LARGEST_PHOTO)
            return asdict(lessons.add_photo(it, name, contents, read_pages(BytesIO(contents))))
        if frame is None or station.running:
            raise InputError(
                message("teach.no-camera", "The camera cannot take that picture now. Add a photo instead.")
            )
        picture = without_held_cards(frame.picture, station.detector)
        return asdict(lessons.add_photo(it, name, picture.tobytes(), [picture]))


@blueprint.post("/lesson/<any(kind, names, split, join, remove):change>")
def change_lesson(change: str) -> dict[str, Any]:
    values = body()
    with _lesson() as it:
        match change:
            case "kind":
                it.set_kind(find_kind(str(values.get("kind"))))
            case "names":
                it.name({card: str(name) for card, name in _table_of("names").items()})
            case "split":
                it.split(str(values.get("card")))
            case "join":
                it.join(str(values.get("card")), str(values.get("to")))
            case "remove":
                it.remove_photo(str(values.get("photo")))
        return lesson_json(it)


@blueprint.post("/lesson/counts")
def set_counts() -> dict[str, Any]:
    try:
        counts = {name: whole_number(it, name, MOST_COPIES) for name, it in _table_of("counts").items()}
    except InputError:
        raise InputError(
            message("teach.bad-count", "A count is a whole number from 0 to {n}.", n=MOST_COPIES)
        ) from None
    with _lesson() as it:
        it.set_counts(counts)
        return lesson_json(it)


@blueprint.post("/lesson/clear")
def clear() -> dict[str, Any]:
    with _lesson() as it:
        lessons.end(it)
    return lesson()


@blueprint.post("/lesson/save")
def save() -> dict[str, Any]:
    values = body()
    with _lesson() as it:
        title = station.decks.checked_title(str(values.get("name", "")), it.saved.folder)
        deck, looks = it.finished(leave_out=values.get("leave_out") is True)
        folder = deck.folder or station.decks.new_folder(title)
        deck_changes.save(station, replace(deck, title=title, folder=folder), looks)
        lessons.end(it)
    return {"deck": station.decks.name_of(str(folder))}


@blueprint.post("/decks")
def begin_learning() -> dict[str, Any]:
    """A deck with the counts of its kind, and no picture yet."""
    kind = find_kind(str(body().get("kind")))
    with lessons.lock:
        title = station.decks.free_title(str(body().get("name", "")))
        folder = station.decks.new_folder(title)
        deck_changes.save(station, Deck(kind.counts, {}, folder, title, kind.name, learning=True), [])
    return {"deck": station.decks.name_of(str(folder))}


@blueprint.post("/decks/delete")
def delete() -> dict[str, Any]:
    with lessons.lock:
        folder = station.decks.find_editable(str(body().get("deck")))
        deck_changes.delete(station, folder)
        lessons.forget(folder)
    return {}


@blueprint.post("/decks/forget")
def forget_pictures() -> dict[str, Any]:
    deck_changes.forget_pictures(station, str(body().get("deck")))
    return {}


@blueprint.get("/new-cards/<card>.jpg")
def new_card(card: str) -> Response:
    found = station.learner.find(card) if station.learner else None
    return _picture(found.face.cut if found else None)


@blueprint.post("/new-cards/<card>")
def name_new_card(card: str) -> dict[str, Any]:
    name = body().get("name")
    guard_only_in_a_game()
    with station.changing():
        if station.learner:
            station.learner.answer(card, None if name is None else str(name), station.umpire)
    return state()
