"""Earlier games and the next one: the list, the recap with its replays, export, deleting and the rematch."""

from io import BytesIO

from flask import Blueprint, Response, abort, request, send_file

from referee.errors import InputError
from referee.match import guarding
from referee.match.match import Match
from referee.messages import message
from referee.rules.game_text import make_move
from referee.spelling import choose, whole_number
from web.http import games_json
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
from web.http.state_types import State
from web.live.records import records
from web.live.rounds import last_count
from web.live.secrecy import keeps_secrets
from web.live.stored_games import delete_game
from web.replays.stills import may_see
from web.storage.evenings import export_evening, exportable_games
from web.storage.recordings import note_judgement

blueprint = Blueprint("games", __name__, url_prefix="/api")


def _game(number: int) -> Match:
    return match() if number == match().number else Match(station.log, number)


@blueprint.get("/games")
def games() -> list[games_json.Listed]:
    return games_json.earlier_games(station, max(1, min(request.args.get("most", 10, int), 1000)))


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
def recap(number: int) -> games_json.Story:
    with station.reading():
        game = _game(number)
        is_current = game is match()
        if is_current and game.now.phase != "over":
            raise InputError("The recap comes when the game is over.")
        secret = keeps_secrets(station, game)
        told = games_json.story(game, station.replays, secret)
        players = {name: who for name, who in game.identities.items() if name in game.now.game.players}
    if is_current and not secret:
        told["records"] = records(station.log, players)
    told["recorded"] = number in exportable_games(station.data)
    return told


@blueprint.get("/games/video/recap")
def video_recap() -> games_json.Story:
    told = games_json.story(*opened.watched(), secret=False)
    told["game"] = "video"
    return told


@blueprint.post(f"/cheats/{ANY_ID}")
def judge(number: int) -> State:
    values = body()
    if not isinstance(cheated := values.get("cheated"), bool):
        raise InputError("Say whether it was a cheat: send cheated as true or false.")
    with station.changing():
        fresh_only(values, moves_matter=False)
        guarding.judge(match(), number, cheated)
        alert = next(it for it in match().now.suspicions if it.id == number)
        note_judgement(station.data, match().number, alert, cheated)
    return state()


@blueprint.get(f"/games/{ID}/hand")
def hand(number: int) -> dict[str, object]:
    """What a player was left with after a round of this evening, and the most that this can be."""
    with station.reading():
        game, player = _round(number, request.args.get("player", ""))
        said = last_count(game, player)
        return {"counts": said and said.move.counts, "most": game.now.game_before(said).holds(player)}


@blueprint.post(f"/games/{ID}/hand")
def count_hand(number: int) -> State:
    values = body()
    with station.changing():
        game, player = _round(number, str(values.get("player")))
        game.require("over")
        move = make_move(game.now.game, player, str(values.get("verb")), counts=values.get("counts"))
        if said := last_count(game, player):
            game.correct(said.id, move)
        else:
            game.enter(move)
    return state()


def _round(number: int, player: str) -> tuple[Match, str]:
    """With the name that this player had in it."""
    who = match().identities[choose(player, match().now.game.players, "player")]
    for game in (match(), *station.game.evening.games):
        for name, identity in game.identities.items():
            if (game.number, identity) == (number, who) and name in game.now.game.players:
                return game, name
    raise InputError("That is no round that this player has played this evening. Pick one from the table.")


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
            revealed = not keeps_secrets(station, game)
            allowed = may_see(game, number, is_guard(), revealed)
            # It shows the players' cards, also in a game that has no other secrets.
            clear = game.now.revealed or (revealed and game is not match())
            video = station.replays.read(number, clear) if allowed else None
    # With ranges, without which Safari plays nothing and no browser seeks.
    return send_file(BytesIO(video), "video/mp4") if video else abort(404, "There is no such replay.")


@blueprint.post("/games")
def new_game() -> State:
    values = body()
    game = values.get("game")
    with station.reading():
        guard_only_in_a_game()
        fresh_only(values, moves_matter=False)
    station.deal_again(None if game is None else str(game))
    return state()


@blueprint.post(f"/games/{ID}/resume")
def resume(number: int) -> State:
    guard_only_in_a_game()
    station.resume(number)
    return state()


@blueprint.post(f"/games/{ID}/delete")
def delete(number: int) -> State:
    if number == match().number:
        guard_only_in_a_game()
    delete_game(station, number)
    return state()
