"""Earlier games and the next one: the list, the recap with its replays, export, deleting and the rematch."""

from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, request, send_file

from referee.errors import InputError
from referee.match.match import Match
from referee.messages import message
from referee.spelling import whole_number
from web.http import state_json
from web.http.routes.request import (
    ANY_ID,
    ID,
    LARGEST_ID,
    body,
    fresh_only,
    guard_only_in_a_game,
    is_guard,
    match,
    state,
    station,
)
from web.http.routes.video import opened
from web.live.records import records
from web.replays.stills import may_see
from web.storage.evenings import export_evening, exportable_games

blueprint = Blueprint("games", __name__, url_prefix="/api")


def _game(number: int) -> Match:
    return match() if number == match().number else Match(station.log, number)


@blueprint.get("/games")
def games() -> list[dict[str, Any]]:
    recorded = exportable_games(station.data)
    with station.reading():
        listed = state_json.earlier_games(station, max(1, min(request.args.get("most", 10, int), 1000)))
    return [it | {"recorded": it["game"] in recorded} for it in listed]


@blueprint.get(f"/games/{ID}.txt")
def game_text(number: int) -> Response:
    with station.reading():
        text = Match(station.log, number).export()
    return _text_file(text, f"game-{number}.txt")


@blueprint.get("/games/video.txt")
def video_text() -> Response:
    return _text_file(opened.watched()[0].export(), "game-video.txt")


def _text_file(text: str, name: str) -> Response:
    return Response(
        text, mimetype="text/plain", headers={"Content-Disposition": f"attachment; filename={name}"}
    )


@blueprint.get(f"/games/{ID}/recap")
def recap(number: int) -> dict[str, Any]:
    with station.reading():
        if (game := _game(number)).now.phase != "over" and number == match().number:
            raise InputError("The recap comes when the game is over.")
        told = state_json.story(game, station.replays)
        if game is match():
            told["records"] = {
                name: vars(it) for name, it in records(station.log, game.now.game.players).items()
            }
    return told | {"recorded": number in exportable_games(station.data)}


@blueprint.get("/games/video/recap")
def video_recap() -> dict[str, Any]:
    return state_json.story(*opened.watched()) | {"game": "video"}


@blueprint.post(f"/games/{ID}/export")
def export(number: int) -> dict[str, str]:
    if station.running:
        raise InputError(message("export.in-a-game", "Exporting would slow this game. End the game first."))
    return {"folder": str(export_evening(station.data, number))}


@blueprint.get(f"/replays/{ANY_ID}.mp4")
def replay(number: int) -> Response:
    if request.args.get("game") == "video":
        video = opened.watched()[1].read(number, clear=True)
    else:
        with station.reading():
            game = _game(
                whole_number(request.args.get("game", match().number), "A game's number", LARGEST_ID)
            )
            over = game.now.phase == "over"
            video = station.replays.read(number, clear=over) if may_see(game, number, is_guard()) else None
    # With ranges, without which Safari plays nothing and no browser seeks.
    return send_file(BytesIO(video), "video/mp4") if video else abort(404, "There is no such replay.")


@blueprint.post("/games")
def new_game() -> dict[str, Any]:
    values = body()
    game = values.get("game")
    with station.reading():
        guard_only_in_a_game()
        fresh_only(values, moves_matter=False)
    station.deal_again(None if game is None else str(game))
    return state()


@blueprint.post(f"/games/{ID}/resume")
def resume(number: int) -> dict[str, Any]:
    guard_only_in_a_game()
    station.resume(number)
    return state()


@blueprint.post(f"/games/{ID}/delete")
def delete(number: int) -> dict[str, Any]:
    if number == match().number:
        guard_only_in_a_game()
    station.delete(number)
    return state()
