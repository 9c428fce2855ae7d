"""The acts of a family's habits, for any game: how they sit, and what they do beside their moves."""

from functools import partial

import numpy as np

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import DISCARD, DRAW, FLOOR, Seat
from models.lab.simulator.cheats import Trick, near
from models.lab.simulator.habits import Habit, Habits
from models.lab.simulator.table_state import LAP, Lying, Player, Thing
from models.lab.sprites import paint
from vision.images.geometry import Points

RESTS = {Habit.BOTH_HANDS: (1, 4, 5), Habit.HAND_AT_CHIN: (3, -14, 26), Habit.HAND_IN_LAP: (12, -12, -9)}
"""Where the free hand waits: outward, ahead and up."""


def sit_down(troupe: Actors) -> None:
    """Gives each player a way of sitting."""
    rng, rests = troupe.rng, [it for habit, it in RESTS.items() if habit in troupe.habits]
    for player in troupe.players.values():
        if rests and rng.random() < 0.7:
            outward, ahead, player.rests_up = paint.pick(rng, rests)
            player.rests_at = outward, ahead
        if troupe.does(Habit.FAN_AT_CHEST, 0.4):
            player.fan = player.at(-4, -3, 12)
        elif troupe.does(Habit.FAN_FACE_DOWN, 0.3):
            player.keeps, player.face_down, player.fan = "table", True, player.fan_place("table")
        elif troupe.does(Habit.CARD_HOLDER, 0.4):
            player.things["holder"] = Thing("holder", player.fan * (1, 1, 0))
        player.hand = player.rest


def take_up(troupe: Actors, habits: Habits) -> None:
    """Also gives the players the things that the habits need."""
    troupe.habits, (first, second, *_) = habits, troupe.players.values()
    sit_down(troupe)
    for player in troupe.players.values():
        if Habit.DRINKING in habits:
            player.things["mug"] = Thing("mug", player.at(27, 15))
        if habits & {Habit.NAPKINS, Habit.UNDER_THINGS}:
            player.things["napkin"] = Thing("napkin", player.at(-24, 10))
        if troupe.does(Habit.PHONE, 0.5):
            player.things["phone"] = Thing("phone", player.at(24, 5))
        if Habit.UNDER_THINGS in habits or troupe.does(Habit.SNACKS, 0.6):
            player.things["bowl"] = Thing("bowl", player.at(20, 24))
        if player.name == troupe.game.guard and Habit.TABLET in habits:
            player.things["tablet"] = Thing("tablet", player.at(-26, 22))
        if player is first and Habit.PET in habits:
            player.things["cat"] = Thing("cat", player.at(45, -15, FLOOR))
    if Habit.ONLOOKER in habits:
        place = _between(first, second)
        troupe.moment.onlooker = Player("", Seat(place, np.arctan2(-place[0], place[1])), away=True, stands=1)


def _between(one: Player, other: Player) -> tuple[float, float]:
    """Beyond the table's edge."""
    places = np.array([one.seat.place, other.seat.place])
    way = places.sum(axis=0) + 1e-3 * places[0, ::-1] * (1, -1)  # two players face each other
    x, y = way / np.linalg.norm(way) * 1.25 * np.linalg.norm(places, axis=1).max()
    return x, y


def hesitate(troupe: Actors, player: Player) -> Act:
    """Before a turn: a card is held out toward the pile, and taken back."""
    if player.cards and troupe.does(Habit.CHANGING_HANDS, 0.1):
        yield from _change_hands(troupe, player)
    if player.cards and troupe.does(Habit.SECOND_THOUGHTS, 0.2):
        card = paint.pick(troupe.rng, player.cards)
        yield from troupe.pull(player, card)
        way = (player.fan - troupe.pile_at) * (1, 1, 0) * troupe.rng.uniform(0.15, 0.5)
        yield from troupe.reach(player, troupe.pile_at + way + (0, 0, 6), 0.7)
        troupe.note("innocent", player, how="second thoughts")
        yield from troupe.wait(troupe.rng.uniform(0.1, 0.9))
        yield from troupe.stow(player, [card], 0.6)


def between_turns(troupe: Actors) -> Act:
    """What takes a hand to the piles, and is no move."""
    for habit, chance, trick in ((Habit.TIDYING, 0.15, _tidy), (Habit.MOVING_THE_PILE, 0.04, _move_pile)):
        if len(troupe.moment.discard) > 1 and troupe.does(habit, chance):
            player = paint.pick(troupe.rng, [it for it in troupe.players.values() if not it.away])
            yield from troupe.perform(player, trick(troupe, player))
    if troupe.moment.onlooker and troupe.does(Habit.ONLOOKER, 0.08):
        yield from _reach_in(troupe, troupe.moment.onlooker)


def _reach_in(troupe: Actors, onlooker: Player) -> Act:
    onlooker.away, troupe.pace[onlooker.name] = False, 1
    yield from troupe.reach(onlooker, onlooker.at(*troupe.rng.uniform((-15, 25, 2), (15, 45, 10))), 0.9)
    yield from troupe.wait(troupe.rng.uniform(0.3, 1.5))
    yield from troupe.reach(onlooker, None, 0.7)
    onlooker.away = True


def meanwhile(troupe: Actors, in_turn: Player) -> Act:
    """One of the others does something of their own."""
    idle = [
        it
        for it in troupe.players.values()
        if it is not in_turn and it.name not in troupe.busy and not it.away
    ]
    if not troupe.habits or not idle or troupe.rng.random() < 0.4:
        return
    player = paint.pick(troupe.rng, idle)
    may_cheat = troupe.game.guarded and player.name != troupe.game.guard and len(player.cards) > 2
    tricks = [
        trick
        for habit, (needs, trick) in (PASTIMES | (CHEATS if may_cheat else {})).items()
        if habit in troupe.habits and (needs in player.things if needs else player.cards)
    ]
    if tricks:
        yield from troupe.perform(
            player, paint.pick(troupe.rng, tricks)(troupe, player), troupe.rng.uniform(1, 1.4)
        )


def _change_hands(troupe: Actors, player: Player) -> Act:
    """The hand that held the fan is the one that plays from now on."""
    yield from troupe.visit_cards(player, 0.5)
    player.left_handed = not player.left_handed
    yield from cheats.move_fan(troupe, player, player.fan_place(player.keeps), 0.4)


def _push_pile(troupe: Actors, player: Player, to: Points, squares: bool) -> Act:
    pile = troupe.moment.discard
    yield from troupe.reach(player, troupe.pile_at + (player.rest - troupe.pile_at) * (0.1, 0.1, 0), 0.7)
    starts = [(it.centre, it.angle) for it in pile]
    for share in troupe.shares(0.7):
        for card, (centre, angle) in zip(pile, starts, strict=False):
            end = to if squares else centre + to - troupe.pile_at
            card.centre = centre + (end - centre) * share * 0.95
            card.angle = angle + squares * share * ((starts[0][1] - angle + np.pi / 2) % np.pi - np.pi / 2)
        yield
    troupe.pile_at = to


def _tidy(troupe: Actors, player: Player) -> Act:
    yield from _push_pile(troupe, player, troupe.pile_at, squares=True)
    troupe.note("innocent", player, how="tidies")


def _move_pile(troupe: Actors, player: Player) -> Act:
    yield from _push_pile(troupe, player, DISCARD + troupe.rng.uniform((0, -5, 0), (5, 5, 0)), squares=False)
    troupe.note("innocent", player, how="moves the pile")


def _carry(troupe: Actors, player: Player, thing: str, to: tuple[float, float, float]) -> Act:
    it, home = player.things[thing], player.things[thing].centre
    yield from troupe.reach(player, home + (0, 0, 1), 0.6)
    for place in (near(troupe, player, *to), home):
        for _ in troupe.reach(player, place, 0.7):
            it.centre = player.grip
            yield
        yield from troupe.wait(0 if place is home else troupe.rng.uniform(0.4, 1.5))
    it.centre = home
    troupe.note("innocent", player, how=thing)


def _touch(troupe: Actors, player: Player, thing: str, then: tuple[float, float, float]) -> Act:
    yield from troupe.reach(player, player.things[thing].centre + (0, 0, 4), 0.7)
    yield from troupe.wait(0.3)
    yield from troupe.reach(player, near(troupe, player, *then), 0.6)
    troupe.note("innocent", player, how=thing)


def _point(troupe: Actors, player: Player) -> Act:
    target = paint.pick(troupe.rng, [troupe.pile_at, DRAW, *(it.fan for it in troupe.players.values())])
    yield from troupe.reach(player, (player.fan + 2 * target) / 3 * (1, 1, 0) + (0, 0, 10), 0.6)
    troupe.note("innocent", player, how="points")
    yield from troupe.wait(troupe.rng.uniform(0.3, 1))


def _stand_up(troupe: Actors, player: Player) -> Act:
    rise = troupe.shares(0.8)
    troupe.note("innocent", player, how="stands")
    for player.stands in (*rise, *[1] * 2 * troupe.rate, *(1 - rise)):
        yield


def _pet(troupe: Actors, player: Player) -> Act:
    """The cat jumps up, crosses a corner of the table, and jumps down."""
    cat = player.things["cat"]
    way = [
        player.at(42, 5),
        player.at(*troupe.rng.uniform((10, 25), (30, 40))),
        player.at(45, 15),
        cat.centre,
    ]
    troupe.note("innocent", player, how="cat")
    for start, end, seconds in zip([cat.centre, *way], way, (0.4, 1.5, 1.5, 0.4), strict=False):
        for share in troupe.shares(seconds):
            cat.centre = start + (end - start) * share
            yield


def _flick(troupe: Actors, player: Player) -> Act:
    yield from cheats.pull_unwanted(troupe, player)
    yield from troupe.reach(player, near(troupe, player, 14, 2, 3), 0.4)
    troupe.moment.floor.append(
        Lying(player.holding[0], player.at(24, -8, 0), player.seat.facing + 2 * player.side)
    )
    cheats.let_go(troupe, player, "flick")


def _hide(troupe: Actors, player: Player, places: dict[str, tuple[float, float, float]]) -> Act:
    how = paint.pick(troupe.rng, list(places))
    yield from cheats.pull_unwanted(troupe, player)
    if places[how][2] < 0:
        yield from troupe.reach(player, near(troupe, player, 20, -8, 2), 0.5)
    player.tucking = True
    yield from troupe.reach(player, player.at(*places[how]), 0.7)
    cheats.let_go(troupe, player, how)
    yield from troupe.reach(player, near(troupe, player, 20, -8, 3), 0.4)


UNDER = {"napkin": (-24.0, 10.0, 0.0), "elbow": (-20.0, -2.0, 0.0), "bowl": (20.0, 24.0, 0.0)}
PASTIMES: dict[Habit, tuple[str, Trick]] = {
    Habit.SNACKS: ("bowl", partial(_touch, thing="bowl", then=(2, -14, 28))),
    Habit.TABLET: ("tablet", partial(_touch, thing="tablet", then=(-20, 20, 3))),
    Habit.PHONE: ("phone", partial(_carry, thing="phone", to=(8, -12, LAP + 5))),
    Habit.NAPKINS: ("napkin", partial(_carry, thing="napkin", to=(0, -14, 26))),
    Habit.DRINKING: ("mug", cheats.drink),
    Habit.POINTING: ("", _point),
    Habit.STANDING_UP: ("", _stand_up),
    Habit.PET: ("cat", _pet),
    Habit.LOOSE_CARDS: ("", cheats.lay_card_aside),
}
"""Each with the thing that it takes."""


def _under_the_stock(troupe: Actors, player: Player) -> Act:
    yield from cheats.pull_unwanted(troupe, player)
    player.tucking = True
    yield from troupe.reach(player, DRAW, 0.9)
    cheats.let_go(troupe, player, "draw pile")


CHEATS: dict[Habit, tuple[str, Trick]] = {
    Habit.FLICK: ("", _flick),
    Habit.UNDER_THE_STOCK: ("", _under_the_stock),
    Habit.UNDER_THINGS: ("napkin", partial(_hide, places=UNDER)),
    Habit.IN_CLOTHES: (
        "",
        partial(_hide, places={"pocket": (20, -28, -14), "collar": (0, -22, 24), "sock": (18, -2, -45)}),
    ),
}
