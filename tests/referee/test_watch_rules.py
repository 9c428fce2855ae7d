import pytest

from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.match.log import Log
from referee.match.match import Match
from referee.rules.game_text import read_game
from tests.support.games import cheat

HEADER = "game watch\nplayers Ann Bo Cas\n"


def test_catches_are_tallied_and_a_person_says_who_won():
    state = read_game(HEADER + "guard Cas\ncaught Ann\ncleared Bo\ncaught Cas\ncaught Ann\nBo wins").judge()
    assert state["catches"] == {"Ann": 2, "Bo": 0, "Cas": 0}
    assert (state["winner"], state["guard"], state["turn"], state["fouls"]) == ("Bo", "Cas", None, [])


@pytest.mark.parametrize("line", ["Ann plays 5", "card 5 4", "starter 3"])
def test_it_has_no_cards(line):
    with pytest.raises(InputError, match="line 3"):
        read_game(HEADER + line)


def test_it_starts_with_no_card_in_sight_and_watches_everyone():
    umpire = Umpire(Match.begin(Log(), read_game(HEADER).setup, ""), dealt=True)
    assert umpire.tick(0) == [{"t": 0, "event": "start", "card": None}]
    said = [event for t, name in ((10, "Ann"), (20, "Cas")) for event in umpire.observe(cheat(t, name))]
    assert [(it["event"], it["player"]) for it in said] == [("suspicion", "Ann"), ("suspicion", "Cas")]
    assert umpire.match.now.phase == "playing"


def test_an_uncounted_hand_is_not_taken_for_a_last_card():
    umpire = Umpire(Match.begin(Log(), read_game(HEADER).setup, ""), dealt=True)
    umpire.tick(0)
    assert umpire.observe(cheat(10, "Ann", from_own=None)) == []
