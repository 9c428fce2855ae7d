"""Both languages have every text, and Dutch has every sentence that a game can say."""

import json
import random
import re
from pathlib import Path

from referee.cheats.scoring import weigh
from referee.games import GAMES, new_game
from referee.match.match import PUTTING_BACK
from tests.referee.test_random_play import any_move, any_setup
from tests.support.helpers import cheat

STATIC = Path(__file__).parents[2] / "web/static"
ENGLISH, DUTCH = (json.loads((STATIC / f"messages/{tag}.json").read_text("utf-8")) for tag in ("en", "nl"))


def test_the_files_have_the_same_texts_with_the_same_gaps():
    def gaps(texts):
        return {key: set(re.findall(r"\{\w+\}", str(text))) for key, text in texts.items()}

    assert gaps(ENGLISH["page"]) == gaps(DUTCH["page"])
    assert all(gaps({0: dutch})[0] <= gaps({0: english})[0] for english, dutch in DUTCH["sentences"].items())
    used = {
        key for path in STATIC.rglob("*.js") for key in re.findall(r'\bt\("([^"]+)"', path.read_text("utf-8"))
    }
    assert len(used) > 100 and used <= set(ENGLISH["page"])


def test_whatever_a_game_says_is_put_into_dutch(server, new_page):
    rng, said = random.Random(0), set()
    for name in [*GAMES] * 60:
        game = new_game(any_setup(rng, name))
        for _ in range(60):
            legal = rng.random() < 0.6 and game.legal_moves()
            said |= {foul.says for foul in game.push(rng.choice(legal) if legal else any_move(rng, game))}
            said |= {game.advice(), *(task.says for task in game.checklist)} if game.turn else set()
    said |= {f"Ann, {what.format(card='lion')}." for what in PUTTING_BACK.values()}
    for more in ({}, {"unseen": 0, "falling": True}, {"unseen": 0, "past_edge": -1, "fewer": 1}):
        said |= {weigh(cheat(0, "Ann", **more), on_floor, 0).why for on_floor in (False, True)}
    page = new_page(locale="nl-NL")
    page.goto(server.url)
    dutch = page.evaluate("async (said) => said.map((await import('/static/lib/i18n.js')).say)", sorted(said))
    assert len(dutch) > 100
    assert [text for text in dutch if re.search(r"\b(the|a|cards?|has|you|turn|Rule)\b", text)] == []
