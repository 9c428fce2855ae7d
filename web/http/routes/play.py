"""The game in hand: its state, its pictures, and every tap."""

from typing import Any

from flask import Blueprint, Response, g, request

from referee.errors import InputError
from referee.game import Move
from referee.match import counting, guarding, joining, questions
from referee.match.match import Match
from referee.rules.game_text import LARGEST_COUNT, make_move
from referee.spelling import fold, whole_number
from referee.verbs import Verb
from web.http.deeds import GUARDS_VERBS, is_guards
from web.http.routes.request import (
    ANY_ID,
    ID,
    LARGEST_ID,
    body,
    fresh_only,
    guard_only,
    guard_only_in_a_game,
    is_guard,
    jpeg,
    match,
    pictures,
    state,
    station,
)
from web.http.state_json import ListedMove, listed
from web.http.state_types import State
from web.live.players import OWN_RULES
from web.live.secrecy import keeps_secrets
from web.replays.stills import may_see

blueprint = Blueprint("play", __name__, url_prefix="/api")
blueprint.get("/state")(state)


def _move(values: dict[str, Any]) -> Move:
    parts = (values.get(key) for key in ("card", "count", "owner", "counts"))
    move = make_move(match().now.game, str(values.get("player")), str(values.get("verb")), *parts)
    _check_role(move.verb in GUARDS_VERBS)
    return move


def _check_role(guards_own: bool) -> None:
    """For the documented routes. Only a page sends an Origin: a program has no role, and may do all."""
    if guards_own and request.origin:
        guard_only()


def _check_step(number: int) -> None:
    _check_role(any(it.id == number and it.move.verb in GUARDS_VERBS for it in match().now.steps))


@blueprint.get("/live.jpg")
def live() -> Response:
    return jpeg(pictures.for_set_up() if "clear" in request.args else pictures.of_table())


@blueprint.get(f"/pictures/{ANY_ID}.jpg")
def picture(number: int) -> Response:
    with station.reading():
        allowed = may_see(match(), number, is_guard(), not keeps_secrets(station, match()))
        return jpeg(station.log.picture(number) if allowed else None)


@blueprint.get("/card.jpg")
def card() -> Response:
    response = jpeg(station.view.card_picture(request.args.get("name", "")) if station.view else None)
    if "deck" in request.args:
        response.headers["Cache-Control"] = "private, max-age=3600"
    return response


@blueprint.post("/start")
def start() -> State:
    starter = body().get("starter")
    with station.changing():
        if starter is not None or match().now.phase == "dealing":
            match().start(station.umpire.starter if starter is None else str(starter))
            station.game.practice = None
            station.accept_view()
    return state()


@blueprint.post("/join")
def join() -> State:
    values = body()
    if not isinstance(counts := values.get("hands"), dict):
        raise InputError("Send each player's number of cards as hands.")
    hands = {player: whole_number(it, "A count of cards", LARGEST_COUNT) for player, it in counts.items()}
    pile = whole_number(values.get("pile"), "A count of cards", LARGEST_COUNT)
    with station.changing():
        fresh_only(values)
        top, turn = str(values.get("top") or station.umpire.starter), str(values.get("turn"))
        joining.join(match(), top, hands, pile, turn, values.get("clockwise") is not False)
        station.umpire.follower.joins()  # they may have played on meanwhile
        station.game.practice = None
        station.accept_view()
    return state()


@blueprint.get("/moves")
def all_moves() -> list[ListedMove]:
    with station.reading():
        return listed(match().now, match().now.steps)


@blueprint.post("/moves")
def enter() -> State:
    values = body()
    with station.changing():
        fresh_only(values)
        if values.get("before") is None:
            station.umpire.tap(_move(values), station.now)
        else:
            match().enter(_move(values), whole_number(values["before"], "before", LARGEST_ID))
    return state()


@blueprint.post(f"/moves/{ID}")
def correct(number: int) -> State:
    values = body()
    with station.changing():
        _check_step(number)
        match().correct(number, _move(values))
    return state()


@blueprint.post(f"/moves/{ID}/remove")
def remove(number: int) -> State:
    with station.changing():
        _check_step(number)
        match().remove(number)
    return state()


@blueprint.post("/tick")
def tick() -> State:
    player = str(body().get("player"))
    with station.changing():
        if body().get("done") is False:
            match().untick(player)
        else:
            match().tick_off(player)
    return state()


@blueprint.post("/undo")
def undo_move() -> State:
    values = body()
    with station.changing():
        fresh_only(values)
        _check_role(
            station.phase == "over" or any(it.move.verb in GUARDS_VERBS for it in match().now.steps[-1:])
        )
        match().undo()
    return state()


@blueprint.post(f"/deeds/{ID}/<any(undo, redo):command>")
def undo_deed(number: int, command: str) -> State:
    with station.changing():
        if any(entry.id == number and is_guards(match().now, entry) for entry in match().entries):
            guard_only()
        match().undo_deed(number, command == "undo")
    return state()


@blueprint.post("/no-win")
def undo_ending() -> State:
    values = body()
    with station.changing():
        guard_only()
        fresh_only(values)
        match().undo_ending()
    return state()


@blueprint.post("/owed")
def draw_all_that_is_owed() -> State:
    values = body()
    with station.changing(), match().one_tap():
        fresh_only(values)
        match().require("playing")
        for player in match().now.game.players:
            while match().now.game.owes(player):
                station.umpire.tap(Move(player, Verb.DRAWS), station.now)
    return state()


@blueprint.post("/let-go")
def let_all_go() -> State:
    with station.changing():
        guard_only()
        guarding.let_all_go(match())
    return state()


@blueprint.post("/handed-over")
def handed_over() -> State:
    with station.changing():
        guard_only()
        station.game.play_on()
    return state()


@blueprint.post("/players")
def choose_for_player() -> State:
    player, key, value = (str(body().get(it)) for it in ("player", "choice", "value"))
    if fold(key) == "help":
        guard_only()
    elif fold(key) in OWN_RULES:
        guard_only_in_a_game()
    station.choose_for(player, key, value)
    return state()


@blueprint.post("/guard")
def take_over() -> State:
    with station.changing():
        station.devices.guard = g.device
    return state()


@blueprint.post(f"/alerts/{ID}")
def answer(number: int) -> State:
    verdict = str(body().get("answer"))
    with station.changing():
        guard_only()
        guarding.answer(match(), number, verdict)
    return state()


@blueprint.post(f"/alerts/{ID}/choose")
def choose(number: int) -> State:
    choice = whole_number(body().get("choice"), "A choice", LARGEST_COUNT)
    with station.changing():
        guard_only()
        questions.choose(match(), number, choice)
    return state()


@blueprint.post(f"/alerts/{ID}/count")
def count(number: int) -> State:
    held = whole_number(body().get("held"), "A count of cards", LARGEST_COUNT)
    with station.changing():
        guard_only()
        counting.count(match(), number, held)
        station.umpire.hold()
    return state()


@blueprint.post(f"/alerts/{ID}/look")
def look_at_laid_cards(number: int) -> dict[str, int | None]:
    """The camera's count. It is booked only when the guard confirms it."""
    with station.reading():
        guard_only()
        player, view = counting.countable(match(), number).player, station.view
        station.umpire.lays_out(player, station.now)
        seat = match().now.game.seat_of(player)
    return {"cards": view.count_laid_cards(seat) if view and not station.camera_thread.idle else None}


@blueprint.post(f"/alerts/{ID}/cancel")
def withdraw(number: int) -> State:
    with station.changing():
        guard_only()
        guarding.withdraw(match(), number)
    return state()


@blueprint.post("/hold")
def hold() -> State:
    with station.reading():
        station.umpire.hold()
    return state()


@blueprint.post("/accuse")
def accuse() -> State:
    player, frame = str(body().get("player")), station.camera_thread.frame
    with station.changing():
        guard_only()
        guarding.accuse(match(), player, frame.t if frame and not station.camera_thread.idle else station.now)
    return state()


@blueprint.post("/help")
def set_help() -> State:
    values = body()
    guard_only()
    fouls = values.get("camera_fouls")
    station.set_help(values.get("help"), values.get("sensitivity"), None if fouls is None else bool(fouls))
    return state()


@blueprint.post("/go-on")
def go_on() -> State:
    with station.changing():
        match().go_on(station.umpire.on_top)
    return state()


@blueprint.post("/<any(done, pause):command>")
def anyones(command: str) -> State:
    with station.changing():
        {"done": Match.finish_chore, "pause": Match.pause}[command](match())
    return state()


@blueprint.post("/<any(confirm, end, reveal):command>")
def finish(command: str) -> State:
    """The guard's, who has the last word."""
    values = body()
    with station.changing():
        guard_only()
        fresh_only(values, moves_matter=command == "confirm")
        if command == "confirm" and station.phase == "ending":
            guarding.lapse_all(match())  # they come back in the closing reel
        {"confirm": Match.confirm, "end": Match.call_off, "reveal": Match.reveal}[command](match())
    return state()
