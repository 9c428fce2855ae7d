import pytest

from referee.rules.game_text import read_game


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
        ("table", {"players": ["A", " ", "B"]}, "needs a name"),
        ("table", {"players": ["A", "B", "C"], "deck": "../../etc"}, "no deck"),
        ("games", {"game": "chess"}, "no game"),
        ("games/7/delete", {}, "no game 7"),
        ("cameras", {"id": "rtsp://elsewhere/"}, "no camera"),
        ("lesson/save", {"name": "a\0"}, "1 to 40 characters"),
        ("lesson/save", {"name": "Empty"}, "cannot be played"),
        ("lesson/names", {"names": 3}, "JSON object"),
        ("lesson/split", {"card": "0"}, "no longer"),
        ("lesson/counts", {"counts": {"5": -1}}, "0 to 200"),
        ("lesson/clear?deck=moths", {}, "data folder"),
        ("decks", {"kind": "chess"}, "no kind"),
        ("decks/delete", {"deck": "../up"}, "no deck"),
        ("decks/delete", {"deck": "moths"}, "data folder"),
        ("lesson/photos", {}, "Add a photo"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(tablet, path, body, cause):
    before = tablet.get("/api/state").json
    response = tablet.post(f"/api/{path}", json=body)
    assert (response.status_code, cause in response.json["error"]) == (400, True)
    assert tablet.get("/api/state").json == before
