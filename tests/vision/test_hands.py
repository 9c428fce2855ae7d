"""What the hands did, from sightings alone. A card is 80 pixels long."""

from dataclasses import replace

import numpy as np
import pytest

from models import SPOTTER
from models.lab.room.games import SeatedGame
from models.lab.room.space import oblong
from models.lab.sprites.canvas import rectangle
from referee.cheats.scoring import HUNCH_FROM, PATH_ALONE, weigh
from referee.observations import CardGone, CardLanded, CheatChance, HandDown
from vision.hands.people import People
from vision.hands.seat_signs import SIGNS
from vision.images.geometry import box_around, box_corners, card_length
from vision.networks.cheat_spotter import CheatSpotter
from vision.networks.detector import Card, Fan, Hand, Sight
from vision.table.floor import Floor, Spotted
from vision.table.layout import Layout, Ruler
from vision.table.viewpoint import Viewpoint

SEATS = {"North": (640, 115), "East": (1045, 360), "South": (640, 605), "West": (235, 360)}
LAYOUT = Layout(
    (1280, 720),
    box_corners((235, 115, 1045, 605)),
    np.array([700.0, 360]),
    np.array([575.0, 360]),
    {name: np.array(place, float) for name, place in SEATS.items()},
)
RULER = Ruler(LAYOUT, 80)
EAST, LAP, AHEAD = (960, 360), (1130, 300), (-50, 0)
LEADS = {"North": (0, -1), "East": (1, 0), "South": (0, 1), "West": (-1, 0)}


def card_at(place, held=0):
    quad = rectangle(np.array(place, float), 57, 80, 0).astype(np.float32)
    return Card(box_around(quad), quad, 0.9, 1, held)


def hand_at(x, y, seat="East", **states):
    leads = np.array(LEADS[seat], float)
    return Hand((x - 40, y - 40, x + 40, y + 40), 0.9, np.array([-0.45 * leads, leads, leads]), **states)


def glide(start, end, card, lying=(), seat="East"):
    """Eight looks at one hand. `card` is where its card is from the hand's middle, or None."""
    for x, y in np.linspace(start, end, 8):
        held = [card_at(np.add((x, y), card), held=1)] if card else []
        yield Sight([*map(card_at, lying), *held], [hand_at(x, y, seat, with_card=float(bool(card)))])


def watch(*legs):
    people, seen = People(RULER), []
    for look, sight in enumerate(sight for leg in legs for sight in leg):
        seen += [it for it in people.update(look / 10, sight) if not isinstance(it, HandDown)]
    return seen, people.pile_visits


def test_a_card_read_late_goes_to_who_laid_it_and_not_to_the_next_hand():
    _, reaches = watch(
        glide(EAST, (750, 360), AHEAD),
        glide((750, 360), EAST, None),
        glide((640, 130), (690, 280), (0, 50), seat="North"),
    )
    assert [reach.seat for reach in reaches.claim_discard(since=1.0)] == ["East"]
    assert [reach.seat for reach in reaches.claim_discard(since=2.4)] == ["North"]


def test_a_hand_that_passes_over_the_discard_pile_to_draw():
    seen, _ = watch(glide(EAST, (625, 360), None), glide((625, 360), EAST, AHEAD))
    assert [(type(it).__name__, it.seat) for it in seen] == [("CardDrawn", "East")]


@pytest.mark.parametrize(
    ("out", "back", "away", "suspects"),
    [(AHEAD, None, 0, ["East"]), (AHEAD, None, 120, ["East"]), (AHEAD, AHEAD, 20, []), (None, None, 20, [])],
)
def test_only_a_card_that_stays_past_the_edge_is_suspect(out, back, away, suspects):
    own, home, rest = [(930, 440)], (985, 430), (990, 280)
    seen, _ = watch(
        glide(home, home, None, own),
        glide(home, LAP, out, own),
        [Sight([card_at(own[0])], [])] * away,
        glide(LAP, rest, back, own),
        glide(rest, rest, back, own),
    )
    assert [it.seat for it in seen if isinstance(it, CardGone) and weigh(it, None, 0).score > 0.6] == suspects


def with_a_fan(*legs):
    """East holds a fan in the other hand."""
    for sight in (sight for leg in legs for sight in leg):
        holder = hand_at(1000, 480, with_fan=1)
        yield Sight(sight.cards, [*sight.hands, holder], [Fan((930, 420, 990, 480), 0.9)])


@pytest.mark.parametrize(("start", "hunches"), [((1000, 410), 1), ((990, 260), 0)])
def test_an_empty_hand_beyond_the_edge_is_a_hunch_only_if_it_came_from_the_fan(start, hunches):
    rest = (990, 260)
    legs = [
        glide(a, b, None) for a, b in ((rest, start), (start, start), (start, LAP), (LAP, rest), (rest, rest))
    ]
    seen, _ = watch(with_a_fan(*legs))
    assert [HUNCH_FROM <= weigh(it, None, 0).score <= PATH_ALONE for it in seen] == [True] * hunches


@pytest.mark.parametrize(("place", "on_lap"), [((1110, 380), True), ((1110, 600), False)])
def test_a_new_card_beyond_the_edge_is_on_the_lap_or_the_floor_by_its_place(place, on_lap):
    seen, _ = watch([Sight()] * 10, [Sight([card_at(place)])] * 10)
    assert [(type(it), it.seats[0], it.on_lap) for it in seen] == [(CardLanded, "East", on_lap)]


@pytest.mark.parametrize(
    ("by_a_hand", "tint", "new"),
    [(True, (200, 90, 30), 1), (True, (15, 15, 100), 0), (False, (200, 90, 30), 0)],
)
def test_a_card_laid_on_another_in_the_lap_is_new_but_a_shadow_or_a_lamp_is_not(by_a_hand, tint, new):
    old, now = (replace(card_at((1110, 380)), tint=np.array(it)) for it in ((30, 30, 200), tint))
    visit = Sight([], [hand_at(1130, 380)] * by_a_hand)
    seen, _ = watch([Sight([old])] * 10, [visit] * 5, [Sight([now])] * 10)
    assert sum(isinstance(it, CardLanded) for it in seen) == new


def to_the_fan():
    rest, fan = (990, 260), (1000, 410)
    return [*glide(rest, fan, None), *glide(fan, fan, None)]


def test_a_hand_that_stays_out_of_sight_with_a_card_is_not_waited_for():
    seen, _ = watch(with_a_fan(to_the_fan(), glide((1000, 410), LAP, AHEAD), [Sight()] * 35))
    (suspicion,) = (weigh(it, None, 0) for it in seen)
    assert suspicion.score > 0.65 and "did not see it come back" in suspicion.why


@pytest.mark.parametrize(("then", "gone"), [((900, 220), 0), ((960, 340), 1)])
def test_a_card_is_not_missed_while_the_hand_may_still_cover_it(then, gone):
    aside = (900, 220)
    legs = glide((1000, 410), aside, AHEAD), glide(aside, then, None), glide(then, then, None)
    assert len(watch(with_a_fan(to_the_fan(), *legs))[0]) == gone


@pytest.mark.parametrize(
    ("lying", "laid"),
    [
        pytest.param([(800, 190)], True, id="on the table"),
        pytest.param([], False, id="nowhere"),
        pytest.param([(910, 120)], False, id="on the floor below the edge"),
    ],
)
def test_a_card_that_turns_up_a_toss_away_was_laid_aside(lying, laid):
    aside, rest = (960, 220), (960, 340)
    legs = glide((1000, 410), aside, AHEAD), glide(aside, rest, None, lying), glide(rest, rest, None, lying)
    assert [it.left_lying for it in watch(with_a_fan(to_the_fan(), *legs))[0]] == [laid]


def test_a_hand_that_its_fan_hides_does_not_turn_up_elsewhere():
    people = People(RULER)
    for look, sight in enumerate(with_a_fan([Sight()] * 5)):
        people.update(look / 10, sight)
    (holder,) = people.tracks
    for look in range(5, 20):
        people.update(look / 10, Sight([], [hand_at(1000, 200), hand_at(900, 330)], sight.fans))
    assert holder.holds_fan == 1 and tuple(holder.centre) == (1000, 480)


def test_hands_that_cross_keep_their_owners():
    people = People(RULER)
    for look, x in enumerate(np.linspace(0, 1, 16)):
        hands = [hand_at(1000 - 500 * x, 350), hand_at(280 + 500 * x, 370, "West")]
        hidden = abs(hands[0].box[0] - hands[1].box[0]) < 50
        people.update(look / 10, Sight([], hands[: 2 - hidden]))
    assert {track.seat: round(track.centre[0]) for track in people.tracks} == {"East": 500, "West": 780}


@pytest.mark.parametrize("seat", SEATS)
def test_a_hand_first_seen_mid_table_belongs_to_its_arm(seat):
    people = People(RULER)
    people.update(0, Sight([], [hand_at(640, 330, seat)]))
    assert [track.seat for track in people.tracks] == [seat]


def test_a_seat_has_two_hands_at_most():
    people = People(RULER)
    people.update(0, Sight([], [hand_at(1000, y) for y in (260, 360, 460)]))
    assert [track.seat for track in people.tracks].count("East") == 2


@pytest.mark.parametrize("seed", range(3))
def test_the_viewpoint_is_near_the_simulators_camera(seed):
    game = SeatedGame(seed)
    camera, pile = game.filming.camera, game.filming.room.discard
    card = np.c_[oblong(0.063, 0.088) @ [[0.7, 0.7], [-0.7, 0.7]], np.zeros(4)] + pile
    length = card_length(camera.project(card).astype(np.float32))
    viewpoint = Viewpoint(game.layout, length)
    for person in game.filming.room.people:
        edge = person.seat[:3, 3]
        under = viewpoint.under(camera.project(edge + (0, 0, 0.1)), 0.1)
        assert np.linalg.norm(under - camera.project(edge)) < 0.4 * length


def test_each_card_on_the_floor_is_new_once_even_when_kicked_or_stood_on():
    old, first, kicked, second = (100, 100), (300, 100), (420, 160), (350, 300)
    scenes = [[old], [old, first], [old], [old, first], [old, kicked], [old, kicked, second]]
    floor, new = Floor(), []
    for look in range(60):
        new += floor.update(look / 10, [Spotted(np.array(place), 40) for place in scenes[look // 10]])
    assert [tuple(card.place) for card in new] == [first, second]


@pytest.mark.parametrize(("start", "or_seats"), [((1020, 360), ("East",)), ((890, 360), ())])
def test_a_hand_that_turns_up_at_the_pile_may_be_one_that_went_behind_a_head(start, or_seats):
    hidden = [Sight([], [])] * 5
    _, reaches = watch(
        glide(start, (890, 360), AHEAD),
        hidden,
        glide((690, 440), (690, 430), (0, -50), seat="South"),
    )
    (reach,) = reaches.claim_discard(2)
    assert (reach.seat, reach.or_seats) == ("South", or_seats)


def test_an_arm_that_swings_round_to_the_draw_pile_has_drawn():
    seen, _ = watch(
        glide((640, 590), (480, 300), None, seat="South"),
        glide((480, 300), (575, 400), None, seat="South"),
        glide((575, 400), (575, 400), None, seat="South"),
        glide((575, 400), (640, 600), (0, -50), seat="South"),
    )
    assert [(type(it).__name__, it.seat) for it in seen] == [("CardDrawn", "South")]


class SureOfEast(CheatSpotter):
    """From the twentieth look on."""

    def step(self, signs, memory):
        return np.array([0, memory[0, 0] >= 20, 0, 0], np.float32), memory + 1


@pytest.mark.parametrize(
    ("way", "shown"),
    [
        pytest.param([(EAST, LAP, AHEAD), (LAP, EAST, None)], True, id="carried off"),
        pytest.param([(EAST, (750, 360), AHEAD), ((750, 360), EAST, None)], False, id="played"),
        pytest.param([(EAST, EAST, AHEAD), (EAST, EAST, None)], False, id="a resting hand passed for it"),
        pytest.param([(EAST, LAP, None), (LAP, EAST, None)], False, id="never there"),
    ],
)
def test_a_card_bears_witness_only_if_it_moved_and_reached_no_pile(way, shown):
    people = People(RULER, spotter=SureOfEast(SPOTTER))
    sights = [sight for leg in [*way, *[(EAST, EAST, None)] * 2] for sight in glide(*leg)]
    seen = [it for look, sight in enumerate(sights) for it in people.update(look / 10, sight)]
    assert [(it.seat, it.in_hand) for it in seen if isinstance(it, CheatChance) and it.chance] == [
        ("East", shown)
    ]


def test_one_movement_has_the_same_signs_at_any_seat():
    def signs(seat, start, end, card):
        people = People(RULER)
        for look, sight in enumerate(glide(start, end, card, seat=seat)):
            people.update(look / 10, sight)
            rows = people.signs.update(look / 10, sight, people.tracks)
        row = dict(zip(SIGNS, rows[list(SEATS).index(seat)], strict=True))
        return [row[f"free_{name}"] for name in ("side", "ahead", "speed_side", "speed_ahead", "carries")]

    east = signs("East", EAST, (1000, 250), AHEAD)
    assert np.allclose(east, signs("West", (320, 360), (280, 470), (50, 0)), atol=0.02)
    assert min(np.abs(east)) > 0.05


@pytest.mark.parametrize(
    "box", [(1090, 400, 1150, 450), (1230, 400, 1280, 450)], ids=["inside", "at the border"]
)
def test_a_piece_of_a_chair_keeps_no_true_hand_from_its_player(box):
    chair, holder = replace(hand_at(0, 0), box=box, score=0.53), hand_at(1000, 480, with_fan=1)
    people, free = People(RULER), hand_at(900, 200)
    for look in range(20):
        people.update(look / 10, Sight([], [holder, *[free] * (look >= 10), chair]))
    assert {(it.seat, it.box) for it in people.tracks} == {("East", holder.box), ("East", free.box)}


@pytest.mark.parametrize(("x", "stays"), [(950, True), (1090, False)], ids=["on the table", "off it"])
def test_what_once_passed_for_a_hand_off_the_table_fades_if_it_stays_faint(x, stays):
    people, in_sight = People(RULER), []
    for look in range(50):
        people.update(look / 10, Sight([], [replace(hand_at(x, 400), score=0.3 if look else 0.6)]))
        in_sight.append(any(it.in_sight for it in people.tracks))
    assert (in_sight[25], in_sight[35], in_sight[49]) == (True, stays, stays)


def test_a_faint_scrap_at_the_border_begins_no_hand():
    people = People(RULER)
    people.update(0, Sight([], [replace(hand_at(1240, 400), score=0.53)]))
    assert people.tracks == []
