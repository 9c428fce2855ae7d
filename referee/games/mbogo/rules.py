"""MBOGO. The rules, in prose and by number, are in docs/mbogo.md."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from referee.errors import InputError
from referee.game import UNREAD, Foul, Game, Move, Option, Setup, Task
from referee.games.mbogo.hidden_hand import HiddenHand
from referee.spelling import choose, fold

HUNTER, TRAP, MBOGO = TOOLS = ("hunter", "trap", "mbogo")
ANIMALS = ("antelope", "elephant", "gorilla", "lion", "rhinoceros", "warthog")
DEAL, HERD, SAFE = 8, 3, 4
STEAL, RESET = "mbogo steal", "mbogo reset"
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


class Mbogo(Game):
    title = "MBOGO"
    seats = range(2, 7)
    deal = DEAL
    played_to = "herds"
    excused = (
        "no-draw",
        "second-draw",
        "no-discard",
        "out-of-turn",
        "herd-withheld",
        "extra-card",
        "no-such-card",
    )
    own_deck: ClassVar = {**dict.fromkeys(ANIMALS, 7), TRAP: 11, HUNTER: 7, MBOGO: 1}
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
            return f"Stolen cards to discard: {self.now.owed}."
        if self.step == "draw":
            return (
                "Take a card from the stock or the discard pile."
                if self.discard
                else "Take a card from the stock."
            )
        end = "End with the MBOGO card on the discard pile." if self.now.stole else "End with a discard."
        return (
            f"Lay a herd, add to one, or capture. {end}"
            if self.step == "play"
            else f"You may still lay a herd. {end}"
        )

    def card(self, word: str) -> str:
        typed = fold(word)
        for name in (typed, typed.removesuffix("s"), typed.removesuffix("es")):
            for meant in (name, NICKNAMES.get(name)):
                if meant in self.counts:
                    return str(meant)
        return super().card(word)

    def check(self, move: Move) -> None:
        if move.verb in ("herds", "adds", "captures"):
            choose(str(move.card), self.animals, "animal")
            if move.count == 0:
                raise InputError("A count of animals is 1 or more.")

    def legal_moves(self) -> list[Move]:
        if (player := self.turn) is None:
            return []
        moves = [Move(player, verb) for verb in ("draws", STEAL, RESET)]
        moves += [Move(player, "takes", card) for card in self.discard[-1:]]
        moves += [Move(player, "discards", card) for card in self.counts]
        for animal in self.animals:
            moves += [Move(player, "herds", animal, HERD), Move(player, "captures", animal)]
        for owner, animal in self.herds:
            moves += [Move(player, verb, animal, owner=owner) for verb in ("adds", "captures")]
        return [move for move in moves if not self._impossible(move) and not any(self._fouls(move))]

    def _apply(self, move: Move) -> list[Foul]:
        player, hand = move.player, self.hands[move.player]
        if cause := self._impossible(move):
            return [Foul(player, "no-such-card", cause)]
        if move.verb == "shows":
            says = f"{player} should hold {hand.size}, not {move.count}."
            return [] if move.count == hand.size else [Foul(player, "wrong-count", says)]
        if move.verb == "leaves":
            self._leave(player)
            return []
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
            fouls = [Foul(player, "out-of-turn", f"Rule 5: it was {mover}'s turn.")]
        elif "no-discard" in self.now.called:
            fouls = []
        else:
            fouls = [Foul(mover, "no-discard", "Rule 13: every turn ends with a discard.")]
        self._pass_turn(player)
        return fouls

    def _shown(self, move: Move) -> Counter[str]:
        """The cards that this move lays face up from the player's hand."""
        card = str(move.card)
        if move.verb in ("herds", "adds"):
            return Counter({card: move.count or 1})
        if move.verb == "captures":
            return Counter([HUNTER, TRAP] if move.owner else [HUNTER, TRAP, card])
        if move.verb == "discards" and not (card == MBOGO and self.now.stole and move.player == self.turn):
            return Counter([card])
        return Counter([MBOGO] if move.verb in (STEAL, RESET) else [])

    def _impossible(self, move: Move) -> str | None:
        shown, size = self._shown(move), self.hands[move.player].size
        if move.player in self.left:
            return f"{move.player} has left the game and holds no cards."
        if lacking := [card for card in shown if card != UNREAD and not self.counts.get(card)]:
            return f"This deck has no {lacking[0]}."
        if shown.total() > size:
            return f"That takes {shown.total()} cards, and {move.player} holds {size}."
        if move.verb == "draws" and not self.can_draw:
            return "There is no card to draw."
        if move.verb == "takes" and self._place_in_pile(str(move.card)) is None:
            return f"The discard pile has no {'card' if move.card == UNREAD else move.card}."
        if move.verb == "captures" and move.owner and (move.owner, move.card) not in self.herds:
            return f"{move.owner} has no herd of {move.card} cards."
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
        if move.verb in ("draws", "takes") and now.drew:
            yield "second-draw", "Rule 6: you take one card a turn."
        if move.verb == "takes" and self._place_in_pile(card) != len(self.discard) - 1:
            yield "not-on-top", "Rule 6: only the top card of the discard pile may be taken."
        undrawn = not now.drew and "no-draw" not in now.called and (self.draw or self.discard)
        if undrawn and (ends_turn or move.verb in ("herds", "adds", "captures")):
            yield "no-draw", "Rule 6: a turn begins by taking a card."
        if move.verb == "herds":
            if (move.count or 0) < HERD:
                yield "short-herd", "Rule 7: a herd is three or more of one animal."
            elif (move.count or 0) > hand.most(card):
                yield "herd-withheld", f"Rule 8: you held three {card} cards last turn, and kept them."
        if move.verb in ("adds", "captures"):
            yield from self._play_fouls(move)
        departs = move.verb == "discards" and now.stole and (card == MBOGO) == (now.owed > 0)
        if departs and "no-discard" not in now.called:
            yield "no-discard", "Rule 14: discard one card for each that you stole, and then the MBOGO card."
        if ends_turn and (kept := [animal for animal in self.animals if hand.known[animal] >= HERD]):
            yield "herd-withheld", f"Rule 8: you hold three {kept[0]} cards, and have to lay them down."
        for name, cards in self._shown(move).items():
            if name != UNREAD and self._in_sight(name) + cards > self.counts[name]:
                yield "extra-card", f"The deck has only {self.counts[name]} of the {name}."

    def _play_fouls(self, move: Move) -> Iterator[tuple[str, str]]:
        herd = str(move.owner), str(move.card)
        adding_on = move.verb == "adds" and herd == self.now.added_to
        if self.now.played and not adding_on and self.house["plays_per_turn"] == "one":
            yield "second-play", "Rule 7: a turn has one capture, or one herd that you add to."
        if move.verb == "adds":
            if herd not in self.herds:
                yield "no-such-herd", f"Rule 11: {move.owner} has no herd of {move.card} cards to add to."
            return
        if move.owner is None and not self.house["capture_from_hand"]:
            yield "hand-capture", "At this table, the animal of a capture comes from a herd."
        if move.owner == move.player:
            yield "own-herd", "Rule 9: you cannot capture from your own herd."
        if move.owner and self.herds[herd] >= SAFE:
            yield "safe-herd", "Rule 9: a herd of four or more is safe."
        if move.card in self.captures.get(move.player, []):
            yield "trapped-twice", f"Rule 12: you have trapped the {move.card} before."

    def _ends_turn(self, move: Move) -> bool:
        return move.verb == "discards" and (move.card == MBOGO or not self.now.stole)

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
            case "draws":
                hand.gain(self._from_stock(1))
                now.drew = True
            case "takes":
                lay = self.discard.pop(self._place_in_pile(card) or 0)
                hand.gain(1, next((name for name in (card, lay) if name != UNREAD), None))
                now.drew = True
            case "herds" | "adds":
                herd = move.owner or player, card
                self.herds[herd] = self.herds.get(herd, 0) + (move.count or 1)
                if move.verb == "adds":
                    now.played, now.added_to = True, herd
            case "captures":
                self.captures.setdefault(player, []).append(card)
                now.played, now.added_to = True, None
                if move.owner in self.left:
                    self.draw += self.herds.pop((str(move.owner), card)) - 1
                elif move.owner:
                    self.hands[move.owner].gain(self.herds.pop((move.owner, card)) - 1, card)
            case "discards":
                if not (now.stole and card == MBOGO):
                    self.discard.append(card)
                    now.owed = max(0, now.owed - 1)
                if self._ends_turn(move):
                    self._pass_turn(self.after(player))
            case "mbogo steal":
                self._put_mbogo_away()
                for victim in self._round_from(player)[1:]:
                    self.hands[victim].lose(1)
                    hand.gain(1)
                    now.owed += 1
                now.stole = True
                self.checklist = [
                    Task(name, f"Let {player} take a card.") for name in self._round_from(player)[1:]
                ]
                self.checklist.append(Task(player, "Then discard as many cards as you took."))
            case _:
                self._reset(player)

    def _reset(self, player: str) -> None:
        self.retired += 1
        given_up = {name: self.hands[name].size for name in self._round_from(player)}
        self.discard += [UNREAD] * sum(given_up.values())
        for name, cards in given_up.items():
            self.hands[name] = HiddenHand(self._from_stock(cards + (name == player)))
        self.checklist = [
            Task(name, f"Discard your whole hand. When all have, draw {self.holds(name)}.")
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
        return [name for name in self.players[first:] + self.players[:first] if name not in self.left]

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
