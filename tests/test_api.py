import re
from contextlib import closing

import pytest

from referee.text import read_game
from web.app import create_app
from web.commands.demo import demo_table
from web.station import Station


@pytest.fixture
def app(tmp_path, detector):
    with closing(Station(tmp_path, detector)) as station:
        station.lay_table(demo_table())
        yield create_app(station, "secret", "http://127.0.0.1/pair/secret")


@pytest.fixture
def tablet(app):
    client = app.test_client()
    client.get("/pair/secret")
    client.post("/api/start", json={"starter": "3"})
    return client


def test_no_route_answers_without_pairing(app):
    stranger, rules = app.test_client(), list(app.url_map.iter_rules())
    assert len(rules) > 15
    for rule in rules:
        path = re.sub("<.*>", "undo" if "any(" in rule.rule else "1", rule.rule)
        method = "POST" if "POST" in rule.methods else "GET"
        assert stranger.open(path, method=method, json={}).status_code == 403


def test_a_form_from_another_site_is_no_command(tablet):
    assert tablet.post("/api/games", data={"a": "b"}).status_code == 415


def test_the_state_is_what_the_referee_says_of_the_exported_text(tablet):
    state = tablet.post("/api/moves", json={"player": "south", "verb": "plays", "card": "2"}).json
    judged = read_game(tablet.get(f"/api/games/{state['game']}.txt").text).judge()
    assert len(judged["fouls"]) == 2
    assert {key: state[key] for key in judged} == judged


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("moves", {"player": "Nobody", "verb": "draws"}, "no player"),
        ("moves", {"player": "East", "verb": "plays", "card": [1]}, "no card"),
        ("moves", {"player": "East", "verb": "shows", "count": -1}, "whole number"),
        ("moves", {"player": "East", "verb": "draws", "before": 99}, "no longer"),
        ("moves", {"player": "North", "verb": "caught"}, "guard cannot"),
        ("moves", [], "JSON object"),
        ("undo", {}, "nothing to undo"),
        ("confirm", {}, "Nobody has won"),
        ("alerts/7", {"answer": "caught"}, "answered already"),
        ("accuse", {"player": "North"}, "not the guard"),
        ("accuse", {}, "no player"),
        ("help", {"help": "all"}, "full, hint, challenge, off"),
        ("help", {"sensitivity": 3}, "low, normal, high"),
        ("games/7/resume", {}, "no game 7"),
        ("table", {"players": ["A", "a", "B"]}, "Two players"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(tablet, path, body, cause):
    before = tablet.get("/api/state").json
    response = tablet.post(f"/api/{path}", json=body)
    assert (response.status_code, cause in response.json["error"]) == (400, True)
    assert tablet.get("/api/state").json == before
