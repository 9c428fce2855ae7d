"""False Moths. The rules, in prose, are in docs/false-moths.md."""

import re
from typing import Any, ClassVar

from referee.errors import InputError
from referee.game import UNREAD, Chore, Foul, Game, Move, Option, Setup
from referee.games.moths.guard import pick_up
from referee.games.moths.names import ANT, COCKROACH, MOTH, SPECIALS, SPIDER, MothsRule
from referee.games.moths.shop_decks import SHOP_DECKS
from referee.messages import joined, message
from referee.verbs import Rule, Verb


def number(card: str | None) -> int | None:
    """The number on `7`, `red-7` or `spider-7`."""
    found = re.fullmatch(r"(?:.*[-_ ])?(\d{1,4})", card or "")
    return int(found[1]) if found else None


def creature(card: str) -> str | None:
    return next((word for word in re.split("[-_ ]", card) if word in SPECIALS), None)


class Moths(Game):
    title = "False Moths"
    seats = range(3, 6)
    rank = 1
    guarded = True
    printable = True
    shop_decks = SHOP_DECKS
    excused = (MothsRule.TOO_LOW, MothsRule.OWES_CARD)
    own_deck: ClassVar = {**{str(n): 4 for n in range(1, 11)}, COCKROACH: 4, SPIDER: 4, ANT: 4, MOTH: 8}
    options: ClassVar = {
        "deal": Option("all", "Cards for each player"),
        "guard_plays_moths": Option(
            False, "The guard may play a moth. Otherwise a guard who holds one has to catch someone to win."
        ),
        "false_accusation": Option(0, "Cards that the guard draws for a wrong accusation"),
    }
    phrases = (
        "PLAYER plays CARD",
        "PLAYER draws",
        "PLAYER passes",
        "PLAYER shows COUNT",
        "PLAYER leaves",
        "caught PLAYER",
        "cleared PLAYER",
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        for card in self.counts:
            if number(card) is None and creature(card) is None:
                raise InputError(
                    f"{self.title} has no use for the card {card!r}. "
                    f"Name it by its number (7, red-7), or as one of: {', '.join(SPECIALS)}."
                )
        to_share = sum(self.counts.values()) - 1
        most = to_share // len(self.players)
        self.deal = most if self.house["deal"] == "all" else int(self.house["deal"])
        if not 1 <= self.deal <= most:
            raise InputError(
                joined(
                    message(
                        "moths.deck-too-small",
                        "A deck of {n} cannot give {m} players {k} cards each and a starter.",
                        n=to_share + 1,
                        m=len(self.players),
                        k=self.deal,
                    ),
                    message("moths.deal-fewer", "Deal 1 to {n}.", n=most)
                    if most > 0
                    else message("moths.larger-deck", "Use a larger deck."),
                )
            )
        self.hands = dict.fromkeys(self.players, self.deal)
        """Upper bounds: a secret discard is not seen."""
        self.vanished = dict.fromkeys(self.players, 0)
        self.discard = [self.setup.starter]
        self.draw = to_share - self.deal * len(self.players)
        self.guard = self.setup.guard
        self._owing: set[str] = set()
        self._stuck: set[str] = set()
        """Who ended a turn by drawing or passing since the last card was played."""
        self.turn = self.after(self.guard) if self.guard in self.hands else self.players[0]

    @property
    def lowest(self) -> int | None:
        """The lowest number that may be played, or None when anything goes."""
        return None if self._stuck >= set(self.players) - self.left else number(self.top)

    def holds(self, player: str) -> int:
        return self.hands[player]

    def cards_in_order(self) -> list[str]:
        return sorted(super().cards_in_order(), key=lambda card: (number(card) is None, number(card) or 0))

    def advice(self) -> str:
        if self.owes(str(self.turn)):
            return message("moths.draw-first", "Cockroach! Draw one card first.")
        return (
            message("moths.play-any", "Any card may be played.")
            if self.lowest is None
            else message("moths.play-higher", "Play {n} or higher, or a creature.", n=self.lowest)
        )

    def owes(self, player: str) -> bool:
        return player in self._owing and self.can_draw

    def after_catch(self, player: str) -> Chore:
        return pick_up(self, player)

    def notes_on(self, player: str) -> list[str]:
        notes = [*super().notes_on(player), f"{self.vanished[player]} vanished"]
        return [*notes, "guard"] if player == self.guard else notes

    def people(self, verb: str) -> tuple[str, ...]:
        parent = self.guard is not None and self.guard not in self.players
        return (
            (*self.players, str(self.guard))
            if parent and verb in (Verb.CAUGHT, Verb.CLEARED)
            else self.players
        )

    def card_foul(self, player: str, card: str) -> Foul | None:
        """What is wrong with this card on this pile."""
        if creature(card) == MOTH:
            if player == self.guard and self.house["guard_plays_moths"]:
                return None
            return Foul(
                player,
                MothsRule.MOTH_PLAYED,
                message("moths.moth-played", "A False Moth is never played. It has to vanish in secret."),
            )
        played, lowest = number(card), self.lowest
        if played is not None and lowest is not None and played < lowest:
            return Foul(
                player,
                MothsRule.TOO_LOW,
                message(
                    "moths.too-low",
                    "{n} is lower than {m}. Play the same number or higher.",
                    n=played,
                    m=lowest,
                ),
            )
        return None

    def playable(self, player: str) -> list[str]:
        return [card for card, count in self.counts.items() if count and not self.card_foul(player, card)]

    def legal_moves(self) -> list[Move]:
        if self.turn is None:
            return []
        cards = [] if self.owes(self.turn) else self.playable(self.turn)
        plays = [
            Move(self.turn, Verb.PLAYS, card)
            for card in cards
            if self.discard.count(card) < self.counts[card]
        ]
        return [*plays, Move(self.turn, Verb.DRAWS if self.can_draw else Verb.PASSES)]

    def _apply(self, move: Move) -> list[Foul]:
        player = move.player
        if player in self.left:
            return [
                Foul(
                    player,
                    Rule.NO_SUCH_CARD,
                    message("foul.has-left", "{player} has left the game and holds no cards.", player=player),
                )
            ]
        if move.card is not None and self.counts.get(move.card) == 0:
            return [
                Foul(
                    player,
                    Rule.NO_SUCH_CARD,
                    message("foul.not-in-deck", "This deck has no {card}.", card=move.card),
                )
            ]
        match move.verb:
            case Verb.CAUGHT:
                return self._catch(player)
            case Verb.CLEARED:
                return self._clear(player)
            case Verb.SHOWS:
                return self._show(player, move.count or 0)
            case Verb.LEAVES:
                return self._leave(player)
        fouls = (
            []
            if player == self.turn
            else [
                Foul(
                    player,
                    Rule.OUT_OF_TURN,
                    message("foul.out-of-turn", "It was {player}'s turn.", player=self.turn),
                )
            ]
        )
        owed = self.owes(player)
        self._owing.discard(player)
        if move.verb == Verb.PLAYS:
            if owed:
                fouls.append(
                    Foul(
                        player,
                        MothsRule.OWES_CARD,
                        message("moths.owes-card", "After a Cockroach you draw a card before you play."),
                    )
                )
            return fouls + self._play(player, move.card or UNREAD)
        if move.verb == Verb.DRAWS:
            self.hands[player] += self._from_stock(1)
            if owed:
                self.turn = player
                return fouls
        elif self.can_draw:
            fouls.append(
                Foul(
                    player,
                    Rule.NO_DRAW,
                    message("moths.no-draw", "If you do not play a card, you have to draw one."),
                )
            )
        self._stuck.add(player)
        self.turn = self.after(player)
        return fouls

    def _play(self, player: str, card: str) -> list[Foul]:
        fouls = [foul] if (foul := self.card_foul(player, card)) else []
        self.hands[player] -= 1
        self.discard.append(card)
        if card != UNREAD and self.discard.count(card) > self.counts[card]:
            fouls.append(
                Foul(
                    player,
                    Rule.EXTRA_CARD,
                    message(
                        "foul.extra-card",
                        "The deck has only {n} of the {card}.",
                        n=self.counts[card],
                        card=card,
                    ),
                )
            )
        self._stuck.clear()
        if creature(card) == SPIDER:
            self.clockwise = not self.clockwise
        self.turn = self.after(player)
        if creature(card) == COCKROACH:
            self._owing.add(self.turn)
        if creature(card) == ANT:
            self.turn = self.after(self.turn)
        self._check_win(player)
        return fouls

    def _catch(self, player: str) -> list[Foul]:
        if player == self.guard:
            return [
                Foul(
                    player,
                    MothsRule.GUARD_CAUGHT,
                    message("moths.guard-caught", "The guard does not cheat and cannot be caught."),
                )
            ]
        self.hands[player] += len(self.discard)
        self.discard = []
        if self.guard in self.hands:
            self.guard = player
        return []

    def _clear(self, player: str) -> list[Foul]:
        if self.guard in self.hands and player != self.guard:
            self.hands[self.guard] += self._from_stock(int(self.house["false_accusation"]))
        return []

    def _show(self, player: str, cards: int) -> list[Foul]:
        if cards > self.hands[player]:
            return [
                Foul(
                    player,
                    Rule.WRONG_COUNT,
                    message(
                        "moths.wrong-count",
                        "{player} can hold {n} at most, not {m}.",
                        player=player,
                        n=self.hands[player],
                        m=cards,
                    ),
                )
            ]
        self.vanished[player] += self.hands[player] - cards
        self.hands[player] = cards
        self._check_win(player)
        return []

    def _leave(self, player: str) -> list[Foul]:
        self.draw += self.hands[player]
        self.hands[player] = 0
        self.left.add(player)
        if self.guard == player:
            self.guard = self.after(player)
        if self.turn == player:
            self.turn = self.after(player)
        if len(self.left) == len(self.players) - 1:
            self.turn = None
        return []

    def _check_win(self, player: str) -> None:
        if not self.hands[player]:
            self.winner, self.turn = player, None

    def card_total(self) -> int:
        return sum(self.hands.values()) + sum(self.vanished.values()) + len(self.discard) + self.draw

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "vanished": dict(self.vanished),
            "playable": self.playable(self.turn) if self.turn else [],
            "lowest": self.lowest,
            "owing": [player for player in self.players if self.owes(player) and player not in self.left],
        }
