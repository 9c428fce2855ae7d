"""Plays whole games of MBOGO with real hands of cards, and no pictures: what drawn players then act out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from numpy.random import Generator

from referee.game import Move, Setup
from referee.games.mbogo.rules import HERD, HUNTER, MBOGO, RESET, SAFE, STEAL, TOOLS, TRAP, Mbogo

FOULS = ("short-herd", "second-draw", "safe-herd", "second-play", "no-discard", "no-draw", "trapped-twice")


@dataclass(frozen=True)
class Deed:
    move: Move
    fouls: list[tuple[str, str]]
    """Each with its player."""
    hands: dict[str, list[str]]
    """Afterwards."""
    reshuffled: bool = False
    """The discards became the stock for it."""
    given_up: dict[str, list[str]] = field(default_factory=dict)
    """In a reset."""


class Dealer:
    def __init__(self, rng: Generator, setup: Setup, use: str = STEAL, fouls: tuple[str, ...] = ()) -> None:
        """The second player gets the MBOGO card for this `use`. Each of `fouls` is made once at most."""
        self.game, self._rng, self._use, self._fouls = Mbogo(setup), rng, use, list(fouls)
        self._stock = [
            card for card, count in self.game.counts.items() if card != MBOGO for _ in range(count)
        ]
        rng.shuffle(self._stock)
        self.hands = {name: [MBOGO] * (seat == 1) for seat, name in enumerate(setup.players)}
        for cards in self.hands.values():
            cards += [self._stock.pop() for _ in range(self.game.deal - len(cards))]
        self._pile: list[str] = []
        self._turns, self._used, self._reshuffled = 0, False, False

    def deeds(self, most_turns: int = 60) -> Iterator[Deed]:
        while self.game.turn and self._turns < most_turns:
            self._turns += 1
            player = self.game.turn if not self.game.now.begun else self.game.after(self.game.turn)
            for deed in self._turn(player):
                yield deed
                if not self.game.turn:
                    return

    def _errs(self, foul: str) -> bool:
        if (
            erring := foul in self._fouls
            and self._turns > 2
            and not self.game.now.stole
            and self._rng.random() < 0.5
        ):
            self._fouls.remove(foul)
        return erring

    def _do(self, move: Move, *laid: str, given_up: dict[str, list[str]] | None = None) -> Deed:
        for card in laid:
            self.hands[move.player].remove(card)
        fouls = [(foul.player, foul.rule) for foul in self.game.push(move)]
        reshuffled, self._reshuffled = self._reshuffled, False
        hands = {name: list(cards) for name, cards in self.hands.items()}
        return Deed(move, fouls, hands, reshuffled, given_up or {})

    def _deal(self, player: str, cards: int) -> None:
        if len(self._stock) < cards and len(self._pile) > 1:
            self._stock[:0] = self._rng.permutation(self._pile[:-1]).tolist()
            self._pile, self._reshuffled = self._pile[-1:], True
        self.hands[player] += [self._stock.pop() for _ in range(min(cards, len(self._stock)))]

    def _turn(self, player: str) -> Iterator[Deed]:
        hand, game = self.hands[player], self.game
        unfinished = game.now.begun
        if unfinished or not self._errs("no-draw"):
            yield self._take(player)
        if self._stock and self._errs("second-draw"):
            self._deal(player, 1)
            yield self._do(Move(player, "draws"))
        if MBOGO in hand and not self._used and self._turns > len(self.hands):
            yield from self._lay_mbogo(player)
        yield from self._lay_herds(player)
        for _ in range(2):
            if play := self._play(player):
                yield play
            if not (play and self._can_add(player, but=play.move) and self._errs("second-play")):
                break
        if game.now.stole:
            self._pile.append(MBOGO)
            yield self._do(Move(player, "discards", MBOGO))
        elif not (self._stock and self._errs("no-discard")):
            yield self._discard(player)

    def _take(self, player: str) -> Deed:
        hand, top = self.hands[player], self._pile[-1] if self._pile else None
        wanted = top not in (None, *TOOLS) and (
            hand.count(str(top)) == 2 or any(top in it for it in self.game.herds)
        )
        wanted = wanted or (top in (HUNTER, TRAP) and top not in hand and bool({HUNTER, TRAP} & {*hand}))
        if top and ((wanted and not self.game.now.begun) or not self.game.can_draw):
            hand.append(self._pile.pop())
            return self._do(Move(player, "takes", top))
        self._deal(player, 1)
        return self._do(Move(player, "draws"))

    def _lay_mbogo(self, player: str) -> Iterator[Deed]:
        self._used, names = True, list(self.hands)
        self.hands[player].remove(MBOGO)
        order = names[names.index(player) :] + names[: names.index(player)]
        if self._use == STEAL:
            for victim in order[1:]:
                self.hands[player].append(self.hands[victim].pop(self._rng.integers(len(self.hands[victim]))))
            yield self._do(Move(player, STEAL))
            for _ in order[1:]:
                yield self._discard(player)
            return
        given_up = {name: list(self.hands[name]) for name in order}
        for name in order:
            self._pile += self.hands[name]
            self.hands[name].clear()
        for name in order:
            self._deal(name, len(given_up[name]) + (name == player))
        yield self._do(Move(player, RESET), given_up=given_up)

    def _lay_herds(self, player: str) -> Iterator[Deed]:
        for animal, cards in Counter(card for card in self.hands[player] if card not in TOOLS).items():
            new = not any(animal in herd for herd in self.game.herds)
            if cards >= HERD or (cards == 2 and new and self._errs("short-herd")):
                yield self._do(Move(player, "herds", animal, cards), *[animal] * cards)

    def _can_add(self, player: str, but: Move | None = None) -> list[tuple[str, str]]:
        return [
            it for it in self.game.herds if it[1] in self.hands[player] and not (but and but.card == it[1])
        ]

    def _play(self, player: str) -> Deed | None:
        hand, game = self.hands[player], self.game
        caught = game.captures.get(player, [])
        if HUNTER in hand and TRAP in hand and not game.now.played:
            for (owner, animal), size in game.herds.items():
                fair = animal not in caught or self._errs("trapped-twice")
                if owner != player and fair and (size < SAFE or self._errs("safe-herd")):
                    self.hands[owner] += [animal] * (size - 1)
                    return self._do(Move(player, "captures", animal, owner=owner), HUNTER, TRAP)
            for animal in [card for card in hand if card not in (*TOOLS, *caught)][:1]:
                return self._do(Move(player, "captures", animal), HUNTER, TRAP, animal)
        for owner, animal in self._can_add(player)[:1]:
            cards = hand.count(animal)
            return self._do(
                Move(player, "adds", animal, cards if cards > 1 else None, owner), *[animal] * cards
            )
        return None

    def _discard(self, player: str) -> Deed:
        hand = self.hands[player]

        def worth(card: str) -> float:
            if card in TOOLS:
                return 9 if card == MBOGO and not self._used else 2.2 - 0.8 * hand.count(card)
            return hand.count(card) + 2 * any(card in herd for herd in self.game.herds)

        card = min(hand, key=lambda card: worth(card) + self._rng.random())
        self._pile.append(card)
        return self._do(Move(player, "discards", card), card)
