"""The game in hand: its state, its pictures, and every tap."""

from typing import Any

from flask import Blueprint, Response, g, request

from referee.game import Move
from referee.match import guarding
from referee.match.match import Match
from referee.rules.game_text import make_move
from referee.spelling import whole_number
from web.http.routes.request import (
    ANY_ID,
    ID,
    LARGEST_ID,
    body,
    guard_only,
    is_guard,
    jpeg,
    match,
    state,
    station,
)
from web.replays.stills import may_see

blueprint = Blueprint("play", __name__, url_prefix="/api")
blueprint.get("/state")(state)


def _move(values: dict[str, Any]) -> Move:
    parts = (values.get(key) for key in ("card", "count", "owner"))
    return make_move(match().now.game, str(values.get("player")), str(values.get("verb")), *parts)


@blueprint.get("/live.jpg")
def live() -> Response:
    return jpeg(station.preview("clear" in request.args))


@blueprint.get(f"/pictures/{ANY_ID}.jpg")
def picture(number: int) -> Response:
    with station.reading():
        return jpeg(station.log.picture(number) if may_see(match(), number, is_guard()) else None)


@blueprint.get("/card.jpg")
def card() -> Response:
    response = jpeg(station.view.card_picture(request.args.get("name", "")) if station.view else None)
    if "deck" in request.args:
        response.headers["Cache-Control"] = "private, max-age=3600"
    return response


@blueprint.post("/start")
def start() -> dict[str, Any]:
    starter = body().get("starter")
    with station.changing():
        if starter is not None or match().now.phase == "dealing":
            match().start(station.umpire.starter if starter is None else str(starter))
            station.game.practice = None
    return state()


@blueprint.post("/moves")
def enter() -> dict[str, Any]:
    values = body()
    with station.changing():
        if values.get("before") is None:
            station.umpire.tap(_move(values), station.now)
        else:
            match().enter(_move(values), whole_number(values["before"], "before", LARGEST_ID))
    return state()


@blueprint.post(f"/moves/{ID}")
def correct(number: int) -> dict[str, Any]:
    values = body()
    with station.changing():
        match().correct(number, _move(values))
    return state()


@blueprint.post(f"/moves/{ID}/remove")
def remove(number: int) -> dict[str, Any]:
    with station.changing():
        match().remove(number)
    return state()


@blueprint.post("/tick")
def tick() -> dict[str, Any]:
    player = str(body().get("player"))
    with station.changing():
        match().tick_off(player)
    return state()


@blueprint.post("/guard")
def take_over() -> dict[str, Any]:
    with station.changing():
        station.devices.guard = g.device
    return state()


@blueprint.post(f"/alerts/{ID}")
def answer(number: int) -> dict[str, Any]:
    verdict = str(body().get("answer"))
    with station.changing():
        guard_only()
        guarding.answer(match(), number, verdict)
    return state()


@blueprint.post("/hold")
def hold() -> dict[str, Any]:
    with station.reading():
        station.umpire.hold()
    return state()


@blueprint.post("/accuse")
def accuse() -> dict[str, Any]:
    player, frame = str(body().get("player")), station.camera_thread.frame
    with station.changing():
        guard_only()
        guarding.accuse(match(), player, frame.t if frame and not station.camera_thread.idle else station.now)
    return state()


@blueprint.post("/help")
def set_help() -> dict[str, Any]:
    values = body()
    with station.changing():
        match().set_help(match().now.help.changed(values.get("help"), values.get("sensitivity")))
    station.keep_table()
    return state()


@blueprint.post("/go-on")
def go_on() -> dict[str, Any]:
    with station.changing():
        match().go_on(station.umpire.on_top)
    return state()


COMMANDS = {
    "undo": Match.undo,
    "done": Match.finish_chore,
    "confirm": Match.confirm,
    "pause": Match.pause,
    "end": Match.call_off,
}


@blueprint.post(f"/<any({', '.join(COMMANDS)}):command>")
def simple(command: str) -> dict[str, Any]:
    with station.changing():
        COMMANDS[command](match())
    return state()
