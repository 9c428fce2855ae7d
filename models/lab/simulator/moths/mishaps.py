"""What happens to a table in the course of an evening. None of it is a cheat, or a move that nobody made."""

from copy import deepcopy
from itertools import chain, zip_longest

from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import DISCARD, DRAW
from models.lab.simulator.cheats import Trick, carry_mug
from models.lab.simulator.moths.actors import MothsTroupe
from models.lab.simulator.table_state import Player
from referee.deck import BACK
from referee.game import Move


def switch_lamp(troupe: Actors, player: Player) -> Act:
    troupe.moment.light = 0.55 if troupe.moment.light == 1 else 1
    yield


def bump_camera(troupe: Actors, player: Player) -> Act:
    start, knock = troupe.moment.bump, troupe.rng.uniform(-1, 1, 3) * (45, 30, 2)
    for share in troupe.shares(0.25):
        troupe.moment.bump = start + knock * share
        yield


def mug_on_pile(troupe: Actors, player: Player) -> Act:
    place = player.things["mug"].centre
    yield from carry_mug(troupe, player, DISCARD)
    yield from troupe.reach(player, None, 0.6)
    yield from troupe.wait(2.5)
    yield from carry_mug(troupe, player, place)


def hand_on_pile(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, DISCARD + (DISCARD - player.rest) * (0.12, 0.12, 0) + (0, 0, 1), 0.8)
    yield from troupe.wait(3)


def square_pile(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, DISCARD + (0, 0, 1), 0.8)
    for _ in troupe.shares(0.5):
        for card in troupe.moment.discard:
            card.centre, card.angle = (card.centre + DISCARD) / 2, card.angle / 2
        yield


def reshuffle(troupe: Actors, player: Player) -> Act:
    """The cards under the top one go to the draw pile."""
    yield from troupe.reach(player, DISCARD + (0, 0, 1), 0.8)
    yield from troupe.wait(0.3)
    pile = troupe.moment.discard
    pile[:-1] = []
    pile[-1].centre, player.holding = DISCARD + (0.8, 0.5, 0), [BACK]
    yield from troupe.reach(player, player.at(8, 16, 3), 0.7)
    yield from troupe.wait(1)
    yield from troupe.reach(player, DRAW + (0, 0, 1), 0.7)
    player.holding = []


def two_quick_plays(troupe: MothsTroupe) -> Act:
    """The next player lays their card 0.8 seconds after this one, if both can. Every hand has to be free."""
    first, then = troupe.players[str(troupe.game.turn)], deepcopy(troupe.game)
    if not (card := troupe.choice(first)):
        return
    then.push(Move(first.name, "plays", card))
    second = troupe.players[str(then.turn)]
    cards = [it for it in troupe.honest_cards(second) if it in then.playable(second.name)]
    if cards and not then.owes(second.name) and "lap" not in (first.keeps, second.keeps):
        troupe.note("mishap", second, how="two_quick_plays")
        later = troupe.perform(second, chain(troupe.wait(0.8), troupe.play(second, cards[0])))
        for _ in zip_longest(troupe.perform(first, troupe.play(first, card)), later):
            yield


MISHAPS: list[Trick] = [switch_lamp, bump_camera, mug_on_pile, hand_on_pile, square_pile, reshuffle]
