"""A family's whole game of False Moths: the deal, a catch, reshuffles, and the last card."""

from itertools import chain

from models.lab.simulator import cheats, family
from models.lab.simulator.actors import Act
from models.lab.simulator.camera_and_table import DISCARD, DRAW
from models.lab.simulator.habits import Habit
from models.lab.simulator.moths.actors import MothsTroupe
from models.lab.simulator.table_state import Lying, Player
from models.lab.sprites import paint
from referee.deck import BACK
from referee.game import Move
from referee.verbs import Verb

AWAY_FOR = 4
"""Turns."""


class WholeGame:
    def __init__(self, troupe: MothsTroupe, seconds: float, catch_at: int = 12, fouls: float = 0) -> None:
        """In the turn `catch_at` someone is caught, untold. `fouls` is a share of the turns."""
        self._troupe, self._seconds, self._catch_at, self._fouls = troupe, seconds, catch_at, fouls
        self._under_way: list[Act] = []

    def play(self) -> Act:
        troupe, turn, back_at = self._troupe, 0, 0
        yield from self._deal()
        while troupe.game.turn and troupe.t < self._seconds:
            turn += 1
            if turn == self._catch_at:
                yield from self._alone(self._catch())
            if turn == back_at:
                self._come_back()
            elif turn > back_at and troupe.does(Habit.LEAVING, 0.03):
                back_at = turn + AWAY_FOR
                yield from self._alone(self._leave())
            player = troupe.players[str(troupe.game.turn)]
            if not troupe.stock and not troupe.choice(player) and len(troupe.moment.discard) > 1:
                yield from self._alone(troupe.perform(player, self._reshuffle(player)))
            yield from self._turn(player)
            tidying = family.between_turns(troupe)
            if next(tidying, False) is None:  # the next player waits for it
                self._under_way.append(tidying)
                yield from self._until_quiet()
        yield from self._alone(troupe.wait(3))
        if troupe.game.winner:
            yield from self._gather_up(troupe.players[troupe.game.winner])

    def _gather_up(self, player: Player) -> Act:
        troupe = self._troupe
        for other in (it for it in troupe.players.values() if it.cards and not it.away):
            yield from troupe.reach(player, other.fan, 0.7)
            player.holding, other.cards = [BACK], []
            yield from troupe.reach(player, DRAW + (0, 0, 1), 0.6)
            player.holding = []

    def _step(self) -> None:
        self._under_way = [act for act in self._under_way if next(act, False) is None]

    def _alone(self, act: Act) -> Act:
        """Once every hand is back."""
        return chain(self._until_quiet(), act)

    def _until_quiet(self) -> Act:
        while self._under_way:
            self._step()
            yield

    def _turn(self, player: Player) -> Act:
        troupe, rng, moves = self._troupe, self._troupe.rng, len(self._troupe.moves)
        self._under_way += [self._move(player), family.meanwhile(troupe, player)]
        while len(troupe.moves) == moves:
            self._step()
            yield
        following = troupe.players.get(str(troupe.game.turn))
        is_twin = following is not None and troupe.game.top in following.cards
        if is_twin and troupe.does(Habit.QUICK_TWINS, 0.7):
            troupe.pace[str(troupe.game.turn)] = 2.2
            return
        for _ in troupe.wait(
            rng.uniform(0, 0.5) if troupe.does(Habit.STARTING_EARLY, 0.5) else rng.uniform(1, 2)
        ):
            self._step()
            yield

    def _move(self, player: Player) -> Act:
        troupe, rng = self._troupe, self._troupe.rng
        hurries = troupe.pace[player.name] > 2
        others = [it for it in troupe.players.values() if it is not player and not it.away]
        card = troupe.choice(player)
        if rng.random() < self._fouls:
            player, card = self._foul(player, others) or (player, card)
        if card:
            act = troupe.play(player, card)
            if (
                player.name != troupe.game.guard
                and len(player.cards) > 3
                and troupe.does(Habit.KEPT_BACK, 0.1)
            ):
                act = chain(act, self._keep_back(player))
            act = act if hurries else chain(family.hesitate(troupe, player), act)
            yield from troupe.perform(player, act, 2 if hurries else rng.uniform(0.9, 1.3))
        elif not troupe.stock:
            troupe.push(Move(player.name, Verb.PASSES))
        elif troupe.does(Habit.DRAWING_FOR_OTHERS, 0.1):
            helper = paint.pick(rng, others)
            yield from troupe.perform(helper, troupe.draw(player, by=helper))
        else:
            yield from troupe.perform(player, troupe.draw(player), rng.uniform(0.9, 1.3))

    def _foul(self, player: Player, others: list[Player]) -> tuple[Player, str] | None:
        """A card that does not fit or comes before an owed draw, or a fitting one out of turn."""
        troupe = self._troupe
        fouler = paint.pick(troupe.rng, [player, paint.pick(troupe.rng, others)])
        fits = troupe.game.playable(fouler.name)
        cards = [
            it
            for it in fouler.cards
            if (it in fits) == (fouler is not player or troupe.game.owes(player.name))
        ]
        return (fouler, cards[0]) if cards and fouler.name not in troupe.busy else None

    def _keep_back(self, player: Player) -> Act:
        """A second card came along under the palm, and goes with the hand."""
        player.holding, player.tucking = [player.cards.pop()], True
        yield from self._troupe.reach(player, cheats.near(self._troupe, player, 26, -9, 0), 0.8)
        cheats.let_fall(self._troupe, player, "kept back")

    def _deal(self) -> Act:
        """A packet for each player, and then the starter."""
        troupe = self._troupe
        starter, dealer = troupe.moment.discard.pop(), next(iter(troupe.players.values()))
        hands = [(player, player.cards) for player in troupe.players.values()]
        for player, _ in hands:
            player.cards = []
        for player, cards in hands:
            yield from troupe.reach(dealer, DRAW + (0, 0, 0.5), 0.5)
            dealer.holding = [BACK]
            yield from troupe.reach(dealer, (player.fan * 3 + DRAW) / 4, 0.6)
            dealer.holding, player.cards = [], cards
        yield from troupe.fetch_from_stock(dealer)
        dealer.holding = [starter.card]
        yield from troupe.reach(dealer, DISCARD + (0, 0, 0.3), 0.5)
        dealer.holding = []
        troupe.moment.discard.append(starter)
        yield from troupe.reach(dealer, None, 0.6)
        yield from troupe.wait(2)

    def _catch(self) -> Act:
        troupe = self._troupe
        player = paint.pick(
            troupe.rng, [it for it in troupe.players.values() if it.name != troupe.game.guard and not it.away]
        )
        yield from troupe.reach(player, troupe.pile_at, 0.9)
        cards, troupe.moment.discard[:] = [it.card for it in troupe.moment.discard], []
        player.holding = cards[-1:]
        troupe.note("caught", player)
        troupe.push(Move(player.name, Verb.CAUGHT))
        yield from troupe.perform(player, troupe.stow(player, cards))
        yield from troupe.wait(1.5)

    def _reshuffle(self, player: Player) -> Act:
        troupe, pile = self._troupe, self._troupe.moment.discard
        yield from troupe.reach(player, troupe.pile_at + (0, 0, 1), 0.8)
        yield from troupe.wait(0.4)
        cards, pile[:] = (
            [it.card for it in pile[:-1]],
            [Lying(pile[-1].card, troupe.pile_at, pile[-1].angle + 0.2)],
        )
        player.holding = [BACK]
        yield from troupe.reach(player, player.at(6, 16, 3), 0.7)
        yield from troupe.wait(1.5)
        yield from troupe.reach(player, DRAW + (0, 0, 1), 0.7)
        player.holding, troupe.stock = [], troupe.rng.permutation(cards).tolist()
        troupe.moment.draw = len(troupe.stock)
        troupe.note("reshuffle", player)

    def _leave(self) -> Act:
        troupe = self._troupe
        player = paint.pick(troupe.rng, [it for it in troupe.players.values() if it.name != troupe.game.turn])
        player.away = True
        troupe.note("steps out", player)
        troupe.push(Move(player.name, Verb.STEPS_OUT))
        yield

    def _come_back(self) -> None:
        for player in (it for it in self._troupe.players.values() if it.away):
            player.away = False
            self._troupe.push(Move(player.name, Verb.COMES_BACK))
