"""False Moths. The rules, in prose, are in docs/false-moths.md."""

from typing import Any, ClassVar

from referee.errors import InputError
from referee.game import UNREAD, Chore, Foul, Move, Option, Setup
from referee.games.moths.guard import pick_up
from referee.games.moths.names import ANT, COCKROACH, MOTH, SPECIALS, SPIDER, MothsRule
from referee.games.moths.shop_decks import SHOP_DECKS
from referee.messages import joined, message
from referee.rules.cheating import CheatingGame, creature, number
from referee.verbs import Rule, Verb


class Moths(CheatingGame):
    title = "False Moths"
    seats = range(3, 6)
    rank = 1
    printable = True
    changes_direction = True
    shop_decks = SHOP_DECKS
    excused = (MothsRule.TOO_LOW, Rule.OWES_CARD)
    own_deck: ClassVar = {**{str(n): 4 for n in range(1, 11)}, COCKROACH: 4, SPIDER: 4, ANT: 4, MOTH: 8}
    options: ClassVar = {
        "deal": Option("all", "Cards for each player"),
        "guard_plays_moths": Option(
            False, "The guard may play a moth. Otherwise a guard who holds one has to catch someone to win."
        ),
        "false_accusation": Option(0, "Cards that the guard draws for a wrong accusation"),
        "catch_limit": Option("all", "The most cards that a caught player takes", personal=True),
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
            if number(card) is None and creature(card, SPECIALS) is None:
                raise InputError(
                    f"{self.title} has no use for the card {card!r}. "
                    f"Name it by its number (7, red-7), or as one of: {', '.join(SPECIALS)}."
                )
        to_share = sum(self.counts.values()) - 1
        most = to_share // len(self.players)
        deal = most if self.house["deal"] == "all" else int(self.house["deal"])
        if not 1 <= deal <= most:
            raise InputError(
                joined(
                    message(
                        "moths.deck-too-small",
                        "A deck of {n} cannot give {m} players {k} cards each and a starter.",
                        n=to_share + 1,
                        m=len(self.players),
                        k=deal,
                    ),
                    message("moths.deal-fewer", "Deal 1 to {n}.", n=most)
                    if most > 0
                    else message("moths.larger-deck", "Use a larger deck."),
                )
            )
        self._deal(deal)
        self._owing: set[str] = set()
        self._stuck: set[str] = set()
        """Who ended a turn by drawing or passing since the last card was played."""
        self._new_pile = False
        """Since a catch. What the caught player did not have to take only lies under it."""
        self.turn = self.after(self.guard) if self.guard in self.hands else self.players[0]

    @property
    def lowest(self) -> int | None:
        """The lowest number that may be played, or None when anything goes."""
        is_blocked = self._stuck >= set(self.players) - self.left - self.away
        return None if is_blocked or self._new_pile else number(self.top)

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
        return pick_up(self, player, self._penalty(player))

    def _penalty(self, cheat: str) -> int:
        limit = self.rule_for(cheat, "catch_limit")
        return len(self.discard) if limit == "all" else min(int(limit), len(self.discard))

    def _step_out(self, player: str) -> None:
        self._owing.discard(player)
        super()._step_out(player)

    def card_fouls(self, player: str, card: str) -> list[Foul]:
        if creature(card, SPECIALS) == MOTH:
            if player == self.guard and self.house["guard_plays_moths"]:
                return []
            says = message("moths.moth-played", "A False Moth is never played. It has to vanish in secret.")
            return [Foul(player, Rule.MOTH_PLAYED, says)]
        played, lowest = number(card), self.lowest
        if played is not None and lowest is not None and played < lowest:
            says = message(
                "moths.too-low", "{n} is lower than {m}. Play the same number or higher.", n=played, m=lowest
            )
            return [Foul(player, MothsRule.TOO_LOW, says)]
        return []

    def _take_turn(self, move: Move) -> list[Foul]:
        player, fouls = move.player, self._turn_fouls(move)
        owed = self.owes(player)
        self._owing.discard(player)
        if move.verb == Verb.PLAYS:
            if owed:
                says = message("moths.owes-card", "After a Cockroach you draw a card before you play.")
                fouls.append(Foul(player, Rule.OWES_CARD, says))
            return fouls + self._play(player, move.card or UNREAD)
        if move.verb == Verb.DRAWS:
            self.hands[player] += self._from_stock(1)
            if owed:
                self.turn = player
                return fouls
        else:
            fouls += self._pass_fouls(player)
        self._stuck.add(player)
        self.turn = self.after(player)
        return fouls

    def _play(self, player: str, card: str) -> list[Foul]:
        fouls, special = self.card_fouls(player, card) + self._lay(player, card), creature(card, SPECIALS)
        self._stuck.clear()
        self._new_pile = False
        if special == SPIDER:
            self.clockwise = not self.clockwise
        self.turn = self.after(player)
        if special == COCKROACH:
            self._owing.add(self.turn)
        if special == ANT:
            self.turn = self.after(self.turn)
        self._check_win(player)
        return fouls

    def _punish(self, cheat: str) -> None:
        cards = self._penalty(cheat)
        self.hands[cheat] += cards
        self.discard, self._new_pile = self.discard[: len(self.discard) - cards], True

    def _wrong_accusation_costs(self) -> int:
        return int(self.house["false_accusation"])

    def state(self) -> dict[str, Any]:
        return super().state() | {"lowest": self.lowest, "owing": self.owing}
