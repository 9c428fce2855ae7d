"""MBOGO. The rules, in prose and by number, are in docs/mbogo.md."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from referee.errors import InputError
from referee.game import UNREAD, Foul, Game, Move, Option, Setup, Task, Zone
from referee.games.mbogo.hidden_hand import HiddenHand
from referee.games.mbogo.shop_decks import SHOP_COPIES, SHOP_DECKS
from referee.games.mbogo.verbs import VERBS, MbogoRule, MbogoVerb
from referee.messages import joined, message
from referee.spelling import fold
from referee.verbs import Rule, Verb

HUNTER, TRAP, MBOGO = TOOLS = ("hunter", "trap", "mbogo")
ANIMALS = ("antelope", "elephant", "gorilla", "lion", "rhinoceros", "warthog")
DEAL, HERD, SAFE = 8, 3, 4
STEAL, RESET = MbogoVerb.STEAL, MbogoVerb.RESET
NICKNAMES = {"rhino": "rhinoceros", "buffalo": MBOGO}

Herd = tuple[str, str]
"""Its owner and its animal."""


@dataclass
class Turn:
    begun: bool = False
    drew: bool = False
    played: bool = False
    added_to: Herd | None = None
    stole: bool = False
    """The MBOGO card lies on the table, to be this turn's last discard."""
    owed: int = 0
    """Discards for stolen cards."""
    called: tuple[str, ...] = ()
    """A turn is charged once with `no-draw`, and once with `no-discard`."""

    def __deepcopy__(self, _: object) -> "Turn":
        return Turn(**vars(self))


class Mbogo(Game):
    title = "MBOGO"
    seats = range(2, 7)
    deal = DEAL
    verbs = VERBS
    zones = (Zone.PILES, Zone.ROWS)
    has_starter = False
    printable = True
    excused = (
        Rule.NO_DRAW,
        MbogoRule.SECOND_DRAW,
        MbogoRule.NO_DISCARD,
        Rule.OUT_OF_TURN,
        MbogoRule.HERD_WITHHELD,
        Rule.EXTRA_CARD,
        Rule.NO_SUCH_CARD,
    )
    own_deck: ClassVar = {**dict.fromkeys(ANIMALS, 7), TRAP: 11, HUNTER: 7, MBOGO: 1}
    shop_decks, shop_copies = SHOP_DECKS, SHOP_COPIES
    options: ClassVar = {
        "capture_from_hand": Option(True, "The animal of a capture may come from the player's own hand."),
        "plays_per_turn": Option("one", "Captures and additions in one turn", words=("one", "any")),
        "retire_mbogo": Option(False, "The MBOGO card leaves the game after a steal too."),
    }
    phrases = (
        "PLAYER draws",
        "PLAYER takes CARD",
        "PLAYER herds CARD COUNT",
        "PLAYER adds CARD to OWNER",
        "PLAYER adds CARD COUNT to OWNER",
        "PLAYER captures CARD",
        "PLAYER captures CARD from OWNER",
        "PLAYER discards CARD",
        f"PLAYER {STEAL}",
        f"PLAYER {RESET}",
        "PLAYER shows COUNT",
        "PLAYER leaves",
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        if self.setup.starter != UNREAD:
            raise InputError("In MBOGO the discard pile starts empty. Remove the starter.")
        self.animals = [card for card in self.counts if card not in TOOLS]
        self.draw = sum(self.counts.values()) - DEAL * len(self.players)
        if self.draw < 1 or not self.animals:
            raise InputError(
                f"This deck cannot give {len(self.players)} players {DEAL} cards each and a stock, "
                "with animals among them. Use a larger deck."
            )
        self.hands = {player: HiddenHand(DEAL) for player in self.players}
        self.herds: dict[Herd, int] = {}
        self.captures: dict[str, list[str]] = {}
        self.retired = 0
        self.turn, self.now = self.players[0], Turn()

    @classmethod
    def suits(cls, counts: Mapping[str, int]) -> bool:
        return HUNTER in counts and TRAP in counts and super().suits(counts)

    def holds(self, player: str) -> int:
        return self.hands[player].size

    def _set_count(self, player: str, cards: int) -> None:
        self.hands[player] = HiddenHand(cards)

    def _give_turn(self, player: str) -> None:
        if player != self.turn:
            self._pass_turn(player)

    def cards_in_order(self) -> list[str]:
        return sorted(super().cards_in_order(), key=lambda card: card in TOOLS)

    @property
    def step(self) -> str:
        """Of the turn: `draw`, then `play`, then `discard`."""
        now = self.now
        if not now.drew and not now.owed and (self.draw or self.discard):
            return "draw"
        return "discard" if now.owed or (now.played and self.house["plays_per_turn"] == "one") else "play"

    def advice(self) -> str:
        if self.now.owed:
            return message("mbogo.discard-stolen", "Stolen cards to discard: {n}.", n=self.now.owed)
        if self.step == "draw":
            return (
                message("mbogo.take-either", "Take a card from the stock or the discard pile.")
                if self.discard
                else message("mbogo.take-stock", "Take a card from the stock.")
            )
        end = (
            message("mbogo.end-with-mbogo", "End with the MBOGO card on the discard pile.")
            if self.now.stole
            else message("mbogo.end-with-discard", "End with a discard.")
        )
        may = (
            message("mbogo.may-play", "Lay a herd, add to one, or capture.")
            if self.step == "play"
            else message("mbogo.may-herd", "You may still lay a herd.")
        )
        return joined(may, end)

    def asks_for_card(self, move: Move, blind: bool) -> bool:
        return move.verb != MbogoVerb.TAKES and not (blind and move.verb == MbogoVerb.DISCARDS)

    def notes_on(self, player: str) -> list[str]:
        herds = [
            f"{animal} herd of {size}" for (owner, animal), size in self.herds.items() if owner == player
        ]
        caught = [f"{animal} captured" for animal in self.captures.get(player, [])]
        return [*super().notes_on(player), *herds, *caught]

    def card(self, word: str) -> str:
        typed = fold(word)
        for name in (typed, typed.removesuffix("s"), typed.removesuffix("es")):
            for meant in (name, NICKNAMES.get(name)):
                if meant in self.counts:
                    return str(meant)
        return super().card(word)

    def check(self, move: Move) -> None:
        if move.verb in (MbogoVerb.HERDS, MbogoVerb.ADDS, MbogoVerb.CAPTURES):
            if move.card not in self.animals:
                raise InputError(
                    message(
                        "mbogo.no-animal",
                        "There is no animal '{card}'. Choose from: {animals}.",
                        card=move.card,
                        animals=", ".join(self.animals),
                    )
                )
            if move.count == 0:
                raise InputError("A count of animals is 1 or more.")

    def legal_moves(self) -> list[Move]:
        if (player := self.turn) is None:
            return []
        moves = [Move(player, verb) for verb in (Verb.DRAWS, STEAL, RESET)]
        moves += [Move(player, MbogoVerb.TAKES, card) for card in self.discard[-1:]]
        moves += [Move(player, MbogoVerb.DISCARDS, card) for card in self.counts]
        for animal in self.animals:
            moves += [Move(player, MbogoVerb.HERDS, animal, HERD), Move(player, MbogoVerb.CAPTURES, animal)]
        for owner, animal in self.herds:
            moves += [
                Move(player, verb, animal, owner=owner) for verb in (MbogoVerb.ADDS, MbogoVerb.CAPTURES)
            ]
        return [move for move in moves if not self._impossible(move) and not any(self._fouls(move))]

    def _apply(self, move: Move) -> list[Foul]:
        player, hand = move.player, self.hands[move.player]
        if cause := self._impossible(move):
            return [Foul(player, Rule.NO_SUCH_CARD, cause)]
        if move.verb == Verb.SHOWS:
            says = message(
                "mbogo.wrong-count",
                "{player} should hold {n}, not {m}.",
                player=player,
                n=hand.size,
                m=move.count,
            )
            return [] if move.count == hand.size else [Foul(player, Rule.WRONG_COUNT, says)]
        if move.verb == Verb.LEAVES:
            self._leave(player)
            return []
        self.away.discard(player)
        fouls = [] if player == self.turn else self._interrupt(player)
        own = [Foul(player, rule, says) for rule, says in self._fouls(move)]
        self.now.begun = True
        self.now.called += tuple(foul.rule for foul in own)
        self._carry_out(move)
        if move.verb != RESET and not self.now.owed:
            self.checklist = []
        for candidate in self._round_from(player):
            if not self.hands[candidate].size:
                self.winner, self.turn = candidate, None
                break
        return fouls + own

    def _interrupt(self, player: str) -> list[Foul]:
        mover = str(self.turn)
        if not (self.now.begun and player == self.after(mover)):
            fouls = [
                Foul(
                    player,
                    Rule.OUT_OF_TURN,
                    message("mbogo.out-of-turn", "Rule 5: it was {player}'s turn.", player=mover),
                )
            ]
        elif MbogoRule.NO_DISCARD in self.now.called:
            fouls = []
        else:
            fouls = [
                Foul(
                    mover,
                    MbogoRule.NO_DISCARD,
                    message("mbogo.no-discard", "Rule 13: every turn ends with a discard."),
                )
            ]
        self._pass_turn(player)
        return fouls

    def _shown(self, move: Move) -> Counter[str]:
        """The cards that this move lays face up from the player's hand."""
        card = str(move.card)
        if move.verb in (MbogoVerb.HERDS, MbogoVerb.ADDS):
            return Counter({card: move.count or 1})
        if move.verb == MbogoVerb.CAPTURES:
            return Counter([HUNTER, TRAP] if move.owner else [HUNTER, TRAP, card])
        if move.verb == MbogoVerb.DISCARDS and not (
            card == MBOGO and self.now.stole and move.player == self.turn
        ):
            return Counter([card])
        return Counter([MBOGO] if move.verb in (STEAL, RESET) else [])

    def _impossible(self, move: Move) -> str | None:
        shown, size = self._shown(move), self.hands[move.player].size
        if move.player in self.left:
            return message(
                "foul.has-left", "{player} has left the game and holds no cards.", player=move.player
            )
        if lacking := [card for card in shown if card != UNREAD and not self.counts.get(card)]:
            return message("foul.not-in-deck", "This deck has no {card}.", card=lacking[0])
        if shown.total() > size:
            return message(
                "mbogo.too-few-cards",
                "That takes {n} cards, and {player} holds {m}.",
                n=shown.total(),
                player=move.player,
                m=size,
            )
        if move.verb == Verb.DRAWS and not self.can_draw:
            return message("mbogo.nothing-to-draw", "There is no card to draw.")
        if move.verb == MbogoVerb.TAKES and self._place_in_pile(str(move.card)) is None:
            return message(
                "mbogo.not-in-pile",
                "The discard pile has no {card}.",
                card="card" if move.card == UNREAD else move.card,
            )
        if move.verb == MbogoVerb.CAPTURES and move.owner and (move.owner, move.card) not in self.herds:
            return message(
                "mbogo.no-herd", "{player} has no herd of {card} cards.", player=move.owner, card=move.card
            )
        return None

    def _place_in_pile(self, card: str) -> int | None:
        """The top card if that can be it; else a known copy, or else an unread card."""
        downward = range(len(self.discard) - 1, -1, -1)
        if self.discard and UNREAD in (card, self.top):
            return downward[0]
        return next((at for name in (card, UNREAD) for at in downward if self.discard[at] == name), None)

    def _fouls(self, move: Move) -> Iterator[tuple[str, str]]:
        """What is wrong with a possible move of the player whose turn it is."""
        now, hand, card = self.now, self.hands[move.player], str(move.card)
        ends_turn = self._ends_turn(move)
        if move.verb in (Verb.DRAWS, MbogoVerb.TAKES) and now.drew:
            yield MbogoRule.SECOND_DRAW, message("mbogo.second-draw", "Rule 6: you take one card a turn.")
        if move.verb == MbogoVerb.TAKES and self._place_in_pile(card) != len(self.discard) - 1:
            yield (
                MbogoRule.NOT_ON_TOP,
                message("mbogo.not-on-top", "Rule 6: only the top card of the discard pile may be taken."),
            )
        undrawn = not now.drew and Rule.NO_DRAW not in now.called and (self.draw or self.discard)
        if undrawn and (ends_turn or move.verb in (MbogoVerb.HERDS, MbogoVerb.ADDS, MbogoVerb.CAPTURES)):
            yield Rule.NO_DRAW, message("mbogo.no-draw", "Rule 6: a turn begins by taking a card.")
        if move.verb == MbogoVerb.HERDS:
            if (move.count or 0) < HERD:
                yield (
                    MbogoRule.SHORT_HERD,
                    message("mbogo.short-herd", "Rule 7: a herd is three or more of one animal."),
                )
            elif (move.count or 0) > hand.most(card):
                yield (
                    MbogoRule.HERD_WITHHELD,
                    message(
                        "mbogo.herd-was-withheld",
                        "Rule 8: you held three {card} cards last turn, and kept them.",
                        card=card,
                    ),
                )
        if move.verb in (MbogoVerb.ADDS, MbogoVerb.CAPTURES):
            yield from self._play_fouls(move)
        departs = move.verb == MbogoVerb.DISCARDS and now.stole and (card == MBOGO) == (now.owed > 0)
        if departs and MbogoRule.NO_DISCARD not in now.called:
            yield (
                MbogoRule.NO_DISCARD,
                message(
                    "mbogo.steal-discards",
                    "Rule 14: discard one card for each that you stole, and then the MBOGO card.",
                ),
            )
        if ends_turn and (kept := [animal for animal in self.animals if hand.known[animal] >= HERD]):
            yield (
                MbogoRule.HERD_WITHHELD,
                message(
                    "mbogo.herd-withheld",
                    "Rule 8: you hold three {card} cards, and have to lay them down.",
                    card=kept[0],
                ),
            )
        for name, cards in self._shown(move).items():
            if name != UNREAD and self._in_sight(name) + cards > self.counts[name]:
                yield (
                    Rule.EXTRA_CARD,
                    message(
                        "foul.extra-card",
                        "The deck has only {n} of the {card}.",
                        n=self.counts[name],
                        card=name,
                    ),
                )

    def _play_fouls(self, move: Move) -> Iterator[tuple[str, str]]:
        herd = str(move.owner), str(move.card)
        adding_on = move.verb == MbogoVerb.ADDS and herd == self.now.added_to
        if self.now.played and not adding_on and self.house["plays_per_turn"] == "one":
            yield (
                MbogoRule.SECOND_PLAY,
                message("mbogo.second-play", "Rule 7: a turn has one capture, or one herd that you add to."),
            )
        if move.verb == MbogoVerb.ADDS:
            if herd not in self.herds:
                yield (
                    MbogoRule.NO_SUCH_HERD,
                    message(
                        "mbogo.no-such-herd",
                        "Rule 11: {player} has no herd of {card} cards to add to.",
                        player=move.owner,
                        card=move.card,
                    ),
                )
            return
        if move.owner is None and not self.house["capture_from_hand"]:
            yield (
                MbogoRule.HAND_CAPTURE,
                message("mbogo.hand-capture", "At this table, the animal of a capture comes from a herd."),
            )
        if move.owner == move.player:
            yield (
                MbogoRule.OWN_HERD,
                message("mbogo.own-herd", "Rule 9: you cannot capture from your own herd."),
            )
        if move.owner and self.herds[herd] >= SAFE:
            yield MbogoRule.SAFE_HERD, message("mbogo.safe-herd", "Rule 9: a herd of four or more is safe.")
        if move.card in self.captures.get(move.player, []):
            yield (
                MbogoRule.TRAPPED_TWICE,
                message(
                    "mbogo.trapped-twice", "Rule 12: you have trapped the {card} before.", card=move.card
                ),
            )

    def _ends_turn(self, move: Move) -> bool:
        return move.verb == MbogoVerb.DISCARDS and (move.card == MBOGO or not self.now.stole)

    def _in_sight(self, card: str) -> int:
        caught = [animal for animals in self.captures.values() for animal in animals]
        herded = sum(size for (_, animal), size in self.herds.items() if animal == card)
        aside = {HUNTER: len(caught), TRAP: len(caught), MBOGO: self.retired + self.now.stole}
        return self.discard.count(card) + herded + caught.count(card) + aside.get(card, 0)

    def _carry_out(self, move: Move) -> None:
        now, player, hand, card = self.now, move.player, self.hands[move.player], str(move.card)
        for name, cards in self._shown(move).items():
            hand.lose(cards, None if name == UNREAD else name)
        match move.verb:
            case Verb.DRAWS:
                hand.gain(self._from_stock(1))
                now.drew = True
            case MbogoVerb.TAKES:
                lay = self.discard.pop(self._place_in_pile(card) or 0)
                hand.gain(1, next((name for name in (card, lay) if name != UNREAD), None))
                now.drew = True
            case MbogoVerb.HERDS | MbogoVerb.ADDS:
                herd = move.owner or player, card
                self.herds[herd] = self.herds.get(herd, 0) + (move.count or 1)
                if move.verb == MbogoVerb.ADDS:
                    now.played, now.added_to = True, herd
            case MbogoVerb.CAPTURES:
                self.captures.setdefault(player, []).append(card)
                now.played, now.added_to = True, None
                if move.owner in self.left:
                    self.draw += self.herds.pop((str(move.owner), card)) - 1
                elif move.owner:
                    self.hands[move.owner].gain(self.herds.pop((move.owner, card)) - 1, card)
            case MbogoVerb.DISCARDS:
                if not (now.stole and card == MBOGO):
                    self.discard.append(card)
                    now.owed = max(0, now.owed - 1)
                if self._ends_turn(move):
                    self._pass_turn(self.after(player))
            case MbogoVerb.STEAL:
                self._put_mbogo_away()
                for victim in self._round_from(player)[1:]:
                    self.hands[victim].lose(1)
                    hand.gain(1)
                    now.owed += 1
                now.stole = True
                self.checklist = [
                    Task(name, message("mbogo.let-steal", "Let {player} take a card.", player=player))
                    for name in self._round_from(player)[1:]
                ]
                self.checklist.append(
                    Task(player, message("mbogo.pay-for-steal", "Then discard as many cards as you took."))
                )
            case _:
                self._reset(player)

    def _reset(self, player: str) -> None:
        self.retired += 1
        given_up = {name: self.hands[name].size for name in self._round_from(player)}
        self.discard += [UNREAD] * sum(given_up.values())
        for name, cards in given_up.items():
            self.hands[name] = HiddenHand(self._from_stock(cards + (name == player)))
        self.checklist = [
            Task(
                name,
                message(
                    "mbogo.swap-hand", "Discard your whole hand. When all have, draw {n}.", n=self.holds(name)
                ),
            )
            for name in given_up
        ]

    def _put_mbogo_away(self) -> None:
        if self.now.stole and self.house["retire_mbogo"]:
            self.retired += 1
        elif self.now.stole:
            self.discard.append(MBOGO)

    def _pass_turn(self, to: str) -> None:
        if self.now.begun:
            self._put_mbogo_away()
            self.hands[str(self.turn)].end_turn()
        self.turn, self.now = to, Turn()

    def _round_from(self, player: str) -> list[str]:
        first = self.players.index(player)
        return [name for name in self.players[first:] + self.players[:first] if self.is_at_table(name)]

    def _leave(self, player: str) -> None:
        self.draw += self.hands[player].size
        self.hands[player] = HiddenHand(0)
        self.left.add(player)
        if self.turn == player:
            self._pass_turn(self.after(player))
        if len(self.left) == len(self.players) - 1:
            self.turn = None

    def card_total(self) -> int:
        held = sum(hand.size for hand in self.hands.values())
        laid = sum(self.herds.values()) + 3 * sum(map(len, self.captures.values())) + self.now.stole
        return held + laid + len(self.discard) + self.draw + self.retired

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "step": self.step if self.turn else None,
            "herds": [
                {"owner": owner, "animal": kind, "size": size} for (owner, kind), size in self.herds.items()
            ],
            "captures": {player: list(animals) for player, animals in self.captures.items()},
        }
