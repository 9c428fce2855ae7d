"""The routes that the page reads and taps. They are listed in docs/api.md."""

from dataclasses import replace
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, current_app, request, send_file
from werkzeug.local import LocalProxy

from referee.errors import InputError
from referee.files import whole_number
from referee.game import Move
from referee.match import Match
from referee.text import make_move
from web import view
from web.evidence import may_see
from web.station import Station
from web.table_file import make_table, write_table

blueprint = Blueprint("api", __name__, url_prefix="/api")
station: Station = LocalProxy(lambda: current_app.config["STATION"])  # type: ignore[assignment]

PATIENCE = 2.0
"""Seconds that `?after=` waits for news. Short, so that a closed tab frees its thread."""
LARGEST_ID = 10**9 - 1
ID = f"<int(max={LARGEST_ID}):number>"
ANY_ID = f"<int(max={LARGEST_ID}, signed=True):number>"


def _body() -> dict[str, Any]:
    body = request.get_json(silent=True) if request.get_data() else {}
    if not isinstance(body, dict):
        raise InputError("A command is a JSON object. Send {} if it needs no values.")
    return body


def _match() -> Match:
    return station.umpire.match


def _move(body: dict[str, Any]) -> Move:
    player, verb = str(body.get("player")), str(body.get("verb"))
    return make_move(_match().now.game, player, verb, body.get("card"), body.get("count"))


def _jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else abort(404, "There is no such picture.")


@blueprint.get("/state")
def state() -> dict[str, Any]:
    with station.reading(request.args.get("after", type=int), PATIENCE):
        return view.state(station)


@blueprint.get("/live.jpg")
def live() -> Response:
    return _jpeg(station.preview())


@blueprint.get(f"/pictures/{ANY_ID}.jpg")
def picture(number: int) -> Response:
    with station.reading():
        return _jpeg(station.log.picture(number) if may_see(_match(), number) else None)


@blueprint.get(f"/replays/{ANY_ID}.mp4")
def replay(number: int) -> Response:
    with station.reading():
        video = station.replays.read(number) if may_see(_match(), number) else None
    # With ranges, without which Safari plays nothing and no browser seeks.
    return send_file(BytesIO(video), "video/mp4") if video else abort(404, "There is no such replay.")


@blueprint.get("/card.jpg")
def card() -> Response:
    return _jpeg(station.card_pictures.get(request.args.get("name", "")))


@blueprint.get("/games")
def games() -> list[dict[str, Any]]:
    with station.reading():
        return view.earlier_games(station)


@blueprint.get(f"/games/{ID}.txt")
def game_text(number: int) -> Response:
    with station.reading():
        text = Match(station.log, number).text()
    return Response(
        text,
        mimetype="text/plain",
        headers={"Content-Disposition": f"attachment; filename=game-{number}.txt"},
    )


@blueprint.post("/games")
def new_game() -> dict[str, Any]:
    station.deal_again()
    return state()


@blueprint.post(f"/games/{ID}/resume")
def resume(number: int) -> dict[str, Any]:
    station.resume(number)
    return state()


@blueprint.post("/table")
def set_up() -> dict[str, Any]:
    # A tablet may not name folders on the laptop: the deck stays the one that the laptop chose.
    deck = station.table.deck_name if station.table else "moths"
    table = make_table(_body() | {"game": "moths", "deck": deck}, station.data)
    if station.table:
        table = replace(table, help=_match().now.help)
    write_table(table, station.data / "table.toml")
    station.lay_table(table)
    return state()


@blueprint.post("/start")
def start() -> dict[str, Any]:
    starter = _body().get("starter")
    with station.changing():
        if starter is not None or _match().now.phase == "dealing":
            _match().start(station.umpire.starter if starter is None else str(starter))
    return state()


@blueprint.post("/moves")
def enter() -> dict[str, Any]:
    body = _body()
    with station.changing():
        if body.get("before") is None:
            station.umpire.tap(_move(body), station.now)
        else:
            _match().enter(_move(body), whole_number(body["before"], "before", LARGEST_ID))
    return state()


@blueprint.post(f"/moves/{ID}")
def correct(number: int) -> dict[str, Any]:
    body = _body()
    with station.changing():
        _match().correct(number, _move(body))
    return state()


@blueprint.post(f"/moves/{ID}/remove")
def remove(number: int) -> dict[str, Any]:
    with station.changing():
        _match().remove(number)
    return state()


@blueprint.post(f"/alerts/{ID}")
def answer(number: int) -> dict[str, Any]:
    verdict = str(_body().get("answer"))
    with station.changing():
        _match().answer(number, verdict)
    return state()


@blueprint.post("/hold")
def hold() -> dict[str, Any]:
    with station.reading():
        station.umpire.hold()
    return state()


@blueprint.post("/accuse")
def accuse() -> dict[str, Any]:
    player = str(_body().get("player"))
    with station.changing():
        _match().accuse(player, station.frame.t if station.trouble is None and station.frame else station.now)
    return state()


@blueprint.post("/help")
def set_help() -> dict[str, Any]:
    body = _body()
    with station.changing():
        _match().set_help(_match().now.help.changed(body.get("help"), body.get("sensitivity")))
    station.remember_help()
    return state()


@blueprint.post("/<any(undo, done, confirm):command>")
def simple(command: str) -> dict[str, Any]:
    with station.changing():
        {"undo": Match.undo, "done": Match.finish_chore, "confirm": Match.confirm}[command](_match())
    return state()
