"""The game as the page reads it: the JSON of `GET /api/state`."""

from collections import Counter
from dataclasses import replace

import numpy as np

from referee.deck import BACK
from referee.game import UNREAD, Game
from referee.match.alerts import Alert, AlertKind
from referee.match.counting import can_count, counted, should_hold
from referee.match.entries import Answer
from referee.match.guarding import answers_to, opinion
from referee.match.history import History, Step
from referee.match.recap import recap
from referee.messages import joined, message, parts_of
from vision.table.layout import Layout
from web.http import seats_json
from web.http.deeds import described
from web.http.lesson_json import new_card, stand_ins
from web.http.state_types import Checklist, Gotcha, Hint, Play, Said, ShownAlert, State, Status
from web.live.rematch import other_games, winner_of
from web.live.rounds import standings
from web.live.secrecy import keeps_secrets
from web.live.station import Station
from web.replays.stills import may_see
from web.storage.table_file import Table, describe

ListedMove = dict[str, object]
"""The keys of its game's move, with `id`, `by`, `guessed`, `picture` and `fouls`."""
LISTED = 100
"""The last moves, which are in every state. The page asks for the others when it needs them."""
SIDES = (
    message("hint.right", "Keep an eye on the right of the table."),
    message("hint.bottom-right", "Keep an eye on the bottom right of the table."),
    message("hint.bottom", "Keep an eye on the bottom of the table."),
    message("hint.bottom-left", "Keep an eye on the bottom left of the table."),
    message("hint.left", "Keep an eye on the left of the table."),
    message("hint.top-left", "Keep an eye on the top left of the table."),
    message("hint.top", "Keep an eye on the top of the table."),
    message("hint.top-right", "Keep an eye on the top right of the table."),
)
_NO_GAME: State = {
    "phase": "setup",
    **dict.fromkeys(("turn", "winner", "guard", "top", "table")),
    "hands": {},
    "vanished": {},
    "discard": 0,
    "draw": 0,
    "fouls": [],
}


def said(key: str, text: str | None) -> dict[str, object]:
    """The English under `key`, and beside it the ids and values by which the page translates it."""
    return {key: text, f"{key}_ids": parts_of(text)}


def _says(text: str) -> Said:
    return {"says": text, "says_ids": parts_of(text)}


def state(station: Station, is_guard: bool, is_laptop: bool, pairing: int) -> State:
    frame, devices, chosen = station.camera_thread.frame, station.devices, station.cameras.chosen
    status: Status = {
        "revision": station.revision,
        "pairing": pairing,
        "camera": {
            "trouble": station.trouble,
            "trouble_ids": parts_of(station.trouble),
            "size": frame.picture.shape[1::-1] if frame else None,
            "working": station.cameras.working,
            "table": chosen["table"],
            "floor": chosen["floor"],
        },
        "warnings": station.warnings,
        "warnings_ids": parts_of(joined(*station.warnings)),
        "recording": station.recording,
        "device": {
            "guard": is_guard,
            "laptop": is_laptop,
            "tablets": devices.tablets,
            "guard_here": devices.guard_is_here,
        },
    }
    if (table := station.table) is None:
        return {**status, **_NO_GAME}
    return {**status, **station.umpire.match.judged(), **_play(station, table, is_guard)}


def _play(station: Station, table: Table, is_guard: bool) -> Play:
    umpire = station.umpire
    match, now, game = umpire.match, umpire.match.now, umpire.match.now.game
    starter = umpire.starter if now.phase == "dealing" else now.setup.starter
    evening, question = station.game.evening, umpire.follower.question
    wins = evening.wins + Counter(filter(None, [winner_of(match)]))
    secret = now.phase == "over" and keeps_secrets(station, match)
    # A new card is asked about once, in the small question.
    learning = (
        [it.step for it in station.learner.waiting] if station.learner and now.phase == "playing" else []
    )
    advice, chore = "" if game.has_ended else game.advice(), now.chore.says if now.chore else None
    return {
        "phase": now.phase,
        "paused": now.paused,
        "game": match.number,
        "game_revision": match.revision,
        "undo": described(now, now.undoing.to_undo, is_guard),
        "redo": described(now, now.undoing.to_redo, is_guard),
        "table": describe(replace(table, help=station.usual_help))
        | {"deck": station.decks.name_of(table.deck_name)},
        "deck_edition": station.view.edition if station.view else "",
        "stand_ins": stand_ins(table.deck),
        "new_card": new_card(station.learner) if is_guard or not station.running else None,
        "people": station.players.at_table(station.game.people),
        "seats": [game.seat_of(player) for player in game.players],
        "handover": station.game.handover is not None and now.phase == "playing",
        "gotcha": _gotcha(station) if is_guard else None,
        "ranges": station.game.ranges,
        "absent": umpire.absent,
        "next_guard": game.rematch(game, table.setup).guard if station.passes_roles else None,
        "story_edition": [len(station.log.details), match.newest if now.revealed else 0],
        "camera_fouls": now.help.camera_fouls,
        "view_changed": station.saved_table.view_changed,
        "alerts_wait": station.game.holds_alerts,
        "hunches": [
            {"player": player, **_says(why)} for player, why in station.game.hunches.items() if is_guard
        ],
        "other_games": other_games(table),
        "deal": game.deal,
        "starter": None if starter == UNREAD else starter,
        "on_top": umpire.on_top,
        "cards": game.cards_in_order(),
        "advice": advice,
        "advice_ids": parts_of(advice),
        "legal": [move.as_json() for move in game.legal_moves()],
        "chore": chore,
        "chore_ids": parts_of(chore),
        "question": vars(question) | {"answers": [move.as_json() for move in question.answers]}
        if question
        else None,
        "checklist": _checklist(now),
        "moves": listed(now, now.steps[-LISTED:]),
        "earlier_moves": max(len(now.steps) - LISTED, 0),
        "help": now.help.level,
        "sensitivity": now.help.sensitivity,
        "alerts": [
            _alert(station, alert, answers_to(match, alert) if is_guard else [])
            for alert in now.alerts
            if is_guard or alert.kind == AlertKind.FOUL
            if alert.kind != AlertKind.QUESTION or alert.id not in learning
        ],
        "wins": {player: wins[who] for player, who in match.identities.items() if player in game.players},
        "look_for": evening.look_for,
        "evening": vars(rounds) if (rounds := standings(evening.games, match)) else None,
        "to_find": recap(now).to_find if now.phase == "over" and not secret else 0,
        "keeps_secrets": secret,
        "practice": seats_json.practice(station),
        "blind_spots": seats_json.blind_spots(station) if is_guard or now.phase == "dealing" else [],
        "cards_seen": seats_json.cards_seen(station) if is_guard or now.phase == "dealing" else {},
    }


def _gotcha(station: Station) -> Gotcha | None:
    if (step := station.game.gotcha) is None:
        return None
    now, player = station.umpire.match.now, step.move.player
    alert = next((number for number, by in now.verdicts.items() if by.id == step.id), step.id)
    game = now.game_before(step)
    pile, held = list(game.discard), game.holds(player)
    game.push(step.move)
    cards = [BACK if card == UNREAD else card for card in pile[len(game.discard) :]]
    return {
        "id": alert,
        "player": player,
        "picture": next((it.picture for it in now.suspicions if it.id == alert), None),
        "replay": station.replays.status(alert),
        "cards": cards or [BACK] * (game.holds(player) - held),
    }


def _checklist(now: History) -> Checklist | None:
    if (it := now.checklist) is None:
        return None
    return {
        "move": it.step.move.as_json(),
        "tasks": [
            {"player": task.player, "done": task.player in it.ticked, **_says(task.says)} for task in it.tasks
        ],
    }


def listed(now: History, steps: list[Step]) -> list[ListedMove]:
    return [listed_move(step, bool(step.called) and now.foul_waits(step)) for step in steps]


def listed_move(step: Step, foul_waits: bool = False) -> ListedMove:
    seen = {"by": step.by, "guessed": step.guessed, "picture": step.picture}
    fouls = [] if foul_waits else [foul.rule for foul in step.called]
    return {"id": step.id, **step.move.as_json(), **seen, "fouls": fouls}


def _alert(station: Station, alert: Alert, answers: list[Answer]) -> ShownAlert | Hint:
    """Built up from what may be told, so that nothing else slips out."""
    if alert.kind == AlertKind.HINT:
        return _hint(
            alert, answers, station.umpire.match.now.game, station.table.layout if station.table else None
        )
    told: ShownAlert = {
        "id": alert.id,
        "kind": alert.kind,
        "player": alert.player,
        "picture": alert.picture,
        "rules": alert.rules,
        "replay": station.replays.status(alert.id) if may_see(station.umpire.match, alert.id) else None,
        "answers": answers,
        "says": alert.says,
        "says_ids": parts_of(alert.says),
    }
    now = station.umpire.match.now
    step = now.find(now.questions[alert.id].step if alert.kind == AlertKind.CHOICE else alert.id)
    # After a restart the camera's clock begins anew.
    if (t := step.t if step else alert.t) is not None and t <= station.now + 1:
        told["ago"] = max(int(station.now - t), 0)
    if alert.binding:
        told["binding"] = True
    if alert.kind == AlertKind.QUESTION:
        told["move"] = now.step(alert.id).move.as_json()
    if alert.kind == AlertKind.CHOICE:
        asked = now.questions[alert.id]
        choices = [it.as_json() for it in asked.choices]
        told |= {"step": asked.step, "place": asked.place, "choices": choices, "guess": asked.guess}
    if thinks := opinion(now, alert):
        told |= {"opinion": thinks, "opinion_ids": parts_of(thinks)}
    if can_count(now, alert):
        told["should"] = should_hold(now, alert)
        if count := counted(now, alert.id):
            told["count"] = {"held": count[0].held, "means": count[1], "cards": count[2]}
    return told


def _hint(alert: Alert, answers: list[Answer], game: Game, layout: Layout | None) -> Hint:
    anywhere = message("hint.table", "Keep an eye on the table.")
    told: Hint = {
        "id": alert.id,
        "kind": "hint",
        "answers": answers,
        "says": anywhere,
        "says_ids": anywhere.parts,
    }
    if layout is None:
        return told
    spot = np.mean([layout.seats[game.seat_of(name)] for name in alert.pair], axis=0)
    x, y = (spot - layout.outline.mean(axis=0)) / np.ptp(layout.outline, axis=0)
    side = round(np.arctan2(y, x) * 4 / np.pi)
    # For a screen that draws the table a quarter turn further each time.
    turned = [parts_of(SIDES[(side + 2 * quarters) % 8]) for quarters in range(4)]
    return {**told, **_says(SIDES[side % 8]), "spot": spot.round().tolist(), "turned_ids": turned}
