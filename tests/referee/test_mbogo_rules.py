"""Each rule, ruling and foul of MBOGO. N deals and starts; everyone holds eight, and the stock 37."""

import pytest

from referee.errors import InputError
from referee.rules.game_text import read_game
from tests.support.games import mothguard

LIONS = "N draws; N herds lion 3; N discards trap; "
ROUND = "N draws; N discards trap; E draws; E discards trap; S draws; S discards trap; "
STOLEN = "N draws; N mbogo steal; N discards lion; N discards lion; "
DOWN_TO_ONE = "N draws; N herds lion 7; N discards trap; "
SMALL_DECK = "card lion 12; card trap 12; card mbogo 1; "


def text(moves):
    return "game mbogo\nplayers N E S\n" + moves.replace("; ", "\n")


def after(moves):
    return read_game(text(moves)).judge()


def test_a_whole_round_with_a_herd_a_capture_and_a_steal():
    state = after(
        LIONS + "E takes trap; E captures lion from N; E discards gorilla; S draws; S mbogo steal; "
        "S discards lion; S discards warthog; S captures gorilla; S discards mbogo"
    )
    expected = {
        "turn": "N",
        "hands": {"N": 6, "E": 5, "S": 5},
        "herds": [],
        "captures": {"E": ["lion"], "S": ["gorilla"]},
        "discard": 4,
        "top": "mbogo",
        "draw": 35,
        "fouls": [],
    }
    assert {key: state[key] for key in expected} == expected


def herd(owner, size):
    return [{"owner": owner, "animal": "lion", "size": size}]


def hands(*sizes):
    return dict(zip("NES", sizes, strict=True))


RULES = {
    "1-5: eight each, and the dealer starts": ("", "", {"turn": "N", "hands": hands(8, 8, 8), "draw": 37}),
    "5: play goes on from a move out of turn": ("S draws; S discards lion", "S out-of-turn", {"turn": "N"}),
    "6: a turn begins with a card": ("N herds lion 3; N discards trap", "N no-draw", {"turn": "E"}),
    "6: and with one only": (ROUND + "N draws; N takes trap", "N second-draw", {"hands": hands(10, 8, 8)}),
    "6: only the top discard": (
        "N draws; N discards lion; E draws; E discards trap; S takes lion",
        "S not-on-top",
        {"discard": 1, "top": "trap"},
    ),
    "6: the discard pile starts empty": ("E takes lion", "E no-such-card", {"turn": "N", "top": None}),
    "7: a herd is three": ("N draws; N herds lion 2", "N short-herd", {"herds": herd("N", 2)}),
    "7: one play a turn": (LIONS + "E draws; E adds lion to N; E captures gorilla", "E second-play", {}),
    "7: unless the table allows more": (
        "house plays_per_turn any; " + LIONS + "E draws; E adds lion to N; E captures gorilla",
        "",
        {},
    ),
    "8: a herd never uses up the play": (
        "N draws; N herds lion 3; N captures gorilla; N herds warthog 3",
        "",
        {"winner": "N"},
    ),
    "8: a herd taken back and a card taken up prove three": (
        LIONS + "E draws; E captures lion from N; E discards trap; S draws; S discards lion; "
        "N takes lion; N discards lion",
        "N herd-withheld",
        {},
    ),
    "8: which a steal makes unsure again": (
        LIONS + "E draws; E captures lion from N; E mbogo steal; E discards trap; E discards trap; "
        "E discards mbogo; S draws; S discards lion; N takes lion; N discards trap",
        "",
        {},
    ),
    "8: four cannot come from two and one draw": (ROUND + "N draws; N herds lion 4", "N herd-withheld", {}),
    "8: nor three from two and another card": (ROUND + "N takes trap; N herds lion 3", "N herd-withheld", {}),
    "8: but three can": (ROUND + "N draws; N herds lion 3", "", {}),
    "8: and stolen cards count": (ROUND + "N draws; N mbogo steal; N herds lion 5", "", {}),
    "8: never on a first turn, or after a reset": (
        "N draws; N herds gorilla 5; N discards trap; E draws; E mbogo reset; E discards trap; "
        "S draws; S discards trap; N draws; N herds lion 4",
        "",
        {"winner": "N"},
    ),
    "9: the rest of the herd goes back": (
        LIONS + "E draws; E captures lion from N",
        "",
        {"hands": hands(7, 7, 8), "herds": [], "captures": {"E": ["lion"]}},
    ),
    "9: not from your own herd": ("N draws; N herds lion 3; N captures lion from N", "N own-herd", {}),
    "9: nor from one that is not there": (
        "N draws; N captures lion from E",
        "N no-such-card",
        {"captures": {}},
    ),
    "9: from the hand, if the table allows": (
        "house capture_from_hand off; N draws; N captures lion",
        "N hand-capture",
        {"hands": hands(6, 8, 8)},
    ),
    "10: anyone's fourth makes it safe, and a foul capture still breaks it": (
        LIONS + "E draws; E adds lion to N; E discards trap; S draws; S captures lion from N",
        "S safe-herd",
        {"hands": hands(8, 7, 7), "herds": []},
    ),
    "11: any number to one herd": (
        LIONS + "E draws; E adds lion to N; E adds lion 2 to N",
        "",
        {"herds": herd("N", 6)},
    ),
    "11: adding to no herd starts it": (
        "N draws; N adds lion to S",
        "N no-such-herd",
        {"herds": herd("S", 1)},
    ),
    "one owner's herds merge": ("N draws; N herds lion 3; N herds lion 3", "", {"herds": herd("N", 6)}),
    "12: no animal twice": (
        "house plays_per_turn any; N draws; N captures lion; N captures lion",
        "N trapped-twice",
        {},
    ),
    "13: the one who did not finish is charged": ("N draws; E draws", "N no-discard", {"turn": "E"}),
    "13: unless they went out": ("N draws; N herds lion 3; N herds gorilla 6", "", {"winner": "N"}),
    "14: a steal may come before the draw": (
        "N mbogo steal; N discards lion; N discards lion; N draws; N discards mbogo",
        "",
        {"hands": hands(8, 7, 7), "turn": "E", "discard": 3},
    ),
    "14: too few discards": ("N draws; N mbogo steal; N discards mbogo", "N no-discard", {"turn": "E"}),
    "14: too many, charged once": (STOLEN + "N discards trap; E draws", "N no-discard", {"turn": "E"}),
    "14: the card can be taken": (STOLEN + "N discards mbogo; E takes mbogo; E mbogo reset", "", {}),
    "14: or is retired": ("house retire_mbogo on; " + STOLEN + "N discards mbogo", "", {"top": "lion"}),
    "14: a reset": (
        "N draws; N mbogo reset",
        "",
        {"hands": hands(9, 8, 8), "discard": 24, "top": None, "draw": 11, "turn": "N"},
    ),
    "14: any card matches its unknown top": ("N mbogo reset; N takes lion; N discards trap", "", {}),
    "14: its shortfall is forgiven": (SMALL_DECK + "N draws; N mbogo reset", "", {"hands": hands(9, 8, 6)}),
    "an empty stock is remade": (
        SMALL_DECK + "N draws; N discards trap; E discards lion; S draws",
        "E no-draw",
        {"draw": 0, "discard": 1, "hands": hands(8, 7, 9)},
    ),
    "the last discard wins": (
        "N draws; N herds lion 4; N herds gorilla 4; N discards trap",
        "",
        {"winner": "N"},
    ),
    "so does losing the last card to a steal": (DOWN_TO_ONE + "E mbogo steal", "", {"winner": "N"}),
    "of several, the first clockwise from the mover": (
        DOWN_TO_ONE + "E draws; E herds gorilla 7; E discards trap; S mbogo steal",
        "",
        {"winner": "N"},
    ),
    "hands are not judged half-way": (
        "N draws; N herds lion 4; N herds gorilla 4; N mbogo reset",
        "",
        {"winner": None, "hands": hands(1, 8, 8)},
    ),
    "nothing follows a win": (DOWN_TO_ONE + "E mbogo steal; E draws", "E game-over", {"draw": 36}),
    "more cards than the hand": ("N draws; N herds lion 10", "N no-such-card", {"herds": []}),
    "more copies than the deck": (DOWN_TO_ONE + "E draws; E discards lion", "E extra-card", {"top": "lion"}),
    "a wrong count stays": ("E shows 8; S shows 7", "S wrong-count", {"hands": hands(8, 8, 8)}),
    "who leaves puts their cards under the stock": ("N leaves", "", {"turn": "E", "draw": 45}),
    "undo takes a foul with it": ("N draws; N draws; undo", "", {"draw": 36}),
}


@pytest.mark.parametrize(("moves", "fouls", "expected"), RULES.values(), ids=RULES)
def test_rule(moves, fouls, expected):
    state = after(moves)
    assert ", ".join(f"{foul['player']} {foul['rule']}" for foul in state["fouls"]) == fouls
    assert {key: state[key] for key in expected} == expected


def test_cards_may_be_typed_as_people_say_them():
    typed = "n HERDS Lions 3; N adds\trhino TO e; N discards rhinos; E takes rhinoceroses; E Mbogo Steal"
    clean = "N herds lion 3; N adds rhinoceros to E; N discards rhinoceros; E takes rhinoceros; E mbogo steal"
    assert read_game(text(typed)) == read_game(text(clean))


@pytest.mark.parametrize(
    ("moves", "error"),
    [
        ("N discards zebra", "line 3: .*'zebra'.*antelope"),
        ("N herds trap 3", "line 3: .*animal 'trap'.*warthog"),
        ("N adds lion 0 to E", "line 3: .*1 or more"),
        ("N adds lion to W", "line 3: .*'W'.*N, E, S"),
        ("N adds lion from E", "line 3: .*CARD to OWNER"),
        ("N mbogo", "line 3: .*mbogo steal, .*mbogo reset"),
        ("N plays lion", "line 3: .*PLAYER herds"),
        ("house plays_per_turn two", "line 3: .*one, any"),
        ("starter lion", "line 3: .*starts empty"),
        ("card lion 24", "line 3: .*larger deck"),
    ],
)
def test_an_error_names_the_line_and_the_choices(moves, error):
    with pytest.raises(InputError, match=error):
        after(moves)


def test_the_command_lists_herds_and_captures(tmp_path):
    (tmp_path / "game.txt").write_text(text(LIONS + "E draws; E captures gorilla"), "utf-16")
    said = mothguard("referee", tmp_path / "game.txt").stdout
    assert "N: 5 in hand, lion herd of 3" in said
    assert "E: 6 in hand, gorilla captured" in said
