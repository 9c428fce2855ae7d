"""Taps from two screens: by name for the faults that were found, and then at random."""

import json
import random

import pytest

from referee.cheats.scoring import weigh
from referee.game import Move
from referee.match import guarding
from referee.match.entries import Corrected, Moved
from referee.match.match import Match
from referee.observations import PileSeen, Reading
from referee.rules.game_text import read_game
from tests.support.flat_games import demo_game, demo_table
from tests.support.games import cheat
from tests.support.helpers import paired, see, table_without_camera
from tests.support.screens import from_the_wifi
from web.live.station import Station
from web.live.watching import Watching
from web.storage.recordings import read_notes

NAMES = ["Ann", "Bo", "Cas"]


class Screen:
    def __init__(self, server):
        self.client = paired(server)
        self.look()

    def look(self):
        self.seen = self.client.get("/api/state").json
        return self.seen

    def tries(self, path, **body):
        """As the page does, on the game that this screen last saw."""
        body["game_revision"] = self.seen.get("game_revision")
        answer = self.client.post(f"/api/{path}", json=body)
        assert answer.status_code in (200, 400), answer.text
        self.refusal = answer.json.get("error")
        self.look()
        return answer.status_code == 200

    def tap(self, path, **body):
        self.look()
        assert self.tries(path, **body), self.refusal
        return self.seen

    def move(self, player, verb, **more):
        return self.tap("moves", player=player, verb=verb, **more)

    def on_alert(self, path="", **body):
        return self.tap(f"alerts/{self.look()['alerts'][-1]['id']}{path}", **body)

    def counts(self, player, held):
        self.tap("accuse", player=player)
        count = self.on_alert("/count", held=held)["alerts"][-1]["count"]
        return count["means"], count["cards"]

    def undo(self):
        return self.tap(f"deeds/{self.look()['undo']['id']}/undo")

    def recap(self):
        return self.client.get(f"/api/games/{self.seen['game']}/recap").json


@pytest.fixture
def deal(station, server):
    """Ann guards, each has eight cards, and a 3 lies open."""
    from_the_wifi(server)

    def deal(game="moths", **house):
        house = house | {"deal": 8} if game == "moths" else house
        station.lay_table(table_without_camera(game, NAMES, guard="Ann", house=house))
        guard = Screen(server)
        guard.tap("start", starter="3")
        return guard

    return deal


def suspect(station, player):
    with station.changing():
        guarding.suspect(station.umpire.match, weigh(cheat(station.now, player), False, station.now))


@pytest.mark.parametrize("held", [1, 5])
@pytest.mark.parametrize(("answer", "more"), [("caught", 1), ("accident", 0)])
def test_showing_a_hand_does_not_hide_the_card_that_was_just_dropped(deal, held, answer, more):
    guard = deal()
    guard.move("Bo", "has", count=held)
    guard.move("Bo", "shows", count=held - 1)
    assert guard.counts("Bo", held - 1) == ("missing", 1)
    state = guard.on_alert(answer=answer)
    assert (state["phase"], state["hands"]["Bo"], state["vanished"]["Bo"]) == ("playing", held + more, 0)
    assert guard.undo()["hands"]["Bo"] == held - 1


@pytest.mark.parametrize("a_move_between", [False, True])
def test_the_count_of_a_cancelled_accusation_is_forgotten(deal, a_move_between):
    guard = deal()
    assert guard.counts("Cas", 7) == ("missing", 1)
    if a_move_between:
        guard.move("Bo", "draws")
    guard.on_alert("/cancel")
    assert guard.counts("Cas", 7) == ("missing", 1)


def test_the_count_of_an_accusation_that_was_undone_is_forgotten(deal):
    guard = deal()
    assert guard.counts("Cas", 7) == ("missing", 1)
    guard.undo()
    assert guard.counts("Cas", 7) == ("missing", 1)


@pytest.mark.parametrize(("path", "more"), [("end", {}), ("moves", {"verb": "shows", "count": 4})])
def test_a_tap_that_was_meant_for_the_last_game_does_nothing_to_the_next(deal, station, path, more):
    guard = deal()
    station.deal_again()
    with station.changing():
        station.umpire.match.start("3")
    assert not guard.tries(path, player="Bo", **more)
    assert (guard.seen["phase"], guard.seen["hands"]["Bo"]) == ("playing", 8)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pile": 49}, "61 cards, and the deck has 60"),
        ({"hands": {"Ann": 4, "Bo": 4, "Cas": 0}}, "at least one card"),
        ({"hands": {"Ann": 4}}, "each player"),
        ({"hands": 4}, "as hands"),
        ({"turn": "Zed"}, "Zed"),
        ({"top": "joker"}, "joker"),
    ],
)
def test_a_game_is_not_joined_on_counts_that_cannot_be(deal, change, cause):
    guard, told = deal(), {"hands": dict.fromkeys(NAMES, 4), "pile": 48, "turn": "Cas", "top": "7"}
    guard.tap("games")
    assert not guard.tries("join", **told | change) and cause in guard.refusal
    state = guard.tap("join", **told)
    assert (state["turn"], state["top"], state["discard"], state["draw"]) == ("Cas", "7", 48, 0)
    assert read_game(guard.client.get(f"/api/games/{state['game']}.txt").text).judge()["discard"] == 48


@pytest.mark.parametrize(("answer", "vanished"), [("caught", 2), ("accident", 2), ("skip", 3)])
def test_what_a_count_proves_missing_is_looked_for(deal, station, answer, vanished):
    guard = deal()
    guard.move("Bo", "plays", card="5")
    suspect(station, "Bo")
    guard.on_alert("/count", held=4)
    guard.on_alert(answer=answer)
    guard.tap("end")
    assert guard.tap("reveal")["to_find"] == guard.recap()["vanished"]["Bo"] == vanished
    assert guard.client.get("/api/games/1.txt").text.endswith("# The game ended with no winner.\n")
    assert guard.tap("games")["look_for"] == vanished


def test_no_undoes_the_correction_that_emptied_a_hand_and_no_real_move(deal):
    guard = deal()
    first = guard.move("Bo", "draws")["moves"][0]["id"]
    before = guard.move("Cas", "draws")["moves"]
    assert guard.tap(f"moves/{first}", player="Bo", verb="shows", count=0)["phase"] == "ending"
    assert guard.tap("no-win")["moves"] == before


def test_a_wrong_accusation_of_a_winner_is_booked_and_a_last_moth_passes_the_turn(deal):
    guard = deal(false_accusation=2)
    guard.move("Bo", "has", count=1)
    guard.move("Bo", "plays", card="moth")
    guard.tap("accuse", player="Cas")
    state = guard.on_alert(answer="innocent")
    assert (state["winner"], state["hands"]["Ann"]) == ("Bo", 10) and "Ann, draw" in state["chore"]
    assert state["alerts"][0]["answers"][0] != "caught"
    state = guard.on_alert(answer="caught")
    assert (state["phase"], state["turn"], state["hands"]["Bo"]) == ("playing", "Cas", 2)


@pytest.mark.parametrize(
    ("game", "house", "cards"), [("moths", {"false_accusation": 2}, 2), ("mogel", {}, 1)]
)
def test_a_guard_who_accuses_wrongly_is_told_to_draw(deal, game, house, cards):
    guard = deal(game, **house)
    guard.tap("accuse", player="Bo")
    state = guard.on_alert(answer="innocent")
    assert (state["chore"], state["hands"]["Ann"]) == (
        f"Wrongly accused! Ann, draw from the pile: {cards}.",
        8 + cards,
    )


def test_a_challenge_counts_and_a_hint_comes_back(deal, station):
    guard = deal()
    guard.tap("help", help="hint")
    suspect(station, "Cas")
    guard.tap("accuse", player="Cas")
    guard.move("Bo", "draws")
    assert [it["kind"] for it in guard.on_alert("/cancel")["alerts"]] == ["hint"]
    guard.tap("help", help="challenge")
    (accusation,) = guard.tap("accuse", player="Cas")["alerts"]
    assert not guard.tries(f"alerts/{accusation['id']}/cancel")
    assert not guard.tries(f"deeds/{accusation['id']}/undo")


def test_alerts_are_let_go_in_one_tap_and_hold_up_no_win(deal, station):
    guard = deal()
    for player in ("Bo", "Cas"):
        suspect(station, player)
    assert guard.tap("let-go")["alerts"] == [] and len(guard.undo()["alerts"]) == 2
    guard.move("Ann", "shows", count=0)
    guard.tap("confirm")
    assert {it["player"] for it in guard.recap()["awards"]} == {*NAMES}
    guard.tap("reveal")
    assert [(it["player"], it["cheated"]) for it in guard.recap()["uncaught"]] == [
        ("Bo", None),
        ("Cas", None),
    ]


def test_a_foul_that_was_taken_back_is_no_fair_play(deal):
    guard = deal()
    guard.move("Bo", "plays", card="1")
    guard.on_alert(answer="take-back")
    guard.move("Bo", "plays", card="5")
    guard.tap("end")
    assert [it["kind"] for it in guard.recap()["awards"] if it["player"] == "Bo"] == ["good-sport"]


def test_stepping_out_and_back_earns_no_award_for_fair_play(deal):
    guard = deal()
    for player, verb in (("Bo", "draws"), ("Cas", "steps out"), ("Cas", "comes back")):
        guard.move(player, verb)
    guard.tap("end")
    assert [it["player"] for it in guard.recap()["awards"] if it["kind"] == "fair-play"] == ["Bo"]


def test_a_child_has_a_catch_limit_of_their_own_from_the_next_deal(deal):
    guard = deal()
    guard.tap("games")
    guard.tap("players", player="Bo", choice="catch_limit", value="2")
    guard.tap("start", starter="3")
    for player, card in (("Bo", "4"), ("Cas", "5"), ("Ann", "6")):
        guard.move(player, "plays", card=card)
    guard.tap("players", player="Bo", choice="catch_limit", value="usual")
    guard.tap("accuse", player="Bo")
    state = guard.on_alert(answer="caught")
    assert (state["gotcha"]["cards"], state["hands"]["Bo"], state["discard"]) == (["5", "6"], 9, 2)


def test_the_familys_word_goes_into_the_notes_of_the_recording(station, server):
    station.recorder.wanted = True
    station.lay_table(demo_table())
    guard = Screen(server)
    guard.tap("start", starter="2")
    station.see(next(demo_game("moths").frames()))
    suspect(station, "West")
    number = guard.look()["alerts"][0]["id"]
    guard.tap("end")
    assert not guard.tries(f"cheats/{number}", cheated=True)
    guard.tap("reveal")
    (path,) = station.data.glob("recordings/*/notes.json")
    assert json.loads(path.read_text())["events"] == []
    for cheated, event in ((True, "cheat"), (False, "innocent")):
        assert guard.tap(f"cheats/{number}", cheated=cheated)["to_find"] == cheated
        assert [(it["event"], it["player"]) for it in read_notes(path).events] == [(event, "West")]


def test_the_deal_ends_when_the_first_card_has_lain_open_for_a_while(station, monkeypatch):
    station.lay_table(demo_table())
    monkeypatch.setattr(Station, "now", 10)
    see(station, PileSeen(0, Reading("3"), "North", brought=True))
    for t, phase in ((12, "dealing"), (14, "playing")):
        monkeypatch.setattr(Station, "now", t)
        with station.changing():
            pass
        assert station.phase == phase
    assert station.umpire.match.now.game.top == "3"


def test_a_foul_that_becomes_sure_later_gets_its_replay_then(deal, station, monkeypatch):
    deal()
    ordered, match, move = [], station.umpire.match, Move("Bo", "plays", "1")
    monkeypatch.setattr(station.replays, "order", lambda number, *_: ordered.append(number))
    with station.changing():
        step = match.write(Moved(move, "camera", 5, doubted=("too-low",)))
    assert ordered == []
    with station.changing():
        match.write(Corrected(step, move))
    assert ordered == [step]


@pytest.mark.parametrize(("plays_on", "seconds"), [(True, 15), (False, 45)])
def test_a_catch_that_nobody_taps_away_goes_by_itself(deal, station, plays_on, seconds):
    guard = deal()
    suspect(station, "Cas")
    guard.on_alert(answer="caught")
    if plays_on:
        guard.move("Bo", "plays", card="5")
    for later, is_shown in ((seconds - 10, True), (seconds + 1, False)):
        with station.changing():
            station.game.judge([], station.now + later, ticks=False)
        assert bool(guard.look()["gotcha"]) == guard.seen["handover"] == is_shown


def any_tap(rng, screen, station):
    state, player = screen.seen, rng.choice(NAMES)
    alert = rng.choice(state["alerts"] or [{"id": 0, "answers": []}])
    fewer = max(state["hands"][player] - rng.choice([0, 1, 1, 3, 9]), 0)
    on_alert = [
        lambda: screen.tries(f"alerts/{alert['id']}", answer=rng.choice(alert["answers"] or ["caught"])),
        lambda: screen.tries(
            f"alerts/{alert['id']}/count", held=max(alert.get("should", 0) - rng.randrange(4), 0)
        ),
        lambda: screen.tries(f"alerts/{alert['id']}/cancel"),
    ]
    others = [
        lambda: screen.tries("moves", **rng.choice(state["legal"] or [Move(player, "draws").as_json()])),
        lambda: screen.tries("moves", player=player, verb="plays", card=rng.choice(state["cards"])),
        lambda: screen.tries("moves", player=player, verb="shows", count=fewer),
        lambda: screen.tries("accuse", player=player),
        lambda: suspect(station, player),
        *(lambda it=it: screen.tries(it) for it in ("let-go", "no-win", "owed", "guard", "handed-over")),
        *(
            lambda it=it: state[it] and screen.tries(f"deeds/{state[it]['id']}/{it}")
            for it in ("undo", "redo")
        ),
    ]
    rng.choice(on_alert if state["alerts"] and rng.random() < 0.6 else others)()


def traces(match):
    now = match.now
    return match.text(), now.alerts, now.suspicions, now.counts, now.phase


@pytest.mark.parametrize("game", ["moths", "mogel"])
@pytest.mark.parametrize("seed", range(5))
def test_random_taps_keep_every_card_and_tell_one_story(deal, station, server, monkeypatch, game, seed):
    # The clock raises questions that are due. It beats between the taps here, or one would come in mid-Undo.
    monkeypatch.setattr(Watching, "tick", lambda _: None)
    rng, screens, match = random.Random(seed), [deal(game), Screen(server)], station.umpire.match
    deck = match.now.game.card_total()
    for _ in range(120):
        with station.changing():
            station.game.judge([], station.now, ticks=True)
        before, deed = traces(match), match.now.undoing.to_undo
        screen = rng.choice(screens)
        any_tap(rng, screen, station)
        assert match.now.game.card_total() == deck
        done = match.now.undoing.to_undo
        if done and done != deed and done.id == match.entries[-1].id and rng.random() < 0.3:
            screen.tap("guard")
            if done.kind == "accusation":
                screen.tap(f"alerts/{done.id}/count", held=0)
            screen.undo()
            assert traces(match) == before
    screen.tap("guard")
    screen.tap("end" if screen.seen["phase"] == "playing" else "confirm")
    screen.tap("reveal")
    for clip in screen.recap()["uncaught"]:
        screen.tap(f"cheats/{clip['id']}", cheated=rng.random() < 0.5)
    told, lines = screen.recap(), match.text().splitlines()
    judged = read_game(match.export()).judge()
    assert traces(Match(match.log, match.number)) == traces(match)
    assert {name: sizes[-1] for name, sizes in told["sizes"].items()} == judged["hands"]
    assert told["catches"] == sum(it.startswith("caught") for it in lines)
    assert told["wrong_accusations"] == sum(it.startswith("cleared") for it in lines)
    assert sum(told["vanished"].values()) == screen.seen["to_find"]
    for name in NAMES:
        cheats = sum(it["cheated"] for it in told["uncaught"] if it["player"] == name)
        assert told["vanished"][name] >= max(cheats, judged["vanished"][name])
