"""Decides which clues to a vanished card count, and raises their alerts and hunches."""

import math

from referee.cheats.incidents import Incidents
from referee.cheats.scoring import SETS_OUT, Suspicion, as_last_card
from referee.following.follower import Follower
from referee.game import Zone
from referee.match import guarding
from referee.match.alerts import AlertKind
from referee.match.events import Event, EventKind
from referee.observations import CardGone, CardLanded, CheatChance, HandDown, TwoCardsLaid, Visit

Clue = CardGone | CardLanded | HandDown | CheatChance | TwoCardsLaid

HUNCH_LAPSES = 10.0
PICKS_UP_WITHIN = 8.0
"""Seconds in which cards that were laid out to be counted are taken up again."""
LAST_CARDS = 2
"""Two, as one may have vanished unseen."""
ON_THE_TABLE = 0.2
"""Card lengths in from the edge. A card last seen further in has not fallen off."""


class Suspecting:
    def __init__(self, follower: Follower) -> None:
        self._follower, self._match, self._incidents = follower, follower.match, Incidents()
        self.hunches: dict[str, Suspicion] = {}
        """The latest on each seat. They change nothing in the game, so they are not in its log."""
        self._laying_out = "", 0.0
        """Who, and until when."""
        self._visited_at: dict[str, float] = {}
        self._down_at: dict[str, float] = {}
        """When each player's hand was last at another's, and off the table."""
        self._due_at: dict[str, float] = {}
        """And when the rules last had them pass a card on."""
        self._unjudged_at = -math.inf
        """When cards last moved as they may not in play: in a deal, a pause or a chore."""

    def note_plays(self, played_at: dict[str, float]) -> None:
        self._incidents.played_at |= played_at

    def note_visit(self, seen: Visit) -> None:
        self._visited_at |= dict.fromkeys((seen.seat, seen.host), seen.t)

    def _note_gifts(self, t: float) -> None:
        self._due_at |= {it: t for it in self._match.now.game.players if self._follower.hands_over(it, t)}

    def lays_out(self, player: str, t: float) -> None:
        self._laying_out = player, t + PICKS_UP_WITHIN

    def tick(self, t: float) -> list[Event]:
        self.hunches = {seat: it for seat, it in self.hunches.items() if t - it.t < HUNCH_LAPSES}
        now = self._match.now
        self._note_gifts(t)
        if now.paused or now.phase == "dealing" or now.checklist or (now.chore and now.chore.stops_play):
            self._unjudged_at = t
        return [] if now.paused else self._raise(self._incidents.due(t, now.help.alert_from))

    def finish(self, t: float) -> list[Event]:
        return self._raise(self._incidents.finish(t, self._match.now.help.alert_from))

    def observe(self, seen: Clue) -> list[Event]:
        now = self._match.now
        if now.checklist or self._follower.cards_may_leave(seen.t) or (now.chore and now.chore.stops_play):
            return []
        self._note_gifts(seen.t)
        if isinstance(seen, HandDown):
            self._down_at[seen.seat] = seen.t
        if isinstance(seen, CheatChance) and seen.since - self._unjudged_at < SETS_OUT:
            return []
        if isinstance(seen, TwoCardsLaid) and not now.game.guarded:
            return []
        # Unless all cards go to the two piles, one may be put anywhere on the table.
        only_piles = now.game.guarded and Zone.PILES in now.game.zones
        if isinstance(seen, CardGone) and seen.past_edge < -ON_THE_TABLE and not only_piles:
            return []
        if isinstance(seen, CardGone) and now.game.counts and self._likely_cards(seen.seat) <= LAST_CARDS:
            seen = as_last_card(seen)
        return self._raise(self._incidents.add(seen, now.help.alert_from))

    def _likely_cards(self, player: str) -> int:
        """The count, less the cards that seemed to vanish and were not given back or booked since."""
        now = self._match.now
        suspected = sum(
            alert.player == player
            and alert.kind != AlertKind.ACCUSATION
            and (alert.id not in now.verdicts or now.verdicts[alert.id].left_open)
            for alert in now.suspicions
        )
        return now.game.holds(player) - max(suspected - int(now.game.state()["vanished"][player]), 0)

    def _went_to_a_player(self, it: Suspicion) -> bool:
        """Where the game allows that. A card that goes toward the floor is never a gift."""
        due, visited, down = (
            times.get(it.player, -math.inf) >= it.began
            for times in (self._due_at, self._visited_at, self._down_at)
        )
        has_no_rules = not self._match.now.game.counts
        return not it.landed and ((visited and (due or has_no_rules)) or (due and not down))

    def _raise(self, suspicions: list[Suspicion]) -> list[Event]:
        events: list[Event] = []
        for it in suspicions:
            now = self._match.now
            excused = now.chore and (now.chore.stops_play or now.chore.player == it.player)
            if self._went_to_a_player(it) or (
                it.player == self._laying_out[0] and it.t < self._laying_out[1]
            ):
                continue
            if (
                excused
                or now.phase == "over"
                or it.player in now.game.away
                or not guarding.can_be_caught(now.game, it.player)
            ):
                continue
            t = round(it.t, 2)
            if it.is_hunch:
                if now.game.guarded:
                    self.hunches[it.player] = it
                    events.append(Event(t=t, event=EventKind.HUNCH, player=it.player, why=it.why))
            elif now.game.guarded:
                guarding.suspect(self._match, it)
                events.append(
                    Event(t=t, event=EventKind.SUSPICION, player=it.player, score=it.score, why=it.why)
                )
            else:
                guarding.lose(self._match, it)
                events.append(Event(t=t, event=EventKind.LOST, player=it.player))
        return events
