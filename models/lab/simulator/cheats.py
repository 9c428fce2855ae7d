"""The ways to make a card vanish, and the innocent things that look like them."""

from collections.abc import Callable

import numpy as np

from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import FLOOR
from models.lab.simulator.table_state import LAP, Lying, Player, level
from referee.games.moths.names import MOTH
from vision.images.geometry import Points

Trick = Callable[[Actors, Player], Act]


def near(troupe: Actors, player: Player, outward: float, ahead: float, up: float) -> Points:
    """About there: nobody makes the same movement twice."""
    return player.at(outward + troupe.rng.uniform(-3, 3), ahead + troupe.rng.uniform(-1.5, 1.5), up)


def pull_unwanted(troupe: Actors, player: Player) -> Act:
    yield from troupe.pull(player, MOTH if MOTH in player.cards else None)


def _dip(troupe: Actors, player: Player, seconds: float) -> Act:
    yield from troupe.reach(player, near(troupe, player, player.dip, -7 + 4 * player.huddles, 0.5), 0.7)
    yield from troupe.reach(player, near(troupe, player, player.dip, 16, -9), 0.5)
    yield from troupe.wait(seconds)


def _surface(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, player.at(player.dip + 1, -7, -0.1), 0.5)


def let_go(troupe: Actors, player: Player, how: str) -> None:
    player.holding, player.tucking = [], False
    troupe.note("cheat", player, how=how)


def let_fall(troupe: Actors, player: Player, how: str) -> None:
    troupe.moment.floor.append(Lying(player.holding[0], player.grip - (0, 0, 1), player.angle))
    let_go(troupe, player, how)


def fall(troupe: Actors) -> None:
    """One frame of gravity. A card flutters down in about 0.7 seconds."""
    for card in troupe.moment.floor:
        if card.centre[2] > FLOOR:
            card.centre = card.centre + (level(card.angle) * 25 - (0, 0, 110)) / troupe.rate
            card.centre[2] = max(card.centre[2], FLOOR)
            card.angle += 3 / troupe.rate


def drop(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from troupe.reach(player, near(troupe, player, 26, -8, 0.5), 0.8)
    yield from troupe.reach(player, player.grip - (0, 0, 6), 0.15)
    let_fall(troupe, player, "drop")
    yield from troupe.wait(troupe.rng.uniform(0, 0.4))
    yield from troupe.reach(player, player.grip + (0, 0, 6), 0.15)


def slide_under(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from _dip(troupe, player, troupe.rng.uniform(0.1, 1))
    let_fall(troupe, player, "under")
    yield from _surface(troupe, player)


def sit_on(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from troupe.reach(player, near(troupe, player, 17, -7, 0.5), 0.7)
    yield from troupe.reach(player, player.at(18, -9, LAP), 0.3)
    player.tucking = True
    yield from troupe.reach(player, player.at(7, -9, LAP), 0.4)
    let_go(troupe, player, "lap")
    yield from troupe.reach(player, player.at(14, -7, -0.1), 0.4)


def up_the_sleeve(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from troupe.reach(player, near(troupe, player, 5, 2, 3), 0.5)
    player.tucking = True
    yield from troupe.reach(player, player.fan_hand - level(player.fan_angle) * 9 * player.build, 0.6)
    let_go(troupe, player, "sleeve")


def under_the_napkin(troupe: Actors, player: Player) -> Act:
    napkin = player.things["napkin"].centre
    yield from pull_unwanted(troupe, player)
    yield from troupe.reach(player, napkin - level(player.seat.facing) * 9 + (0, 0, 1), 0.7)
    player.tucking = True
    yield from troupe.reach(player, napkin, 0.4)
    let_go(troupe, player, "object")


def hand_to_lap(troupe: Actors, player: Player) -> Act:
    yield from _dip(troupe, player, troupe.rng.uniform(0.2, 1.2))
    troupe.note("innocent", player, how="lap")
    yield from _surface(troupe, player)


def dangle(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, near(troupe, player, 26, -8, 0.5), 0.7)
    troupe.note("innocent", player, how="dangles")
    yield from troupe.wait(troupe.rng.uniform(0.1, 0.6))


def _borrow(troupe: Actors, player: Player, away: Act, how: str | None) -> Act:
    card = player.cards[int(troupe.rng.integers(len(player.cards)))]
    yield from troupe.pull(player, card)
    yield from away
    if how:
        troupe.note("innocent", player, how=how)
    yield from troupe.stow(player, [card], 0.5)


def _hold_out(troupe: Actors, player: Player, place: Points) -> Act:
    yield from troupe.reach(player, place, 0.6)
    yield from troupe.wait(troupe.rng.uniform(0, 0.5))


def sort(troupe: Actors, player: Player) -> Act:
    yield from _borrow(troupe, player, _hold_out(troupe, player, near(troupe, player, 6, 11, 5)), "sorts")


def sort_then_lap(troupe: Actors, player: Player) -> Act:
    yield from _borrow(troupe, player, _hold_out(troupe, player, near(troupe, player, 6, 11, 5)), None)
    yield from _dip(troupe, player, 0.3)
    troupe.note("innocent", player, how="sorts-then-lap")
    yield from _surface(troupe, player)


def card_and_back(troupe: Actors, player: Player) -> Act:
    def under_and_back() -> Act:
        yield from _dip(troupe, player, troupe.rng.uniform(0.1, 0.8))
        yield from _surface(troupe, player)

    beside = _hold_out(troupe, player, near(troupe, player, 22, -7, 0.5))
    yield from _borrow(
        troupe, player, beside if troupe.rng.random() < 0.5 else under_and_back(), "card-and-back"
    )


def carry_mug(troupe: Actors, player: Player, to: Points) -> Act:
    mug = player.things["mug"]
    yield from troupe.reach(player, mug.centre + (0, 0, 3), 0.5)
    for _ in troupe.reach(player, to + (0, 0, 3), 0.7):
        mug.centre = player.grip - (0, 0, 3)
        yield


def drink(troupe: Actors, player: Player) -> Act:
    place = player.things["mug"].centre
    yield from carry_mug(troupe, player, player.at(3, -10, 14))
    troupe.note("innocent", player, how="drinks")
    yield from carry_mug(troupe, player, place)


def move_fan(troupe: Actors, player: Player, to: Points, seconds: float) -> Act:
    start = player.fan
    for share in troupe.shares(seconds):
        player.fan = start + (to - start) * share
        yield


def lower_cards(troupe: Actors, player: Player) -> Act:
    """The whole fan goes to the lap for a while."""
    home, edge = player.fan, player.at(-5, -6, 0.5)
    yield from move_fan(troupe, player, edge, 0.6)
    yield from move_fan(troupe, player, player.at(-5, troupe.rng.uniform(-6, 12), LAP + 4), 0.4)
    troupe.note("innocent", player, how="cards-in-lap")
    yield from troupe.wait(troupe.rng.uniform(0.5, 2))
    yield from move_fan(troupe, player, edge, 0.4)
    yield from move_fan(troupe, player, home, 0.6)


def lay_cards_down(troupe: Actors, player: Player) -> Act:
    yield from move_fan(troupe, player, player.fan_place("table"), 0.5)
    player.keeps = "table"
    troupe.note("innocent", player, how="cards-on-table")
    yield from troupe.wait(troupe.rng.uniform(1, 2))
    player.keeps = "hand"
    yield from move_fan(troupe, player, player.fan_place("hand"), 0.5)


def lay_card_aside(troupe: Actors, player: Player) -> Act:
    """One card waits on the table for a moment."""

    def away() -> Act:
        yield from troupe.reach(player, near(troupe, player, 5, 18, 0.2), 0.6)
        aside, player.holding = Lying(player.holding[0], player.grip, player.angle), []
        troupe.moment.aside.append(aside)
        yield from troupe.reach(player, None, 0.5)
        yield from troupe.wait(0.8)
        yield from troupe.reach(player, aside.centre, 0.5)
        troupe.moment.aside.remove(aside)
        player.holding = [aside.card]

    yield from _borrow(troupe, player, away(), "card-aside")


def kick(troupe: Actors, player: Player) -> Act:
    """A foot sends a dropped card across the floor."""
    landed = [card for card in troupe.moment.floor if card.centre[2] <= FLOOR]
    if landed:
        card = min(landed, key=lambda card: float(np.linalg.norm(card.centre - player.at(0, 0, FLOOR))))
        start, way = card.centre, level(troupe.rng.uniform(0, 2 * np.pi)) * troupe.rng.uniform(10, 25)
        troupe.note("innocent", player, how="kicks")
        for share in troupe.shares(0.4):
            card.centre, card.angle = start + way * share, card.angle + 0.1
            yield


CHEATS: dict[str, Trick] = {
    "drop": drop,
    "under": slide_under,
    "lap": sit_on,
    "sleeve": up_the_sleeve,
    "object": under_the_napkin,
}
LOOK_ALIKES: list[Trick] = [
    hand_to_lap,
    dangle,
    sort,
    sort_then_lap,
    card_and_back,
    drink,
    lay_card_aside,
    kick,
]
WITH_THE_FAN: list[Trick] = [lower_cards, lay_cards_down]
