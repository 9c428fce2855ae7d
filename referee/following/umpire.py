"""Decides what an observation means. The rules settle an unclear sight, and never overrule a clear one."""

import math
from dataclasses import replace

from referee.cheats.incidents import Incidents
from referee.cheats.scoring import SETS_OUT, Suspicion, as_last_card
from referee.following.doubts import Doubts
from referee.following.duplicates import Duplicates, Told
from referee.following.follower import FOLLOWERS, Follower
from referee.following.pile_follower import PileFollower
from referee.game import UNREAD, Move, Zone
from referee.match import guarding
from referee.match.alerts import AlertKind
from referee.match.events import Event, EventKind
from referee.match.match import Match
from referee.observations import (
    CardDrawn,
    CardGone,
    CardLanded,
    CardTaken,
    CheatChance,
    HandDown,
    Observation,
    PileSeen,
    Reading,
    TwoCardsLaid,
)

CHORE_LAPSES, PUT_BACK_LAPSES = 45.0, 15.0
ALERT_LAPSES = 30.0
"""Seconds at the head of the queue, with nobody touching it."""
HUNCH_LAPSES = 10.0
PICKS_UP_WITHIN = 8.0
"""Seconds in which cards that were laid out to be counted are taken up again."""
LAST_CARDS = 2
"""Two, as one may have vanished unseen."""
ON_THE_TABLE = 0.2
"""Card lengths in from the edge. A card last seen further in has not fallen off."""


class Umpire:
    def __init__(self, match: Match, dealt: bool = False, top: Reading | None = None) -> None:
        """With `dealt`, the game starts by itself at the first sight of the piles, or at once with none."""
        self.match = match
        self.top = top
        self.hunches: dict[str, Suspicion] = {}
        """The latest on each seat. They change nothing in the game, so they are not in its log."""
        self._dealt = dealt
        self._duplicates, self._incidents = Duplicates(match), Incidents()
        game = match.now.game
        usual = PileFollower if Zone.PILES in game.zones else Follower
        self.follower = FOLLOWERS.get(type(game), usual)(match, self._duplicates)
        self._doubts = Doubts(self.follower)
        self._laying_out = "", 0.0
        """Who, and until when."""
        self._unjudged_at = -math.inf
        """When cards last moved as they may not in play: in a deal, a pause or a chore."""
        self._chore_since: float | None = None
        self._head: tuple[int, float] | None = None
        """The oldest alert that can lapse, and when its time began."""

    @property
    def on_top(self) -> str | None:
        """The card that the camera sees on the discard pile."""
        face = self.top.face if self.top else None
        return face if face in self.match.now.game.counts else None

    @property
    def starter(self) -> str:
        return (self.on_top if self.match.now.game.has_starter else None) or UNREAD

    def tap(self, move: Move, t: float) -> None:
        if seen := self._duplicates.pair(move, t, tapped=True):
            if seen.move != move:
                self.match.correct(seen.step, move)
            return
        self.match.enter(move)
        self._duplicates.note(Told(t, move, self.match.now.steps[-1].id, tapped=True))

    def tick(self, t: float) -> list[Event]:
        """Lets chores and alerts lapse, so that the game is never stuck, and raises what is due."""
        if self._waits_to_start and Zone.PILES not in self.match.now.game.zones:
            return self._start(t)
        self.hunches = {seat: it for seat, it in self.hunches.items() if t - it.t < HUNCH_LAPSES}
        now = self.match.now
        if now.paused or now.phase == "dealing" or now.checklist or (now.chore and now.chore.stops_play):
            self._unjudged_at = t
        if now.paused:
            self._chore_since = self._head = None
            return []
        chore = now.chore
        if not chore:
            self._chore_since = None
        elif self._chore_since is None:
            self._chore_since = t
        elif t - self._chore_since > (CHORE_LAPSES if chore.stops_play else PUT_BACK_LAPSES):
            self.match.finish_chore()
        alerts = self.match.now.alerts
        head = next((alert for alert in alerts if alert.kind != AlertKind.ACCUSATION), None)
        if head is None or self._head is None or self._head[0] != head.id:
            self._head = (head.id, t) if head else None
        elif any(alert.kind == AlertKind.ACCUSATION for alert in alerts):
            self.hold()
        elif t - self._head[1] > ALERT_LAPSES:
            guarding.lapse(self.match, head)
        events = self.follower.tick(t)
        self._doubts.ask_about_new_fouls()
        return events + self._raise(self._incidents.due(t, self.match.now.help.alert_from))

    def finish(self, t: float) -> list[Event]:
        """What was still waiting for the table to settle when the video ended."""
        waiting = self._incidents.finish(t, self.match.now.help.alert_from)
        return self.follower.finish(t) + self._raise(waiting)

    def _start(self, t: float) -> list[Event]:
        self.match.start(self.starter)
        return [Event(t=round(t, 2), event=EventKind.START, card=self.match.now.game.state()["top"])]

    @property
    def _waits_to_start(self) -> bool:
        return self._dealt and self.match.now.phase == "dealing"

    def hold(self) -> None:
        """The guard is studying the alert, so its time starts again."""
        self._head = None

    def lays_out(self, player: str, t: float) -> None:
        """To be counted. Cards then leave that hand, and it is no cheat."""
        self.hold()
        self._laying_out = player, t + PICKS_UP_WITHIN

    def observe(self, seen: Observation) -> list[Event]:
        """Logs what `seen` means, and returns what is ready of it as the events of `mothguard review`."""
        now = self.match.now
        if isinstance(seen, PileSeen):
            self.top = seen.top
            if self._waits_to_start and (seen.top or not now.game.has_starter):
                return self._start(seen.t)
        if now.paused or now.phase in ("dealing", "over"):
            self.follower.overlook(seen)
            return []
        if isinstance(seen, PileSeen | CardDrawn | CardTaken) and now.game.turn in seen.or_seats:
            is_a_debt = isinstance(seen, CardDrawn) and seen.seat and now.game.owes(seen.seat)
            seen = seen if is_a_debt else replace(seen, seat=now.game.turn)
        if not isinstance(seen, CardGone | CardLanded | HandDown | CheatChance | TwoCardsLaid):
            events = self.follower.observe(seen)
            self._doubts.ask_about_new_fouls()
            self._incidents.played_at |= {it["player"]: seen.t for it in events if it["event"] == "play"}
            return events
        if now.checklist or self.follower.cards_may_leave(seen.t) or (now.chore and now.chore.stops_play):
            return []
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
        now = self.match.now
        suspected = sum(
            alert.player == player
            and alert.kind != AlertKind.ACCUSATION
            and (alert.id not in now.verdicts or now.verdicts[alert.id].left_open)
            for alert in now.suspicions
        )
        return now.game.holds(player) - max(suspected - int(now.game.state()["vanished"][player]), 0)

    def _raise(self, suspicions: list[Suspicion]) -> list[Event]:
        events: list[Event] = []
        for it in suspicions:
            now = self.match.now
            excused = now.chore and (now.chore.stops_play or now.chore.player == it.player)
            if it.player == self._laying_out[0] and it.t < self._laying_out[1]:
                continue
            if excused or now.phase == "over" or not guarding.can_be_caught(now.game, it.player):
                continue
            t = round(it.t, 2)
            if it.is_hunch:
                if now.game.guarded:
                    self.hunches[it.player] = it
                    events.append(Event(t=t, event=EventKind.HUNCH, player=it.player, why=it.why))
            elif now.game.guarded:
                guarding.suspect(self.match, it)
                events.append(
                    Event(t=t, event=EventKind.SUSPICION, player=it.player, score=it.score, why=it.why)
                )
            else:
                guarding.lose(self.match, it)
                events.append(Event(t=t, event=EventKind.LOST, player=it.player))
        return events
