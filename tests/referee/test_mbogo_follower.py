"""What the eyes say of a table of MBOGO becomes moves. Ann starts, with Bo and Cas."""

import pytest

from models.lab.evaluation.mbogo_games import noisy, true_fouls
from referee.following.umpire import Umpire
from referee.game import Move
from referee.match import guarding
from referee.observations import CardDrawn, PileSeen, Reading, Row, RowsSeen, Visit
from tests.support.games import cheat, started_match


class Players:
    def __init__(self):
        self.umpire, self.t = Umpire(started_match(header="game mbogo\nplayers Ann Bo Cas\n")), 0.0
        self.match, self.rows, self.stock, self.pile = self.umpire.match, {}, 0.0, 0.0

    def wait(self, seconds):
        for _ in range(round(seconds * 5)):
            self.t += 0.2
            self.umpire.tick(self.t)

    def show(self, seen):
        self.umpire.observe(seen)
        self.wait(1.4)

    def draws(self, seat):
        self.stock = self.t
        self.show(CardDrawn(self.t, seat, True, stock_stirred=0, pile_stirred=self.pile))

    def discards(self, seat, face):
        piles, self.pile = {"stock_stirred": self.stock, "pile_stirred": self.pile}, self.t
        self.show(PileSeen(self.t, Reading(face), seat, brought=True, **piles))

    def lays(self, by, place, faces, sure=True):
        """`place` begins with the seat before which the row lies."""
        touched = (self.rows[place].touched if place in self.rows else {}) | {by: self.t}
        self.rows[place] = Row(tuple(faces.split()), (place.split()[0],), sure, touched)
        self.show(RowsSeen(self.t, tuple(row for row in self.rows.values() if row.faces), self.stock))

    @property
    def moves(self):
        return self.match.text().splitlines()[3:]

    @property
    def fouls(self):
        return [(alert.player, *alert.rules) for alert in self.match.now.alerts]


@pytest.fixture
def table():
    table = Players()
    table.wait(1)
    table.draws("Ann")
    return table


@pytest.fixture
def herd(table):
    """Ann has three lions, and Bo has drawn."""
    table.lays("Ann", "Ann", "lion lion lion")
    table.discards("Ann", "trap")
    table.draws("Bo")
    return table


def test_a_herd_laid_card_by_card_is_one_move_with_no_foul_half_way(table):
    for cards in range(1, 5):
        table.lays("Ann", "Ann", "lion " * cards)
        table.wait(8 * (cards == 2))
        assert table.fouls == []
    table.discards("Ann", "trap")
    assert table.moves == ["Ann draws", "Ann herds lion 4", "Ann discards trap"]


def test_two_cards_that_are_still_there_at_the_discard_are_a_short_herd(table):
    table.lays("Ann", "Ann", "lion lion")
    table.discards("Ann", "trap")
    assert table.fouls == [("Ann", "short-herd")]


def test_two_last_cards_wait_for_no_discard(table):
    table.lays("Ann", "Ann", "lion " * 7)
    table.lays("Ann", "Ann side", "gorilla gorilla")
    table.wait(7)
    assert (table.fouls, table.match.now.game.winner) == ([("Ann", "short-herd")], "Ann")


def test_a_capture_from_a_herd_breaks_it_and_its_remains_are_no_move(herd):
    herd.lays("Bo", "Bo", "hunter trap")
    herd.lays("Bo", "Ann", "lion lion")
    herd.lays("Bo", "Bo", "hunter trap lion")
    herd.discards("Bo", "gorilla")
    herd.draws("Cas")
    herd.discards("Cas", "warthog")
    assert herd.moves[4:6] == ["Bo captures lion from Ann", "Bo discards gorilla"]
    assert (len(herd.moves), herd.fouls, herd.match.now.game.holds("Ann")) == (8, [], 7)


def test_a_capture_that_leaves_the_herd_whole_is_from_the_hand(herd):
    herd.lays("Bo", "Bo", "lion trap hunter")
    assert herd.moves[-1] == "Bo captures lion"


def test_a_herd_that_is_shifted_covered_or_squared_up_is_no_move(herd):
    herd.rows.pop("Ann")
    herd.lays("Ann", "Cas side", "lion lion lion")
    herd.lays("Ann", "Cas side", "lion lion lion", sure=False)
    herd.lays("Ann", "Cas side", "lion")
    for player, following in (("Bo", "Cas"), ("Cas", "Ann")):
        herd.discards(player, "hunter")
        herd.draws(following)
    assert herd.match.now.game.herds == {("Ann", "lion"): 3} and herd.fouls == []


@pytest.mark.parametrize("tool", ["", "trap"])
@pytest.mark.parametrize("is_older", [True, False])
def test_a_lone_card_that_is_older_than_the_turn_is_no_part_of_its_plays(table, is_older, tool):
    table.lays("Bo", "Bo", "gorilla" * is_older)
    table.discards("Ann", "trap")
    table.draws("Bo")
    table.lays("Bo", "Bo", f"{tool} gorilla lion lion lion")
    table.lays("Bo", "Bo", f"{tool} gorilla lion lion lion")
    table.discards("Bo", "warthog")
    assert "Bo herds lion 3" in table.moves
    assert ("Bo captures gorilla" in table.moves) == (bool(tool) and not is_older)
    assert table.fouls == []


def test_an_addition_that_shows_only_after_the_discard_goes_before_it(herd):
    laid_at = herd.t
    herd.discards("Bo", "gorilla")
    herd.show(RowsSeen(herd.t, (Row(("lion",) * 4, ("Ann",), True, {"Ann": 2, "Bo": laid_at}),)))
    assert herd.moves[-2:] == ["Bo adds lion to Ann", "Bo discards gorilla"]


def test_a_card_that_goes_from_the_pile_is_a_take(herd):
    herd.discards("Bo", "gorilla")
    herd.show(PileSeen(herd.t, Reading("trap"), "Cas", came_empty=True, uncovered=True))
    assert herd.moves[-1] == "Cas takes gorilla"


@pytest.mark.parametrize(("stirred", "fouls"), [(True, []), (False, [("Bo", "no-draw")])])
def test_a_draw_is_guessed_only_if_something_moved_at_the_stock(table, stirred, fouls):
    table.discards("Ann", "trap")
    table.stock = table.t if stirred else table.stock
    table.wait(1)
    table.discards("Bo", "lion")
    assert (table.fouls, "Bo draws" in table.moves) == (fouls, stirred)


def test_a_missing_discard_is_charged_to_its_player(table):
    table.draws("Bo")
    table.discards("Bo", "lion")
    assert table.fouls == [("Ann", "no-discard")]


def test_a_persons_word_holds_until_the_cards_really_change(herd):
    herd.lays("Bo", "Ann", "lion " * 4)
    herd.match.undo()
    herd.lays("Bo", "Bo", "")
    assert herd.moves[-1] == "Bo draws"
    herd.lays("Bo", "Ann", "lion " * 5)
    assert herd.moves[-1] == "Bo adds lion 2 to Ann"


def test_a_herd_that_is_tapped_and_seen_counts_once(table):
    table.umpire.tap(Move("Ann", "herds", "lion", 3), table.t)
    table.lays("Ann", "Ann", "lion lion lion")
    assert table.moves == ["Ann draws", "Ann herds lion 3"]


def test_a_steal_is_told_by_the_visits_and_ticked_off(table):
    table.lays("Ann", "Ann", "mbogo")
    assert (table.umpire.follower.question.player, len(table.moves)) == ("Ann", 1)
    table.show(Visit(table.t, "Ann", "Bo"))
    assert (table.moves[-1], table.match.now.checklist.ticked) == ("Ann mbogo steal", {"Bo"})
    # Both discards for it go down as one packet.
    table.discards("Ann", "lion")
    table.lays("Ann", "Ann", "")
    table.discards("Ann", "mbogo")
    assert (table.match.now.game.turn, table.match.now.checklist, table.fouls) == ("Bo", None, [])


def test_a_reset_is_told_by_anothers_discard_and_nothing_is_judged_meanwhile(table):
    table.lays("Ann", "Ann", "mbogo")
    for player in ("Ann", "Bo", "Cas"):
        table.discards(player, "lion")
    for player in ("Ann", "Ann", "Bo", "Cas", "Cas"):
        table.draws(player)
    assert table.match.now.checklist.ticked == {"Ann", "Bo"}
    table.wait(4)
    table.discards("Ann", "trap")
    assert (table.moves[1:], table.fouls) == (["Ann mbogo reset", "Ann discards trap"], [])


def test_a_card_that_goes_over_the_edge_is_lost_and_one_laid_on_the_table_is_not(table):
    assert table.umpire.observe(cheat(table.t, "Bo", past_edge=-1.5)) == []
    assert [event["event"] for event in table.umpire.observe(cheat(table.t + 9, "Bo"))] == ["lost"]
    (alert,) = table.match.now.alerts
    assert guarding.answers_to(table.match, alert) == ["found", "innocent"]


def test_games_with_observations_dropped_or_misread_right_themselves():
    clean, spoilt = noisy(range(5), 0), noisy(range(20), 0.05)
    assert (clean["turns right"], clean["fouls false"]) == (clean["turns"], 0)
    assert spoilt["faults mended"] >= 0.94 * spoilt["faults"] > 50
    assert spoilt["fouls false"] <= 1


def test_true_fouls_of_every_kind_are_called_and_no_others():
    count = true_fouls(range(4000, 4010))
    assert (count["fouls found"] >= 0.9 * count["fouls"] > 20, count["fouls false"]) == (True, 0)
