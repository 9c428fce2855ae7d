"""Both languages have every text, Dutch has every message by its id, and old logs keep their words."""

import ast
import json
import random
import re
import sqlite3
from pathlib import Path

import pytest

from referee.cheats.scoring import weigh
from referee.errors import InputError
from referee.games import GAMES, new_game
from referee.match.log import Log
from referee.match.match import Match
from referee.messages import message, parts_of
from referee.observations import CardLanded
from referee.rules.registry import all_verbs
from tests.referee.test_random_play import any_move, any_setup
from tests.support.games import cheat, started_match
from web.http.routes.game_parts import texts

ROOT = Path(__file__).parents[2]
ENGLISH, DUTCH = texts("en"), texts("nl")


def gaps(text):
    return set(re.findall(r"\{\w+\}", str(text)))


def sources(pattern):
    return [path for top in ("referee", "vision", "web") for path in (ROOT / top).rglob(pattern)]


@pytest.fixture
def in_dutch(server, new_page):
    page = new_page(locale="nl-NL")
    page.goto(server.url)
    script = "async (said) => said.map((await import('/static/lib/i18n.js')).say)"
    return lambda said: page.evaluate(script, [parts_of(text) for text in said])


def still_english(dutch):
    return [text for text in dutch if re.search(r"\b(the|a|cards?|has|you|turn|Rule)\b", text)]


def test_the_files_have_the_same_texts_with_the_same_gaps():
    english, dutch = ({key: gaps(text) for key, text in it["page"].items()} for it in (ENGLISH, DUTCH))
    assert english == dutch
    used = {key for path in sources("*.js") for key in re.findall(r'\bt\("([^"]+)"', path.read_text("utf-8"))}
    assert len(used) > 100 and used <= set(ENGLISH["page"])


def test_no_two_files_have_the_same_key():
    files = [json.loads(path.read_text("utf-8")) for path in sources("nl.json")]
    for group in ("page", "said"):
        assert sum(len(it.get(group, {})) for it in files) == len(DUTCH[group])


def test_every_message_in_the_code_has_its_dutch():
    calls = [
        [it.value for it in node.args]
        for path in sources("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "message"
    ]
    assert {name for name, _ in calls} == set(DUTCH["said"])
    assert all(gaps(DUTCH["said"][name]) <= gaps(english) for name, english in calls)


def test_whatever_a_game_says_is_put_into_dutch(in_dutch):
    rng, said = random.Random(0), set()
    for name in [*GAMES] * 60:
        game = new_game(any_setup(rng, name))
        for _ in range(60):
            legal = rng.random() < 0.6 and game.legal_moves()
            said |= {foul.says for foul in game.push(rng.choice(legal) if legal else any_move(rng, game))}
            said |= {game.advice(), *(task.says for task in game.checklist)} if game.turn else set()
            said |= {chore.says} if (chore := game.after_catch("Ann")) else set()
    said |= {usage.put_back("Ann", "lion") for usage in all_verbs().values() if usage.put_back}
    assert all(part["id"] for text in said for part in parts_of(text))
    landed = None, CardLanded(0, 0), CardLanded(0, 0, ("Ann",), on_lap=True)
    for more in ({}, {"unseen": 0}, {"unseen": 0, "past_edge": -1}, {"looks": 0}, {"seen_empty": 0}):
        said |= {weigh(cheat(0, "Ann", **more), card, 0).why for card in landed}
    dutch = in_dutch(said)
    assert len(dutch) > 100 and still_english(dutch) == []


def test_a_message_keeps_its_dutch_when_reworded_raised_or_stored(in_dutch):
    reworded = message("chore.take-back", "Oops, {player}! Pick up your {card}.", player="J. {n}", card="ant")
    match = started_match()
    match.catch("East")
    stored = Match(match.log, match.number).now.chore.says
    assert [part["id"] for part in parts_of(stored)] == ["moths.pick-up-one", "moths.new-guard"]
    assert in_dutch([reworded, str(InputError(reworded))]) == ["J. {n}, neem je mier terug."] * 2


def test_logs_of_the_first_release_show_the_words_that_they_stored(in_dutch, tmp_path):
    said = []
    for script in (ROOT / "tests/stored").glob("games-1*.sql"):
        database = sqlite3.connect(tmp_path / script.stem)
        database.executescript(script.read_text("utf-8"))
        database.close()
        match = Match(Log(tmp_path / script.stem), 1)
        said += [it.says for it in match.now.suspicions] + [it.chore.says for it in match.entries if it.chore]
    with_ids = [it for it in said if parts_of(it)[0]["id"]]
    without = [it for it in said if it not in with_ids]
    assert "South, take the 1 back." in without and len(without) >= 10 and in_dutch(without) == without
    assert with_ids and still_english(in_dutch(with_ids)) == []
