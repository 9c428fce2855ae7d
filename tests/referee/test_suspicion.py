"""From what the eyes saw to a suspicion. North is the guard."""

import random

import pytest

from referee.cheats.scoring import WEIGHTS, clues, weigh
from referee.following.umpire import Umpire
from referee.match.help_levels import ALERT_FROM, Help
from referee.observations import CardLanded, CheatChance, HandDown, TwoCardsLaid, Visit
from tests.support.games import cheat, started_match

FAINT = {"looks": 0.5, "unseen": 0, "to_own": 0.9, "turned_back": 0.5}


def suspects(*observations, sensitivity="normal", kind="suspicion"):
    umpire, events = Umpire(started_match()), []
    umpire.match.set_help(Help(sensitivity=sensitivity))
    for tenth in range(400):
        for seen in observations:
            events += umpire.observe(seen) if round(seen.t * 10) == tenth else []
        events += umpire.tick(tenth / 10)
    return [event["player"] for event in events if event["event"] == kind]


@pytest.mark.parametrize(
    ("what", "alerts"),
    [
        pytest.param({}, True, id="under the table"),
        pytest.param({"unseen": 0}, True, id="dropped"),
        pytest.param({"unseen": 0, "past_edge": -1.5}, True, id="under an object"),
        pytest.param({"unseen": 0, "past_edge": -1.5, "left_lying": True}, False, id="laid aside"),
        pytest.param(
            {"unseen": 0, "past_edge": -1, "to_own": 0.2, "turned_back": 1},
            False,
            id="sorted",
        ),
        pytest.param({"unseen": 0, "to_own": 0, "turned_back": 0.3}, False, id="shown and put back"),
        pytest.param(
            {"to_own": 0, "turned_back": 0.3, "empty_first": 0.5}, False, id="put back, then to the lap"
        ),
        pytest.param({"to_own": 0}, True, id="from the fan straight under the table"),
        pytest.param({"unseen": 0, "from_own": 2.5}, False, id="a glass that passes for a card"),
        pytest.param({"from_own": None}, False, id="the whole hand to the lap"),
        pytest.param({"from_pile": True, "from_own": None}, False, id="drawn to a hand in the lap"),
    ],
)
def test_which_trips_raise_an_alert(what, alerts):
    assert suspects(cheat(5, "East", **what)) == ["East"] * alerts


def test_a_last_card_cannot_slip_away_as_if_the_cards_were_kept_in_the_lap():
    earlier = [cheat(3 * number, "East") for number in range(1, 8)]
    assert suspects(*earlier, cheat(30, "East", from_own=None)) == ["East"] * 8
    assert suspects(*earlier[:3], cheat(30, "East", from_own=None)) == ["East"] * 3


def test_a_card_that_falls_from_a_hand_in_the_lap_is_reported():
    assert suspects(cheat(5, "East", from_own=None), CardLanded(5.5, 4.8, ("East",))) == ["East"]


def test_the_guard_is_never_a_suspect():
    assert (
        suspects(cheat(5, "North"), TwoCardsLaid(9, "North"), HandDown(11, "North"), CardLanded(12.4, 12))
        == []
    )


def test_every_clue_has_a_weight_and_none_alerts_alone():
    assert list(WEIGHTS) == list(clues(cheat(5, "East"), False))
    assert WEIGHTS["start"] + max(WEIGHTS.values()) < -1


@pytest.mark.parametrize("sensitivity", ALERT_FROM)
def test_a_path_alone_is_a_hunch_at_any_sensitivity(sensitivity):
    path = cheat(5, "East", looks=0)
    said = [suspects(path, sensitivity=sensitivity, kind=kind) for kind in ("hunch", "suspicion")]
    assert said == [["East"], []]
    assert "no card" in weigh(path, None, 5).why


@pytest.mark.parametrize("witnessed", [[cheat(5, "East")], [cheat(5, "East", looks=0), CardLanded(5.5, 4.8)]])
def test_a_second_witness_makes_an_alert_in_place_of_the_hunch(witnessed):
    assert (suspects(*witnessed), suspects(*witnessed, kind="hunch")) == (["East"], [])


def test_a_cheat_gives_a_hunch_or_an_alert_and_not_both_when_its_card_turns_up_late():
    late = cheat(5, "East", looks=0), CardLanded(8, 4.8, ("East",), on_lap=True)
    assert (suspects(*late, kind="hunch"), suspects(*late)) == (["East"], [])


def test_a_hunch_waits_for_a_card_that_the_arm_hid():
    hidden = cheat(5, "East", looks=0), CardLanded(6.8, 6.4, ("East",))
    assert (suspects(*hidden, kind="hunch"), suspects(*hidden)) == ([], ["East"])


def test_a_cheat_while_a_hunch_waits_is_another_incident():
    both = cheat(5, "East", looks=0), cheat(7.5, "East")
    assert (suspects(*both, kind="hunch"), suspects(*both)) == (["East"], ["East"])


def test_a_new_card_on_a_lap_alerts_and_one_on_the_floor_with_no_hand_is_a_hunch():
    assert suspects(CardLanded(5.5, 5, ("East",), on_lap=True)) == ["East"]
    assert suspects(CardLanded(5.5, 5, ("East",)), kind="hunch") == ["East"]


def test_the_card_of_an_earlier_alert_is_no_second_cheat_when_an_arm_uncovers_it_on_the_lap():
    earlier = cheat(5, "East")
    assert suspects(earlier, CardLanded(20.5, 20, ("East",), on_lap=True)) == ["East"]
    assert suspects(earlier, CardLanded(20.5, 20, ("East",), on_lap=True, by_a_fan=True)) == ["East"] * 2


def test_a_higher_sensitivity_only_adds_alerts():
    rng, totals = random.Random(4), dict.fromkeys(ALERT_FROM, 0)
    for _ in range(30):
        trip = cheat(
            5, "East", looks=rng.uniform(0, 3), to_own=rng.uniform(0, 2), turned_back=rng.random(), unseen=0
        )
        alerts = {level: len(suspects(trip, sensitivity=level)) for level in ALERT_FROM}
        assert alerts["low"] <= alerts["normal"] <= alerts["high"]
        totals = {level: totals[level] + alerts[level] for level in totals}
    assert totals["low"] < totals["normal"] < totals["high"]


@pytest.mark.parametrize("told_at", [4.6, 5.5])
def test_a_drop_and_its_card_on_the_floor_are_one_incident(told_at):
    assert suspects(HandDown(3.6, "East"), cheat(5, "East"), CardLanded(told_at, 4.3, ("East",))) == ["East"]


def test_a_card_on_the_floor_settles_a_faint_trip():
    trip = cheat(5, "East", **FAINT)
    assert (suspects(trip), suspects(trip, CardLanded(5.5, 4.8))) == ([], ["East"])
    assert "on the floor" in weigh(trip, CardLanded(5.5, 4.8), 5).why


def test_the_floor_camera_blames_the_one_hand_that_was_down_and_never_guesses():
    landed = CardLanded(10.4, 10)
    assert suspects(HandDown(3, "East"), HandDown(9.2, "South"), landed) == ["South"]
    assert suspects(HandDown(9, "East"), HandDown(9.2, "South"), landed) == suspects(landed) == []


def test_both_cameras_see_one_card_land():
    assert suspects(HandDown(9.2, "South"), CardLanded(10.4, 10), CardLanded(10.5, 10.1, ("South",))) == [
        "South"
    ]


def test_a_card_kicked_out_from_under_the_table_is_not_held_against_anyone_again():
    assert suspects(cheat(5, "East"), HandDown(29, "East"), CardLanded(30.4, 30, ("East",))) == ["East"]


def spell(since, *chances, seat="East", **seen):
    """The spotter's opinion rises every 0.3 seconds."""
    return [CheatChance(since + 0.3 * step, seat, it, since, **seen) for step, it in enumerate(chances)]


def alerts_and_hunches(*observations, sensitivity="normal"):
    return tuple(
        len(suspects(*observations, sensitivity=sensitivity, kind=kind)) for kind in ("suspicion", "hunch")
    )


@pytest.mark.parametrize(
    ("seen", "said"),
    [
        pytest.param(spell(5, 0.3, 0.7, 0.95, 0.99, in_hand=True), (1, 0), id="sure, and a card in the hand"),
        pytest.param(spell(5, 0.3, 0.95, off_table=True), (1, 0), id="sure, and a card past the edge"),
        pytest.param(spell(5, 0.3, 0.6, in_hand=True), (0, 1), id="unsure"),
        pytest.param(
            [cheat(5, "East", looks=0, left_the_picture=True), *spell(5, 0.3, 0.7, 0.95, 0.99, in_hand=True)],
            (0, 0),
            id="sure, of a hand that was out of the picture",
        ),
        pytest.param(spell(5, 0.16, in_hand=True), (0, 0), id="a flicker"),
        pytest.param([cheat(5, "East", **FAINT | {"looks": 1})], (0, 1), id="unsure clues"),
        pytest.param(
            [*spell(4.4, 0.3, 0.6), cheat(5, "East", **FAINT | {"looks": 1})], (0, 1), id="both unsure"
        ),
        pytest.param([*spell(4.4, 0.3, 0.6), cheat(5, "East")], (0, 1), id="a card that may have gone back"),
        pytest.param(
            [*spell(4.4, 0.3, 0.7, off_table=True), cheat(5, "East")],
            (1, 0),
            id="one that went past the edge",
        ),
        pytest.param([*spell(4.4, 0.3, 0.8), cheat(5, "East")], (1, 0), id="the same, under a napkin"),
        pytest.param([*spell(4.4, 0.3, 0.88), cheat(5, "East")], (1, 0), id="both fairly sure"),
        pytest.param([*spell(5, 0.01), cheat(5, "East", looks=1)], (0, 1), id="fair clues that it doubts"),
        pytest.param(
            [*spell(5, 0.01), cheat(5, "East"), CardLanded(5.5, 4.8, ("East",))],
            (1, 0),
            id="clear clues that it doubts",
        ),
        pytest.param([*spell(5, 0.01), cheat(5, "East", looks=0)], (0, 1), id="a path that it doubts"),
        pytest.param([*spell(5, 0.002), cheat(5, "East", looks=0)], (0, 0), id="a path that it rules out"),
        pytest.param([*spell(5, 0.002), cheat(5, "East", looks=1)], (0, 0), id="a card that it rules out"),
        pytest.param(
            [*spell(5, 0.01), cheat(5, "East", looks=0), CardLanded(5.5, 4.8)],
            (1, 0),
            id="a card that only the floor camera saw",
        ),
    ],
)
def test_the_spotter_and_the_clues_decide_together(seen, said):
    assert alerts_and_hunches(*seen) == said


@pytest.mark.parametrize("sensitivity", ALERT_FROM)
@pytest.mark.parametrize("path", [[], [cheat(5.5, "East", looks=0)]])
def test_the_spotter_raises_no_alert_when_no_card_was_seen(sensitivity, path):
    assert alerts_and_hunches(*spell(5, 0.5, 0.99), *path, sensitivity=sensitivity) == (0, 1)


def test_a_cheat_is_told_once_whichever_sees_it_first():
    rng = random.Random(7)
    for _ in range(60):
        rises = sorted(rng.uniform(0.3, 1) for _ in range(rng.randint(1, 5)))
        seen = spell(rng.randint(40, 55) / 10, *rises, in_hand=rng.random() < 0.5)
        seen += [cheat(5, "East", looks=rng.choice([0, 1, 5]))]
        seen += [CardLanded(5.5, 4.8, ("East",))] * rng.randint(0, 1)
        assert sum(alerts_and_hunches(*seen)) == 1, seen


@pytest.mark.parametrize("later", [0.5, 1.5])
def test_a_spotter_that_is_slow_to_suspect_still_seconds_a_faint_card(later):
    faint = [*spell(5, 0.002), cheat(5, "East", **FAINT | {"looks": 1})]
    assert (suspects(*faint), suspects(*faint, *spell(5 + later, 0.95))) == ([], ["East"])


@pytest.mark.parametrize(
    ("seen", "said"),
    [
        pytest.param([cheat(5, "East", looks=0)], ["hunch"], id="a path"),
        pytest.param([*spell(5, 0.002), cheat(5, "East", looks=0)], [], id="a path that is ruled out"),
        pytest.param(spell(5, 0.6), ["hunch"], id="an unsure spotter"),
        pytest.param(spell(5, 0.99, in_hand=True), ["suspicion"], id="a sure spotter"),
        pytest.param([CardLanded(5, 4.9, ("East",), on_lap=True)], ["suspicion"], id="a card on a lap"),
        pytest.param([*spell(5, 0.3), cheat(5, "East")], ["suspicion"], id="both, told once"),
    ],
)
def test_what_still_waits_when_a_video_ends_is_told_then(seen, said):
    umpire = Umpire(started_match())
    events = [event for it in seen for event in umpire.observe(it)] + umpire.tick(5) + umpire.finish(5)
    assert [(it["event"], it["t"]) for it in events] == [(kind, 5) for kind in said]


@pytest.mark.parametrize(
    ("game", "visits", "alerts"), [("watch", True, 0), ("watch", False, 1), ("moths", True, 1)]
)
def test_a_card_may_go_to_another_hand_only_where_there_are_no_rules(game, visits, alerts):
    header = f"game {game}\nplayers North East South\nguard North\n" + "starter 3\n" * (game == "moths")
    umpire = Umpire(started_match(header=header))
    seen = [*[Visit(4, "East", "South")] * visits, cheat(5, "East")]
    assert len([event for it in seen for event in umpire.observe(it)]) == alerts


@pytest.mark.parametrize(("looks", "says"), [(0, "no card"), (1.2, "seemed to hold"), (4, "took a card")])
def test_an_alert_says_no_more_than_was_seen(looks, says):
    assert says in weigh(cheat(5, "East", looks=looks), None, 5).why


def test_two_spells_are_two_cheats():
    assert suspects(*spell(5, 0.95, in_hand=True), *spell(9, 0.95, in_hand=True)) == ["East"] * 2


def test_cards_that_moved_during_a_pause_are_not_spotted_after_it():
    umpire = Umpire(started_match())
    umpire.match.pause()
    umpire.tick(4.5)
    umpire.match.go_on(None)
    said = []
    for since in (5, 12):
        umpire.observe(CheatChance(since, "East", 0.99, since, in_hand=True))
        said += umpire.tick(since) + umpire.tick(since + 1)
    assert [event["t"] for event in said] == [13]


def test_clues_that_follow_at_once_give_the_alert_its_words():
    umpire = Umpire(started_match())
    said = umpire.observe(CheatChance(4.7, "East", 0.9, 4.7, in_hand=True)) + umpire.tick(4.7)
    (alert,) = said + umpire.observe(cheat(5, "East")) + umpire.tick(6)
    assert "came back empty" in alert["why"]


@pytest.mark.parametrize(("ends_at", "alerts"), [(6, 1), (9, 0)])
def test_the_clues_decide_alone_if_the_video_ends_before_the_spotter_has_had_its_time(ends_at, alerts):
    umpire = Umpire(started_match())
    assert umpire.observe(CheatChance(5, "East", 0.01, 5)) + umpire.observe(cheat(5, "East", looks=1)) == []
    assert len(umpire.finish(ends_at)) == alerts
