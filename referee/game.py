"""What every game has in common: a set-up, moves, fouls and house rules."""

import copy
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Self

from referee.errors import InputError
from referee.messages import message
from referee.spelling import choose, find, fold, whole_number
from referee.verbs import COMMON_VERBS, TABLE_PHRASES, TABLE_VERBS, Rule, Usage, Verb

UNREAD = "?"
"""Stands for a card that lies face up but that nobody has named yet."""
LONGEST_NAME = 40
FIXED = ("setup", "counts", "house")
"""What no move changes in a game."""

Value = bool | int | str


@dataclass(frozen=True)
class Setup:
    game: str
    players: tuple[str, ...]
    """Clockwise."""
    guard: str | None = None
    house: Mapping[str, Value] = field(default_factory=dict)
    counts: Mapping[str, int] | None = None
    """The deck, if it is not the game's own."""
    starter: str = UNREAD
    personal: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """For each player who has any: their own values of house rules."""


@dataclass(frozen=True)
class Move:
    player: str
    verb: str
    """A `Verb`, or one of the game's own."""
    card: str | None = None
    count: int | None = None
    owner: str | None = None
    """Whose cards it touches, on the table or in the hand."""
    counts: tuple[int, ...] = ()
    """For a move that tells several numbers."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "counts", tuple(self.counts))  # JSON gives a list

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value or key not in ("owner", "counts")}


@dataclass(frozen=True)
class Foul:
    player: str
    rule: str
    """A `Rule`, or one of the game's own."""
    says: str


@dataclass(frozen=True)
class Task:
    """One player's part in a move that takes several people."""

    player: str
    says: str


class ChoreKind(StrEnum):
    PICK_UP = "pick-up"
    TAKE_BACK = "take-back"
    PUT_BACK = "put-back"
    CHECK = "check"


@dataclass(frozen=True)
class Chore:
    """Something to do at the table. Nothing is judged meanwhile; a `PUT_BACK` only spares its player."""

    kind: ChoreKind
    player: str
    says: str
    cards: tuple[str, ...]
    """The discard pile before the chore."""

    @property
    def stops_play(self) -> bool:
        return self.kind != ChoreKind.PUT_BACK


class Zone(StrEnum):
    """A part of the table whose cards the camera reads."""

    PILES = "piles"
    """The draw pile and the discard pile."""
    ROWS = "rows"
    """Cards that lie open before the players."""


@dataclass(frozen=True)
class Option:
    """A house rule: a switch, one of `words`, or else a number or its default word."""

    default: Value
    says: str
    words: tuple[str, ...] = ()
    personal: bool = False
    """Each player can have a value of their own."""

    def read(self, name: str, value: object) -> Value:
        if isinstance(self.default, bool):
            return value if isinstance(value, bool) else choose(str(value), ("on", "off"), "switch") == "on"
        if self.words:
            return choose(str(value), self.words, f"value of {name} like")
        if fold(str(value)) == self.default:
            return self.default
        return whole_number(
            value, name if isinstance(self.default, int) else f"{name} is {self.default!r}, or", 999
        )


class Game(ABC):
    """The state of one game. A referee cannot refuse a move: `push` applies it and returns its fouls."""

    title: ClassVar[str]
    seats: ClassVar[range]
    own_deck: ClassVar[Mapping[str, int]]
    """Empty for a game that neither reads nor counts cards."""
    options: ClassVar[Mapping[str, Option]]
    phrases: ClassVar[tuple[str, ...]]
    """How each move is written. PLAYER, CARD, COUNT and OWNER stand for the fields of a `Move`.

    Any other word in capitals is one of its `counts`.
    """
    verbs: ClassVar[Mapping[str, Usage]] = COMMON_VERBS
    zones: ClassVar[tuple[Zone, ...]] = (Zone.PILES,)
    has_starter: ClassVar[bool] = True
    """The deal ends with one card turned up."""
    guarded: ClassVar[bool] = False
    """Cheating is part of it, with the verbs `caught` and `cleared`. Otherwise a card that falls is lost."""
    excused: ClassVar[tuple[str, ...]] = ()
    """The fouls that a move which the camera missed would explain."""
    changes_direction: ClassVar[bool] = False
    rank: ClassVar[int] = 9
    """Set-up lists games by this, and then by title."""
    printable: ClassVar[bool] = False
    shop_decks: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    """For each deck from the shop that can stand in: which of ours each of its cards is."""
    shop_copies: ClassVar[Mapping[str, Mapping[str, int]]] = {}
    """For the cards of those decks of which not all copies are played with."""
    deal: int

    def __init__(self, setup: Setup) -> None:
        self.players = self.seat(setup.players)
        self.counts = self.own_deck if setup.counts is None else setup.counts
        house = dict(self.house_rule(name, value) for name, value in setup.house.items())
        self.house = {name: option.default for name, option in self.options.items()} | house
        guard = setup.guard
        if guard is not None:
            guard = find(guard, self.players) or clean_name(guard)
        counts = None if self.counts == self.own_deck else self.counts
        self.setup = replace(
            setup,
            players=self.players,
            guard=guard,
            house=house,
            counts=counts,
            starter=self.card(setup.starter),
            personal={
                choose(player, self.players, "player"): dict(self._personal_rule(*it) for it in rules.items())
                for player, rules in setup.personal.items()
                if rules
            },
        )
        self.turn: str | None = None
        self.winner: str | None = None
        self.clockwise = True
        self.left: set[str] = set()
        self.away: set[str] = set()
        """They have stepped out with their cards, and are skipped."""
        self.discard: list[str] = []
        self.draw = 0
        self.guard: str | None = None
        self.checklist: list[Task] = []
        """What is left to do at the table for the last move. A new list for each move that has one."""

    @abstractmethod
    def holds(self, player: str) -> int:
        """How many cards are in this player's hand."""

    def _set_count(self, player: str, cards: int) -> None:
        """Makes `holds` give this, and leaves the piles alone. Only a game that has it offers `has`."""
        raise NotImplementedError

    def _give_turn(self, player: str) -> None:
        self.turn = player

    def _step_out(self, player: str) -> None:
        self.away.add(player)
        if self.turn == player:
            self._give_turn(self.after(player))

    def playable(self, player: str) -> list[str]:
        return [move.card for move in self.legal_moves() if move.player == player and move.card]

    def owes(self, player: str) -> bool:
        """Whether the player has to draw a card that does not end their turn."""
        return False

    def cards_in_order(self) -> list[str]:
        return [card for card, count in self.counts.items() if count]

    def advice(self) -> str:
        """What the player whose turn it is may do now, for a child."""
        return ""

    def after_catch(self, player: str) -> Chore | None:
        """What this player has to do at the table, if they are caught now."""
        return None

    def asks_for_card(self, move: Move, blind: bool) -> bool:
        """Whether a person is asked to name the unread card of this move. If `blind`, no hand was seen."""
        return True

    def notes_on(self, player: str) -> list[str]:
        """For this player's line in `mothguard referee`."""
        return [f"{self.holds(player)} in hand"]

    @classmethod
    def rematch(cls, last: "Game", setup: Setup) -> Setup:
        """`setup` at the seats of the `last` game, with the guard's role or the deal passed to the left."""
        players = last.players
        if not cls.guarded:
            first = 1 if last.setup.game == setup.game else 0
            return replace(setup, players=players[first:] + players[:first], guard=None)
        guard = last.setup.guard or players[-1]
        if guard in players:
            guard = players[(players.index(guard) + 1) % len(players)]
        return replace(setup, players=players, guard=guard)

    @property
    def has_ended(self) -> bool:
        return self.turn is None

    @property
    def top(self) -> str | None:
        return self.discard[-1] if self.discard else None

    @property
    def can_draw(self) -> bool:
        return self.draw > 0 or len(self.discard) > 1

    def after(self, player: str) -> str:
        step, seat, seats = 1 if self.clockwise else -1, self.players.index(player), len(self.players)
        others = [self.players[(seat + step * far) % seats] for far in range(1, seats + 1)]
        playing = [it for it in others if it not in self.left]
        return next((it for it in playing if it not in self.away), playing[0])

    def is_at_table(self, player: str) -> bool:
        return player not in self.left and player not in self.away

    def sits_at(self, seat: str) -> str:
        """A seat keeps the name of the player who had it at the deal."""
        return self.players[self.setup.players.index(seat)]

    def seat_of(self, player: str) -> str:
        return self.setup.players[self.players.index(player)]

    def rule_for(self, player: str, name: str) -> Value:
        return self.setup.personal.get(player, {}).get(name, self.house[name])

    def _from_stock(self, cards: int) -> int:
        """As many of `cards` as can be had. An empty stock is remade from the discards under the top."""
        if self.draw < cards and len(self.discard) > 1:
            self.draw, self.discard = self.draw + len(self.discard) - 1, self.discard[-1:]
        cards = min(cards, self.draw)
        self.draw -= cards
        return cards

    @classmethod
    def suits(cls, counts: Mapping[str, int]) -> bool:
        """Whether set-up offers this deck."""
        if not cls.own_deck:
            return False
        try:
            cls(Setup("", tuple(str(seat) for seat in range(cls.seats[0])), counts=counts))
        except InputError:
            return False
        return True

    @classmethod
    def seat(cls, names: Iterable[str]) -> tuple[str, ...]:
        players = tuple(clean_name(name) for name in names)
        if len(players) not in cls.seats:
            raise InputError(
                f"{cls.title} is for {cls.seats[0]} to {cls.seats[-1]} players, not {len(players)}."
            )
        refuse_twins(players, fold)
        return players

    @classmethod
    def house_rule(cls, name: str, value: object) -> tuple[str, Value]:
        name = choose(name.replace("-", "_"), cls.options, "house rule")
        return name, cls.options[name].read(name, value)

    @classmethod
    def _personal_rule(cls, name: str, value: object) -> tuple[str, Value]:
        name, read = cls.house_rule(name, value)
        if not cls.options[name].personal:
            raise InputError(f"The house rule {name} is the same for the whole table. Leave the player out.")
        return name, read

    @classmethod
    def all_phrases(cls) -> tuple[str, ...]:
        """Its own moves, and what can be said at any table as far as this game has turns and counts."""
        lacks = [Verb.IS_NEXT] * (not cls.own_deck) + [Verb.HAS] * (cls._set_count is Game._set_count)
        lacks += [Verb.REVERSES] * (not cls.changes_direction) + [Verb.COUNTS_PILE] * (not cls.has_starter)
        return (*cls.phrases, *(it for it in TABLE_PHRASES if not any(verb in it for verb in lacks)))

    def card(self, word: str) -> str:
        return word if word == UNREAD else choose(word, self.counts, "card")

    def people(self, verb: str) -> tuple[str, ...]:
        """Whom a move with this verb can name."""
        return self.players

    def check(self, move: Move) -> None:  # noqa: B027
        """Refuses a move that means nothing in this game, as a slip of the pen and not as a foul."""

    def points(self) -> dict[str, int] | None:
        """This round's, as far as they are known, in a game that the lowest total over its rounds wins."""
        return None

    @classmethod
    def may_follow_the_end(cls, move: Move) -> bool:
        return move.verb in cls.verbs and cls.verbs[move.verb].after_the_end

    def push(self, move: Move) -> list[Foul]:
        if self.has_ended and not self.may_follow_the_end(move):
            return [Foul(move.player, Rule.GAME_OVER, message("foul.game-over", "The game is already over."))]
        if move.verb in TABLE_VERBS:
            return self._hear(move)
        return self._apply(move)

    def _hear(self, move: Move) -> list[Foul]:
        player = move.player
        if player in self.left and move.verb != Verb.SWAPS:
            says = message("foul.has-left", "{player} has left the game and holds no cards.", player=player)
            return [Foul(player, Rule.NO_SUCH_CARD, says)]
        match move.verb:
            case Verb.STEPS_OUT:
                self._step_out(player)
            case Verb.COMES_BACK:
                self.away.discard(player)
            case Verb.SWAPS:
                other = {player: str(move.owner), str(move.owner): player}
                self.players = tuple(other.get(it, it) for it in self.players)
            case Verb.IS_NEXT | Verb.REVERSES:
                self.clockwise ^= move.verb == Verb.REVERSES
                self.away.discard(player)
                self._give_turn(player)
            case Verb.COUNTS_PILE:
                self._count_pile(move.count or 0)
            case _:
                return self._count(player, move.count or 0)
        return []

    def _count_pile(self, cards: int) -> None:
        """The discard pile keeps its top, and trades with the draw pile as far as that goes."""
        more = min(cards - len(self.discard), self.draw)
        self.discard = [UNREAD] * more + self.discard[max(-more, 0) :]
        self.draw -= more

    def _count(self, player: str, cards: int) -> list[Foul]:
        """A card that the log had wrong is in the draw pile, or else under the top discard."""
        more, under = cards - self.holds(player), max(len(self.discard) - 1, 0)
        if more > self.draw + under:
            says = message(
                "moths.wrong-count",
                "{player} can hold {n} at most, not {m}.",
                player=player,
                n=self.holds(player) + self.draw + under,
                m=cards,
            )
            return [Foul(player, Rule.NO_SUCH_CARD, says)]
        del self.discard[: max(more - self.draw, 0)]
        self.draw = max(self.draw - more, 0)
        self._set_count(player, cards)
        if not cards:
            self.winner, self.turn = player, None
        return []

    def copy(self) -> Self:
        """A game of its own, in a tenth of the time that `copy.deepcopy` takes."""
        new = object.__new__(type(self))
        vars(new).update({name: it if name in FIXED else _copied(it) for name, it in vars(self).items()})
        return new

    @abstractmethod
    def _apply(self, move: Move) -> list[Foul]: ...

    @abstractmethod
    def legal_moves(self) -> list[Move]:
        """What the player whose turn it is may do, if they hold the card."""

    @abstractmethod
    def card_total(self) -> int:
        """Every card that the state accounts for, which is always the whole deck."""

    def state(self) -> dict[str, Any]:
        """The state as JSON. A game adds keys of its own."""
        return {
            "turn": self.turn,
            "winner": self.winner,
            "guard": self.guard,
            "hands": {player: self.holds(player) for player in self.players},
            "vanished": dict.fromkeys(self.players, 0),
            "discard": len(self.discard),
            "top": None if self.top == UNREAD else self.top,
            "draw": self.draw,
            "players": list(self.players),
            "clockwise": self.clockwise,
            "left": [player for player in self.players if player in self.left],
            **({"away": [it for it in self.players if it in self.away]} if self.away else {}),
        }


def _copied(value: Any) -> Any:
    kind = type(value)
    if kind in (str, int, bool, type(None), Move, Task) or isinstance(value, str):
        return value
    if kind is set:
        return value.copy()
    if kind is list or kind is tuple:
        return kind([it if type(it) is str else _copied(it) for it in value])
    if kind is dict:
        return {key: it if type(it) is int else _copied(it) for key, it in value.items()}
    return value.copy() if kind is Counter else copy.deepcopy(value)


def refuse_twins(players: tuple[str, ...], spelt: Callable[[str], str]) -> None:
    for index, player in enumerate(players):
        if spelt(player) in map(spelt, players[:index]):
            raise InputError(
                message(
                    "players.same-name",
                    "Two players are called {x}. Give each a name of their own.",
                    x=repr(player),
                )
            )


def clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name or len(name) > LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"A name needs 1 to {LONGEST_NAME} printable characters, unlike {name[:60]!r}.")
    return name
